/* What dominates what, within a routine. */
#include "targets/teal/optimize/graph/analyses.h"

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
