/* SPIR-V lets one block play several parts. The passes want a block for each. */
#include "ir/analysis.h"
#include "ir/cfg_edit.h"
#include "targets/spirv/lift/lift.h"

/* A new block for the edges that come from the blocks `first` to `end - 1`, or null if none do. */
static ph_block *gather(ph_function *function, ph_block *target, uint32_t first, uint32_t end)
{
    uint32_t from = ph_predecessor_index(target, &(ph_block){.index = first});
    uint32_t to = ph_predecessor_index(target, &(ph_block){.index = end});
    return from < to ? ph_gather_edges(function, target, target->predecessors + from, to - from)
                     : NULL;
}

static void separate_merge_from_continue(ph_function *function, ph_block *block)
{
    ph_block *header = block->merge_of;
    if (header && block->continue_of && block->continue_of != block)
        header->header.merge = gather(function, block, header->index, block->index);
}

static void separate_loop_from_exit(ph_function *function, ph_block *block)
{
    if (!ph_repeats(block))
        return;
    if (block->merge_of)
        block->merge_of->header.merge = gather(function, block, 0, block->index);
    else if (block->continue_of && block->continue_of != block)
        block->continue_of->header.continue_target = gather(function, block, 0, block->index);
}

static void separate_continue_from_header(ph_function *function, ph_block *block)
{
    if (block->header.continue_target != block)
        return;
    ph_block *latch = block->predecessors[block->predecessor_count - 1];
    block->header.continue_target =
        latch->index >= block->index ? ph_split_before(function, latch->last) : NULL;
}

/* A loop's header may choose between two blocks of the body without a selection. */
static void separate_choice_from_header(ph_function *function, ph_block *block)
{
    if (block->header.kind != PH_LOOP || block->last->op != PH_OP_BRANCH ||
        block->successors[0] == block->successors[1] || ph_is_exit_target(block->successors[0]) ||
        ph_is_exit_target(block->successors[1]))
        return;
    ph_header loop = block->header;
    ph_block *choice = ph_split_before(function, block->last);
    block->header = loop;
    choice->header = (ph_header){.kind = PH_SELECTION, .origin = PH_NO_POSITION};
}

void spv_normalize_control_flow(ph_function *function)
{
    static void (*const steps[])(ph_function *, ph_block *) = {
        separate_merge_from_continue, separate_loop_from_exit, separate_continue_from_header,
        separate_choice_from_header};
    for (size_t step = 0; step < PH_COUNT_OF(steps); step++) {
        ph_require(function, PH_CFG);
        for (uint32_t i = 1, count = function->blocks.count; i < count; i++)
            steps[step](function, function->blocks.items[i]);
    }
}
