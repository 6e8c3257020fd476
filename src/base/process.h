/* Other programs, such as solvers and compilers. */
#ifndef PH_BASE_PROCESS_H
#define PH_BASE_PROCESS_H

#include <signal.h>
#include <sys/types.h>

typedef struct {
    /* The first is looked for on the PATH, unless it has a slash. Ends with null. */
    const char *const *arguments;
    /* The descriptors that become its standard input, output and error. */
    int streams[3];
    /* The signals that it starts with blocked. If null, those that this thread blocks. */
    const sigset_t *blocked;
} ph_launch;

/* Returns 0 or an errno. The child has SIGPIPE and SIGXFSZ back, if this process ignores them. */
int ph_start_process(ph_launch launch, pid_t *child);

/* Returns its exit status, or as a shell does 128 and the signal that ended it; -1 on an error. */
int ph_wait_for_process(pid_t child);

#endif
