/* Many inputs on several threads. A job's messages wait until those before it have been printed. */
#include "cli/job.h"

#include "cli/report/report.h"
#include "cli/side_files.h"
#include "passes/trace.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_THREADS = 64, NANOSECONDS_BETWEEN_REDRAWS = 100 * 1000 * 1000 };

typedef struct {
    bool is_done, worked;
    char *messages, *json, *dependencies;
    size_t message_size;
} outcome;

typedef struct {
    const cli *c;
    /* For the first thread alone. */
    ph_context *context;
    const char *const *outputs;
    const ph_selection *selection;
    /* May be null. */
    cli_report *report;
    bool shows_progress;
    cli_interrupts *interrupts;

    /* It guards all below, and the standard streams. */
    pthread_mutex_t lock;
    outcome *outcomes;
    uint32_t started, finished, printed, failures, json_items;
    /* Of the progress line; 0 while there is none on the screen. */
    int line_length;
    uint64_t drawn_at;
} batch;

static outcome run(const batch *b, uint32_t index)
{
    outcome result = {.is_done = true};
    cli_job job = {.c = b->c,
                   .input = b->c->operands.items[index],
                   .output = b->outputs[index],
                   .interrupts = b->interrupts,
                   .messages = open_memstream(&result.messages, &result.message_size)};
    /* Messages out of order are better than none. */
    if (!job.messages)
        job.messages = stderr;
    result.worked = cli_run_job(&job, b->selection, cli_entry_of(b->report, index));
    result.json = job.json;
    result.dependencies = job.dependencies;
    ph_context_release(&job.context);
    if (job.messages != stderr)
        (void)fclose(job.messages);
    return result;
}

static void erase_progress(batch *b)
{
    if (b->line_length > 0)
        (void)fprintf(stderr, "\r%*s\r", b->line_length, "");
    b->line_length = 0;
}

static void draw_progress(batch *b)
{
    uint64_t now = ph_clock_nanoseconds();
    if (b->line_length && now - b->drawn_at < NANOSECONDS_BETWEEN_REDRAWS)
        return;
    b->line_length =
        fprintf(stderr, "\roptimized %u of %u files", b->finished, b->c->operands.count);
    b->drawn_at = now;
}

static void print(batch *b, const outcome *result)
{
    if (result->message_size || result->json)
        erase_progress(b);
    if (result->message_size)
        (void)fwrite(result->messages, 1, result->message_size, stderr);
    if (result->json)
        (void)printf("%s\n%s", b->json_items++ ? "," : "", result->json);
    b->failures += !result->worked;
    free(result->messages);
    free(result->json);
}

static void *work(void *argument)
{
    batch *b = argument;
    uint32_t count = b->c->operands.count;
    pthread_mutex_lock(&b->lock);
    while (b->started < count) {
        uint32_t index = b->started++;
        if (b->shows_progress)
            draw_progress(b);
        pthread_mutex_unlock(&b->lock);
        outcome result = run(b, index);
        pthread_mutex_lock(&b->lock);
        b->outcomes[index] = result;
        b->finished++;
        for (; b->printed < count && b->outcomes[b->printed].is_done; b->printed++) {
            print(b, &b->outcomes[b->printed]);
            if (b->report)
                cli_admit_entry(b->report, b->printed);
        }
    }
    pthread_mutex_unlock(&b->lock);
    return NULL;
}

static void work_on_threads(batch *b)
{
    const cli *c = b->c;
    cli_interrupts interrupts = {0};
    b->interrupts = &interrupts;
    cli_watch_interrupts(&interrupts);
    /* This thread works too, so the batch gets done even if no other can be started. */
    pthread_t others[MOST_THREADS - 1];
    uint32_t count = 0;
    while (count + 1 < c->threads.value && count + 1 < c->operands.count &&
           count < PH_COUNT_OF(others) && pthread_create(&others[count], NULL, work, b) == 0)
        count++;
    work(b);
    while (count)
        pthread_join(others[--count], NULL);
    cli_stop_watching_interrupts(&interrupts);
    b->interrupts = NULL;
}

static bool can_show_progress(const cli *c)
{
    const char *terminal = getenv("TERM");
    return isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0) &&
           !(c->wants_json && isatty(STDOUT_FILENO));
}

static void write_depfile(void *argument)
{
    const batch *b = argument;
    cli_protect_outputs(b->context, "--depfile", b->c->depfile, b->outputs, b->c->operands.count);
    ph_text rules = {0};
    for (uint32_t i = 0; i < b->c->operands.count; i++)
        ph_append(b->context, &rules, "%s", b->outcomes[i].dependencies);
    b->context->subject = b->c->depfile;
    ph_write_file(b->context, b->c->depfile, (ph_bytes){rules.items, rules.count});
}

uint32_t cli_run_batch(cli *c, const char *const *outputs, const ph_selection *selection,
                       cli_report *report)
{
    ph_arena arena = ph_arena_create(&c->context);
    batch b = {.c = c,
               .context = &c->context,
               .outputs = outputs,
               .selection = selection,
               .report = report,
               .shows_progress = can_show_progress(c),
               .lock = PTHREAD_MUTEX_INITIALIZER,
               .outcomes = PH_NEW_ARRAY(&arena, outcome, c->operands.count)};
    if (c->wants_json)
        (void)putchar('[');

    work_on_threads(&b);

    erase_progress(&b);
    if (c->wants_json)
        (void)puts("\n]");
    bool is_written = !c->depfile || b.failures || ph_try(&c->context, write_depfile, &b);
    for (uint32_t i = 0; i < c->operands.count; i++)
        free(b.outcomes[i].dependencies);
    if (report)
        is_written &= cli_write_report(report);
    if (!is_written)
        cli_fail_quietly(c);
    return b.failures;
}
