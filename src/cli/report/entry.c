#include "cli/report/entry.h"

#include "cli/report/listing.h"
#include "cli/side_files.h"

#include <stdlib.h>

enum { MOST_MISSES = 5000 };

typedef struct {
    cli_report_entry *entry;
    const cli_observation *observation;
    const ph_selection *selection;
    ph_bytes output;

    cli_job *job;
    ph_table uses;
    cli_listing before, after;
} recording;

uint64_t cli_key_of(const ph_event *event)
{
    if (event->rule)
        return (uintptr_t)event->rule;
    return event->own ? (uintptr_t)event->own : (uintptr_t)&ph_passes[event->pass];
}

static cli_use *use_of(const recording *r, const ph_event *event)
{
    return ph_table_get(&r->uses, cli_key_of(event));
}

static uint32_t index_of(const recording *r, const ph_event *event)
{
    return (uint32_t)(use_of(r, event) - r->entry->uses);
}

typedef PH_VECTOR(const ph_event *) event_list;

static void add_distinct(ph_context *context, ph_events events, ph_table *seen, event_list *list)
{
    for (uint32_t i = 0; i < events.count; i++) {
        ph_event *event = &events.items[i];
        if (ph_table_get(seen, cli_key_of(event)))
            continue;
        ph_table_add(context, seen, cli_key_of(event), event);
        PH_PUSH(context, *list, event);
    }
}

static void count_uses(recording *r)
{
    ph_context *context = &r->job->context;
    ph_events rewrites = r->observation->rewrites, misses = r->observation->misses;
    ph_table seen = {0};
    event_list distinct = {0};
    add_distinct(context, rewrites, &seen, &distinct);
    add_distinct(context, misses, &seen, &distinct);

    cli_use *uses = r->entry->uses = calloc(distinct.count + 1, sizeof *uses);
    if (!uses)
        ph_unwind(context);
    r->entry->use_count = distinct.count;
    for (uint32_t i = 0; i < distinct.count; i++) {
        uses[i].event = *distinct.items[i];
        ph_table_add(context, &r->uses, cli_key_of(&uses[i].event), &uses[i]);
    }
    for (uint32_t i = 0; i < rewrites.count; i++)
        use_of(r, &rewrites.items[i])->fired++;
    for (uint32_t i = 0; i < misses.count; i++)
        use_of(r, &misses.items[i])->missed++;
}

/* Each is [use, line, place, file, reason]. The file is null if it is the input. */
static void write_misses(FILE *stream, recording *r)
{
    ph_events misses = r->observation->misses;
    (void)fputc('[', stream);
    for (uint32_t i = 0; i < misses.count && i < MOST_MISSES; i++) {
        const ph_event *miss = &misses.items[i];
        cli_place place = cli_place_of(r->job, miss->position);
        (void)fprintf(stream, "%s[%u,%u,", cli_comma(i), index_of(r, miss),
                      cli_line_of(&r->before, r->job, miss->position));
        cli_quote(stream, place.text + strspn(place.text, ": "));
        (void)fputc(',', stream);
        bool is_included = miss->position != PH_NO_POSITION && miss->position > r->job->bytes.size;
        cli_quote(stream, is_included ? place.file : NULL);
        (void)fputc(',', stream);
        cli_quote(stream, miss->reason);
        (void)fputc(']', stream);
    }
    (void)fputc(']', stream);
}

/* Which rules and passes fired on which lines: line, use, line, use and so on, without repeats. */
static void write_marks(FILE *stream, recording *r)
{
    ph_events rewrites = r->observation->rewrites;
    ph_table written = {0};
    (void)fputc('[', stream);
    for (uint32_t i = 0; i < rewrites.count; i++) {
        uint32_t line = cli_line_of(&r->before, r->job, rewrites.items[i].position);
        uint32_t use = index_of(r, &rewrites.items[i]);
        uint64_t key = (uint64_t)line << 32 | use;
        if (!line || line > CLI_MOST_LINES || ph_table_get(&written, key))
            continue;
        (void)fprintf(stream, "%s%u,%u", cli_comma(written.count), line, use);
        ph_table_add(&r->job->context, &written, key, &rewrites.items[i]);
    }
    (void)fputc(']', stream);
}

static void write_code(FILE *stream, recording *r)
{
    (void)fputs("{\"before\":", stream);
    cli_write_listing(stream, &r->before);
    (void)fputs(",\"after\":", stream);
    cli_write_listing(stream, &r->after);
    (void)fputs(",\"marks\":", stream);
    write_marks(stream, r);
    (void)fputc('}', stream);
}

static void write_detail(recording *r, cli_detail detail, void (*write)(FILE *, recording *))
{
    cli_fragment *fragment = &r->entry->details[detail];
    if (cli_open_fragment(fragment))
        write(fragment->stream, r);
    if (!cli_close_fragment(fragment))
        ph_unwind(&r->job->context);
}

static void open_listings(recording *r)
{
    cli_job *job = r->job;
    r->before = (cli_listing){.bytes = job->bytes,
                              .is_text = job->target->is_text,
                              .target = job->target,
                              .request = cli_request_for(job, r->selection)};
    r->after = r->before;
    r->after.bytes = r->output;
    if (job->c->settings.emit != PH_EMIT_SAME_LANGUAGE) {
        r->after.is_text = true;
        r->after.target = NULL;
    }
    cli_open_listing(&r->before);
    cli_open_listing(&r->after);
}

static void record(void *argument)
{
    recording *r = argument;
    r->entry->before = r->observation->before;
    r->entry->after = r->observation->after;
    count_uses(r);
    open_listings(r);
    write_detail(r, CLI_DETAIL_MISSES, write_misses);
    write_detail(r, CLI_DETAIL_CODE, write_code);
}

void cli_start_entry(cli_report_entry *entry, cli_job *job)
{
    entry->input = job->subject;
    cli_open_fragment(&entry->messages);
    job->transcript = entry->messages.stream;
}

void cli_finish_entry(cli_report_entry *entry, const cli_observation *observation,
                      const ph_selection *selection, const ph_bytes *output)
{
    cli_job *job = observation->job;
    job->transcript = NULL;
    entry->ran_out_of_memory = !cli_close_fragment(&entry->messages);
    entry->target = job->target;
    entry->worked = output;
    entry->includes_page = cli_find_include(&job->context, job->c->report);
    if (!output)
        return;
    recording r = {entry, observation, selection, *output, .job = job};
    entry->ran_out_of_memory |= !ph_try(&job->context, record, &r);
    cli_close_listing(&r.before);
    cli_close_listing(&r.after);
}

void cli_free_entry(cli_report_entry *entry)
{
    cli_free_fragment(&entry->messages);
    for (int detail = 0; detail < CLI_DETAIL_COUNT; detail++)
        cli_free_fragment(&entry->details[detail]);
    free(entry->uses);
}
