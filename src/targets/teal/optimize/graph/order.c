/* What can be reached, in which order, and what dominates what. */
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

/* Blocks are named by their places in the routine, where a dominator comes before the dominated. */
static uint32_t common_dominator(const uint32_t *parents, uint32_t a, uint32_t b)
{
    while (a != b) {
        if (a > b)
            a = parents[a];
        else
            b = parents[b];
    }
    return a;
}

static bool improve_parents(const teal_routine *routine, uint32_t *parents)
{
    bool changed = false;
    for (uint32_t i = 1; i < routine->blocks.count; i++) {
        uint32_t parent = UINT32_MAX;
        TEAL_EACH (teal_block, predecessor, routine->blocks.items[i]->predecessors) {
            uint32_t from = predecessor->index - routine->entry->index;
            if (parents[from] != UINT32_MAX)
                parent = parent == UINT32_MAX ? from : common_dominator(parents, parent, from);
        }
        changed |= parents[i] != parent;
        parents[i] = parent;
    }
    return changed;
}

teal_block **teal_find_dominators(teal_graph *graph, teal_routine *routine)
{
    uint32_t count = routine->blocks.count;
    teal_block **blocks = routine->blocks.items;
    uint32_t *parents = PH_RAW_ARRAY(&graph->scratch, uint32_t, count);
    memset(parents, 0xff, count * sizeof *parents);
    parents[0] = 0;
    for (unsigned sweep = 0; improve_parents(routine, parents) && graph->has_cycles; sweep++)
        if (sweep == TEAL_MOST_SWEEPS)
            teal_give_up(graph, blocks[0]->exit_source, "its control flow is too tangled");

    uint32_t *sizes = PH_NEW_ARRAY(&graph->scratch, uint32_t, count);
    for (uint32_t i = count; i--;) {
        sizes[i]++;
        if (i)
            sizes[parents[i]] += sizes[i];
    }
    /* `tree_end` counts up as each child takes its share. */
    teal_block **preorder = PH_RAW_ARRAY(&graph->scratch, teal_block *, count);
    for (uint32_t i = 0; i < count; i++) {
        blocks[i]->tree_start = i ? blocks[parents[i]]->tree_end : 0;
        if (i)
            blocks[parents[i]]->tree_end += sizes[i];
        blocks[i]->tree_end = blocks[i]->tree_start + 1;
        preorder[blocks[i]->tree_start] = blocks[i];
    }
    return preorder;
}
