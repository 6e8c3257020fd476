/* The commands as TEAL does them. */
#ifndef PH_CLI_TEAL_COMMANDS_H
#define PH_CLI_TEAL_COMMANDS_H

#include "cli/cli.h"

void cli_teal_compile(cli *c);
void cli_teal_run(cli *c);
void cli_teal_compare(cli *c);
void cli_teal_show_statistics(cli *c);

#endif
