#include "cli/stack/run.h"

#include "targets/stack/engine/engine.h"
#include "targets/stack/faults.h"
#include "targets/stack/optimize/optimize.h"
#include "targets/stack/plain.h"
#include "targets/stack/target.h"

#include <unistd.h>

static ptrdiff_t read_input(void *user, uint8_t *bytes, size_t capacity)
{
    (void)user;
    return ph_read_some(STDIN_FILENO, bytes, capacity);
}

static bool write_output(void *user, const uint8_t *bytes, size_t count)
{
    (void)user;
    return ph_write_all(STDOUT_FILENO, (ph_bytes){bytes, count}) == 0;
}

sm_run_options cli_stack_run_options(ph_context *context, const ph_request *request)
{
    sm_run_options options = sm_default_run_options();
    for (uint32_t at = 0; at < request->option_count;) {
        uint32_t taken = sm_parse_run_option(context, &options, request->options + at,
                                             request->option_count - at);
        at += taken ? taken : 1;
    }
    return options;
}

sm_environment cli_stack_environment(const sm_run_options *options)
{
    return (sm_environment){.read = read_input,
                            .write = write_output,
                            .max_memory = options->max_memory,
                            .max_steps = options->max_steps};
}

/* Fails through the program's context if the outcome is a fault. */
static void check_outcome(const sm_program *program, sm_outcome outcome)
{
    if (!outcome.fault)
        return;
    const char *name =
        outcome.position == PH_NO_POSITION ? NULL : sm_source_name(program, outcome.position);
    ph_fail(program->context, outcome.position, "%s%s%s", name ? name : "", name ? ": " : "",
            sm_fault_text(outcome.fault));
}

static void run(cli_job *job, const ph_request *request, void *user)
{
    (void)user;
    sm_run_options options = cli_stack_run_options(&job->context, request);
    sm_environment environment = cli_stack_environment(&options);
    sm_program *program = sm_read_for(&job->context, job->target, job->bytes, request);
    if (!sm_selects_anything(request->selection)) {
        check_outcome(program, sm_with_machine(program, &environment, sm_interpret, NULL));
        return;
    }
    /* Steps are those of the source, so that every engine stops at the same one. */
    if (options.max_steps == SM_NO_STEP_LIMIT)
        sm_optimize(program, request->selection, SM_FOR_RUNNING);
    check_outcome(program, sm_run(program, request->selection, &options, &environment));
}

void cli_stack_run(cli *c)
{
    (void)cli_sole_target(c);
    cli_with_job(c, c->operands.items[0], run, NULL);
}
