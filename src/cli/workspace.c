#include "cli/workspace.h"

#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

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

/* The child gets the signals as this process was given them. */
static int spawn(cli_workspace *workspace, const char *const *arguments,
                 const posix_spawn_file_actions_t *actions)
{
    posix_spawnattr_t attributes;
    int error = posix_spawnattr_init(&attributes);
    if (error)
        return error;
    sigset_t ignored;
    sigemptyset(&ignored);
    sigaddset(&ignored, SIGPIPE);
    sigaddset(&ignored, SIGXFSZ);
    posix_spawnattr_setsigdefault(&attributes, &ignored);
    posix_spawnattr_setsigmask(&attributes, &workspace->interrupts.usual_mask);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);

    pid_t child = 0;
    cli_hold_interrupts(&workspace->interrupts);
    error =
        posix_spawnp(&child, arguments[0], actions, &attributes, (char *const *)arguments, environ);
    workspace->child = error ? 0 : child;
    cli_release_interrupts(&workspace->interrupts);
    posix_spawnattr_destroy(&attributes);
    return error;
}

static int start(cli_workspace *workspace, const char *const *arguments, cli_child_output output)
{
    if (output == CLI_SHARE_STREAMS)
        return spawn(workspace, arguments, NULL);
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (error)
        return error;
    if (posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDWR, 0) ||
        (output == CLI_HIDE_OUTPUT &&
         posix_spawn_file_actions_adddup2(&actions, STDIN_FILENO, STDERR_FILENO)) ||
        posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO))
        error = ENOMEM;
    else
        error = spawn(workspace, arguments, &actions);
    posix_spawn_file_actions_destroy(&actions);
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
    waitpid(workspace->child, NULL, 0);
    workspace->child = 0;
    cli_release_interrupts(&workspace->interrupts);
    *status = ending.si_status + (ending.si_code == CLD_EXITED ? 0 : 128);
    return error;
}
