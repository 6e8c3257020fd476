#include "stack.h"

#include "targets/stack/plain.h"
#include "targets/stack/target.h"

/* What is written for size may take many more steps, and more of the stack. */
enum { MOST_STEPS = 2000, SLACK = 1000, MOST_OUTPUT = 4096 };

typedef struct {
    const ph_target *target;
    const ph_request *request;
    uint64_t slack;

    fuzz_job job;
    bool has_read;
    size_t written;
    uint8_t output[MOST_OUTPUT];
    sm_outcome outcome;
} execution;

static size_t give_input(void *user, uint8_t *bytes, size_t capacity)
{
    static const char input[] = "3\n-12\nab\n70000000000000000000\n\xc3\xa9";
    execution *e = user;
    size_t size = e->has_read || capacity < sizeof input ? 0 : sizeof input - 1;
    e->has_read = true;
    memcpy(bytes, input, size);
    return size;
}

static bool take_output(void *user, const uint8_t *bytes, size_t count)
{
    execution *e = user;
    if (count > MOST_OUTPUT - e->written)
        return false;
    memcpy(e->output + e->written, bytes, count);
    e->written += count;
    return true;
}

static void interpret(void *argument)
{
    execution *e = argument;
    sm_program *program = sm_read_for(&e->job.context, e->target, e->job.source->bytes, e->request);
    sm_environment environment = {give_input, take_output, e, SM_LEAST_MEMORY * (e->slack ? 8 : 1),
                                  MOST_STEPS * (1 + e->slack)};
    e->outcome = sm_with_machine(program, &environment, sm_interpret, NULL);
}

static void execute(execution *e, void (*engine)(void *), ph_bytes program)
{
    fuzz_start_job(&e->job, "program", program);
    if (!fuzz_try(&e->job, engine, e))
        fuzz_fault("a program that was read cannot be run: %s", e->job.error);
    fuzz_end_job(&e->job);
}

static bool met_a_limit(const execution *e)
{
    sm_fault fault = e->outcome.fault;
    return fault == SM_FAULT_STEP_LIMIT || fault == SM_FAULT_MEMORY_LIMIT ||
           fault == SM_FAULT_CANNOT_WRITE;
}

static void compare(const ph_target *target, ph_bytes input, ph_bytes output,
                    const ph_request *request)
{
    execution before = {.target = target, .request = request};
    execution after = {.target = target, .request = request, .slack = SLACK};
    execute(&before, interpret, input);
    if (met_a_limit(&before))
        return;
    execute(&after, interpret, output);
    if (!before.outcome.fault != !after.outcome.fault)
        fuzz_fault("the input ends with fault %d, and the output with %d", before.outcome.fault,
                   after.outcome.fault);
    if (before.written != after.written || memcmp(before.output, after.output, after.written) != 0)
        fuzz_fault("the output writes something else than the input");
}

void fuzz_stack_program(const char *target, ph_bytes input)
{
    static const char *const options[] = {"--eof=error",
                                          "--eof=0",
                                          "--division=floor",
                                          "--division=truncate",
                                          "--encoding=utf-8",
                                          "--encoding=bytes",
                                          NULL};
    fuzz_program(&(fuzz_language){.target = target, .options = options, .compare = compare}, input);
}
