/* Keeps the files that options such as --report write from replacing an input or an output. */
#ifndef PH_CLI_SIDE_FILES_H
#define PH_CLI_SIDE_FILES_H

#include "cli/cli.h"

/* Fails, naming `writer`, if `path` leads to an operand, a rule file or an option file. */
void cli_protect_inputs(ph_context *context, const cli *c, const char *writer, const char *path);
void cli_protect_outputs(ph_context *context, const char *writer, const char *path,
                         const char *const *outputs, uint32_t count);

/* Both, and more, for --report and --depfile. `outputs` are those of the operands. */
void cli_check_side_files(cli *c, const char *const *outputs);

#endif
