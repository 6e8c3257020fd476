/* Moves the steps that all of a branch's targets start with to before the branch. */
#include "targets/teal/optimize/passes.h"

/* Returns the first target that does not just fail, if there are several and nothing else leads to
 * any of them. */
static teal_block *first_of_own_targets(const teal_block *block)
{
    teal_block *first = NULL;
    uint32_t count = 0;
    TEAL_EACH_EDGE (edge, block) {
        if (teal_only_fails(edge->target))
            continue;
        if (edge->target->predecessors.count != 1)
            return NULL;
        first = first ? first : edge->target;
        count++;
    }
    return count > 1 ? first : NULL;
}

static bool is_in_all_targets(const teal_block *block, const teal_step *step, uint32_t at)
{
    TEAL_EACH_EDGE (edge, block) {
        const teal_steps *steps = &edge->target->steps;
        if (!teal_only_fails(edge->target) &&
            (at >= steps->count || !teal_same_steps(&steps->items[at], step, 1)))
            return false;
    }
    return true;
}

/* The steps must leave the stack as it is, since the exit's operands will be on it. */
static uint32_t common_head(const teal_block *block, const teal_block *first)
{
    uint32_t length = 0;
    for (uint32_t at = 0, height = 0; at < first->steps.count; at++) {
        const teal_step *step = &first->steps.items[at];
        teal_stack_use use = teal_step_use(step);
        if (use.takes > height || teal_is_checkpoint(step) || !is_in_all_targets(block, step, at))
            break;
        height += use.gives - use.takes;
        length = height == 0 ? at + 1 : length;
    }
    return length;
}

static bool hoist(teal_graph *graph, teal_block *block)
{
    teal_block *first = first_of_own_targets(block);
    uint32_t length = first ? common_head(block, first) : 0;
    if (length == 0 || !teal_permit(graph, TEAL_PASS_COMMON_CODE, first->steps.items->source))
        return false;
    uint32_t at = block->steps.count;
    teal_splice(graph, block, at, 0, first->steps.items, length);
    TEAL_EACH_EDGE (edge, block) {
        if (teal_only_fails(edge->target))
            continue;
        teal_join_steps(graph, block->steps.items + at, edge->target->steps.items, length);
        teal_splice(graph, edge->target, 0, length, NULL, 0);
    }
    return true;
}

bool teal_hoist_heads(teal_graph *graph)
{
    bool changed = false;
    for (uint32_t i = graph->blocks.count; i--;) {
        teal_block *block = graph->blocks.items[i];
        if (!block->routine->is_frozen && !block->routine->is_tight)
            changed |= hoist(graph, block);
    }
    return changed;
}
