/* The command `cc`: runs a compiler, and optimizes its assembly on the way to the assembler. */
#ifndef PH_CLI_RISCV_CC_H
#define PH_CLI_RISCV_CC_H

#include "cli/cli.h"

/* The arguments are those after `cc`, as they were given. They end with null. */
void cli_launch_compiler(cli *c, char **arguments);

#endif
