/* The user's command that tells `bisect` whether a file is good. */
#ifndef PH_CLI_TEST_COMMAND_H
#define PH_CLI_TEST_COMMAND_H

#include "cli/cli.h"
#include "cli/workspace.h"

/* The --test command for a file, whose path is quoted for the shell. */
const char *cli_test_command_for(cli *c, const char *path);

/* Runs it with /bin/sh. Fails if it cannot be run, or is interrupted. */
bool cli_test_passes(cli *c, cli_workspace *workspace, const char *command);

#endif
