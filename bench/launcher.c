/* Runs a command and prints "STATUS CPU_MICROSECONDS PEAK_KIB". STATUS is the exit status, or
 * minus the signal that ended the command.
 *
 * A child's peak memory starts at the size of the process that forked it, so Python cannot
 * measure a small program itself. GNU time can, but it rounds CPU time to 10 ms. */
#define _POSIX_C_SOURCE 200809L /* NOLINT: POSIX asks for this name */

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STATUS_NOT_STARTED = 127 };

static long long microseconds(struct timeval time)
{
    return time.tv_sec * 1000000LL + time.tv_usec;
}

static _Noreturn void become_command(char **command, unsigned timeout_seconds)
{
    /* A crash must not cost the time and disk of a core dump. */
    const struct rlimit no_core = {0, 0};
    setrlimit(RLIMIT_CORE, &no_core);
    /* Standard output is kept for the report. */
    dup2(STDERR_FILENO, STDOUT_FILENO);
    /* The alarm survives exec. */
    alarm(timeout_seconds);
    execv(command[0], command);
    perror(command[0]);
    _exit(STATUS_NOT_STARTED);
}

int main(int argc, char **argv)
{
    if (argc < 3) {
        (void)fputs("usage: launcher TIMEOUT_SECONDS PROGRAM_PATH [ARGUMENT...]\n", stderr);
        return 2;
    }
    pid_t child = fork();
    if (child == 0)
        become_command(argv + 2, (unsigned)strtoul(argv[1], NULL, 10));

    int status;
    struct rusage usage;
    if (child < 0 || waitpid(child, &status, 0) < 0 || getrusage(RUSAGE_CHILDREN, &usage) < 0) {
        perror("launcher");
        return 1;
    }
    long peak_kib = usage.ru_maxrss;
#ifdef __APPLE__
    peak_kib /= 1024; /* macOS counts bytes. */
#endif
    printf("%d %lld %ld\n", WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status),
           microseconds(usage.ru_utime) + microseconds(usage.ru_stime), peak_kib);
    return 0;
}
