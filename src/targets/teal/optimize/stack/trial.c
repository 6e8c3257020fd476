#include "targets/teal/optimize/stack/carry.h"

bool teal_save_block(teal_trial *trial, teal_block *block)
{
    for (uint32_t i = 0; i < trial->count; i++)
        if (trial->saved[i].block == block)
            return true;
    teal_graph *graph = trial->graph;
    if (trial->count == TEAL_LONGEST_CARRY || !teal_do_work(graph, 2 * block->steps.count))
        return false;
    /* Each place keeps its memory from one trial to the next. */
    struct teal_saved_block *saved = &trial->saved[trial->count++];
    saved->block = block;
    saved->cost = block->cost;
    saved->price = teal_price_of(graph, block->steps.items, block->steps.count);
    saved->steps.count = 0;
    TEAL_RESERVE(&graph->scratch, saved->steps, block->steps.count);
    saved->steps.count = block->steps.count;
    if (block->steps.count)
        memcpy(saved->steps.items, block->steps.items, block->steps.count * sizeof(teal_step));
    return true;
}

void teal_undo_trial(teal_trial *trial)
{
    while (trial->count) {
        const struct teal_saved_block *saved = &trial->saved[--trial->count];
        teal_splice(trial->graph, saved->block, 0, saved->block->steps.count, saved->steps.items,
                    saved->steps.count);
        saved->block->cost = saved->cost;
    }
}
