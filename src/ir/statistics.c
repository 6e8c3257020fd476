#include "ir/statistics.h"

#include "base/bytes.h"
#include "ir/analysis.h"

#include <stdlib.h>

/* Without a limit on operands, wide phis of wide phis would take quadratic time. */
enum { MOST_OPERANDS = 16, LONGEST_NAME = 64, LONGEST_CHAIN = 3 };

void ph_tally_add(ph_tally *tally, const char *text, uint32_t module)
{
    ph_tally_add_many(tally, text, 1, module);
}

void ph_tally_add_many(ph_tally *tally, const char *text, uint64_t count, uint32_t module)
{
    uint64_t hash = ph_hash_bytes(0, text, strlen(text));
    tally->total += count;
    PH_EACH_MATCH (slot, &tally->by_hash, hash) {
        ph_tally_entry *entry = slot->item;
        if (strcmp(entry->text, text) == 0) {
            entry->count += count;
            entry->modules += entry->last_module != module;
            entry->last_module = module;
            return;
        }
    }
    ph_tally_entry *entry = PH_RAW_ARRAY(&tally->arena, ph_tally_entry, 1);
    *entry = (ph_tally_entry){PH_COPY_ARRAY(&tally->arena, char, text, strlen(text) + 1), count, 1,
                              module};
    ph_table_add(tally->arena.context, &tally->by_hash, hash, entry);
    PH_PUSH(tally->arena.context, tally->entries, entry);
}

static int compare_entries(const void *first, const void *second)
{
    const ph_tally_entry *a = *(ph_tally_entry *const *)first;
    const ph_tally_entry *b = *(ph_tally_entry *const *)second;
    if (a->count != b->count)
        return a->count > b->count ? -1 : 1;
    return strcmp(a->text, b->text);
}

void ph_tally_rank(ph_tally *tally)
{
    if (tally->entries.count)
        qsort(tally->entries.items, tally->entries.count, sizeof *tally->entries.items,
              compare_entries);
}

ph_statistics ph_new_statistics(ph_context *context)
{
    ph_statistics statistics = {0};
    for (unsigned kind = 0; kind < PH_COUNT_KINDS; kind++)
        statistics.tallies[kind].arena = ph_arena_create(context);
    return statistics;
}

typedef struct {
    ph_statistics *statistics;
    ph_opaque_namer *name_opaque;
    char text[LONGEST_CHAIN * (LONGEST_NAME + 2)];
} chain_counter;

/* Counts each chain that goes on through `value` from the `depth` instructions that `text` has up
 * to `end`. */
static void count_chains(chain_counter *counter, const ph_value *value, unsigned depth, char *end)
{
    if (counter->name_opaque && (value->op == PH_OP_OPAQUE || value->op == PH_OP_EXIT))
        counter->name_opaque(end, LONGEST_NAME, value);
    else
        stpcpy(end, ph_operators[value->op].name);
    end += strlen(end);
    memset(end, ')', depth);
    end[depth] = '\0';
    ph_tally_add(&counter->statistics->tallies[PH_COUNT_INSTRUCTIONS + depth], counter->text,
                 counter->statistics->modules);

    *end++ = '(';
    for (uint32_t i = 0; depth + 1 < LONGEST_CHAIN && i < value->count && i < MOST_OPERANDS; i++)
        if (value->operands[i]->block)
            count_chains(counter, value->operands[i], depth + 1, end);
}

static void add_function(chain_counter *counter, ph_function *function)
{
    ph_statistics *statistics = counter->statistics;
    ph_require(function, PH_CFG);
    PH_EACH_BLOCK (block, function) {
        PH_EACH_VALUE (value, block) {
            char shape[PH_SHAPE_SIZE];
            if (!ph_op_is(value->op, PH_TRAIT_ANNOTATION))
                count_chains(counter, value, 0, counter->text);
            if (ph_describe_shape(shape, value))
                ph_tally_add(&statistics->tallies[PH_COUNT_SHAPES], shape, statistics->modules);
        }
    }
}

void ph_add_statistics(ph_statistics *statistics, ph_module *module, ph_opaque_namer *name_opaque)
{
    chain_counter counter = {.statistics = statistics, .name_opaque = name_opaque};
    for (uint32_t i = 0; i < module->functions.count; i++)
        if (module->functions.items[i]->entry)
            add_function(&counter, module->functions.items[i]);
    statistics->modules++;
}

uint64_t ph_count_instructions(ph_module *module)
{
    uint64_t count = 0;
    for (uint32_t i = 0; i < module->functions.count; i++) {
        ph_function *function = module->functions.items[i];
        if (!function->entry)
            continue;
        ph_require(function, PH_CFG);
        PH_EACH_BLOCK (block, function)
            PH_EACH_VALUE (value, block)
                count += !ph_op_is(value->op, PH_TRAIT_ANNOTATION);
    }
    return count;
}
