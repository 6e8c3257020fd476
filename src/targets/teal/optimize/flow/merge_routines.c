/* Sends the calls of equal routines to one of them. */
#include "targets/teal/optimize/passes.h"

static uint64_t hash_of(const teal_routine *routine)
{
    uint64_t hash = routine->takes;
    TEAL_EACH_BLOCK (block, routine) {
        hash = ph_hash(hash, block->exit);
        TEAL_EACH_STEP (step, block)
            hash = ph_hash(hash, teal_step_key(step));
    }
    return hash;
}

static uint32_t place_of(const teal_block *block)
{
    return block->index - block->routine->entry->index;
}

static bool are_same_blocks(const teal_block *a, const teal_block *b)
{
    if (a->exit != b->exit || a->edge_count != b->edge_count || a->steps.count != b->steps.count)
        return false;
    for (uint32_t i = 0; i < a->edge_count; i++)
        if (place_of(a->edges[i].target) != place_of(b->edges[i].target))
            return false;
    return teal_same_steps(a->steps.items, b->steps.items, a->steps.count);
}

static bool are_same_routines(const teal_routine *a, const teal_routine *b)
{
    if (a->takes != b->takes || a->gives != b->gives || a->is_frozen != b->is_frozen ||
        a->is_tight != b->is_tight || a->blocks.count != b->blocks.count)
        return false;
    for (uint32_t i = 0; i < a->blocks.count; i++)
        if (!are_same_blocks(a->blocks.items[i], b->blocks.items[i]))
            return false;
    return true;
}

static void lower_to(int32_t *budget, int32_t other)
{
    *budget = other < *budget ? other : *budget;
}

static void join_routines(teal_graph *graph, teal_routine *kept, const teal_routine *other)
{
    for (uint32_t i = 0; i < kept->blocks.count; i++) {
        teal_block *block = kept->blocks.items[i];
        const teal_block *twin = other->blocks.items[i];
        teal_join_steps(graph, block->steps.items, twin->steps.items, block->steps.count);
        if (block->exit == TEAL_EXIT_FAIL)
            teal_join_comments(graph, &block->exit_source, twin->exit_source);
        lower_to(&block->budget, twin->budget);
        for (uint32_t n = 0; n < block->edge_count; n++)
            lower_to(&block->edges[n].budget, twin->edges[n].budget);
    }
}

static void redirect_calls(const teal_routine *routine, teal_routine *const *twins)
{
    TEAL_EACH_BLOCK (block, routine)
        TEAL_EACH_STEP (step, block)
            if (step->op == TEAL_CALLSUB && twins[step->callee->number])
                step->callee = twins[step->callee->number];
}

/* Callees come first, so that their callers can turn out equal too. */
bool teal_merge_routines(teal_graph *graph)
{
    teal_routine **twins = PH_NEW_ARRAY(&graph->scratch, teal_routine *, graph->routine_limit);
    ph_table seen = {0};
    bool changed = false;
    for (uint32_t i = graph->routines.count; --i;) {
        teal_routine *routine = graph->routines.items[i];
        redirect_calls(routine, twins);
        uint64_t hash = hash_of(routine);
        teal_routine *twin = ph_table_get(&seen, hash);
        if (!twin) {
            ph_table_add(graph->program->context, &seen, hash, routine);
        } else if (are_same_routines(twin, routine) &&
                   teal_permit(graph, TEAL_PASS_COMMON_CODE, routine->entry->exit_source)) {
            join_routines(graph, twin, routine);
            twins[routine->number] = twin;
            changed = true;
        }
    }
    redirect_calls(graph->main, twins);
    ph_table_release(graph->program->context, &seen);
    return changed;
}
