/* A temporary folder, and the programs that work in it. Neither outlives the command, even if that
 * is interrupted. */
#ifndef PH_CLI_WORKSPACE_H
#define PH_CLI_WORKSPACE_H

#include "base/context.h"
#include "cli/interrupts.h"

#include <sys/types.h>

typedef struct {
    ph_context *context;
    /* To be held while a file is made in the folder. */
    cli_interrupts interrupts;
    /* Null until it is needed. */
    const char *folder;
    pid_t child;
} cli_workspace;

/* Runs `body` as ph_try() does, and then removes the folder. */
bool cli_with_workspace(ph_context *context, cli_workspace *workspace, void (*body)(void *),
                        void *argument);

/* The path for a file in the folder. */
const char *cli_workspace_path(cli_workspace *workspace, const char *name, const char *extension);

typedef enum { CLI_SHOW_OUTPUT, CLI_HIDE_OUTPUT, CLI_SHARE_STREAMS } cli_child_output;

/* Runs a program from the PATH. Unless it shares the streams, it has no input, and what it prints
 * is sent to standard error. Returns 0 or an errno. The status is as the shell would give it. */
int cli_run_child(cli_workspace *workspace, const char *const *arguments, cli_child_output output,
                  int *status);

#endif
