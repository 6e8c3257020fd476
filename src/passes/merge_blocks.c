/* Tidies control flow without changing which instructions run, or which invocations run them
 * together. */
#include "ir/analysis.h"
#include "ir/cfg_edit.h"
#include "passes/pass.h"
#include "passes/regions.h"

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

    PH_EACH_PHI (phi, target)
        ph_move_phi_edge(phi, ph_predecessor_index(target, arm), block);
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
            ph_drop_header(function, block);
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

static bool has_sealed_phi(const ph_block *block)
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
    if (next->predecessor_count != 1 || ph_is_exit_target(next) || ph_repeats(next) ||
        has_sealed_phi(next))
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
    bool changed = ph_remove_regions(function);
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
            has_sealed_phi(continue_target))
            continue;
        ph_block *last = continue_target->predecessors[0];
        if (!ph_jumps_from_top_level(last, loop) || last->merge_of)
            continue;
        join_with_successor(function, last);
        loop->header.continue_target = last;
        changed = true;
    }
    return changed;
}
