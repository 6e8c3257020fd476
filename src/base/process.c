#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

/* posix_spawnp() need not report a missing program, and under qemu it does not. */
static bool is_missing(const char *program)
{
    const char *folder = getenv("PATH");
    if (strchr(program, '/'))
        return access(program, F_OK) != 0 && errno == ENOENT;
    if (!folder)
        return false;
    for (;; folder++) {
        char path[PATH_MAX];
        int length = (int)strcspn(folder, ":");
        (void)snprintf(path, sizeof path, "%.*s%s%s", length, folder, length ? "/" : "", program);
        if (access(path, F_OK) == 0)
            return false;
        folder += length;
        if (!*folder)
            return true;
    }
}

static int spawn(ph_launch launch, const posix_spawn_file_actions_t *actions, pid_t *child)
{
    posix_spawnattr_t attributes;
    int error = posix_spawnattr_init(&attributes);
    if (error)
        return error;
    sigset_t restored;
    sigemptyset(&restored);
    sigaddset(&restored, SIGPIPE);
    sigaddset(&restored, SIGXFSZ);
    posix_spawnattr_setsigdefault(&attributes, &restored);
    if (launch.blocked)
        posix_spawnattr_setsigmask(&attributes, launch.blocked);
    posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETSIGDEF | (launch.blocked ? POSIX_SPAWN_SETSIGMASK : 0));
    error = posix_spawnp(child, launch.arguments[0], actions, &attributes,
                         (char *const *)launch.arguments, environ);
    posix_spawnattr_destroy(&attributes);
    return error;
}

int ph_start_process(ph_launch launch, pid_t *child)
{
    if (is_missing(launch.arguments[0]))
        return ENOENT;
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (error)
        return error;
    /* If a stream was closed, what replaces it may have its number already. Duplicating that onto
     * itself keeps it open in the child. */
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO && !error; stream++)
        if (launch.streams[stream] != stream || fcntl(stream, F_GETFD) == FD_CLOEXEC)
            error = posix_spawn_file_actions_adddup2(&actions, launch.streams[stream], stream);
    if (!error)
        error = spawn(launch, &actions, child);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

int ph_wait_for_process(pid_t child)
{
    int status = 0;
    while (waitpid(child, &status, 0) < 0)
        if (errno != EINTR)
            return -1;
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
