#include "cli/tallies.h"

#include <inttypes.h>
#include <stdio.h>

enum { DEFAULT_TOP = 20 };

static const struct {
    const char *key, *heading;
} tables[PH_COUNT_KINDS] = {
    [PH_COUNT_INSTRUCTIONS] = {"instructions", "instructions"},
    [PH_COUNT_PAIRS] = {"pairs", "pairs: an instruction and one that it uses"},
    [PH_COUNT_TRIPLES] = {"triples", "triples"},
    [PH_COUNT_SHAPES] = {"shapes", "shapes that no rule rewrote"},
};

static uint32_t shown_of(const cli *c, const ph_tally *tally)
{
    uint64_t top = c->top.is_given ? c->top.value : DEFAULT_TOP;
    return top < tally->entries.count ? (uint32_t)top : tally->entries.count;
}

void cli_print_tally(const cli *c, ph_tally *tally, const char *heading)
{
    ph_tally_rank(tally);
    (void)printf("\n%9s %6s %6s  %s\n", "count", "share", "files", heading);
    for (uint32_t i = 0; i < shown_of(c, tally); i++) {
        const ph_tally_entry *entry = tally->entries.items[i];
        (void)printf("%9" PRIu64 " %5.1f%% %6u  %s\n", entry->count,
                     100 * (double)entry->count / (double)tally->total, entry->modules,
                     entry->text);
    }
}

json_t *cli_tally_as_json(const cli *c, ph_tally *tally)
{
    ph_tally_rank(tally);
    json_t *list = json_array();
    for (uint32_t i = 0; i < shown_of(c, tally); i++) {
        const ph_tally_entry *entry = tally->entries.items[i];
        cli_json_append(&list,
                        json_pack("{sssIsI}", "text", entry->text, "count",
                                  (json_int_t)entry->count, "files", (json_int_t)entry->modules));
    }
    return json_pack("{sIso}", "total", (json_int_t)tally->total, "top", list);
}

void cli_print_statistics(const cli *c, ph_statistics *statistics)
{
    for (unsigned kind = 0; kind < PH_COUNT_KINDS; kind++)
        cli_print_tally(c, &statistics->tallies[kind], tables[kind].heading);
}

void cli_statistics_to_json(const cli *c, ph_statistics *statistics, json_t **object)
{
    for (unsigned kind = 0; kind < PH_COUNT_KINDS; kind++)
        cli_json_set(object, tables[kind].key, cli_tally_as_json(c, &statistics->tallies[kind]));
}
