/* The commands `opt` and `check`. */
#include "base/bytes.h"
#include "cli/observation.h"
#include "cli/report/report.h"
#include "cli/side_files.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

/* For a process that is about to exit, giving memory back is a waste of time. */
static void end_only_job(cli *c, cli_job *job, bool worked)
{
#ifdef PH_CHECKED
    ph_context_release(&job->context);
#else
    (void)job;
#endif
    c->failure_status = CLI_BAD_INPUT;
    if (!worked)
        cli_fail_quietly(c);
}

static void check(cli_job *job, const ph_request *request, void *user)
{
    (void)user;
    job->target->check(&job->context, job->bytes, request);
}

void cli_check(cli *c)
{
    cli_sole_target(c);
    cli_with_job(c, c->operands.items[0], check, NULL);
}

typedef struct {
    cli_observation observation;
    const ph_selection *selection;
    ph_bytes output;
} optimization;

static void optimize(void *argument)
{
    optimization *work = argument;
    cli_job *job = work->observation.job;
    cli_read_input(job);
    work->output = cli_observe(&work->observation, work->selection);
    cli_write_output(job, work->output);
}

bool cli_run_job(cli_job *job, const ph_selection *selection, cli_report_entry *entry)
{
    optimization work = {.observation = {.job = job}, .selection = selection};
    cli_start_job(job);
    if (entry)
        cli_start_entry(entry, job);
    bool worked = ph_try(&job->context, optimize, &work);
    if (entry)
        cli_finish_entry(entry, &work.observation, selection, worked ? &work.output : NULL);
    if (!job->c->wants_json) {
        if (worked)
            cli_print_observation(&work.observation);
        return worked;
    }
    json_t *report = json_pack("{sososb}", "input", cli_json_text(job->input), "output",
                               cli_json_text(job->output), "ok", worked);
    if (worked)
        cli_observation_to_json(&work.observation, &report);
    job->json = json_dumps(report, 0);
    json_decref(report);
    if (!job->json)
        (void)fprintf(job->messages, "%s: error: out of memory\n", job->subject);
    return worked && job->json;
}

static void optimize_one(cli *c, const ph_selection *selection)
{
    if (c->operands.count > 1)
        ph_fail(&c->context, PH_NO_POSITION,
                "both '%s' and '%s' are inputs; for more than one, pass --out-dir DIR",
                c->operands.items[0], c->operands.items[1]);
    bool is_binary = cli_sole_target(c)->is_binary && c->settings.emit == PH_EMIT_SAME_LANGUAGE;
    if (!c->output && !is_binary)
        c->output = "-";
    if (!c->output)
        ph_fail(&c->context, PH_NO_POSITION, "no output was given; pass -o FILE, or -o -");
    if (c->wants_json && ph_is_standard_output(c->output))
        ph_fail(&c->context, PH_NO_POSITION, "--json and -o - cannot share standard output");
    cli_protect_inputs(&c->context, c, (ph_strings){0}, "-o", c->output);
    cli_check_side_files(c, &c->output);

    cli_job job = {.c = c, .input = c->operands.items[0], .output = c->output, .messages = stderr};
    cli_report *report = cli_new_report(c, &c->output);
    bool worked = cli_run_job(&job, selection, cli_entry_of(report, 0));
    if (job.json)
        (void)printf("[\n%s\n]\n", job.json);
    free(job.json);
    if (report) {
        cli_admit_entry(report, 0);
        worked &= cli_write_report(report);
    }
    end_only_job(c, &job, worked);
}

/* Two inputs with one name would race for one output, so that is refused before any work. */
static const char **name_outputs(cli *c)
{
    const char *folder = c->output_folder;
    const char **outputs = ph_resize(&c->context, NULL, c->operands.count, sizeof *outputs);
    ph_table taken = {0};
    for (uint32_t i = 0; i < c->operands.count; i++) {
        const char *input = c->operands.items[i], *slash = strrchr(input, '/');
        if (strcmp(input, "-") == 0)
            ph_fail(&c->context, PH_NO_POSITION, "standard input has no name for --out-dir to use");
        ph_text path = {0};
        ph_append(&c->context, &path, "%s%s%s", folder,
                  folder[strlen(folder) - 1] == '/' ? "" : "/", slash ? slash + 1 : input);
        if (c->settings.emit != PH_EMIT_SAME_LANGUAGE)
            ph_append(&c->context, &path, ".%s", ph_emit_names[c->settings.emit]);
        outputs[i] = path.items;

        uint64_t hash = ph_hash_bytes(0, path.items, path.count);
        PH_EACH_MATCH (slot, &taken, hash) {
            const char **other = slot->item;
            if (strcmp(*other, path.items) == 0)
                ph_fail(&c->context, PH_NO_POSITION, "'%s' and '%s' would both be written to '%s'",
                        c->operands.items[other - outputs], input, path.items);
        }
        ph_table_add(&c->context, &taken, hash, &outputs[i]);
    }
    return outputs;
}

/* Makes the folders above it too. */
static void make_output_folder(cli *c)
{
    ph_text path = {0};
    ph_append(&c->context, &path, "%s/", c->output_folder);
    int error = 0;
    for (char *slash = path.items; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        error = mkdir(path.items, 0777) == 0 || errno == EEXIST ? 0 : errno;
        *slash = '/';
    }
    /* The final slash makes this fail for anything but a folder. */
    struct stat status;
    if (stat(path.items, &status) != 0)
        ph_fail(&c->context, PH_NO_POSITION, "cannot make the folder '%s': %s", c->output_folder,
                strerror(error ? error : errno));
}

static void optimize_many(cli *c, const ph_selection *selection)
{
    if (c->output)
        ph_fail(&c->context, PH_NO_POSITION, "-o and --out-dir cannot be used together");
    if (!c->operands.count)
        ph_fail(&c->context, PH_NO_POSITION, "no input was given");
    const char **outputs = name_outputs(c);
    cli_check_side_files(c, outputs);
    cli_report *report = cli_new_report(c, outputs);
    c->failure_status = CLI_BAD_INPUT;
    make_output_folder(c);
    uint32_t failures = cli_run_batch(c, outputs, selection, report);
    if (failures)
        ph_fail(&c->context, PH_NO_POSITION, "%u of %u files failed", failures, c->operands.count);
}

void cli_optimize(cli *c)
{
    if (c->threads.is_given && c->threads.value == 0)
        ph_fail(&c->context, PH_NO_POSITION, "-j needs at least 1");
    ph_selection selection = ph_select(&c->context, &c->settings.choices);
    if (c->output_folder)
        optimize_many(c, &selection);
    else
        optimize_one(c, &selection);
}
