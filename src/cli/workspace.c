#include "cli/workspace.h"

#include "base/process.h"
#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* A child that is on its way out may yet make a file. */
enum { REMOVAL_TRIES = 8 };

static void empty_folder(const char *path)
{
    DIR *folder = opendir(path);
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));)
        unlinkat(dirfd(folder), entry->d_name, 0);
    closedir(folder);
}

static void clean_up(void *user)
{
    const cli_workspace *workspace = user;
    if (workspace->child)
        kill(workspace->child, SIGTERM);
    for (int attempt = 0; workspace->folder && attempt < REMOVAL_TRIES; attempt++) {
        empty_folder(workspace->folder);
        if (rmdir(workspace->folder) == 0)
            return;
    }
}

bool cli_with_workspace(ph_context *context, cli_workspace *workspace, void (*body)(void *),
                        void *argument)
{
    *workspace = (cli_workspace){context, {.clean_up = clean_up, .user = workspace}, NULL, 0};
    cli_watch_interrupts(&workspace->interrupts);
    bool worked = ph_try(context, body, argument);
    clean_up(workspace);
    cli_stop_watching_interrupts(&workspace->interrupts);
    return worked;
}

static void make_folder(cli_workspace *workspace)
{
    const char *parent = getenv("TMPDIR");
    parent = parent && *parent ? parent : "/tmp";
    ph_text folder = {0};
    /* No path in it may look like an option. */
    ph_append(workspace->context, &folder, "%s%s/pinhole-XXXXXX", *parent == '/' ? "" : "./",
              parent);

    cli_hold_interrupts(&workspace->interrupts);
    workspace->folder = mkdtemp(folder.items);
    int error = errno;
    cli_release_interrupts(&workspace->interrupts);
    if (!workspace->folder)
        ph_fail(workspace->context, PH_NO_POSITION, "cannot make a folder in '%s': %s", parent,
                strerror(error));
}

const char *cli_workspace_path(cli_workspace *workspace, const char *name, const char *extension)
{
    if (!workspace->folder)
        make_folder(workspace);
    ph_text path = {0};
    ph_append(workspace->context, &path, "%s/%s%s", workspace->folder, name, extension);
    return path.items;
}

static int start(cli_workspace *workspace, const char *const *arguments, cli_child_output output)
{
    ph_launch launch = {
        arguments, {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}, &workspace->interrupts.usual_mask};
    int nothing = -1;
    if (output != CLI_SHARE_STREAMS) {
        nothing = open("/dev/null", O_RDWR);
        if (nothing < 0)
            return errno;
        launch.streams[STDIN_FILENO] = nothing;
        launch.streams[STDOUT_FILENO] = launch.streams[STDERR_FILENO] =
            output == CLI_HIDE_OUTPUT ? nothing : STDERR_FILENO;
    }

    pid_t child = 0;
    cli_hold_interrupts(&workspace->interrupts);
    int error = ph_start_process(launch, &child);
    workspace->child = error ? 0 : child;
    cli_release_interrupts(&workspace->interrupts);
    if (nothing >= 0)
        close(nothing);
    return error;
}

int cli_run_child(cli_workspace *workspace, const char *const *arguments, cli_child_output output,
                  int *status)
{
    (void)signal(SIGCHLD, SIG_DFL);
    int error = start(workspace, arguments, output);
    if (error)
        return error;

    /* Its id stays taken for as long as clean_up() may use it. */
    siginfo_t ending = {0};
    error = waitid(P_PID, (id_t)workspace->child, &ending, WEXITED | WNOWAIT) == 0 ? 0 : errno;
    cli_hold_interrupts(&workspace->interrupts);
    *status = ph_wait_for_process(workspace->child);
    workspace->child = 0;
    cli_release_interrupts(&workspace->interrupts);
    return error;
}
