/* `pinhole stats`: how often sequences of instructions stand in the code, and are executed. */
#include "targets/stack/statistics.h"
#include "cli/stack/commands.h"
#include "cli/stack/run.h"
#include "cli/survey.h"
#include "cli/tallies.h"
#include "targets/stack/faults.h"
#include "targets/stack/optimize/optimize.h"
#include "targets/stack/target.h"

#include <inttypes.h>

/* So that a program that never ends is still counted. */
enum { DEFAULT_MAX_STEPS = 1000000000 };

enum { STATIC, EXECUTED, WAYS };

static const char *const way_names[WAYS] = {"static", "executed"};
static const char *const length_names[SM_LONGEST_SEQUENCE] = {"instructions", "pairs", "triples"};

typedef struct {
    sm_frequencies ways[WAYS];
    uint32_t files;
} totals;

static bool discard_output(void *user, const uint8_t *bytes, size_t count)
{
    (void)user;
    (void)bytes;
    (void)count;
    return true;
}

static void add_file(cli_job *job, const ph_request *request, void *user)
{
    totals *counts = user;
    if (strcmp(job->target->family, "stack") != 0)
        ph_fail(&job->context, PH_NO_POSITION, "%s cannot be counted with Whitespace and ETA",
                job->target->name);
    sm_run_options options = cli_stack_run_options(&job->context, request);
    sm_environment environment = cli_stack_environment(&options);
    environment.write = discard_output;
    if (environment.max_steps == SM_NO_STEP_LIMIT)
        environment.max_steps = DEFAULT_MAX_STEPS;

    sm_program *program = sm_read_for(&job->context, job->target, job->bytes, request);
    sm_optimize(program, request->selection, SM_FOR_COMPILING);
    counts->files++;
    sm_count_static(program, &counts->ways[STATIC], counts->files);
    sm_outcome outcome =
        sm_count_executed(program, &environment, &counts->ways[EXECUTED], counts->files);
    if (outcome.fault && environment.max_steps)
        ph_warn(&job->context, outcome.position, "the run is counted only this far: %s",
                sm_fault_text(outcome.fault));
}

static void print(const cli *c, void *user, uint32_t files)
{
    totals *counts = user;
    (void)printf("%" PRIu64 " instructions in %u file%s, and %" PRIu64 " executed\n",
                 counts->ways[STATIC].tallies[0].total, files, files == 1 ? "" : "s",
                 counts->ways[EXECUTED].tallies[0].total);
    for (unsigned way = 0; way < WAYS; way++) {
        for (unsigned n = 0; n < SM_LONGEST_SEQUENCE; n++) {
            char heading[32];
            (void)snprintf(heading, sizeof heading, "%s %s", way_names[way], length_names[n]);
            cli_print_tally(c, &counts->ways[way].tallies[n], heading);
        }
    }
}

static json_t *as_json(const cli *c, void *user, uint32_t files)
{
    totals *counts = user;
    json_t *object = json_pack("{sI}", "files", (json_int_t)files);
    for (unsigned way = 0; way < WAYS; way++) {
        json_t *tables = json_object();
        for (unsigned n = 0; n < SM_LONGEST_SEQUENCE; n++)
            cli_json_set(&tables, length_names[n],
                         cli_tally_as_json(c, &counts->ways[way].tallies[n]));
        cli_json_set(&object, way_names[way], tables);
    }
    return object;
}

void cli_stack_show_statistics(cli *c)
{
    cli_first_target(c);
    totals counts = {.ways = {sm_new_frequencies(&c->context), sm_new_frequencies(&c->context)}};
    cli_run_survey(c, &(cli_survey){add_file, print, as_json}, &counts);
}
