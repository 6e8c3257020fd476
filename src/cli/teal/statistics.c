/* `pinhole stats`: what TEAL programs are made of, once they are optimized. */
#include "targets/teal/statistics.h"
#include "cli/survey.h"
#include "cli/tallies.h"
#include "cli/teal/commands.h"
#include "targets/teal/assemble/assemble.h"
#include "targets/teal/optimize/optimize.h"
#include "targets/teal/options.h"

#include <inttypes.h>

typedef struct {
    ph_statistics statistics;
    uint64_t bytes;
} totals;

static void add_file(cli_job *job, const ph_request *request, void *user)
{
    totals *t = user;
    if (strcmp(job->target->family, "teal") != 0)
        ph_fail(&job->context, PH_NO_POSITION, "%s cannot be counted with TEAL", job->target->name);
    teal_options options = teal_options_of(&job->context, request);
    teal_program *program = teal_load(&job->context, job->bytes, &options);
    teal_check_mode(program);
    teal_assemble(program);
    teal_optimize(program, request->selection);
    t->bytes += teal_measure(program);
    teal_add_statistics(&t->statistics, program);
}

static void print(const cli *c, void *counts, uint32_t files)
{
    totals *t = counts;
    (void)printf("%" PRIu64 " instructions and %" PRIu64 " bytes in %u file%s\n",
                 t->statistics.tallies[PH_COUNT_INSTRUCTIONS].total, t->bytes, files,
                 files == 1 ? "" : "s");
    cli_print_statistics(c, &t->statistics);
}

static json_t *as_json(const cli *c, void *counts, uint32_t files)
{
    totals *t = counts;
    json_t *object = json_pack("{sIsI}", "files", (json_int_t)files, "bytes", (json_int_t)t->bytes);
    cli_statistics_to_json(c, &t->statistics, &object);
    return object;
}

void cli_teal_show_statistics(cli *c)
{
    cli_first_target(c);
    totals t = {.statistics = ph_new_statistics(&c->context)};
    cli_run_survey(c, &(cli_survey){add_file, print, as_json}, &t);
}
