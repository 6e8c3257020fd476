/* Keeps the files that options such as --report write from replacing an input or an output. */
#ifndef PH_CLI_SIDE_FILES_H
#define PH_CLI_SIDE_FILES_H

#include "cli/cli.h"

/* Standard output, a device or a pipe: nothing that another file can be named after. */
bool cli_is_stream(const char *path);

/* Fails, naming `writer`, if `path` leads to one of `inputs`, a rule file or an option file. */
void cli_protect_inputs(ph_context *context, const cli *c, ph_strings inputs, const char *writer,
                        const char *path);
/* The same for the files that a job's input has included. The path may be null. */
void cli_protect_includes(ph_context *context, const char *writer, const char *path);
/* The one of those that `path` leads to, or null. */
const char *cli_find_include(const ph_context *context, const char *path);
void cli_protect_outputs(ph_context *context, const char *writer, const char *path,
                         const char *const *outputs, uint32_t count);

/* What can be checked before any work, for --report and --depfile. `outputs` are those of the
 * operands. */
void cli_check_side_files(cli *c, const char *const *outputs);

#endif
