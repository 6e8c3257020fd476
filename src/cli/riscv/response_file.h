/* @FILE as gcc and clang read it, which is not how pinhole reads its own option files. */
#ifndef PH_CLI_RISCV_RESPONSE_FILE_H
#define PH_CLI_RISCV_RESPONSE_FILE_H

#include "cli/cli.h"

/* The arguments end with null. An @ before anything but a readable file stays as it is. */
ph_strings cli_expand_response_files(ph_context *context, char *const *arguments);

#endif
