/* Offers each block to the scheduler, whole and then two statements at a time, so that a gain in
 * one part is not lost to a setback in another. Only what is better is kept. */
#include "targets/teal/optimize/graph/analyses.h"
#include "targets/teal/optimize/passes.h"
#include "targets/teal/optimize/stack/scheduler.h"

enum { LONGEST_STATEMENT = 24, SETTLED_RUNS = 4096 };

static const teal_plan_style styles[] = {
    {.sinks = true, .nests = true},
    {.sinks = false, .nests = true},
    {.sinks = true, .nests = false},
};

typedef struct {
    teal_graph *graph;
    teal_dataflow flow;
    teal_plan plan;
    teal_stacker stacker;
    teal_steps best;
} scheduler;

static bool has_room_to_improve(const teal_block *block, const teal_step *steps, uint32_t count)
{
    bool has_moves = false;
    for (const teal_step *step = steps; step < steps + count; step++) {
        if (step->op == TEAL_CALLSUB && block->routine->is_tight)
            return false;
        has_moves |= step->op == TEAL_DIG ? step->depth > 0 && teal_may_leave_values(block)
                                          : teal_is_move(step);
    }
    return has_moves;
}

static int32_t peak_of(const teal_step *steps, uint32_t count)
{
    int32_t peak = 0;
    for (int32_t height = 0; count--; steps++) {
        height += teal_height_change(steps, 1);
        peak = height > peak ? height : peak;
    }
    return peak;
}

static uint64_t hash_of_run(const teal_step *steps, uint32_t count, uint32_t need)
{
    uint64_t hash = ph_hash(1, need);
    for (uint32_t i = 0; i < count; i++)
        hash = ph_hash(hash, teal_step_key(&steps[i]));
    return hash;
}

static uint64_t hash_of_plan(const teal_plan *plan)
{
    uint64_t hash = 0;
    for (uint32_t i = 0; i < plan->actions.count; i++)
        hash = ph_hash(hash,
                       (uint64_t)plan->actions.items[i].subject << 8 | plan->actions.items[i].kind);
    return hash;
}

/* Leaves in `best` the best steps for the dataflow, if any beat these. */
static bool find_better(scheduler *s, const teal_step *steps, uint32_t count, bool is_tight)
{
    teal_graph *graph = s->graph;
    teal_price best = teal_price_of(graph, steps, count);
    uint64_t plans[PH_COUNT_OF(styles)];
    bool found = false;
    for (size_t i = 0; i < PH_COUNT_OF(styles); i++) {
        teal_make_plan(graph, &s->plan, &s->flow, styles[i]);
        plans[i] = hash_of_plan(&s->plan);
        size_t first = 0;
        while (plans[first] != plans[i])
            first++;
        if (first < i)
            continue;
        teal_follow_plan(&s->stacker, &s->plan);
        teal_steps candidate = s->stacker.steps;
        teal_price price = teal_price_of(graph, candidate.items, candidate.count);
        if (!teal_is_better(graph, price, best) ||
            (is_tight && peak_of(candidate.items, candidate.count) > peak_of(steps, count)))
            continue;
        s->stacker.steps = s->best;
        s->best = candidate;
        best = price;
        found = true;
    }
    return found;
}

/* `need` is that at `*end`, which follows the steps if they change. */
static bool improve(scheduler *s, teal_block *block, uint32_t start, uint32_t *end, uint32_t need)
{
    teal_graph *graph = s->graph;
    const teal_step *steps = block->steps.items + start;
    uint32_t count = *end - start;
    need = teal_may_leave_values(block) ? need : UINT32_MAX;
    if (count > TEAL_LONGEST_RUN || !has_room_to_improve(block, steps, count))
        return false;
    uint64_t hash = hash_of_run(steps, count, need);
    uint64_t *settled = &graph->settled_runs[hash % SETTLED_RUNS];
    if (*settled == hash || !teal_do_work(graph, count))
        return false;
    *settled = hash;
    teal_find_dataflow(graph, &s->flow, steps, count, need);
    if (!teal_do_work(graph, s->flow.input_count) ||
        !find_better(s, steps, count, block->routine->is_tight) ||
        !teal_permit(graph, TEAL_PASS_SCHEDULE, steps->source))
        return false;
    *settled = 0;
    teal_splice(graph, block, start, count, s->best.items, s->best.count);
    *end = start + s->best.count;
    return true;
}

/* A statement ends with a step that gives nothing, or failing that, with any that is no move. */
static uint32_t statement_start(const teal_block *block, uint32_t end)
{
    for (uint32_t at = end - 1; at; at--) {
        const teal_step *before = &block->steps.items[at - 1];
        if (!teal_is_move(before) && !teal_is_push(before) &&
            (teal_step_use(before).gives == 0 || end - at >= LONGEST_STATEMENT))
            return at;
    }
    return 0;
}

/* Slides a window of `size` statements up the block, `stride` at a time. */
static bool slide(scheduler *s, teal_block *block, unsigned size, unsigned stride)
{
    uint32_t need = teal_exit_need(block);
    uint32_t end = block->steps.count;
    if (teal_ends_at_checkpoint(block))
        need = teal_need_before(&block->steps.items[--end], need);
    bool changed = false;
    while (end) {
        uint32_t start = end;
        for (unsigned i = 0; i < size && start; i++) {
            uint32_t earlier = statement_start(block, start);
            if (i && end - earlier > TEAL_LONGEST_RUN)
                break;
            start = earlier;
        }
        changed |= improve(s, block, start, &end, need);
        if (start == 0)
            break;
        for (unsigned i = 0; i < stride && end > start; i++)
            for (uint32_t earlier = statement_start(block, end); end > earlier;)
                need = teal_need_before(&block->steps.items[--end], need);
    }
    return changed;
}

static bool schedule_block(scheduler *s, teal_block *block)
{
    bool changed = slide(s, block, TEAL_LONGEST_RUN, TEAL_LONGEST_RUN);
    return slide(s, block, 2, 1) || changed;
}

bool teal_schedule(teal_graph *graph)
{
    scheduler s = {.graph = graph, .stacker = {.graph = graph}};
    s.stacker.flow = &s.flow;
    if (!graph->settled_runs)
        graph->settled_runs = PH_NEW_ARRAY(&graph->arena, uint64_t, SETTLED_RUNS);
    bool changed = false;
    TEAL_EACH_BLOCK (block, graph)
        if (!block->routine->is_frozen)
            changed |= schedule_block(&s, block);
    return changed;
}
