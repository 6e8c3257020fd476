/* Chains blocks so that most edges fall through. An edge that fell through before is served first,
 * so no path gets a jump that it did not have. */
#include "targets/teal/optimize/cost/price.h"
#include "targets/teal/optimize/emit/emit.h"
#include "targets/teal/optimize/graph/analyses.h"

#include <stdlib.h>

/* For each block, by its index. */
typedef struct {
    teal_block *next;
    bool has_previous;
    /* At either end of a chain, the block at the other. */
    teal_block *far_end;
} link;

typedef struct {
    teal_graph *graph;
    link *links;
} chains;

static bool join(const chains *c, teal_block *block, const teal_edge *edge)
{
    link *from = &c->links[block->index];
    link *to = &c->links[edge->target->index];
    if (from->next || to->has_previous || from->far_end == edge->target ||
        edge->target == c->graph->main->entry)
        return false;
    teal_block *head = from->far_end;
    teal_block *tail = to->far_end;
    from->next = edge->target;
    to->has_previous = true;
    c->links[head->index].far_end = tail;
    c->links[tail->index].far_end = head;
    return true;
}

/* The edge that the exit's own instruction does not take. */
static teal_edge *loose_edge(const teal_block *block)
{
    return &block->edges[block->exit == TEAL_EXIT_BRANCH && block->edges[0].passage == TEAL_TAKEN];
}

static teal_edge *other_edge(const teal_block *branch, const teal_edge *edge)
{
    return &branch->edges[edge == branch->edges];
}

/* A branch leaves its target to others if it has one that nothing else leads to. */
static void join_branch(const chains *c, teal_block *block)
{
    const teal_edge *loose = loose_edge(block);
    const teal_edge *taken = other_edge(block, loose);
    bool inverts = loose->target->predecessors.count > 1 && taken->target->predecessors.count == 1;
    if (!join(c, block, inverts ? taken : loose))
        join(c, block, inverts ? loose : taken);
}

static void join_all(const chains *c, teal_passage passage, bool takes_branches)
{
    TEAL_EACH_BLOCK (block, c->graph) {
        if (block->edge_count == 0 || (block->exit == TEAL_EXIT_BRANCH) != takes_branches ||
            loose_edge(block)->passage != passage)
            continue;
        if (takes_branches)
            join_branch(c, block);
        else
            join(c, block, block->edges);
    }
}

static int compare_heads(const void *left, const void *right)
{
    const teal_block *a = *(teal_block *const *)left;
    const teal_block *b = *(teal_block *const *)right;
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    return a->index < b->index ? -1 : 1;
}

static void place_chains(teal_graph *graph)
{
    chains c = {graph, PH_NEW_ARRAY(&graph->scratch, link, graph->blocks.count)};
    TEAL_EACH_BLOCK (block, graph)
        c.links[block->index].far_end = block;
    join_all(&c, TEAL_FALLS, false);
    join_all(&c, TEAL_FALLS, true);
    join_all(&c, TEAL_JUMPS, false);
    join_all(&c, TEAL_JUMPS, true);

    teal_blocks heads = {0};
    TEAL_EACH_BLOCK (block, graph)
        if (!c.links[block->index].has_previous)
            TEAL_PUSH(&graph->scratch, heads, block);
    if (heads.count > 1)
        qsort(heads.items + 1, heads.count - 1, sizeof *heads.items, compare_heads);
    TEAL_EACH (teal_block, head, heads)
        for (teal_block *block = head; block; block = c.links[block->index].next)
            TEAL_PUSH(&graph->arena, graph->layout, block);
}

static void note_passages(teal_block *block, const teal_block *next)
{
    teal_edge *loose = loose_edge(block);
    if (block->exit == TEAL_EXIT_BRANCH) {
        teal_edge *taken = other_edge(block, loose);
        /* A failure can be copied, and its cost does not matter. */
        if (loose->target != next && (taken->target == next || teal_only_fails(taken->target)))
            loose = taken;
        other_edge(block, loose)->passage = TEAL_TAKEN;
    }
    loose->passage = loose->target == next ? TEAL_FALLS : TEAL_JUMPS;
}

static void place_blocks(teal_graph *graph)
{
    graph->layout.count = 0;
    TEAL_RESERVE(&graph->arena, graph->layout, graph->blocks.count);
    if (graph->is_on[TEAL_PASS_LAYOUT] && graph->program->version >= TEAL_LOOPS_VERSION) {
        place_chains(graph);
    } else {
        /* Old versions cannot branch backwards, and this order does so only for a loop. */
        TEAL_EACH_BLOCK (block, graph)
            graph->layout.items[graph->layout.count++] = block;
        if (!graph->is_on[TEAL_PASS_LAYOUT] && graph->program->version >= TEAL_LOOPS_VERSION)
            qsort(graph->layout.items + 1, graph->layout.count - 1, sizeof *graph->layout.items,
                  compare_heads);
    }
    for (uint32_t i = 0; i < graph->layout.count; i++)
        if (graph->layout.items[i]->edge_count)
            note_passages(graph->layout.items[i],
                          i + 1 < graph->layout.count ? graph->layout.items[i + 1] : NULL);
}

static bool is_worth_copying(const teal_graph *graph, const teal_block *block)
{
    if (block->edge_count || block->steps.count > TEAL_JUMP_BYTES)
        return false;
    TEAL_EACH_STEP (step, block)
        if (teal_is_pushed_template(step))
            return false;
    int32_t jump = graph->program->version < TEAL_SHORT_BRANCH_VERSION ? TEAL_JUMP_BYTES : 2;
    return teal_price_of_block(graph, block).bytes + block->ends_open <= jump;
}

static bool copy_short_ends(teal_graph *graph)
{
    bool changed = false;
    TEAL_EACH_BLOCK (block, graph) {
        teal_edge *edge = block->edge_count ? loose_edge(block) : NULL;
        if (!edge || edge->passage != TEAL_JUMPS || !is_worth_copying(graph, edge->target) ||
            !teal_permit(graph, TEAL_PASS_LAYOUT, block->exit_source))
            continue;
        teal_block *copy = teal_copy_block(graph, edge->target);
        copy->ends_open = false;
        copy->label = NULL;
        copy->need = edge->target->need;
        copy->can_return = edge->target->can_return;
        *edge = (teal_edge){copy, edge->budget, TEAL_FALLS};
        if (block->exit == TEAL_EXIT_GOTO && !teal_ends_at_checkpoint(block))
            teal_absorb_target(graph, block);
        changed = true;
    }
    return changed;
}

void teal_lay_out_blocks(teal_graph *graph)
{
    place_blocks(graph);
    if (copy_short_ends(graph)) {
        teal_order(graph);
        place_blocks(graph);
    }
}

static bool falls_on(const teal_block *block)
{
    return block->edge_count && loose_edge(block)->passage == TEAL_FALLS;
}

void teal_open_the_end(teal_graph *graph)
{
    teal_block **layout = graph->layout.items;
    uint32_t count = graph->layout.count;
    bool may_move = graph->is_on[TEAL_PASS_LAYOUT];
    uint32_t start = 0, end = 0;
    bool was_open = false;
    for (uint32_t i = 0, head = 0; i < count; i++) {
        bool stays_forward = graph->program->version >= TEAL_LOOPS_VERSION || head == i;
        bool can_be_last = i + 1 == count || (may_move && head > 0 && stays_forward);
        if (layout[i]->can_end_open && can_be_last && !was_open &&
            (may_move || layout[i]->ends_open)) {
            start = head;
            end = i + 1;
            was_open = layout[i]->ends_open;
        }
        layout[i]->ends_open = false;
        head = falls_on(layout[i]) ? head : i + 1;
    }
    if (end == 0)
        return;
    teal_block **chain = PH_COPY_ARRAY(&graph->scratch, teal_block *, layout + start, end - start);
    memmove(layout + start, layout + end, (count - end) * sizeof *layout);
    memcpy(layout + count - (end - start), chain, (end - start) * sizeof *layout);
    layout[count - 1]->ends_open = true;
}
