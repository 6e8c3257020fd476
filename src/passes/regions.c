#include "passes/regions.h"

#include "ir/analysis.h"
#include "ir/cfg_edit.h"

static bool runs_once(const ph_block *block)
{
    return block->header.kind == PH_LOOP
               ? !ph_repeats(block)
               : block->header.kind == PH_SWITCH && block->last->op == PH_OP_JUMP;
}

/* The block that decides between the two ways of reaching the region's merge block, if an ordinary
 * selection there could stand for the region. `early` must be the break. */
static ph_block *selection_for_break(ph_block *region, ph_block *early)
{
    ph_block *merge = region->header.merge;
    if (early->last->op == PH_OP_BRANCH)
        return ph_is_at_top_level(early, region) ? early : NULL;
    ph_block *selection = early->parent;
    if (selection == region || selection->parent != region ||
        selection->header.kind != PH_SELECTION || !ph_jumps_from_top_level(early, selection))
        return NULL;
    const ph_block *rest = selection->header.merge;
    if (!rest || rest == merge)
        return selection;
    const ph_block *from = rest->predecessors[0];
    return rest->predecessor_count == 1 &&
                   (from == selection || ph_jumps_from_top_level(from, selection))
               ? selection
               : NULL;
}

/* Gives a block in the region this header, and the region's merge block. */
static void replace_region(ph_function *function, ph_block *region, ph_block *heir,
                           ph_header header)
{
    header.merge = region->header.merge;
    ph_drop_header(function, heir);
    ph_drop_header(function, region);
    heir->header = header;
    header.merge->merge_of = heir;
}

/* One break and one normal end are an if and an else. */
static bool turn_into_selection(ph_function *function, ph_block *region)
{
    ph_block *merge = region->header.merge;
    ph_block *selection = selection_for_break(region, merge->predecessors[0]);
    ph_block *late = merge->predecessors[1];
    if (!selection || !(ph_jumps_from_top_level(late, region) ||
                        (selection != region && ph_jumps_from_top_level(late, selection))))
        return false;

    ph_header header = {.kind = PH_SELECTION, .origin = PH_NO_POSITION};
    if (selection->header.kind == PH_SELECTION)
        header = selection->header;
    replace_region(function, region, selection, header);
    return true;
}

/* Counts the instructions that may depend on which invocations run together. */
typedef struct {
    ph_function *function;
    /* How many come before each block. Null until it is needed. */
    uint32_t *before;
} collective_counts;

static bool may_be_collective(const ph_value *value)
{
    return value->op == PH_OP_CALL ||
           (value->op == PH_OP_OPAQUE && (value->flags & (PH_READS | PH_EFFECT | PH_BLOCK_BOUND)));
}

static bool has_collective_between(collective_counts *counts, const ph_block *first,
                                   const ph_block *end)
{
    ph_blocks blocks = counts->function->blocks;
    if (!counts->before) {
        counts->before = PH_RAW_ARRAY(&counts->function->module->scratch, uint32_t, blocks.count);
        for (uint32_t i = 0, seen = 0; i < blocks.count; i++) {
            counts->before[i] = seen;
            PH_EACH_VALUE (value, blocks.items[i])
                seen += may_be_collective(value);
        }
    }
    return counts->before[first->index] != counts->before[end->index];
}

/* A switch whose cases leave the region can end where the region does, if what follows it is only
 * its default. */
static bool hand_over_to_switch(ph_function *function, ph_block *region, collective_counts *counts)
{
    ph_block *merge = region->header.merge;
    ph_block *heir = merge->predecessors[0]->breakable;
    if (!heir || heir->parent != region || heir->last->op != PH_OP_SWITCH)
        return false;
    const ph_block *rest = heir->header.merge;
    if (rest && (rest->predecessor_count != 1 || rest->predecessors[0] != heir))
        return false;
    /* Invocations with different selectors meet at a merge block, but need not in a case. */
    if (rest && has_collective_between(counts, rest, merge))
        return false;
    for (uint32_t i = 0; i < merge->predecessor_count; i++) {
        const ph_block *from = merge->predecessors[i];
        if ((from->breakable != heir && from->breakable != region) ||
            from->header.kind == PH_SWITCH)
            return false;
    }
    replace_region(function, region, heir, heir->header);
    return true;
}

/* What the analyses say of a construct's inside holds until it, or one in it, is changed. */
bool ph_remove_regions(ph_function *function)
{
    bool changed = false;
    collective_counts counts = {function, NULL};
    for (uint32_t i = function->blocks.count; i--;) {
        ph_block *region = function->blocks.items[i];
        if (!runs_once(region))
            continue;
        const ph_block *merge = region->header.merge;
        if (!merge || (merge->predecessor_count == 1 &&
                       ph_jumps_from_top_level(merge->predecessors[0], region))) {
            ph_drop_header(function, region);
            changed = true;
        } else {
            changed |= (merge->predecessor_count == 2 && turn_into_selection(function, region)) ||
                       hand_over_to_switch(function, region, &counts);
        }
    }
    return changed;
}
