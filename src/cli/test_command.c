#include "cli/test_command.h"

/* What the shell exits with if it cannot run a command, or cannot find it. */
enum { NOT_RUNNABLE = 126, NOT_FOUND = 127 };

/* A plain path is left bare, so that it may stand inside the user's own quotes. */
static void append_quoted(ph_context *context, ph_text *text, const char *path)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-+";
    ph_append(context, text, "%s", path[0] == '-' ? "./" : "");
    if (!path[strspn(path, plain)]) {
        ph_append(context, text, "%s", path);
        return;
    }
    ph_append(context, text, "'");
    for (; *path; path++)
        if (*path == '\'')
            ph_append(context, text, "'\\''");
        else
            ph_append(context, text, "%c", *path);
    ph_append(context, text, "'");
}

const char *cli_test_command_for(cli *c, const char *path)
{
    ph_text command = {0};
    const char *rest = c->test;
    for (const char *mark; (mark = strstr(rest, "{}")); rest = mark + 2) {
        ph_append(&c->context, &command, "%.*s", (int)(mark - rest), rest);
        append_quoted(&c->context, &command, path);
    }
    ph_append(&c->context, &command, "%s", rest);
    /* With -o the command is expected to know where the file is. */
    if (rest == c->test && !c->output) {
        ph_append(&c->context, &command, " ");
        append_quoted(&c->context, &command, path);
    }
    return command.items;
}

bool cli_test_passes(cli *c, cli_workspace *workspace, const char *command)
{
    int exit_status = 0;
    int error = cli_run_child(workspace, (const char *[]){"/bin/sh", "-c", command, NULL},
                              c->is_verbose ? CLI_SHOW_OUTPUT : CLI_HIDE_OUTPUT, &exit_status);
    if (error)
        ph_fail(&c->context, PH_NO_POSITION, "cannot run the test: %s", strerror(error));
    if (exit_status == 128 + SIGINT)
        ph_fail(&c->context, PH_NO_POSITION, "the test was interrupted");
    if (exit_status == NOT_RUNNABLE || exit_status == NOT_FOUND)
        ph_fail(&c->context, PH_NO_POSITION, "the shell cannot run the test (status %d): %s",
                exit_status, command);
    return exit_status == 0;
}
