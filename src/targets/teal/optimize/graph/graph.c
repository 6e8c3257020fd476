#include "targets/teal/optimize/graph/graph.h"

#include "targets/teal/optimize/optimize.h"

void *teal_grow(ph_arena *arena, const void *items, uint32_t count, uint32_t *capacity,
                size_t needed, size_t item_size)
{
    size_t room = needed > (size_t)*capacity * 2 ? needed : (size_t)*capacity * 2;
    void *larger = ph_arena_allocate(arena, room, item_size);
    *capacity = (uint32_t)room;
    return count ? memcpy(larger, items, count * item_size) : larger;
}

void teal_give_up(teal_graph *graph, teal_origin source, const char *reason)
{
    graph->obstacle = reason;
    graph->obstacle_position = teal_position_of(source);
    longjmp(graph->escape, 1);
}

bool teal_permit(teal_graph *graph, teal_pass pass, teal_origin source)
{
    return graph->is_on[pass] &&
           ph_permit_own(graph->selection, &teal_passes[pass], teal_position_of(source));
}

void teal_missed(teal_graph *graph, teal_pass pass, teal_origin source, const char *reason)
{
    ph_own_missed(graph->selection, &teal_passes[pass], teal_position_of(source), "%s", reason);
}

uint32_t teal_exit_takes(const teal_block *block)
{
    switch (block->exit) {
    case TEAL_EXIT_BRANCH:
    case TEAL_EXIT_SWITCH:
    case TEAL_EXIT_RETURN: return 1;
    case TEAL_EXIT_MATCH: return block->edge_count;
    default: return 0;
    }
}

uint32_t teal_exit_need(const teal_block *block)
{
    if (block->exit == TEAL_EXIT_RETSUB)
        return block->routine->gives;
    uint32_t need = 0;
    TEAL_EACH_EDGE (edge, block)
        if (edge->target->need > need)
            need = edge->target->need;
    return need + teal_exit_takes(block);
}

uint32_t teal_expression_start(const teal_block *block, uint32_t end)
{
    enum { LONGEST = 32 };
    uint32_t missing = 1;
    for (uint32_t at = end; at && end - at < LONGEST;) {
        const teal_step *step = &block->steps.items[--at];
        teal_stack_use use = teal_step_use(step);
        if (teal_is_move(step) || use.gives != 1 || teal_step_writes(step) ||
            teal_is_pushed_template(step) || teal_uses_frame(step))
            break;
        missing += use.takes - 1;
        if (missing == 0)
            return at;
    }
    return end;
}

bool teal_same_steps(const teal_step *a, const teal_step *b, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (a[i].op != b[i].op || teal_step_key(&a[i]) != teal_step_key(&b[i]))
            return false;
    return true;
}

teal_routine *teal_new_routine(teal_graph *graph)
{
    teal_routine *routine = PH_NEW(&graph->arena, teal_routine);
    routine->number = graph->routine_limit++;
    return routine;
}

teal_block *teal_new_block(teal_graph *graph, const teal_block *near)
{
    teal_block *block = PH_NEW(&graph->arena, teal_block);
    block->exit = TEAL_EXIT_FAIL;
    if (near) {
        block->routine = near->routine;
        block->rank = near->rank;
        block->exit_source = teal_derived(near->exit_source);
    }
    return block;
}

static void copy_exit(teal_graph *graph, teal_block *block, const teal_block *from)
{
    teal_set_exit(graph, block, from->exit, from->edges, from->edge_count);
    block->exit_source = from->exit_source;
    block->can_end_open = from->can_end_open;
    block->ends_open = from->ends_open;
}

teal_block *teal_copy_block(teal_graph *graph, const teal_block *block)
{
    teal_block *copy = teal_new_block(graph, block);
    teal_splice(graph, copy, 0, 0, block->steps.items, block->steps.count);
    copy_exit(graph, copy, block);
    copy->budget = block->budget;
    copy->label = block->label;
    return copy;
}

void teal_set_exit(teal_graph *graph, teal_block *block, teal_exit exit, const teal_edge *edges,
                   uint32_t edge_count)
{
    block->exit = exit;
    block->exit_source.is_original = false;
    block->edges = edge_count ? PH_COPY_ARRAY(&graph->arena, teal_edge, edges, edge_count) : NULL;
    block->edge_count = edge_count;
    block->can_end_open = block->ends_open = false;
}

void teal_set_goto(teal_graph *graph, teal_block *block, teal_edge edge)
{
    if (edge.passage == TEAL_TAKEN)
        edge.passage = TEAL_JUMPS;
    teal_set_exit(graph, block, TEAL_EXIT_GOTO, &edge, 1);
}

void teal_keep_edge(teal_graph *graph, teal_block *block, uint32_t edge)
{
    teal_set_goto(graph, block, block->edges[edge]);
}

void teal_splice(teal_graph *graph, teal_block *block, uint32_t at, uint32_t removed,
                 const teal_step *steps, uint32_t count)
{
    if (count > removed)
        TEAL_RESERVE(&graph->arena, block->steps, count - removed);
    uint32_t after = block->steps.count - at - removed;
    if (after && count != removed)
        memmove(block->steps.items + at + count, block->steps.items + at + removed,
                after * sizeof *steps);
    if (count)
        memcpy(block->steps.items + at, steps, count * sizeof *steps);
    block->steps.count = at + count + after;
}

void teal_append_step(teal_graph *graph, teal_block *block, teal_step step)
{
    if (step.op != TEAL_NOTHING)
        TEAL_PUSH(&graph->arena, block->steps, step);
}

void teal_sweep_steps(teal_block *block)
{
    uint32_t kept = 0;
    TEAL_EACH_STEP (step, block)
        if (step->op != TEAL_NOTHING)
            block->steps.items[kept++] = *step;
    block->steps.count = kept;
}

teal_block *teal_split_block(teal_graph *graph, teal_block *block, uint32_t at)
{
    teal_block *rest = teal_new_block(graph, block);
    if (at < block->steps.count) {
        /* The two share the memory, so that splitting a long block often stays cheap. */
        rest->steps = (teal_steps){block->steps.items + at, block->steps.count - at,
                                   block->steps.capacity - at};
        block->steps.count = block->steps.capacity = at;
    }
    copy_exit(graph, rest, block);
    teal_set_goto(graph, block, (teal_edge){.target = rest, .passage = TEAL_FALLS});
    return rest;
}

teal_block *teal_split_edge(teal_graph *graph, teal_block *block, teal_edge *edge)
{
    teal_block *middle = teal_new_block(graph, block);
    teal_set_goto(graph, middle, (teal_edge){.target = edge->target, .passage = edge->passage});
    if (edge->passage == TEAL_JUMPS)
        edge->passage = TEAL_FALLS;
    edge->target = middle;
    return middle;
}

void teal_absorb_target(teal_graph *graph, teal_block *block)
{
    const teal_block *target = block->edges[0].target;
    block->budget += block->edges[0].budget + target->budget;
    if (!block->label && block->steps.count == 0)
        block->label = target->label;
    teal_splice(graph, block, block->steps.count, 0, target->steps.items, target->steps.count);
    copy_exit(graph, block, target);
}
