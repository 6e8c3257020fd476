/* Dominators, by intersecting paths up the tree. One sweep is enough unless some loop has two
 * entries. */
#include "ir/analysis.h"

static ph_block *common_dominator(ph_block *a, ph_block *b)
{
    while (a != b) {
        if (a->index > b->index)
            a = a->dominator;
        else
            b = b->dominator;
    }
    return a;
}

static bool sweep(ph_function *function, bool with_back_edges)
{
    bool changed = false;
    for (uint32_t i = 1; i < function->blocks.count; i++) {
        ph_block *block = function->blocks.items[i];
        ph_block *dominator = NULL;
        /* Latest first, so that a long chain of early exits is climbed once and not once each. */
        for (uint32_t n = block->predecessor_count; n--;) {
            ph_block *predecessor = block->predecessors[n];
            if (predecessor->index < i || with_back_edges)
                dominator = dominator ? common_dominator(dominator, predecessor) : predecessor;
        }
        /* Only a merge block or continue target that its header does not lead to has no earlier
         * predecessor. Its dominator must still come before it. */
        if (block->predecessors[0]->index >= i)
            dominator = function->entry;
        changed |= block->dominator != dominator;
        block->dominator = dominator;
    }
    return changed;
}

static void number_tree(ph_function *function)
{
    ph_block **blocks = function->blocks.items;
    uint32_t count = function->blocks.count;
    function->tree_order.count = 0;
    PH_RESERVE(function->module->context, function->tree_order, count);
    function->tree_order.count = count;

    /* `tree_start` first holds the size of each subtree. */
    for (uint32_t i = 0; i < count; i++)
        blocks[i]->tree_start = 1;
    for (uint32_t i = count - 1; i > 0; i--)
        blocks[i]->dominator->tree_start += blocks[i]->tree_start;
    for (uint32_t i = 0; i < count; i++) {
        ph_block *block = blocks[i];
        uint32_t size = block->tree_start;
        block->tree_start = i ? block->dominator->tree_end : 0;
        block->tree_end = block->tree_start + 1;
        if (i)
            block->dominator->tree_end += size;
        function->tree_order.items[block->tree_start] = block;
    }
}

static bool is_reducible(const ph_function *function)
{
    PH_EACH_BLOCK (block, function)
        for (uint32_t n = block->predecessor_count; n--;) {
            if (block->predecessors[n]->index < block->index)
                break;
            if (!ph_dominates(block, block->predecessors[n]))
                return false;
        }
    return true;
}

void ph_compute_dominators(ph_function *function)
{
    function->entry->dominator = NULL;
    sweep(function, false);
    number_tree(function);
    if (is_reducible(function))
        return;
    while (sweep(function, true))
        continue;
    number_tree(function);
}
