#include "stack.h"

#include "targets/stack/engine/engine.h"
#include "targets/stack/optimize/optimize.h"
#include "targets/stack/plain.h"
#include "targets/stack/target.h"

/* What is written for size may take many more steps, and more of the stack. */
enum { MOST_STEPS = 2000, SLACK = 1000, MOST_OUTPUT = 4096 };

typedef struct {
    const ph_target *target;
    const ph_request *request;
    bool has_slack;

    fuzz_job job;
    bool has_read;
    size_t written;
    uint8_t output[MOST_OUTPUT];
    sm_outcome outcome;
} execution;

static ptrdiff_t give_input(void *user, uint8_t *bytes, size_t capacity)
{
    static const char input[] = "3\n-12\nab\n70000000000000000000\n\xc3\xa9";
    execution *e = user;
    size_t size = e->has_read || capacity < sizeof input ? 0 : sizeof input - 1;
    e->has_read = true;
    memcpy(bytes, input, size);
    return (ptrdiff_t)size;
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

static sm_program *read_program(execution *e)
{
    return sm_read_for(&e->job.context, e->target, e->job.source->bytes, e->request);
}

static sm_environment environment_of(execution *e)
{
    return (sm_environment){give_input, take_output, e, SM_LEAST_MEMORY * (e->has_slack ? 8 : 1),
                            (uint64_t)MOST_STEPS * (e->has_slack ? SLACK : 1)};
}

static void interpret(void *argument)
{
    execution *e = argument;
    sm_environment environment = environment_of(e);
    e->outcome = sm_with_machine(read_program(e), &environment, sm_interpret, NULL);
}

/* As `pinhole run` does it, but compiling almost at once. */
static void run_optimized(void *argument)
{
    execution *e = argument;
    fuzz_dice dice = fuzz_dice_for(e->job.source->bytes);
    sm_environment environment = environment_of(e);
    environment.max_steps = SM_NO_STEP_LIMIT;
    sm_run_options options = sm_default_run_options();
    options.uses_jit &= fuzz_roll(&dice, 4) != 0;
    options.warm_up = fuzz_roll(&dice, 4);
    sm_program *program = read_program(e);
    sm_optimize(program, e->request->selection, SM_FOR_RUNNING);
    e->outcome = sm_run(program, e->request->selection, &options, &environment);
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

static void compare_endings(const execution *before, const execution *after, const char *what)
{
    if (!before->outcome.fault != !after->outcome.fault)
        fuzz_fault("the input ends with fault %d, and %s with %d", before->outcome.fault, what,
                   after->outcome.fault);
    if (before->written != after->written ||
        memcmp(before->output, after->output, after->written) != 0)
        fuzz_fault("%s does not write what the input writes", what);
}

static void compare(const ph_target *target, ph_bytes input, ph_bytes output,
                    const ph_request *request)
{
    execution before = {.target = target, .request = request};
    execute(&before, interpret, input);
    if (met_a_limit(&before))
        return;
    execution after = {.target = target, .request = request, .has_slack = true}, engine = after;
    execute(&after, interpret, output);
    compare_endings(&before, &after, "the output");

    /* A trace belongs to the one run that it was made for. */
    if (request->selection->trace || request->selection->for_size)
        return;
    execute(&engine, run_optimized, input);
    compare_endings(&before, &engine, "the engine");
    if (before.outcome.fault && (before.outcome.fault != engine.outcome.fault ||
                                 before.outcome.position != engine.outcome.position))
        fuzz_fault("the input has fault %d at byte %u, and the engine %d at %u",
                   before.outcome.fault, before.outcome.position, engine.outcome.fault,
                   engine.outcome.position);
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
    fuzz_program(
        &(fuzz_language){
            .target = target, .options = options, .checks_runs = true, .compare = compare},
        input);
}
