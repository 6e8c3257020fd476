#include "cli/survey.h"

typedef struct {
    cli *c;
    const char *path;
    cli_job_body *add_file;
    void *counts;
} visit;

static void visit_file(void *argument)
{
    const visit *v = argument;
    cli_with_job(v->c, v->path, v->add_file, v->counts);
}

void cli_run_survey(cli *c, const cli_survey *survey, void *counts)
{
    uint32_t given = c->operands.count, files = 0;
    if (!given)
        ph_fail(&c->context, PH_NO_POSITION, "no input was given");
    for (uint32_t i = 0; i < given; i++)
        files += ph_try(&c->context, visit_file,
                        &(visit){c, c->operands.items[i], survey->add_file, counts});

    if (c->wants_json)
        cli_print_json(c, survey->as_json(c, counts, files));
    else if (files)
        survey->print(c, counts, files);
    if (files < given)
        ph_fail(&c->context, PH_NO_POSITION, "%u of %u files failed, and are not counted",
                given - files, given);
}
