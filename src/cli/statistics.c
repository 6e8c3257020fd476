/* The command `stats`, for targets whose programs are counted as IR. */
#include "cli/survey.h"
#include "cli/tallies.h"

#include <inttypes.h>

static void add_file(cli_job *job, const ph_request *request, void *statistics)
{
    const ph_target *target = job->target;
    if (!target->lift)
        ph_fail(&job->context, PH_NO_POSITION, "'stats' cannot count %s here", target->name);
    job->hides_remarks = true;
    ph_module *module = target->lift(&job->context, job->bytes, request);
    ph_optimize(module, request->selection);
    ph_add_statistics(statistics, module, target->vocabulary->name_opaque);
}

static void print(const cli *c, void *counts, uint32_t files)
{
    ph_statistics *statistics = counts;
    (void)printf("%" PRIu64 " instructions in %u file%s\n",
                 statistics->tallies[PH_COUNT_INSTRUCTIONS].total, files, files == 1 ? "" : "s");
    cli_print_statistics(c, statistics);
}

static json_t *as_json(const cli *c, void *statistics, uint32_t files)
{
    json_t *object = json_pack("{sI}", "files", (json_int_t)files);
    cli_statistics_to_json(c, statistics, &object);
    return object;
}

void cli_show_ir_statistics(cli *c)
{
    ph_statistics statistics = ph_new_statistics(&c->context);
    cli_run_survey(c, &(cli_survey){add_file, print, as_json}, &statistics);
}
