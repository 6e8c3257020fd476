/* The files that options such as --report write beside the outputs. */
#ifndef PH_CLI_SIDE_FILES_H
#define PH_CLI_SIDE_FILES_H

#include "cli/cli.h"

/* Fails if one would replace an input, another of them, or one of the operands' `outputs`. */
void cli_check_side_files(cli *c, const char *const *outputs);

#endif
