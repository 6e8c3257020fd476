/* How high the stack is: what routines take and give, and whether it can underflow or overflow. */
#include "targets/teal/optimize/graph/analyses.h"

static const teal_heights unreached = {TEAL_ANY_HEIGHT, -TEAL_ANY_HEIGHT};

static bool is_reached(teal_heights heights)
{
    return heights.lowest <= heights.highest;
}

int32_t teal_height_change(const teal_step *steps, uint32_t count)
{
    int32_t change = 0;
    for (uint32_t i = 0; i < count; i++) {
        teal_stack_use use = teal_step_use(&steps[i]);
        change += (int32_t)use.gives - (int32_t)use.takes;
    }
    return change;
}

static teal_heights shifted(teal_heights heights, int32_t change)
{
    heights.lowest += change;
    if (heights.highest != TEAL_ANY_HEIGHT)
        heights.highest += change;
    return heights;
}

static teal_heights heights_at_exit(const teal_block *block, const teal_heights *heights)
{
    return shifted(heights[block->index],
                   teal_height_change(block->steps.items, block->steps.count));
}

static bool calls_unknown(const teal_block *block, const bool *is_known)
{
    const teal_step *last = teal_last_step(block);
    return is_known && last && last->op == TEAL_CALLSUB && !is_known[last->callee->number];
}

/* Returns whether a back edge changed anything. */
static bool pass_heights_on(teal_graph *graph, const teal_block *block, teal_heights *heights)
{
    teal_heights out = shifted(heights_at_exit(block, heights), -(int32_t)teal_exit_takes(block));
    if (out.lowest > 2 * TEAL_STACK_LIMIT || out.lowest < -TEAL_STACK_LIMIT)
        teal_give_up(graph, block->exit_source, "the stack may overflow or underflow");
    bool changed = false;
    TEAL_EACH_EDGE (edge, block) {
        teal_heights *in = &heights[edge->target->index];
        bool goes_back = edge->target->index <= block->index;
        if (out.lowest < in->lowest) {
            in->lowest = out.lowest;
            changed |= goes_back;
        }
        if (out.highest > in->highest) {
            in->highest =
                goes_back && in->highest != unreached.highest ? TEAL_ANY_HEIGHT : out.highest;
            changed |= goes_back;
        }
    }
    return changed;
}

void teal_find_heights(teal_graph *graph, const teal_routine *routine, const bool *is_known,
                       teal_heights *heights)
{
    TEAL_EACH_BLOCK (block, routine)
        heights[block->index] = unreached;
    heights[routine->entry->index] = (teal_heights){0, 0};
    bool changed = true;
    for (unsigned sweep = 0; changed; sweep++) {
        changed = false;
        TEAL_EACH_BLOCK (block, routine) {
            if (!is_reached(heights[block->index]) || calls_unknown(block, is_known) ||
                !pass_heights_on(graph, block, heights))
                continue;
            if (sweep == TEAL_MOST_SWEEPS)
                teal_give_up(graph, block->exit_source, "a loop takes values off the stack");
            changed = true;
        }
    }
}

/* The `proto` that a call of the routine lands on, or null. */
static const teal_step *proto_of(const teal_routine *routine)
{
    const teal_block *first = routine->entry->edges[0].target;
    const teal_step *step = first->steps.count ? first->steps.items : NULL;
    return step && step->op == TEAL_PROTO && first->predecessors.count == 1 ? step : NULL;
}

typedef struct {
    teal_graph *graph;
    teal_routine *routine;
    const teal_step *proto;
    /* How far beneath its start the routine reaches, and where. */
    int32_t deepest;
    teal_origin deepest_source;
    teal_heights at_retsub;
} reach;

static void reach_down(reach *r, int32_t height, teal_origin source)
{
    if (height < r->deepest) {
        r->deepest = height;
        r->deepest_source = source;
    }
}

static void check_frame_step(reach *r, const teal_step *step, int32_t lowest)
{
    if (r->routine == r->graph->main || (step->op == TEAL_PROTO && step != r->proto))
        teal_give_up(r->graph, step->source, "a frame is used without a call that makes it");
    if (step->op == TEAL_PROTO)
        return;
    int32_t slot = teal_signed_immediate(step->immediates[0]);
    if (slot >= lowest - (step->op == TEAL_FRAME_BURY))
        teal_give_up(r->graph, step->source, "a frame slot may lie above the stack");
    reach_down(r, slot, step->source);
}

static void measure_block(reach *r, const teal_block *block, teal_heights heights)
{
    TEAL_EACH_STEP (step, block) {
        teal_stack_use use = teal_step_use(step);
        if (teal_uses_frame(step))
            check_frame_step(r, step, heights.lowest);
        reach_down(r, heights.lowest - (int32_t)use.takes, step->source);
        heights = shifted(heights, (int32_t)use.gives - (int32_t)use.takes);
    }
    if (block->ends_open)
        return;
    reach_down(r, heights.lowest - (int32_t)teal_exit_takes(block), block->exit_source);
    if (block->exit != TEAL_EXIT_RETSUB)
        return;
    if (heights.lowest < r->at_retsub.lowest)
        r->at_retsub.lowest = heights.lowest;
    if (heights.highest > r->at_retsub.highest)
        r->at_retsub.highest = heights.highest;
    if (r->proto ? heights.lowest < r->proto->immediates[1]
                 : r->at_retsub.lowest != r->at_retsub.highest)
        teal_give_up(r->graph, block->exit_source, "a subroutine leaves an uncertain stack");
}

/* Returns whether it learned something. */
static bool find_signature(teal_graph *graph, teal_routine *routine, bool *is_known,
                           teal_heights *heights)
{
    reach r = {graph, routine, proto_of(routine), .at_retsub = unreached};
    teal_find_heights(graph, routine, is_known, heights);
    TEAL_EACH_BLOCK (block, routine)
        if (is_reached(heights[block->index]))
            measure_block(&r, block, heights[block->index]);
    uint32_t takes = (uint32_t)-r.deepest;
    if (routine == graph->main ? takes > 0 : r.proto && takes > routine->takes)
        teal_give_up(graph, r.deepest_source, "the stack may be too low");
    if (r.proto)
        return false;
    bool changed = takes != routine->takes || is_known[routine->number] != is_reached(r.at_retsub);
    routine->takes = takes;
    routine->gives = is_reached(r.at_retsub) ? (uint32_t)(r.at_retsub.lowest - r.deepest) : 0;
    is_known[routine->number] = is_reached(r.at_retsub);
    return changed;
}

/* Running off the end is a `return` if just one value is left, and otherwise a failure. */
static void close_end(teal_graph *graph, teal_block *block, teal_heights heights)
{
    bool is_main = block->routine == graph->main;
    if (is_main && (heights.lowest > 1 || heights.highest < 1))
        teal_set_exit(graph, block, TEAL_EXIT_FAIL, NULL, 0);
    else if (!is_main || heights.lowest != heights.highest)
        teal_give_up(graph, block->predecessors.items[0]->exit_source,
                     "the height of the stack at the end is not known");
}

void teal_find_signatures(teal_graph *graph)
{
    teal_order(graph);
    bool *is_known = PH_NEW_ARRAY(&graph->scratch, bool, graph->routine_limit);
    teal_heights *heights = PH_RAW_ARRAY(&graph->scratch, teal_heights, graph->blocks.count);
    TEAL_EACH_ROUTINE (routine, graph) {
        const teal_step *proto = proto_of(routine);
        if (proto && routine != graph->main) {
            routine->takes = proto->immediates[0];
            routine->gives = proto->immediates[1];
            is_known[routine->number] = true;
        }
    }
    bool changed = true;
    for (unsigned sweep = 0; changed; sweep++) {
        if (sweep == TEAL_MOST_SWEEPS)
            teal_give_up(graph, (teal_origin){0}, "a recursion takes values off the stack");
        changed = false;
        for (uint32_t i = graph->routines.count; i--;)
            changed |= find_signature(graph, graph->routines.items[i], is_known, heights) &&
                       graph->has_cycles;
    }
    TEAL_EACH_BLOCK (block, graph)
        if (block->ends_open)
            close_end(graph, block, heights[block->index]);
}

void teal_freeze_routines(teal_graph *graph)
{
    teal_order(graph);
    TEAL_EACH_BLOCK (block, graph) {
        block->routine->is_frozen = block->routine->is_tight = true;
        if (block->ends_open)
            teal_give_up(graph, (teal_origin){0}, "it may run off its end");
        TEAL_EACH_STEP (step, block)
            if (step->op == TEAL_PROTO &&
                (step != proto_of(block->routine) || block->routine == graph->main))
                teal_give_up(graph, step->source, "proto is reached other than by a call");
    }
}

static int32_t peak_of(const teal_block *block, teal_heights heights, const int32_t *peaks)
{
    int32_t height = heights.highest == TEAL_ANY_HEIGHT ? heights.lowest : heights.highest;
    int32_t peak = height;
    TEAL_EACH_STEP (step, block) {
        if (step->op == TEAL_CALLSUB && height + peaks[step->callee->number] > peak)
            peak = height + peaks[step->callee->number];
        height += teal_height_change(step, 1);
        if (height > peak)
            peak = height;
    }
    return peak;
}

bool teal_stack_fits(teal_graph *graph)
{
    teal_order(graph);
    int32_t *peaks = PH_NEW_ARRAY(&graph->scratch, int32_t, graph->routine_limit);
    teal_heights *heights = PH_RAW_ARRAY(&graph->scratch, teal_heights, graph->blocks.count);
    for (uint32_t i = graph->routines.count; i--;) {
        const teal_routine *routine = graph->routines.items[i];
        teal_find_heights(graph, routine, NULL, heights);
        int32_t highest = 0;
        TEAL_EACH_BLOCK (block, routine) {
            int32_t peak = peak_of(block, heights[block->index], peaks);
            highest = peak > highest ? peak : highest;
        }
        if (highest > TEAL_STACK_LIMIT)
            return false;
        peaks[routine->number] = highest;
    }
    return true;
}

void teal_find_open_ends(teal_graph *graph)
{
    teal_order(graph);
    teal_heights *heights = PH_RAW_ARRAY(&graph->scratch, teal_heights, graph->blocks.count);
    teal_find_heights(graph, graph->main, NULL, heights);
    TEAL_EACH_BLOCK (block, graph) {
        block->can_end_open = false;
        if (block->exit == TEAL_EXIT_RETURN && block->routine == graph->main) {
            teal_heights at_exit = heights_at_exit(block, heights);
            block->can_end_open = at_exit.lowest == 1 && at_exit.highest == 1;
        }
    }
}

static bool calls_tight_routine(const teal_routine *routine, const bool *leads_to_tight)
{
    TEAL_EACH_BLOCK (block, routine)
        TEAL_EACH_STEP (step, block)
            if (step->op == TEAL_CALLSUB && leads_to_tight[step->callee->number])
                return true;
    return false;
}

void teal_find_tight_routines(teal_graph *graph)
{
    teal_order(graph);
    bool *leads_to_tight = PH_NEW_ARRAY(&graph->scratch, bool, graph->routine_limit);
    for (uint32_t i = graph->routines.count; i--;) {
        const teal_routine *routine = graph->routines.items[i];
        leads_to_tight[routine->number] = routine->is_tight || routine->is_recursive ||
                                          calls_tight_routine(routine, leads_to_tight);
    }
    TEAL_EACH_BLOCK (block, graph)
        if (block->routine->is_tight)
            TEAL_EACH_STEP (step, block)
                if (step->op == TEAL_CALLSUB)
                    step->callee->is_tight = true;
    TEAL_EACH_ROUTINE (routine, graph)
        routine->is_tight |= leads_to_tight[routine->number];
}
