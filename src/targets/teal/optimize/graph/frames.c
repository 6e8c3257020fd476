/* Frames become ordinary stack code: slots are reached by depth, and each retsub is preceded by
 * the pops that `proto` implied. The other passes then remove most of those. */
#include "targets/teal/optimize/graph/analyses.h"

typedef struct {
    teal_graph *graph;
    teal_routine *routine;
    const teal_step *proto; /* may be null */
    /* By a block's index: its height on entry once the surplus at joins is popped, and whether it
     * or what follows may read a value that it did not push, other than through the frame. */
    int32_t *heights;
    uint32_t *needs;
    /* Slots from 0 to before this are used through the frame. */
    int32_t slot_end;
} frame;

static int32_t slot_of(const teal_step *step)
{
    return teal_signed_immediate(step->immediates[0]);
}

/* Pops just before the retsub of a frame change nothing. */
static uint32_t steps_that_matter(const frame *f, const teal_block *block)
{
    uint32_t count = block->steps.count;
    if (f->proto && block->exit == TEAL_EXIT_RETSUB)
        while (count && block->steps.items[count - 1].op == TEAL_POP)
            count--;
    return count;
}

static bool find_frame_steps(frame *f)
{
    bool has_any = false;
    TEAL_EACH_BLOCK (block, f->routine) {
        TEAL_EACH_STEP (step, block) {
            has_any |= teal_uses_frame(step);
            if (step->op == TEAL_PROTO)
                f->proto = step;
            else if (teal_uses_frame(step) && slot_of(step) >= f->slot_end)
                f->slot_end = slot_of(step) + 1;
        }
    }
    if (f->proto && (int32_t)f->routine->gives > f->slot_end)
        f->slot_end = (int32_t)f->routine->gives;
    return has_any;
}

static bool find_needs(frame *f)
{
    for (unsigned sweep = 0; sweep < TEAL_MOST_SWEEPS; sweep++) {
        bool changed = false;
        for (uint32_t i = f->routine->blocks.count; i--;) {
            const teal_block *block = f->routine->blocks.items[i];
            uint32_t need = 0;
            TEAL_EACH_EDGE (edge, block)
                need = f->needs[edge->target->index] > need ? f->needs[edge->target->index] : need;
            need += teal_exit_takes(block);
            for (uint32_t at = steps_that_matter(f, block); at--;)
                need = teal_need_before(&block->steps.items[at], need);
            changed |= need != f->needs[block->index];
            f->needs[block->index] = need;
        }
        if (!changed)
            return true;
    }
    return false;
}

static int32_t height_after(const frame *f, const teal_block *block)
{
    return f->heights[block->index] +
           teal_height_change(block->steps.items, steps_that_matter(f, block)) -
           (int32_t)teal_exit_takes(block);
}

/* Whether the block and all after it can do without knowing the height. */
static bool ignores_height(const teal_block *block)
{
    TEAL_EACH_STEP (step, block)
        if (teal_uses_frame(step))
            return false;
    return block->edge_count == 0 && block->exit != TEAL_EXIT_RETSUB;
}

/* Compilers forget to pop unused results, and rely on the frame to drop them. Popping them on the
 * way to a join is harmless if they lie above every slot and nothing reads them. */
static bool heights_can_agree(frame *f, const teal_heights *heights)
{
    TEAL_EACH_BLOCK (block, f->routine)
        f->heights[block->index] = heights[block->index].lowest;
    if (!find_needs(f))
        return false;
    TEAL_EACH_BLOCK (block, f->routine) {
        int32_t out = height_after(f, block);
        TEAL_EACH_EDGE (edge, block) {
            uint32_t target = edge->target->index;
            if (out == f->heights[target] || ignores_height(edge->target))
                continue;
            if (!f->proto || f->needs[target] || f->heights[target] < f->slot_end ||
                heights[target].highest == TEAL_ANY_HEIGHT)
                return false;
        }
    }
    return true;
}

/* How many instructions stand in for the frame at a retsub, at most. */
static unsigned cleanup_cost(const frame *f, int32_t height)
{
    uint32_t above = (uint32_t)height - f->routine->gives;
    if (f->routine->gives == 0)
        return 1;
    return (above > 0) + (f->routine->takes ? f->routine->gives + (f->routine->takes > 1) : 0);
}

static bool is_worth_removing(const frame *f)
{
    TEAL_EACH_BLOCK (block, f->routine) {
        int32_t height = f->heights[block->index];
        TEAL_EACH_STEP (step, block) {
            if (height + (int32_t)f->routine->takes > UINT8_MAX)
                return false;
            height += teal_height_change(step, 1);
        }
        if (height + (int32_t)f->routine->takes > UINT8_MAX)
            return false;
        if (f->graph->strategy.is_cautious && f->proto && block->exit == TEAL_EXIT_RETSUB &&
            cleanup_cost(f, height_after(f, block)) > 1)
            return false;
    }
    return true;
}

static void add_pops(teal_graph *graph, teal_block *block, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        teal_append_step(graph, block, teal_make_step(TEAL_POP, block->exit_source));
}

/* The results are the first slots, with the arguments beneath them and the rest above. */
static void add_cleanup(const frame *f, teal_block *block, int32_t height)
{
    uint32_t takes = f->routine->takes;
    uint32_t gives = f->routine->gives;
    add_pops(f->graph, block, (uint32_t)height - gives);
    if (takes >= gives) {
        for (uint32_t i = 0; i < gives; i++)
            teal_append_step(f->graph, block, teal_make_move(TEAL_BURY, takes, block->exit_source));
        add_pops(f->graph, block, takes - gives);
        return;
    }
    for (uint32_t i = 0; i < takes; i++) {
        teal_append_step(f->graph, block, teal_make_move(TEAL_UNCOVER, gives, block->exit_source));
        add_pops(f->graph, block, 1);
    }
}

static void rewrite_block(const frame *f, teal_block *block)
{
    int32_t out = height_after(f, block);
    int32_t height = f->heights[block->index];
    block->steps.count = steps_that_matter(f, block);
    TEAL_EACH_STEP (step, block) {
        teal_origin source = step->source;
        if (step->op == TEAL_PROTO)
            step->op = TEAL_NOTHING;
        else if (teal_uses_frame(step))
            *step = teal_make_move(step->op == TEAL_FRAME_DIG ? TEAL_DIG : TEAL_BURY,
                                   (uint32_t)(height - 1 - slot_of(step)), source);
        step->source = source;
        height += teal_height_change(step, 1);
    }
    teal_sweep_steps(block);
    if (f->proto && block->exit == TEAL_EXIT_RETSUB)
        add_cleanup(f, block, out);
}

static void pop_surplus(const frame *f, teal_block *block)
{
    int32_t out = height_after(f, block);
    TEAL_EACH_EDGE (edge, block) {
        int32_t surplus = out - f->heights[edge->target->index];
        if (surplus && !ignores_height(edge->target))
            add_pops(f->graph, teal_split_edge(f->graph, block, edge), (uint32_t)surplus);
    }
}

static bool has_growing_loop(const teal_routine *routine, const teal_heights *heights)
{
    TEAL_EACH_BLOCK (block, routine)
        if (heights[block->index].highest == TEAL_ANY_HEIGHT)
            return true;
    return false;
}

static void remove_frame(frame *f, const teal_heights *heights)
{
    teal_routine *routine = f->routine;
    teal_origin source = f->proto ? f->proto->source : routine->entry->exit_source;
    if (!heights_can_agree(f, heights)) {
        teal_missed(f->graph, TEAL_PASS_FRAMES, source, "the height of the stack varies");
        routine->is_frozen = true;
    } else if (!is_worth_removing(f) || !teal_permit(f->graph, TEAL_PASS_FRAMES, source)) {
        routine->is_frozen = true;
    } else {
        TEAL_EACH_BLOCK (block, routine)
            pop_surplus(f, block);
        TEAL_EACH_BLOCK (block, routine)
            rewrite_block(f, block);
    }
}

void teal_remove_frames(teal_graph *graph)
{
    teal_order(graph);
    uint32_t count = graph->blocks.count;
    teal_heights *heights = PH_RAW_ARRAY(&graph->scratch, teal_heights, count);
    frame shared = {
        .graph = graph,
        .heights = PH_NEW_ARRAY(&graph->scratch, int32_t, count),
        .needs = PH_NEW_ARRAY(&graph->scratch, uint32_t, count),
    };
    TEAL_EACH_ROUTINE (routine, graph) {
        frame f = shared;
        f.routine = routine;
        teal_find_heights(graph, routine, NULL, heights);
        routine->is_frozen = routine->is_tight = has_growing_loop(routine, heights);
        if (routine->is_frozen)
            teal_missed(graph, TEAL_PASS_SCHEDULE, routine->entry->edges[0].target->exit_source,
                        "a loop leaves values on the stack");
        else if (find_frame_steps(&f))
            remove_frame(&f, heights);
    }
}
