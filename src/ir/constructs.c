/* Which constructs each block is inside. */
#include "ir/analysis.h"

static void place_beside(ph_block *block, const ph_block *sibling)
{
    block->parent = sibling->parent;
    block->loop = sibling->loop;
    block->breakable = sibling->breakable;
    block->in_continue = sibling->in_continue;
    block->in_loop_continue = sibling->in_loop_continue;
    block->nesting = sibling->nesting;
}

static void place_inside(ph_block *block, ph_block *header)
{
    place_beside(block, header);
    block->parent = header;
    block->nesting++;
    if (header->header.kind != PH_SELECTION)
        block->breakable = header;
    if (header->header.kind == PH_LOOP) {
        const ph_block *continue_target = header->header.continue_target;
        block->loop = header;
        block->in_loop_continue = continue_target == block || continue_target == header;
        block->in_continue |= block->in_loop_continue;
    }
}

void ph_compute_constructs(ph_function *function)
{
    PH_EACH_BLOCK (block, function) {
        if (block == function->entry)
            place_beside(block, &(ph_block){0});
        else if (block->continue_of && block->continue_of->index < block->index)
            place_inside(block, block->continue_of);
        else if (block->merge_of && block->merge_of->index < block->index)
            place_beside(block, block->merge_of);
        else if (block->dominator->header.kind != PH_PLAIN)
            place_inside(block, block->dominator);
        else
            place_beside(block, block->dominator);
    }
}
