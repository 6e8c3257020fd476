/* `pinhole compile` and `pinhole stats` for Whitespace and ETA. */
#ifndef PH_CLI_STACK_COMMANDS_H
#define PH_CLI_STACK_COMMANDS_H

#include "cli/cli.h"

void cli_stack_compile(cli *c);
void cli_stack_show_statistics(cli *c);

#endif
