/* The IR has no unreachable blocks, but every SPIR-V header needs a merge block, and every loop a
 * continue target and a back edge. */
#include "targets/spirv/write/write.h"

static spv_dead_block *new_dead_block(spv_writer *w, const ph_block *target)
{
    spv_dead_block *dead = PH_NEW(&w->module->scratch, spv_dead_block);
    dead->label = spv_fresh_id(w);
    if (target) {
        spv_block_plan *plan = &w->blocks[target->index];
        dead->target = plan->label;
        dead->next_to_same_block = plan->dead_predecessors;
        plan->dead_predecessors = dead;
    }
    return dead;
}

static bool has_back_edge(const ph_block *loop)
{
    return loop->predecessors[loop->predecessor_count - 1]->index >= loop->index;
}

/* Every path through a continue construct must come to the back edge, even one that cannot run. */
static spv_dead_block *plan_dead_merge(spv_writer *w, const ph_block *header)
{
    const ph_block *outer = header->parent;
    if (!header->in_continue || !outer)
        return new_dead_block(w, NULL);
    if (outer == header->loop && header->in_loop_continue)
        return new_dead_block(w, has_back_edge(outer) ? NULL : outer);
    spv_dead_block *dead = new_dead_block(w, outer->header.merge);
    if (!outer->header.merge)
        dead->target = w->blocks[outer->index].dead_merge->label;
    return dead;
}

void spv_plan_blocks(spv_writer *w)
{
    w->blocks = PH_NEW_ARRAY(&w->module->scratch, spv_block_plan, w->function->blocks.count);
    PH_EACH_BLOCK (block, w->function)
        w->blocks[block->index].label = spv_claim_id(w, block->origin);
    PH_EACH_BLOCK (block, w->function) {
        spv_block_plan *plan = &w->blocks[block->index];
        if (block->header.kind == PH_LOOP && !ph_repeats(block))
            plan->dead_continue = new_dead_block(w, block);
        if (block->header.kind != PH_PLAIN && !block->header.merge)
            plan->dead_merge = plan_dead_merge(w, block);
    }
}
