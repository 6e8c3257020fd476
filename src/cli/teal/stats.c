/* `pinhole stats`: what TEAL programs are made of, once they are optimized. */
#include "cli/job.h"
#include "cli/tallies.h"
#include "cli/teal/commands.h"
#include "targets/teal/assemble.h"
#include "targets/teal/optimize/optimize.h"
#include "targets/teal/options.h"
#include "targets/teal/statistics.h"

#include <inttypes.h>

static const char *const table_names[PH_COUNT_KINDS] = {
    [PH_COUNT_INSTRUCTIONS] = "instructions",
    [PH_COUNT_PAIRS] = "pairs",
    [PH_COUNT_TRIPLES] = "triples",
    [PH_COUNT_SHAPES] = "shapes",
};

typedef struct {
    cli *c;
    const char *path;
    ph_statistics statistics;
    uint64_t bytes;
} survey;

static void count(cli_job *job, const ph_request *request, void *user)
{
    survey *s = user;
    if (strcmp(job->target->family, "teal") != 0)
        ph_fail(&job->context, PH_NO_POSITION, "%s cannot be counted with TEAL", job->target->name);
    teal_options options = teal_options_of(&job->context, request);
    teal_program *program = teal_load(&job->context, job->bytes, &options);
    teal_check_mode(program);
    teal_assemble(program);
    teal_optimize(program, request->selection);
    s->bytes += teal_measure(program);
    teal_add_statistics(&s->statistics, program);
}

static void count_file(void *argument)
{
    survey *s = argument;
    cli_with_job(s->c, s->path, count, s);
}

static void print_tables(const survey *s)
{
    (void)printf("%" PRIu64 " instructions and %" PRIu64 " bytes in %u file%s\n",
                 s->statistics.tallies[PH_COUNT_INSTRUCTIONS].total, s->bytes,
                 s->statistics.modules, s->statistics.modules == 1 ? "" : "s");
    for (unsigned kind = 0; kind < PH_COUNT_KINDS; kind++)
        cli_print_tally(s->c, &s->statistics.tallies[kind], table_names[kind]);
}

static json_t *tables_as_json(const survey *s)
{
    json_t *object = json_pack("{sIsI}", "files", (json_int_t)s->statistics.modules, "bytes",
                               (json_int_t)s->bytes);
    for (unsigned kind = 0; kind < PH_COUNT_KINDS; kind++)
        cli_json_set(&object, table_names[kind],
                     cli_tally_as_json(s->c, &s->statistics.tallies[kind]));
    return object;
}

void cli_teal_stats(cli *c)
{
    cli_first_target(c);
    survey s = {.c = c, .statistics = ph_new_statistics(&c->context)};
    uint32_t failures = 0;
    for (uint32_t i = 0; i < c->operands.count; i++) {
        s.path = c->operands.items[i];
        failures += !ph_try(&c->context, count_file, &s);
    }
    for (unsigned kind = 0; kind < PH_COUNT_KINDS; kind++)
        ph_tally_rank(&s.statistics.tallies[kind]);
    if (c->wants_json)
        cli_print_json(c, tables_as_json(&s));
    else if (s.statistics.modules)
        print_tables(&s);
    if (failures)
        ph_fail(&c->context, PH_NO_POSITION, "%u of %u files failed, and are not counted", failures,
                c->operands.count);
}
