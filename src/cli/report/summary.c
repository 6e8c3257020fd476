#include "cli/report/summary.h"

#include "rules/proof.h"

#include <inttypes.h>

enum { MOST_MESSAGE_BYTES = 16 << 10 };

typedef struct {
    FILE *stream;
    cli *c;
    /* Each rule or pass is described once, and files refer to it by its index. */
    ph_arena arena;
    PH_VECTOR(const ph_event *) rewriters;
    ph_table indices;
} summary;

static void write_field(FILE *stream, const char *name, const char *text)
{
    (void)fprintf(stream, ",\"%s\":", name);
    cli_quote(stream, text);
}

/* Those that decide the output. Paths of outputs and -j do not, and are left out. */
static void write_options(summary *s)
{
    static const char *const levels[] = {
        [PH_LEVEL_NONE] = "-O0", [PH_LEVEL_SPEED] = "-O", [PH_LEVEL_SIZE] = "-Os"};
    const ph_settings *settings = &s->c->settings;
    ph_context *context = &s->c->context;
    ph_text words = {0};
    ph_append(context, &words, "%s", levels[settings->choices.level]);
    for (uint32_t i = 0; i < settings->rule_files.count; i++)
        ph_append(context, &words, " --rules %s", settings->rule_files.items[i]);
    if (settings->trusts_rules)
        ph_append(context, &words, " --trust-rules");
    for (uint32_t i = 0; i < settings->switches.count; i++)
        ph_append(context, &words, " %s", settings->switches.items[i]);
    for (uint32_t i = 0; i < settings->target_options.count; i++)
        ph_append(context, &words, " %s", settings->target_options.items[i]);
    if (settings->fuel.is_given)
        ph_append(context, &words, " --fuel=%" PRIu64, settings->fuel.value);
    if (settings->emit != PH_EMIT_SAME_LANGUAGE)
        ph_append(context, &words, " --emit=%s", ph_emit_names[settings->emit]);
    write_field(s->stream, "options", words.items);
}

static uint32_t index_of(summary *s, const ph_event *event)
{
    uint32_t *index = ph_table_get(&s->indices, cli_key_of(event));
    if (!index) {
        index = PH_COPY_ARRAY(&s->arena, uint32_t, &s->rewriters.count, 1);
        ph_table_add(&s->c->context, &s->indices, cli_key_of(event), index);
        PH_PUSH(&s->c->context, s->rewriters, event);
    }
    return *index;
}

/* Each is [name, value]. */
static void write_figures(FILE *stream, const char *field, const ph_figures *figures)
{
    (void)fprintf(stream, ",\"%s\":[", field);
    for (uint32_t i = 0; i < figures->count; i++) {
        (void)fprintf(stream, "%s[", cli_comma(i));
        cli_quote(stream, figures->items[i].name);
        (void)fprintf(stream, ",%" PRIu64 "]", figures->items[i].value);
    }
    (void)fputc(']', stream);
}

static void write_messages(FILE *stream, const cli_fragment *messages)
{
    size_t size = messages->size < MOST_MESSAGE_BYTES ? messages->size : MOST_MESSAGE_BYTES;
    (void)fputs(",\"messages\":", stream);
    cli_quote_bytes(stream, (ph_bytes){messages->text, size});
    (void)fprintf(stream, ",\"messagesCut\":%zu", messages->size - size);
}

static void write_file(summary *s, const cli_report_entry *entry)
{
    FILE *stream = s->stream;
    (void)fprintf(stream, "{\"ok\":%s", entry->worked ? "true" : "false");
    write_field(stream, "name", entry->input);
    write_field(stream, "target", entry->target ? entry->target->name : NULL);
    write_figures(stream, "before", &entry->before);
    write_figures(stream, "after", &entry->after);
    write_messages(stream, &entry->messages);
    (void)fputs(",\"uses\":[", stream);
    for (uint32_t i = 0; i < entry->use_count; i++) {
        const cli_use *use = &entry->uses[i];
        (void)fprintf(stream, "%s[%u,%u,%u]", cli_comma(i), index_of(s, &use->event), use->fired,
                      use->missed);
    }
    (void)fputs("]}", stream);
}

static void write_rewriter(summary *s, const ph_event *event)
{
    FILE *stream = s->stream;
    (void)fprintf(stream, "{\"kind\":\"%s\"", event->rule ? "rule" : "pass");
    write_field(stream, "name", ph_event_name(event));
    write_field(stream, "text", ph_event_text(event));
    if (event->rule) {
        ph_text proof = {0};
        ph_describe_proof(&s->c->context, &proof, event->rule);
        write_field(stream, "status", ph_proof_status_name(event->rule->proof.status));
        write_field(stream, "proof", proof.items);
        write_field(stream, "file", s->c->settings.choices.rule_set->files[event->rule->file]);
        (void)fprintf(stream, ",\"line\":%u", event->rule->line);
    }
    (void)fputc('}', stream);
}

void cli_write_summary(FILE *stream, cli *c, const cli_report_entry *entries)
{
    summary s = {.stream = stream, .c = c, .arena = ph_arena_create(&c->context)};
    (void)fputs("{\"version\":\"" PINHOLE_VERSION "\"", stream);
    write_options(&s);
    (void)fputs(",\"files\":[", stream);
    for (uint32_t i = 0; i < c->operands.count; i++) {
        (void)fprintf(stream, "%s\n", cli_comma(i));
        write_file(&s, &entries[i]);
    }
    (void)fputs("],\"rewriters\":[", stream);
    for (uint32_t i = 0; i < s.rewriters.count; i++) {
        (void)fprintf(stream, "%s\n", cli_comma(i));
        write_rewriter(&s, s.rewriters.items[i]);
    }
    (void)fputs("]}", stream);
}
