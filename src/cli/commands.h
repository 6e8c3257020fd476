/* The commands that each family of targets does in its own way. */
#ifndef PH_CLI_COMMANDS_H
#define PH_CLI_COMMANDS_H

#include "cli/cli.h"

/* Called with the options parsed, once the first operand has shown the target. `failure_status` is
 * still CLI_BAD_USAGE. For the usual way to go on, see cli_with_job(). */
typedef void cli_command(cli *c);

/* Each may be null. */
typedef struct {
    const char *family;
    cli_command *run, *compile, *compare, *stats;
} cli_family;

void cli_run(cli *c);
void cli_compile(cli *c);
void cli_compare(cli *c);
void cli_show_statistics(cli *c);

#endif
