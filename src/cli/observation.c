#include "cli/observation.h"

#include "ir/text/print.h"

#include <inttypes.h>

static void on_rewrite(void *user, const ph_event *event)
{
    cli_observation *o = user;
    cli_job *job = o->job;
    if (job->c->is_verbose)
        ph_tally_add(&o->firings, ph_event_name(event), 0);
    if (job->c->report || (job->c->settings.wants_rewrites && job->c->wants_json))
        PH_PUSH(&job->context, o->rewrites, *event);
    if (job->c->settings.wants_rewrites && !job->c->wants_json) {
        cli_place place = cli_place_of(job, event->position);
        (void)fprintf(job->messages, "%s%s: rewrite %" PRIu64 ": %s: %s\n", place.file, place.text,
                      o->trace.rewrites, ph_event_name(event), ph_event_text(event));
    }
}

static void after_pass(void *user, ph_pass_id pass, ph_module *module, ph_function *function)
{
    const cli_observation *o = user;
    cli_job *job = o->job;
    if (!job->c->prints_after[pass])
        return;
    ph_text text = {0};
    ph_append(
        &job->context, &text, "// %s%s: after %s, at rewrite %" PRIu64 "\n", job->subject,
        cli_place_of(job, function ? ph_locate(&job->context, function->origin) : PH_NO_POSITION)
            .text,
        ph_passes[pass].name, o->trace.rewrites);
    if (function)
        ph_print_function(function, &text);
    else
        ph_print_module(module, &text);
    (void)fprintf(job->messages, "%s\n", text.items);
    PH_RELEASE(&job->context, text);
}

typedef struct {
    ph_context context;
    const ph_target *target;
    ph_request request;
    ph_bytes bytes;
    ph_figures figures;
} measuring;

static void measure(void *argument)
{
    measuring *m = argument;
    ph_source *source =
        ph_copy_source(&m->context, m->request.path ? m->request.path : "", m->bytes);
    m->target->measure(&m->context, source->bytes, &m->request, &m->figures);
}

/* Reads the bytes afresh, in silence, so that the figures are of what the file really holds. */
static ph_figures figures_of(cli_job *job, const ph_selection *selection, ph_bytes bytes,
                             bool is_program)
{
    measuring m = {.target = job->target,
                   .request = cli_request_for(job, selection),
                   .bytes = bytes,
                   .figures = {{{"bytes", bytes.size}}, 1}};
    m.request.attachments = NULL;
    ph_context_init(&m.context, NULL, NULL);
    if (is_program && job->target->measure)
        ph_try(&m.context, measure, &m);
    ph_context_release(&m.context);
    return m.figures;
}

static bool needs_trace(const cli *c)
{
    return c->is_verbose || c->settings.wants_rewrites || c->settings.wants_misses ||
           c->wants_times || c->report || c->settings.fuel.is_given ||
           memchr(c->prints_after, true, sizeof c->prints_after);
}

ph_bytes cli_observe(cli_observation *observation, const ph_selection *selection)
{
    cli_observation *o = observation;
    cli_job *job = o->job;
    const cli *c = job->c;
    if (!needs_trace(c))
        return cli_optimize_input(job, selection);

    o->firings.arena = ph_arena_create(&job->context);
    o->trace = ph_trace_for(&job->context, &c->settings);
    o->trace.keeps_misses |= c->report != NULL;
    o->trace.on_rewrite = on_rewrite;
    o->trace.after_pass = after_pass;
    o->trace.user = o;
    ph_selection traced = *selection;
    traced.trace = &o->trace;
    uint64_t start = ph_clock_nanoseconds();
    ph_bytes result = cli_optimize_input(job, &traced);
    o->nanoseconds = ph_clock_nanoseconds() - start;

    o->misses = ph_collect_misses(&job->context, &o->trace);
    if (c->is_verbose || c->report) {
        ph_tally_rank(&o->firings);
        o->before = figures_of(job, selection, job->bytes, true);
        o->after = figures_of(job, selection, result, c->settings.emit == PH_EMIT_SAME_LANGUAGE);
    }
    return result;
}

static void print_summary(const cli_observation *o)
{
    FILE *stream = o->job->messages;
    (void)fprintf(stream, "%s: ", o->job->subject);
    for (uint32_t i = 0; i < o->before.count && i < o->after.count; i++)
        (void)fprintf(stream, "%" PRIu64 " -> %" PRIu64 " %s, ", o->before.items[i].value,
                      o->after.items[i].value, o->before.items[i].name);
    (void)fprintf(stream, "%" PRIu64 " rewrite%s\n", o->trace.rewrites,
                  o->trace.rewrites == 1 ? "" : "s");
    for (uint32_t i = 0; i < o->firings.entries.count; i++) {
        const ph_tally_entry *entry = o->firings.entries.items[i];
        (void)fprintf(stream, "%9" PRIu64 "  %s\n", entry->count, entry->text);
    }
}

static void print_time(const cli_observation *o, const char *name, uint64_t nanoseconds)
{
    (void)fprintf(o->job->messages, "  %-20s %10.3f %5.1f%%", name, (double)nanoseconds / 1e6,
                  o->nanoseconds ? 100 * (double)nanoseconds / (double)o->nanoseconds : 0);
}

static void print_times(const cli_observation *o)
{
    FILE *stream = o->job->messages;
    uint64_t rest = o->nanoseconds;
    (void)fprintf(stream, "%s: time report\n  %-20s %10s %6s %7s %7s\n", o->job->subject, "pass",
                  "ms", "share", "runs", "changes");
    for (uint32_t i = 0; i < o->trace.passes.count; i++) {
        const ph_pass_record *record = &o->trace.passes.items[i];
        print_time(o, record->name, record->nanoseconds);
        (void)fprintf(stream, " %7" PRIu64 " %7" PRIu64 "\n", record->runs, record->changes);
        rest -= record->nanoseconds < rest ? record->nanoseconds : rest;
    }
    print_time(o, "outside the passes", rest);
    (void)fputc('\n', stream);
    print_time(o, "total", o->nanoseconds);
    (void)fputc('\n', stream);
}

void cli_print_observation(const cli_observation *observation)
{
    cli_job *job = observation->job;
    for (uint32_t i = 0; job->c->settings.wants_misses && i < observation->misses.count; i++) {
        const ph_event *miss = &observation->misses.items[i];
        cli_place place = cli_place_of(job, miss->position);
        (void)fprintf(job->messages, "%s%s: missed: %s: %s\n", place.file, place.text,
                      ph_event_name(miss), miss->reason);
    }
    if (job->c->is_verbose)
        print_summary(observation);
    if (job->c->wants_times)
        print_times(observation);
}
