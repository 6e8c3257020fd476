/* The command `stats`, for targets whose programs are counted as IR. */
#include "cli/job.h"
#include "cli/json.h"

#include <inttypes.h>

enum { DEFAULT_TOP = 20 };

static const struct {
    const char *key, *heading;
} tables[PH_COUNT_KINDS] = {
    [PH_COUNT_INSTRUCTIONS] = {"instructions", "instructions"},
    [PH_COUNT_PAIRS] = {"pairs", "pairs: an instruction and one that it uses"},
    [PH_COUNT_TRIPLES] = {"triples", "triples"},
    [PH_COUNT_SHAPES] = {"shapes", "shapes that no rule rewrote"},
};

typedef struct {
    cli_job job;
    const ph_selection *selection;
    ph_module *module;
} reading;

static void read_and_optimize(void *argument)
{
    reading *r = argument;
    cli_read_input(&r->job);
    const ph_target *target = r->job.target;
    if (!target->lift)
        ph_fail(&r->job.context, PH_NO_POSITION, "'stats' cannot count %s here", target->name);
    ph_request request = cli_request_for(&r->job, r->selection);
    r->module = target->lift(&r->job.context, r->job.bytes, &request);
    ph_optimize(r->module, request.selection);
}

static void add_file(cli *c, ph_statistics *statistics, const ph_selection *selection,
                     const char *path)
{
    reading r = {.job = {.c = c, .input = path, .messages = stderr, .hides_remarks = true},
                 .selection = selection};
    cli_start_job(&r.job);
    if (ph_try(&r.job.context, read_and_optimize, &r)) {
        /* Counting takes memory from both contexts, and running out in either ends the command. */
        r.job.context.escape = c->context.escape;
        ph_add_statistics(statistics, r.module, r.job.target->vocabulary->name_opaque);
    }
    ph_context_release(&r.job.context);
}

static uint32_t shown_of(const cli *c, const ph_tally *tally)
{
    uint64_t top = c->top.is_given ? c->top.value : DEFAULT_TOP;
    return top < tally->entries.count ? (uint32_t)top : tally->entries.count;
}

static void print_table(const cli *c, const ph_tally *tally, const char *heading)
{
    (void)printf("\n%9s %6s %6s  %s\n", "count", "share", "files", heading);
    for (uint32_t i = 0; i < shown_of(c, tally); i++) {
        const ph_tally_entry *entry = tally->entries.items[i];
        (void)printf("%9" PRIu64 " %5.1f%% %6u  %s\n", entry->count,
                     100 * (double)entry->count / (double)tally->total, entry->modules,
                     entry->text);
    }
}

static void print_tables(const cli *c, const ph_statistics *statistics)
{
    (void)printf("%" PRIu64 " instructions in %u file%s\n",
                 statistics->tallies[PH_COUNT_INSTRUCTIONS].total, statistics->modules,
                 statistics->modules == 1 ? "" : "s");
    for (unsigned kind = 0; kind < PH_COUNT_KINDS; kind++)
        print_table(c, &statistics->tallies[kind], tables[kind].heading);
}

static json_t *table_as_json(const cli *c, const ph_tally *tally)
{
    json_t *list = json_array();
    for (uint32_t i = 0; i < shown_of(c, tally); i++) {
        const ph_tally_entry *entry = tally->entries.items[i];
        cli_json_append(&list,
                        json_pack("{sssIsI}", "text", entry->text, "count",
                                  (json_int_t)entry->count, "files", (json_int_t)entry->modules));
    }
    return json_pack("{sIso}", "total", (json_int_t)tally->total, "top", list);
}

static json_t *tables_as_json(const cli *c, const ph_statistics *statistics)
{
    json_t *object = json_pack("{sI}", "files", (json_int_t)statistics->modules);
    for (unsigned kind = 0; kind < PH_COUNT_KINDS; kind++)
        cli_json_set(&object, tables[kind].key, table_as_json(c, &statistics->tallies[kind]));
    return object;
}

void cli_show_ir_statistics(cli *c)
{
    uint32_t count = c->operands.count;
    if (!count)
        ph_fail(&c->context, PH_NO_POSITION, "no input was given");
    c->failure_status = CLI_BAD_INPUT;
    ph_selection selection = ph_select(&c->context, &c->settings.choices);
    ph_statistics statistics = ph_new_statistics(&c->context);
    for (uint32_t i = 0; i < count; i++)
        add_file(c, &statistics, &selection, c->operands.items[i]);
    for (unsigned kind = 0; kind < PH_COUNT_KINDS; kind++)
        ph_tally_rank(&statistics.tallies[kind]);

    if (c->wants_json)
        cli_print_json(c, tables_as_json(c, &statistics));
    else if (statistics.modules)
        print_tables(c, &statistics);
    if (statistics.modules < count)
        ph_fail(&c->context, PH_NO_POSITION, "%u of %u files failed, and are not counted",
                count - statistics.modules, count);
}
