/* Runs spirv-val and spirv-dis. */
#include "cli/spirv_opt/spirv_opt.h"

#include <errno.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

/* Returns an errno. */
static int start(pid_t *child, const char *const *command, const int pipe_ends[2])
{
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (error)
        return error;
    if (posix_spawn_file_actions_addclose(&actions, pipe_ends[1]) ||
        posix_spawn_file_actions_adddup2(&actions, pipe_ends[0], STDIN_FILENO) ||
        posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO))
        error = ENOMEM;
    else
        error = posix_spawnp(child, command[0], &actions, NULL, (char *const *)command, environ);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

static bool send_all(int descriptor, ph_bytes bytes)
{
    for (size_t sent = 0; sent < bytes.size;) {
        ssize_t count = write(descriptor, (const char *)bytes.data + sent, bytes.size - sent);
        if (count < 0 && errno != EINTR)
            return false;
        sent += count < 0 ? 0 : (size_t)count;
    }
    return true;
}

bool spirv_opt_run_tool(ph_context *context, const char *tool, spirv_opt_words flags,
                        ph_bytes module)
{
    spirv_opt_words command = {0};
    PH_PUSH(context, command, tool);
    for (uint32_t i = 0; i < flags.count; i++)
        PH_PUSH(context, command, flags.items[i]);
    PH_PUSH(context, command, "-");
    PH_PUSH(context, command, NULL);

    int pipe_ends[2];
    pid_t child = 0;
    int error = pipe(pipe_ends) ? errno : start(&child, command.items, pipe_ends);
    if (error)
        ph_fail(context, PH_NO_POSITION, "cannot run %s, which must be on PATH: %s", tool,
                strerror(error));
    close(pipe_ends[0]);
    bool was_sent = send_all(pipe_ends[1], module);
    close(pipe_ends[1]);

    int status = 0;
    while (waitpid(child, &status, 0) < 0)
        if (errno != EINTR)
            return false;
    return was_sent && WIFEXITED(status) && WEXITSTATUS(status) == 0;
}
