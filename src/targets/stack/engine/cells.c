/* Chooses the heap cells to keep in variables. */
#include "targets/stack/engine/survey.h"

#include "targets/stack/runtime/heap.h"

#include <stdlib.h>

enum {
    /* A cell is not worth a variable if the busiest is used this many times as often. */
    LEAST_SHARE = 256,
    /* A computed address must have been the same this often, to be taken for a constant. */
    LEAST_EVIDENCE = 8,
    RECENT_USES = 64,
};

typedef struct {
    sm_range addresses;
    uint64_t weight;
    uint32_t index; /* of an instruction that makes it */
} use;

typedef struct {
    use *items;
    size_t count;
    /* By a hash of the addresses. Most uses are of a few cells, and this spares sorting them. */
    use *latest[RECENT_USES];
} use_list;

static void add_use(use_list *uses, const sm_survey *survey, uint32_t index, sm_range addresses,
                    bool is_certain)
{
    uint64_t count = survey->profile->counts[index];
    bool is_believed = is_certain || count >= LEAST_EVIDENCE || survey->least_count < 2;
    use **same = &uses->latest[(uint64_t)addresses.low % RECENT_USES];
    if (!*same || (*same)->addresses.low != addresses.low ||
        (*same)->addresses.high != addresses.high) {
        *same = &uses->items[uses->count++];
        **same = (use){.addresses = addresses, .index = index};
    }
    (*same)->weight += is_believed ? count + 1 : 0;
}

static void add_uses(use_list *uses, const sm_survey *survey, uint32_t index)
{
    const sm_instruction *instruction = &survey->machine->program->code.items[index];
    for (unsigned n = 0; n < 2; n++) {
        bool is_address = n == 0 && sm_takes_address(instruction->op);
        if (instruction->mode[n] != SM_CELL &&
            !(is_address && instruction->mode[n] == SM_IMMEDIATE))
            continue;
        sm_value address = sm_constant_value(survey->machine, instruction->operand[n]);
        if (sm_is_small(address))
            add_use(uses, survey, index, sm_range_of(address), true);
    }
    sm_range seen = sm_site_at(survey->profile, index)->addresses;
    if (!sm_is_empty(seen))
        add_use(uses, survey, index, seen, false);
}

/* A range comes before the single address that it starts with. */
static int by_address(const void *left, const void *right)
{
    sm_range a = ((const use *)left)->addresses, b = ((const use *)right)->addresses;
    if (a.low != b.low)
        return a.low < b.low ? -1 : 1;
    if (a.high != b.high)
        return a.high > b.high ? -1 : 1;
    return ((const use *)left)->index < ((const use *)right)->index ? -1 : 1;
}

static int by_weight(const void *left, const void *right)
{
    uint64_t a = ((const use *)left)->weight, b = ((const use *)right)->weight;
    return a == b ? by_address(left, right) : a > b ? -1 : 1;
}

/* Leaves one use for each single address that lies in no range. */
static void keep_candidates(use_list *uses, const sm_heap *heap)
{
    qsort(uses->items, uses->count, sizeof(use), by_address);
    int64_t covered_to = INT64_MIN;
    size_t kept = 0;
    for (size_t i = 0; i < uses->count; i++) {
        use next = uses->items[i];
        int64_t address = next.addresses.low;
        if (!sm_is_single(next.addresses))
            covered_to = next.addresses.high > covered_to ? next.addresses.high : covered_to;
        else if (kept && uses->items[kept - 1].addresses.low == address)
            uses->items[kept - 1].weight += next.weight;
        else if (address > covered_to && sm_is_near(heap, sm_small(address)))
            uses->items[kept++] = next;
    }
    uses->count = kept;
}

sm_cells sm_choose_cells(const sm_survey *survey, ph_arena *scratch)
{
    enum { MOST_USES_EACH = 3 };
    use_list uses = {
        .items = PH_RAW_ARRAY(scratch, use, (size_t)MOST_USES_EACH * survey->members.count)};
    for (uint32_t i = 0; i < survey->members.count; i++)
        add_uses(&uses, survey, survey->members.items[i]);
    keep_candidates(&uses, &survey->machine->heap);

    qsort(uses.items, uses.count, sizeof(use), by_weight);
    sm_cells cells = {0};
    while (cells.count < SM_MOST_CELLS && cells.count < uses.count &&
           uses.items[cells.count].weight > uses.items[0].weight / LEAST_SHARE &&
           sm_may(survey, SM_PASS_PROMOTE_CELLS, uses.items[cells.count].index))
        cells.count++;
    qsort(uses.items, cells.count, sizeof(use), by_address);
    for (uint32_t i = 0; i < cells.count; i++)
        cells.addresses[i] = uses.items[i].addresses.low;
    return cells;
}
