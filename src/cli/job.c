#include "cli/job.h"

cli_place cli_place_of(const cli_job *job, ph_position position)
{
    cli_place place = {""};
    if (job->target && position != PH_NO_POSITION)
        job->target->describe_position(place.text, sizeof place.text, job->bytes, position);
    return place;
}

static void report(void *user, ph_severity severity, ph_position position, const char *message)
{
    const cli_job *job = user;
    if (job->located)
        *job->located = position;
    else if (severity == PH_ERROR || !job->hides_remarks)
        (void)fprintf(job->messages, "%s%s: %s: %s\n", job->subject,
                      cli_place_of(job, position).text, severity == PH_ERROR ? "error" : "remark",
                      message);
}

/* Such a target corrects the positions of messages on their way here, so this sends a blank one. */
ph_position cli_locate(cli_job *job, ph_position position)
{
    job->located = &position;
    job->context.report(job->context.report_user, PH_REMARK, position, "");
    job->located = NULL;
    return position;
}

void cli_start_job(cli_job *job)
{
    ph_context_init(&job->context, report, job);
    job->subject = strcmp(job->input, "-") == 0 ? "<stdin>" : job->input;
}

static const ph_target *target_of(ph_context *context, const cli *c, const char *input)
{
    const ph_target *target = c->target ? c->target : cli_target_of(input);
    if (!target && c->output && strcmp(input, "-") == 0)
        target = cli_target_of(c->output);
    if (!target)
        ph_fail(context, PH_NO_POSITION,
                "cannot tell the language of '%s' from its extension; pass --target=spirv if it is "
                "a SPIR-V binary",
                input);
    if (c->target_options.count && c->owner_of_options != target)
        ph_fail(context, PH_NO_POSITION, "%s is an option for %s, and '%s' is %s",
                c->target_options.items[0], c->owner_of_options->name, input, target->name);
    return target;
}

const ph_target *cli_sole_target(cli *c)
{
    if (c->operands.count != 1)
        ph_fail(&c->context, PH_NO_POSITION,
                c->operands.count ? "more than one input was given" : "no input was given");
    return target_of(&c->context, c, c->operands.items[0]);
}

void cli_read_input(cli_job *job)
{
    const ph_target *target = target_of(&job->context, job->c, job->input);
    job->bytes = ph_read_file(&job->context, job->input);
    job->target = target;
}

ph_bytes cli_optimize_input(cli_job *job, const ph_selection *selection)
{
    const cli *c = job->c;
    ph_request request = {.selection = selection,
                          .emit = c->emit,
                          .options = c->target_options.items,
                          .option_count = c->target_options.count};
    return job->target->optimize(&job->context, job->bytes, &request);
}
