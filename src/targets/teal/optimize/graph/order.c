/* What can be reached, in which order, and what may be in a loop or a recursion. */
#include "targets/teal/optimize/graph/analyses.h"

typedef struct {
    teal_block *block;
    uint32_t next;
} block_visit;

typedef struct {
    teal_routine *routine;
    teal_routines callees;
    uint32_t next;
} routine_visit;

typedef struct {
    teal_graph *graph;
    PH_VECTOR(block_visit) blocks;
    PH_VECTOR(routine_visit) routines;
    bool *is_open; /* by a routine's number */
} walk;

#define REVERSE(T, vector)                                                                         \
    for (uint32_t low = 0, high = (vector).count; low + 1 < high; low++) {                         \
        T *item = (vector).items[low]; /* NOLINT(bugprone-macro-parentheses) */                    \
        (vector).items[low] = (vector).items[--high];                                              \
        (vector).items[high] = item;                                                               \
    }

static void enter_block(walk *w, teal_routine *routine, teal_block *block)
{
    if (block->stamp == w->graph->stamp)
        return;
    block->stamp = w->graph->stamp;
    block->routine = routine;
    block->predecessors.count = 0;
    TEAL_PUSH(&w->graph->scratch, w->blocks, (block_visit){block, block->edge_count});
}

/* The edge that falls through is followed last, which puts its target next in the order. */
static void order_blocks(walk *w, teal_routine *routine)
{
    routine->blocks.count = 0;
    enter_block(w, routine, routine->entry);
    while (w->blocks.count) {
        block_visit *visit = &PH_LAST(w->blocks);
        teal_block *block = visit->block;
        if (visit->next == 0) {
            TEAL_PUSH(&w->graph->arena, routine->blocks, block);
            w->blocks.count--;
            continue;
        }
        uint32_t edge = --visit->next;
        if (block->exit == TEAL_EXIT_BRANCH && block->edges[0].passage == TEAL_TAKEN)
            edge = 1 - edge;
        enter_block(w, routine, block->edges[edge].target);
    }
    REVERSE(teal_block, routine->blocks)
}

static void enter_routine(walk *w, teal_routine *routine)
{
    routine->stamp = w->graph->stamp;
    routine->call_count = 0;
    routine->is_recursive = false;
    w->is_open[routine->number] = true;
    order_blocks(w, routine);
    routine_visit visit = {.routine = routine};
    TEAL_EACH_BLOCK (block, routine)
        TEAL_EACH_STEP (step, block)
            if (step->op == TEAL_CALLSUB)
                TEAL_PUSH(&w->graph->scratch, visit.callees, step->callee);
    TEAL_PUSH(&w->graph->scratch, w->routines, visit);
}

static void order_routines(walk *w)
{
    teal_graph *graph = w->graph;
    graph->routines.count = 0;
    enter_routine(w, graph->main);
    while (w->routines.count) {
        routine_visit *visit = &PH_LAST(w->routines);
        if (visit->next == visit->callees.count) {
            w->is_open[visit->routine->number] = false;
            TEAL_PUSH(&graph->arena, graph->routines, visit->routine);
            w->routines.count--;
            continue;
        }
        teal_routine *callee = visit->callees.items[visit->next++];
        if (callee->stamp != graph->stamp)
            enter_routine(w, callee);
        else if (w->is_open[callee->number])
            callee->is_recursive = graph->has_cycles = true;
        callee->call_count++;
    }
    REVERSE(teal_routine, graph->routines)
}

/* Every cycle of calls has a marked routine, from which the rest can be reached. */
static void spread_recursion(teal_graph *graph)
{
    TEAL_EACH_BLOCK (block, graph)
        if (block->routine->is_recursive)
            TEAL_EACH_STEP (step, block)
                if (step->op == TEAL_CALLSUB)
                    step->callee->is_recursive = true;
}

/* Every block of a cycle lies between the ends of some back edge. */
static void link_blocks(teal_graph *graph)
{
    uint32_t loop_start = UINT32_MAX;
    for (uint32_t i = graph->blocks.count; i--;) {
        teal_block *block = graph->blocks.items[i];
        TEAL_EACH_EDGE (edge, block) {
            TEAL_PUSH(&graph->arena, edge->target->predecessors, block);
            if (edge->target->index <= i && edge->target->index < loop_start)
                loop_start = edge->target->index;
        }
        block->in_loop = loop_start <= i;
        graph->has_cycles |= block->in_loop;
    }
}

void teal_order(teal_graph *graph)
{
    ph_arena_mark mark = ph_arena_save(&graph->scratch);
    walk w = {.graph = graph, .is_open = PH_NEW_ARRAY(&graph->scratch, bool, graph->routine_limit)};
    graph->stamp++;
    graph->has_cycles = false;
    order_routines(&w);
    graph->blocks.count = 0;
    TEAL_EACH_ROUTINE (routine, graph) {
        TEAL_EACH_BLOCK (block, routine) {
            block->index = graph->blocks.count;
            TEAL_PUSH(&graph->arena, graph->blocks, block);
        }
    }
    if (graph->has_cycles)
        spread_recursion(graph);
    link_blocks(graph);
    ph_arena_restore(&graph->scratch, mark);
}
