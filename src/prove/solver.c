#include "prove/solver.h"

#include "base/process.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

/* For each unit of effort. Steps are the same on any machine, but some of the solvers' loops do not
 * count them. Processor time stops those, and does not grow with the machine's load. */
enum { Z3_STEPS = 500000, CVC5_STEPS = 50000, PROCESSOR_MILLISECONDS = 1000 };
/* A solver that neither works nor answers for this many polls in a row is given up. */
enum { POLL_MILLISECONDS = 100, MOST_IDLE_POLLS = 300 };
enum { LONGEST_REPLY = 1 << 20 };

#define END_MARK "end-of-reply"

static const char *const *arguments_of(ph_solver_id id)
{
    static const char *const z3[] = {
        "z3", "-in", "-memory:2000", "pp.min_alias_size=1000000", "pp.max_depth=1000000", NULL};
    static const char *const cvc5[] = {
        "cvc5",           "--lang=smt2", "--fp-exp", "--strings-exp", "--produce-models",
        "--dag-thresh=0", NULL};
    return id == PH_Z3 ? z3 : cvc5;
}

const char *ph_solver_name(ph_solver_id id)
{
    return arguments_of(id)[0];
}

static bool start(ph_solver *solver)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        ph_fail(solver->context, PH_NO_POSITION, "cannot start a solver: %s", strerror(errno));
    ph_launch launch = {arguments_of(solver->id), {ends[1], ends[1], ends[1]}, NULL};
    pid_t process = 0;
    solver->is_missing = ph_start_process(launch, &process) != 0;
    solver->process = solver->is_missing ? 0 : process;
    solver->socket = ends[0];
    (void)close(ends[1]);
    if (solver->is_missing)
        (void)close(ends[0]);
    return !solver->is_missing;
}

void ph_stop_solver(ph_solver *solver)
{
    if (!solver->process)
        return;
    (void)close(solver->socket);
    (void)kill(solver->process, SIGKILL);
    ph_wait_for_process(solver->process);
    solver->process = 0;
}

static int64_t processor_nanoseconds(const ph_solver *solver)
{
    clockid_t clock;
    struct timespec used;
    if (clock_getcpuclockid(solver->process, &clock) != 0 || clock_gettime(clock, &used) != 0)
        return 0;
    return (int64_t)used.tv_sec * 1000000000 + used.tv_nsec;
}

static bool send_some(ph_solver *solver, size_t *sent)
{
    ssize_t count = send(solver->socket, solver->request.items + *sent,
                         solver->request.count - *sent, MSG_NOSIGNAL | MSG_DONTWAIT);
    *sent += count > 0 ? (size_t)count : 0;
    return count >= 0 || errno == EAGAIN || errno == EINTR;
}

static bool receive_some(ph_solver *solver)
{
    char chunk[4096];
    ssize_t count = read(solver->socket, chunk, sizeof chunk);
    if (count <= 0)
        return count < 0 && errno == EINTR;
    ph_append(solver->context, &solver->reply, "%.*s", (int)count, chunk);
    return solver->reply.count < LONGEST_REPLY;
}

/* Cuts the mark off a reply that is whole. Only cvc5 puts it in quotes. */
static bool reply_is_whole(ph_solver *solver)
{
    char *reply = solver->reply.items, *mark = strstr(reply, END_MARK);
    if (!mark || !strchr(mark, '\n'))
        return false;
    while (mark > reply && strchr("\"\n", mark[-1]))
        mark--;
    *mark = '\0';
    return true;
}

/* Sends the request and reads the reply, at once so that neither side can block the other. */
static bool exchange(ph_solver *solver, unsigned effort)
{
    ph_append(solver->context, &solver->request, "(echo \"" END_MARK "\")\n");
    solver->reply.count = 0;
    ph_append(solver->context, &solver->reply, "%s", "");
    int64_t used = processor_nanoseconds(solver);
    int64_t limit = used + (int64_t)effort * PROCESSOR_MILLISECONDS * 1000000;
    size_t sent = 0;
    for (unsigned idle_polls = 0; used < limit && idle_polls < MOST_IDLE_POLLS;) {
        struct pollfd watch = {solver->socket,
                               sent < solver->request.count ? POLLIN | POLLOUT : POLLIN, 0};
        (void)poll(&watch, 1, POLL_MILLISECONDS);
        if (watch.revents & ~POLLOUT ? !receive_some(solver)
                                     : watch.revents && !send_some(solver, &sent))
            break;
        if (reply_is_whole(solver))
            return true;
        int64_t before = used;
        used = processor_nanoseconds(solver);
        idle_polls = used == before && !watch.revents ? idle_polls + 1 : 0;
    }
    ph_stop_solver(solver);
    return false;
}

static void write_request(ph_solver *solver, ph_question question, bool is_first)
{
    solver->request.count = 0;
    if (solver->id == PH_Z3)
        ph_append(solver->context, &solver->request,
                  "%s(push)\n%s(set-option :rlimit %u)(check-sat-using %s)(set-option :rlimit 0)\n",
                  is_first                 ? ""
                  : question.starts_afresh ? "(reset)"
                                           : "(pop)",
                  question.script, question.effort * Z3_STEPS, question.z3_tactic);
    else
        ph_append(solver->context, &solver->request,
                  "(reset)(set-option :rlimit-per %u)(set-logic ALL)\n%s(check-sat)\n",
                  question.effort * CVC5_STEPS, question.script);
}

ph_answer ph_ask_solver(ph_solver *solver, ph_question question)
{
    bool is_first = !solver->process;
    if (solver->is_missing || (is_first && !start(solver)))
        return PH_UNKNOWN;
    write_request(solver, question, is_first);
    bool is_whole = exchange(solver, question.effort);

    /* Z3 complains about a malformed assertion, skips it and still answers. So an answer counts
     * only if it is all that was said. */
    const char *reply = solver->reply.items;
    if (is_whole && strcmp(reply, "unsat") == 0)
        return PH_UNSAT;
    if (is_whole && strcmp(reply, "sat") == 0)
        return PH_SAT;
    if (*reply && strcmp(reply, "unknown") != 0)
        ph_printable(solver->complaint, sizeof solver->complaint, reply, strcspn(reply, "\n"));
    /* Nothing of an interrupted search is left to affect the next. */
    ph_stop_solver(solver);
    return PH_UNKNOWN;
}

const char *ph_solver_value(ph_solver *solver, const char *term)
{
    solver->request.count = 0;
    ph_append(solver->context, &solver->request, "(get-value (%s))", term);
    if (!solver->process || !exchange(solver, 1))
        return NULL;
    /* The reply is "((TERM VALUE))". */
    char *reply = solver->reply.items;
    size_t length = strlen(reply), start = strlen(term) + 2;
    if (length < start + 3 || strncmp(reply, "((", 2) != 0)
        return NULL;
    reply[length - 2] = '\0';
    return reply + start + strspn(reply + start, " \n");
}
