#include "ir/analysis.h"
#include "ir/cfg_edit.h"
#include "passes/simplify/steps.h"

/* The only successor that can be taken, or null. */
static ph_block *taken_successor(const ph_block *block)
{
    const ph_value *tested = block->last->operands[0];
    if (tested->op == PH_OP_CONSTANT)
        return ph_selected_successor(block, tested);
    for (uint32_t i = 1; i < block->successor_count; i++)
        if (block->successors[i] != block->successors[0])
            return NULL;
    return block->successors[0];
}

/* The next block at the same depth, or null where the path leaves its construct. */
static ph_block *next_at_same_depth(const ph_block *block)
{
    if (block->header.kind != PH_PLAIN)
        return block->header.merge;
    for (uint32_t i = 0; i < block->successor_count; i++)
        if (!ph_is_exit_target(block->successors[i]) && block->successors[i]->index > block->index)
            return block->successors[i];
    return NULL;
}

/* A selection that no longer branches goes, unless its arm has a conditional branch to the merge
 * block: that one takes it over. */
static void pass_selection_on(ph_block *block, ph_block *arm)
{
    ph_header header = block->header;
    block->header = (ph_header){.origin = PH_NO_POSITION};
    if (!header.merge)
        return;
    ph_block *heir = ph_is_exit_target(arm) ? NULL : arm;
    while (heir && !(heir->header.kind == PH_PLAIN && heir->last->op == PH_OP_BRANCH &&
                     (heir->successors[0] == header.merge || heir->successors[1] == header.merge)))
        heir = next_at_same_depth(heir);
    if (heir)
        heir->header = header;
    header.merge->merge_of = heir;
}

/* Without its back edge a loop has no continue target, so nothing may depend on having one. */
static bool stop_repeating(ph_block *loop)
{
    ph_block *continue_target = loop->header.continue_target;
    ph_block *from = continue_target->predecessors[0];
    if (continue_target->predecessor_count != 1 || !ph_is_at_top_level(from, loop))
        return false;
    for (uint32_t i = 0; i < from->successor_count; i++)
        if (from->successors[i] != continue_target && from->successors[i] != loop->header.merge)
            return false;
    continue_target->continue_of = loop->header.continue_target = NULL;
    return true;
}

static bool swap_negated_branch(ph_function *function, ph_block *block)
{
    ph_value *end = block->last;
    if (end->op != PH_OP_BRANCH || end->detail || !ph_is_open(end->operands[0], PH_OP_NOT))
        return false;
    ph_rewrite(function, end, PH_OP_BRANCH, end->operands[0]->operands, 1);
    ph_block *if_true = block->successors[0];
    block->successors[0] = block->successors[1];
    block->successors[1] = if_true;
    return true;
}

bool ph_fold_terminator(ph_function *function, ph_block *block)
{
    if (block->last->op != PH_OP_BRANCH && block->last->op != PH_OP_SWITCH)
        return false;
    ph_block *taken = taken_successor(block);
    if (!taken)
        return swap_negated_branch(function, block);

    for (uint32_t i = 0; i < block->successor_count; i++) {
        ph_block *dropped = block->successors[i];
        if (dropped != taken && dropped->index <= block->index && ph_repeats(dropped) &&
            !stop_repeating(dropped))
            return false;
    }
    if (block->header.kind == PH_SELECTION)
        pass_selection_on(block, taken);
    ph_end_with_jump(function, block, taken);
    return true;
}
