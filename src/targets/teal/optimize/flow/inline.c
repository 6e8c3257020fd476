/* Inlines routines that are called once, and those that are no longer than their calls. Either
 * saves cost on every path. */
#include "targets/teal/optimize/cost/price.h"
#include "targets/teal/optimize/passes.h"

/* Each retsub but one becomes a jump, two bytes longer. The call and the last save four. */
enum { MOST_RETSUBS = 3 };

/* In steps. Copying a longer one up a chain of calls would take quadratic time. */
enum { LONGEST_COPY = 64 };

static uint32_t count_retsubs(const teal_routine *routine)
{
    uint32_t count = 0;
    TEAL_EACH_BLOCK (block, routine)
        count += block->exit == TEAL_EXIT_RETSUB;
    return count;
}

static bool should_move_in(teal_graph *graph, const teal_block *block, const teal_step *call)
{
    const teal_routine *callee = call->callee;
    if (callee->call_count != 1 || callee->is_recursive)
        return false;
    if (callee->is_frozen || block->routine->is_frozen ||
        block->routine->is_tight != callee->is_tight) {
        teal_missed(graph, TEAL_PASS_INLINE, call->source, "the stack is not well enough known");
        return false;
    }
    bool ends_soon = block->edge_count == 0 && call + 2 >= teal_last_step(block) + 1;
    if (!ends_soon && count_retsubs(callee) > MOST_RETSUBS) {
        teal_missed(graph, TEAL_PASS_INLINE, call->source, "its returns would be longer as jumps");
        return false;
    }
    return teal_permit(graph, TEAL_PASS_INLINE, call->source);
}

/* Returns the block that now has the steps after the call. */
static teal_block *move_in(teal_graph *graph, teal_block *block, uint32_t at)
{
    teal_routine *callee = block->steps.items[at].callee;
    teal_block *rest = teal_split_block(graph, block, at + 1);
    block->steps.count--;
    block->edges[0].target = callee->entry;
    teal_block *last = NULL;
    TEAL_EACH_BLOCK (body, callee) {
        if (body->exit == TEAL_EXIT_RETSUB) {
            teal_set_goto(graph, body, (teal_edge){.target = rest, .passage = TEAL_JUMPS});
            last = body;
        }
        body->rank = block->rank;
    }
    if (last)
        last->edges[0].passage = TEAL_FALLS;
    return rest;
}

/* Callers come first, so each routine still has just its own blocks when it is moved. */
bool teal_inline_single_calls(teal_graph *graph)
{
    bool changed = false;
    TEAL_EACH_BLOCK (first, graph) {
        teal_block *block = first;
        for (uint32_t at = 0; at < block->steps.count;) {
            const teal_step *step = &block->steps.items[at];
            if (step->op == TEAL_CALLSUB && should_move_in(graph, block, step)) {
                block = move_in(graph, block, at);
                at = 0;
                changed = true;
            } else {
                at++;
            }
        }
    }
    return changed;
}

static bool is_worth_copying(const teal_graph *graph, const teal_routine *routine)
{
    const teal_block *body = routine->entry;
    if (body->exit != TEAL_EXIT_RETSUB || body->predecessors.count || routine->is_recursive ||
        routine->may_approve || body->steps.count > LONGEST_COPY)
        return false;
    TEAL_EACH_STEP (step, body)
        if (teal_uses_frame(step) || teal_is_pushed_template(step))
            return false;
    int64_t bytes = teal_price_of(graph, body->steps.items, body->steps.count).bytes;
    return routine->call_count * (bytes - TEAL_JUMP_BYTES) <= bytes + 1;
}

static bool copy_callees(teal_graph *graph, teal_block *block, const bool *is_copied,
                         teal_steps *steps)
{
    bool changed = false;
    steps->count = 0;
    TEAL_EACH_STEP (step, block) {
        if (step->op != TEAL_CALLSUB || !is_copied[step->callee->number] ||
            !teal_permit(graph, TEAL_PASS_INLINE, step->source)) {
            TEAL_PUSH(&graph->scratch, *steps, *step);
            continue;
        }
        TEAL_EACH_STEP (copied, step->callee->entry)
            TEAL_PUSH(&graph->scratch, *steps, *copied);
        block->budget += step->callee->entry->budget;
        changed = true;
    }
    if (changed)
        teal_splice(graph, block, 0, block->steps.count, steps->items, steps->count);
    return changed;
}

bool teal_inline_short_routines(teal_graph *graph)
{
    bool *is_copied = PH_NEW_ARRAY(&graph->scratch, bool, graph->routine_limit);
    teal_steps steps = {0};
    bool changed = false;
    for (uint32_t i = graph->routines.count; i--;) {
        teal_routine *routine = graph->routines.items[i];
        TEAL_EACH_BLOCK (block, routine)
            changed |= copy_callees(graph, block, is_copied, &steps);
        is_copied[routine->number] = is_worth_copying(graph, routine);
    }
    return changed;
}
