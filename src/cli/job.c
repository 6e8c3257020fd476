#include "cli/job.h"

cli_place cli_place_of(cli_job *job, ph_position position)
{
    cli_place place = {.file = job->subject};
    if (!job->target || position == PH_NO_POSITION)
        return place;
    if (job->target->describe_position) {
        job->target->describe_position(place.text, sizeof place.text, job->bytes, position);
        return place;
    }
    ph_place found = ph_place_of(&job->context, position);
    if (found.source) {
        place.file = found.source->path;
        (void)snprintf(place.text, sizeof place.text, ":%u:%u", found.line, found.column);
    }
    return place;
}

static void report(void *user, ph_severity severity, ph_position position, const char *message)
{
    cli_job *job = user;
    if (job->located) {
        *job->located = position;
        return;
    }
    if (severity != PH_ERROR && job->hides_remarks)
        return;
    cli_place place = cli_place_of(job, position);
    (void)fprintf(job->messages, "%s%s: %s: %s\n", place.file, place.text,
                  ph_severity_name(severity), message);
    if (severity == PH_ERROR && job->target && job->target->is_text)
        cli_print_excerpt(job->messages, &job->context, position);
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

static void check_target_options(ph_context *context, const cli *c, const ph_target *target,
                                 const char *input)
{
    const cli_words *words = &c->target_options;
    for (uint32_t at = 0, taken = 0; at < words->count; at += taken) {
        taken = target->check_option
                    ? target->check_option(context, words->items + at, words->count - at)
                    : 0;
        if (!taken)
            ph_fail(context, PH_NO_POSITION, "'%s' is %s, which has no option %s", input,
                    target->name, words->items[at]);
    }
    if (c->emit != PH_EMIT_SAME_LANGUAGE && !(target->emits >> c->emit & 1))
        ph_fail(context, PH_NO_POSITION, "'%s' is %s, which has no --emit=%s", input, target->name,
                cli_emit_names[c->emit]);
}

static const ph_target *target_of(ph_context *context, const cli *c, const char *input)
{
    const ph_target *target = c->target ? c->target : ph_target_of(input);
    if (!target && c->output && strcmp(input, "-") == 0)
        target = ph_target_of(c->output);
    if (!target)
        ph_fail(context, PH_NO_POSITION,
                "cannot tell the language of '%s' from its extension; pass --target=spirv, or "
                "another that 'pinhole --help' lists",
                input);
    check_target_options(context, c, target, input);
    return target;
}

const ph_target *cli_first_target(cli *c)
{
    if (!c->operands.count)
        ph_fail(&c->context, PH_NO_POSITION, "no input was given");
    return target_of(&c->context, c, c->operands.items[0]);
}

const ph_target *cli_sole_target(cli *c)
{
    if (c->operands.count > 1)
        ph_fail(&c->context, PH_NO_POSITION, "more than one input was given");
    return cli_first_target(c);
}

void cli_read_input(cli_job *job)
{
    const ph_target *target = target_of(&job->context, job->c, job->input);
    const ph_source *source = ph_read_source(&job->context, job->input, PH_NO_POSITION);
    job->bytes = source->bytes;
    job->target = target;
    if (target->is_text)
        ph_require_text(&job->context, source);
}

static const char *unless_standard(const char *path)
{
    return path && strcmp(path, "-") != 0 ? path : NULL;
}

ph_request cli_request_for(cli_job *job, const ph_selection *selection)
{
    const cli *c = job->c;
    return (ph_request){.selection =
                            ph_with_rules_of(&job->context, selection, job->target->family),
                        .emit = c->emit,
                        .options = c->target_options.items,
                        .option_count = c->target_options.count,
                        .path = unless_standard(job->input),
                        .output_path = unless_standard(job->output),
                        .attachments = &job->attachments};
}

ph_bytes cli_optimize_input(cli_job *job, const ph_selection *selection)
{
    ph_request request = cli_request_for(job, selection);
    return job->target->optimize(&job->context, job->bytes, &request);
}

static void write_file(cli_job *job, const char *path, ph_bytes bytes)
{
    const char *input = job->subject;
    job->subject = strcmp(path, "-") == 0 ? "<stdout>" : path;
    ph_write_file(&job->context, path, bytes);
    job->subject = input;
}

/* The output comes last, so that a build never finds it newer than what goes with it. */
void cli_write_output(cli_job *job, ph_bytes bytes)
{
    for (uint32_t i = 0; i < job->attachments.count; i++)
        write_file(job, job->attachments.items[i].path, job->attachments.items[i].bytes);
    write_file(job, job->output, bytes);
}

typedef struct {
    cli_job job;
    cli_job_body *body;
    void *user;
} call;

static void read_and_call(void *argument)
{
    call *work = argument;
    cli_job *job = &work->job;
    cli_read_input(job);
    ph_selection selection = ph_select(&job->context, &job->c->choices);
    ph_request request = cli_request_for(job, &selection);
    work->body(job, &request, work->user);
}

void cli_with_job(cli *c, const char *input, cli_job_body *body, void *user)
{
    call work = {{.c = c, .input = input, .output = c->output, .messages = stderr}, body, user};
    cli_start_job(&work.job);
    bool worked = ph_try(&work.job.context, read_and_call, &work);
    ph_context_release(&work.job.context);
    c->failure_status = CLI_BAD_INPUT;
    if (!worked)
        cli_fail_quietly(c);
}
