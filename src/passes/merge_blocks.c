/* Tidies control flow without changing which instructions run, or which invocations run them
 * together. */
#include "ir/analysis.h"
#include "ir/cfg_edit.h"
#include "passes/pass.h"

static void drop_header(ph_function *function, ph_block *block)
{
    if (block->header.merge)
        block->header.merge->merge_of = NULL;
    block->header = (ph_header){.origin = PH_NO_POSITION};
    function->valid &= ~(unsigned)PH_CONTROL_FLOW;
}

static bool runs_once(const ph_block *block)
{
    return block->header.kind == PH_LOOP
               ? !ph_repeats(block)
               : block->header.kind == PH_SWITCH && block->last->op == PH_OP_JUMP;
}

/* Whether the block is directly in the construct, and all that it does at its end is to jump. */
static bool jumps_from_top_level(const ph_block *block, const ph_block *header)
{
    return block->last->op == PH_OP_JUMP &&
           (block == header || (block->parent == header && block->header.kind == PH_PLAIN));
}

/* The block that decides between the two ways of reaching the region's merge block, if an ordinary
 * selection there could stand for the region. `early` must be the break. */
static ph_block *selection_for_break(ph_block *region, ph_block *early)
{
    ph_block *merge = region->header.merge;
    if (early->last->op == PH_OP_BRANCH) {
        bool is_direct =
            early == region || (early->parent == region && early->header.kind == PH_PLAIN);
        return is_direct ? early : NULL;
    }
    ph_block *selection = early->parent;
    if (selection == region || selection->parent != region ||
        selection->header.kind != PH_SELECTION || !jumps_from_top_level(early, selection))
        return NULL;
    const ph_block *rest = selection->header.merge;
    if (!rest || rest == merge)
        return selection;
    const ph_block *from = rest->predecessors[0];
    return rest->predecessor_count == 1 &&
                   (from == selection || jumps_from_top_level(from, selection))
               ? selection
               : NULL;
}

/* Gives a block in the region this header, and the region's merge block. */
static void replace_region(ph_function *function, ph_block *region, ph_block *heir,
                           ph_header header)
{
    header.merge = region->header.merge;
    drop_header(function, heir);
    drop_header(function, region);
    heir->header = header;
    header.merge->merge_of = heir;
}

/* One break and one normal end are an if and an else. */
static bool turn_into_selection(ph_function *function, ph_block *region)
{
    ph_block *merge = region->header.merge;
    ph_block *selection = selection_for_break(region, merge->predecessors[0]);
    ph_block *late = merge->predecessors[1];
    if (!selection || !(jumps_from_top_level(late, region) ||
                        (selection != region && jumps_from_top_level(late, selection))))
        return false;

    ph_header header = {.kind = PH_SELECTION, .origin = PH_NO_POSITION};
    if (selection->header.kind == PH_SELECTION)
        header = selection->header;
    replace_region(function, region, selection, header);
    return true;
}

/* A switch whose cases leave the region can end where the region does, if what follows it is only
 * its default. */
static bool hand_over_to_switch(ph_function *function, ph_block *region)
{
    ph_block *merge = region->header.merge;
    ph_block *heir = merge->predecessors[0]->breakable;
    if (!heir || heir->parent != region || heir->last->op != PH_OP_SWITCH)
        return false;
    const ph_block *rest = heir->header.merge;
    if (rest && (rest->predecessor_count != 1 || rest->predecessors[0] != heir))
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
static bool remove_regions(ph_function *function)
{
    bool changed = false;
    for (uint32_t i = function->blocks.count; i--;) {
        ph_block *region = function->blocks.items[i];
        if (!runs_once(region))
            continue;
        const ph_block *merge = region->header.merge;
        if (!merge || (merge->predecessor_count == 1 &&
                       jumps_from_top_level(merge->predecessors[0], region))) {
            drop_header(function, region);
            changed = true;
        } else {
            changed |= (merge->predecessor_count == 2 && turn_into_selection(function, region)) ||
                       hand_over_to_switch(function, region);
        }
    }
    return changed;
}

/* False for a block that this pass has taken out. */
static bool ends_with(const ph_block *block, ph_op op)
{
    return block->last && block->last->op == op;
}

static bool is_empty(const ph_block *block)
{
    const ph_value *value = block->first;
    while (ph_op_is(value->op, PH_TRAIT_ANNOTATION))
        value = value->next;
    return value->op == PH_OP_JUMP && block->header.kind == PH_PLAIN;
}

static bool branches_to(const ph_block *block, const ph_block *target)
{
    for (uint32_t i = 0; i < block->successor_count; i++)
        if (block->successors[i] == target)
            return true;
    return false;
}

/* Makes a branch go straight to where its empty arm goes. */
static bool skip_empty_arm(ph_function *function, ph_block *block, ph_block *arm)
{
    if (arm->predecessor_count != 1 || ph_is_exit_target(arm) || !is_empty(arm))
        return false;
    ph_block *target = arm->successors[0];
    if ((function->module->structured && !ph_is_exit_target(target)) || branches_to(block, target))
        return false;

    /* Phis know an edge by its terminator, so the two change places. */
    PH_EACH_PHI (phi, target)
        phi->operands[phi->count + ph_predecessor_index(target, arm)] = block->last;
    ph_retarget(function, block, arm, target);
    ph_unlink(arm->last);
    return true;
}

/* `if (c) break;` needs no construct of its own. */
static bool drop_selection_around_exit(ph_function *function, ph_block *block)
{
    const ph_block *merge = block->header.merge;
    if (block->header.kind != PH_SELECTION || block->header.hint != PH_HINT_NONE ||
        (merge && merge->predecessor_count != 1))
        return false;
    for (uint32_t i = 0; i < 2; i++) {
        const ph_block *exit = block->successors[i];
        if (exit != merge && ph_is_exit_target(exit) && block->successors[1 - i] == merge) {
            drop_header(function, block);
            return true;
        }
    }
    return false;
}

static bool shorten_branches(ph_function *function)
{
    bool changed = false;
    PH_EACH_BLOCK (block, function) {
        if (!ends_with(block, PH_OP_BRANCH))
            continue;
        changed |= skip_empty_arm(function, block, block->successors[0]);
        changed |= skip_empty_arm(function, block, block->successors[1]);
        changed |= drop_selection_around_exit(function, block);
    }
    return changed;
}

static bool has_pinned_phi(const ph_block *block)
{
    PH_EACH_PHI (phi, block)
        if (phi->flags & PH_SEALED)
            return true;
    return false;
}

/* The block must jump to one that has no other predecessor. */
static void join_with_successor(ph_function *function, ph_block *block)
{
    PH_EACH_PHI (phi, block->successors[0])
        ph_replace(function, phi, ph_resolve(phi->operands[0]));
    ph_absorb_successor(function, block);
}

static bool can_join(const ph_block *block)
{
    if (!ends_with(block, PH_OP_JUMP))
        return false;
    const ph_block *next = block->successors[0];
    if (next->predecessor_count != 1 || ph_is_exit_target(next) || has_pinned_phi(next))
        return false;
    if (block->header.kind == PH_PLAIN)
        return true;
    return ph_repeats(block) && next->header.kind == PH_PLAIN &&
           (next->last->op == PH_OP_JUMP || next->last->op == PH_OP_BRANCH);
}

static bool join_chains(ph_function *function)
{
    bool changed = false;
    PH_EACH_BLOCK (block, function) {
        while (can_join(block)) {
            join_with_successor(function, block);
            changed = true;
        }
    }
    return changed;
}

bool ph_merge_blocks(ph_optimizer *optimizer, ph_function *function)
{
    (void)optimizer;
    /* In this order, each step leaves true what the next needs of the analyses. */
    bool changed = remove_regions(function);
    changed |= shorten_branches(function);
    changed |= join_chains(function);
    return changed;
}

/* This comes last, because a larger continue construct stands in the way of other passes. */
bool ph_tighten_loops(ph_optimizer *optimizer, ph_function *function)
{
    (void)optimizer;
    bool changed = false;
    PH_EACH_BLOCK (loop, function) {
        ph_block *continue_target = loop->header.continue_target;
        if (!continue_target || continue_target->predecessor_count != 1 ||
            continue_target->header.kind != PH_PLAIN || !branches_to(continue_target, loop) ||
            has_pinned_phi(continue_target))
            continue;
        ph_block *last = continue_target->predecessors[0];
        if (!jumps_from_top_level(last, loop) || last->merge_of)
            continue;
        join_with_successor(function, last);
        loop->header.continue_target = last;
        changed = true;
    }
    return changed;
}
