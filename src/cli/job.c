#include "cli/job.h"

#include "cli/depfile.h"
#include "cli/side_files.h"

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

static void print_message(cli_job *job, FILE *stream, ph_severity severity, ph_position position,
                          const char *message)
{
    cli_place place = cli_place_of(job, position);
    (void)fprintf(stream, "%s%s: %s: %s\n", place.file, place.text, ph_severity_name(severity),
                  message);
    if (severity == PH_ERROR && job->target && job->target->is_text)
        cli_print_excerpt(stream, &job->context, position);
}

static void report(void *user, ph_severity severity, ph_position position, const char *message)
{
    cli_job *job = user;
    if (severity != PH_ERROR && job->hides_remarks)
        return;
    print_message(job, job->messages, severity, position, message);
    if (job->transcript)
        print_message(job, job->transcript, severity, position, message);
}

void cli_start_job(cli_job *job)
{
    ph_context_init(&job->context, report, job);
    job->subject = strcmp(job->input, "-") == 0 ? "<stdin>" : job->input;
}

const ph_target *cli_first_target(cli *c)
{
    if (!c->operands.count)
        ph_fail(&c->context, PH_NO_POSITION, "no input was given");
    return ph_target_for(&c->context, &c->settings, c->operands.items[0], c->output);
}

const ph_target *cli_sole_target(cli *c)
{
    if (c->operands.count > 1)
        ph_fail(&c->context, PH_NO_POSITION, "more than one input was given");
    return cli_first_target(c);
}

void cli_read_input(cli_job *job)
{
    const ph_target *target =
        ph_target_for(&job->context, &job->c->settings, job->input, job->c->output);
    const ph_source *source = ph_read_source(&job->context, job->input, PH_NO_POSITION);
    job->bytes = source->bytes;
    job->target = target;
    ph_check_encoding(&job->context, target, source);
}

ph_request cli_request_for(cli_job *job, const ph_selection *selection)
{
    const char *output = job->output && !cli_is_stream(job->output) ? job->output : NULL;
    ph_request request = ph_request_for(&job->context, &job->c->settings, job->target, selection,
                                        job->input, output);
    request.attachments = &job->attachments;
    return request;
}

ph_bytes cli_optimize_input(cli_job *job, const ph_selection *selection)
{
    ph_request request = cli_request_for(job, selection);
    return job->target->optimize(&job->context, job->bytes, &request);
}

typedef struct {
    ph_context *context;
    const char *path;
    ph_bytes bytes;
    bool is_executable;
} writing;

static void write_file(void *argument)
{
    const writing *work = argument;
    (work->is_executable ? ph_write_executable : ph_write_file)(work->context, work->path,
                                                                work->bytes);
}

void cli_write_file(cli_job *job, const char *path, ph_bytes bytes)
{
    const char *input = job->subject;
    job->subject = strcmp(path, "-") == 0 ? "<stdout>" : path;
    writing work = {&job->context, path, bytes, job->writes_executable && path == job->output};
    cli_hold_interrupts(job->interrupts);
    bool is_written = ph_try(&job->context, write_file, &work);
    cli_release_interrupts(job->interrupts);
    job->subject = input;
    if (!is_written)
        ph_unwind(&job->context);
}

static void write_dependencies(cli_job *job)
{
    ph_text rule = cli_dependency_rule(job);
    if (!job->c->output_folder) {
        cli_write_file(job, job->c->depfile, (ph_bytes){rule.items, rule.count});
        return;
    }
    job->dependencies = strdup(rule.items);
    if (!job->dependencies)
        ph_fail_for_memory(&job->context);
}

static void write_attachment(cli_job *job, ph_attachment file)
{
    ph_context *context = &job->context;
    const cli *c = job->c;
    if (c->operands.count > 1 && strncmp(file.path, job->output, strlen(job->output)) != 0)
        ph_fail(context, PH_NO_POSITION,
                "every input would write '%s'; with more than one, give %s no file", file.path,
                file.option);
    cli_protect_inputs(context, c, (ph_strings){&job->input, 1, 0}, file.option, file.path);
    const char *outputs[] = {job->output, c->depfile, c->report, c->wants_json ? "-" : NULL};
    for (size_t i = 0; i < PH_COUNT_OF(outputs); i++)
        cli_protect_outputs(context, file.option, file.path, &outputs[i], outputs[i] != NULL);
    cli_write_file(job, file.path, file.bytes);
}

/* The output comes last, so that a build never finds it newer than what goes with it. */
void cli_write_output(cli_job *job, ph_bytes bytes)
{
    cli_protect_includes(&job->context, "the output", job->output);
    cli_protect_includes(&job->context, "--depfile", job->c->depfile);
    for (uint32_t i = 0; i < job->attachments.count; i++)
        write_attachment(job, job->attachments.items[i]);
    if (job->c->depfile)
        write_dependencies(job);
    cli_write_file(job, job->output, bytes);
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
    ph_selection selection = ph_select(&job->context, &job->c->settings.choices);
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
