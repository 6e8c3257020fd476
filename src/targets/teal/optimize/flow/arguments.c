/* Moves the steps that compute an argument into the routine, if every call has the same ones. The
 * calls are left with a 0 that the routine drops, and the dead-code pass removes both. */
#include "targets/teal/optimize/cost/slack.h"
#include "targets/teal/optimize/passes.h"

enum { FARTHEST_SEARCH = 64, MOST_ARGUMENTS = 16 };

typedef struct {
    teal_block *block;
    uint32_t call;
    /* The steps of the argument that is being looked at. */
    uint32_t start, end;
} site;

typedef PH_VECTOR(site) sites;

/* Follows the value at `*depth` back through a step. Returns false if that makes or reads it. */
static bool trace_back(const teal_step *step, uint32_t *depth)
{
    teal_stack_use use = teal_step_effect(step);
    if (step->op == TEAL_UNCOVER && *depth <= step->depth)
        *depth = *depth ? *depth - 1 : step->depth;
    else if (step->op == TEAL_COVER && *depth <= step->depth)
        *depth = *depth == step->depth ? 0 : *depth + 1;
    else if (*depth < use.gives || (step->op == TEAL_DIG && step->depth + 1 == *depth))
        return false;
    else
        *depth += use.takes - use.gives;
    return true;
}

static bool find_argument(site *s, uint32_t depth)
{
    const teal_step *steps = s->block->steps.items;
    s->end = s->call;
    while (s->end && s->call - s->end < FARTHEST_SEARCH && trace_back(&steps[s->end - 1], &depth))
        s->end--;
    if (depth != 0 || s->call - s->end == FARTHEST_SEARCH)
        return false;
    s->start = teal_expression_start(s->block, s->end);
    for (uint32_t moved = s->start; moved < s->end; moved++)
        for (uint32_t passed = s->end; passed < s->call; passed++)
            if (teal_steps_conflict(&steps[moved], &steps[passed]))
                return false;
    return s->start < s->end;
}

static const teal_step *steps_of(const site *s)
{
    return s->block->steps.items + s->start;
}

static bool is_always_the_same(const sites *calls, uint32_t depth)
{
    const site *first = calls->items;
    for (uint32_t i = 0; i < calls->count; i++) {
        site *s = &calls->items[i];
        if (!find_argument(s, depth) || s->end - s->start != first->end - first->start ||
            !teal_same_steps(steps_of(s), steps_of(first), s->end - s->start))
            return false;
    }
    /* What a call among them does would have to be surveyed again. */
    for (uint32_t i = 0; i < first->end - first->start; i++)
        if (steps_of(first)[i].op == TEAL_CALLSUB)
            return false;
    return true;
}

static void move_argument(teal_graph *graph, teal_routine *routine, const sites *calls,
                          uint32_t depth)
{
    const site *first = calls->items;
    uint32_t count = first->end - first->start;
    teal_origin source = steps_of(first)->source;
    teal_step around[] = {teal_make_move(TEAL_UNCOVER, depth, source),
                          teal_make_step(TEAL_POP, source),
                          teal_make_move(TEAL_COVER, depth, source)};
    teal_block *entry = routine->entry;
    teal_splice(graph, entry, 0, 0, around, PH_COUNT_OF(around));
    teal_splice(graph, entry, 2, 0, steps_of(first), count);
    for (const site *s = first; s < first + calls->count; s++) {
        teal_step *steps = s->block->steps.items + s->start;
        teal_join_steps(graph, entry->steps.items + 2, steps, count);
        steps[0] = teal_make_push(teal_uint(graph->program, 0), source);
        for (uint32_t i = 1; i < count; i++)
            steps[i] = teal_make_step(TEAL_NOTHING, source);
    }
}

static bool move_arguments(teal_graph *graph, teal_routine *routine, const sites *calls)
{
    bool changed = false;
    for (uint32_t depth = 0; depth < routine->takes && depth < MOST_ARGUMENTS; depth++) {
        if (!is_always_the_same(calls, depth))
            continue;
        const site *first = calls->items;
        teal_step cover = teal_make_move(TEAL_COVER, depth, steps_of(first)->source);
        teal_price added = teal_price_of(graph, &cover, 1);
        int32_t bytes = teal_price_of(graph, steps_of(first), first->end - first->start).bytes;
        if ((int64_t)bytes * (calls->count - 1) > added.bytes &&
            teal_spend(graph, routine->entry, added.cost) &&
            teal_permit(graph, TEAL_PASS_ARGUMENTS, cover.source)) {
            move_argument(graph, routine, calls, depth);
            changed = true;
        }
    }
    return changed;
}

bool teal_move_arguments(teal_graph *graph)
{
    if (graph->routines.count == 1 || !graph->is_on[TEAL_PASS_DEAD_CODE])
        return false;
    teal_open_accounts(graph);
    sites *calls = PH_NEW_ARRAY(&graph->scratch, sites, graph->routine_limit);
    TEAL_EACH_BLOCK (block, graph)
        for (uint32_t at = 0; at < block->steps.count; at++)
            if (block->steps.items[at].op == TEAL_CALLSUB)
                TEAL_PUSH(&graph->scratch, calls[block->steps.items[at].callee->number],
                          (site){.block = block, .call = at});
    /* Callees come first, since a routine's own calls shift once it is given steps. */
    bool changed = false;
    for (uint32_t i = graph->routines.count; --i;) {
        teal_routine *routine = graph->routines.items[i];
        if (!routine->has_fixed_signature && !routine->is_tight && !routine->is_recursive)
            changed |= move_arguments(graph, routine, &calls[routine->number]);
    }
    TEAL_EACH_BLOCK (block, graph)
        teal_sweep_steps(block);
    return changed;
}
