/* The command `stats`, for targets whose programs are counted as IR. */
#include "cli/job.h"
#include "cli/tallies.h"

#include <inttypes.h>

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

static void print_tables(const cli *c, const ph_statistics *statistics)
{
    (void)printf("%" PRIu64 " instructions in %u file%s\n",
                 statistics->tallies[PH_COUNT_INSTRUCTIONS].total, statistics->modules,
                 statistics->modules == 1 ? "" : "s");
    for (unsigned kind = 0; kind < PH_COUNT_KINDS; kind++)
        cli_print_tally(c, &statistics->tallies[kind], tables[kind].heading);
}

static json_t *tables_as_json(const cli *c, const ph_statistics *statistics)
{
    json_t *object = json_pack("{sI}", "files", (json_int_t)statistics->modules);
    for (unsigned kind = 0; kind < PH_COUNT_KINDS; kind++)
        cli_json_set(&object, tables[kind].key, cli_tally_as_json(c, &statistics->tallies[kind]));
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
