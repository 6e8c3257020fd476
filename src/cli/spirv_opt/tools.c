/* Runs spirv-val and spirv-dis. */
#include "cli/spirv_opt/spirv_opt.h"

#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* With a pipe to its standard input. Returns 0 or an errno. */
static int start(const char *const *command, pid_t *child, int *input)
{
    int ends[2];
    if (pipe(ends) != 0 || fcntl(ends[1], F_SETFD, FD_CLOEXEC) != 0)
        return errno;
    int error = ph_start_process(
        (ph_launch){command, {ends[0], STDERR_FILENO, STDERR_FILENO}, NULL}, child);
    close(ends[0]);
    *input = ends[1];
    return error;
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

    pid_t child = 0;
    int input = -1, error = start(command.items, &child, &input);
    if (error)
        ph_fail(context, PH_NO_POSITION, "cannot run %s, which must be on PATH: %s", tool,
                strerror(error));
    bool was_sent = ph_write_all(input, module) == 0;
    close(input);
    return ph_wait_for_process(child) == 0 && was_sent;
}
