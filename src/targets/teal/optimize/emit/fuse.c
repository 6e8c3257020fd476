/* Puts back the instructions that do several steps at once. */
#include "targets/teal/optimize/cost/price.h"
#include "targets/teal/optimize/emit/emit.h"
#include "targets/teal/optimize/emit/pools.h"

/* A constant that comes again at once is copied. */
static void copy_repeated_constants(const teal_graph *graph, teal_block *block)
{
    for (uint32_t at = block->steps.count; at-- > 1;) {
        teal_step *step = &block->steps.items[at];
        if (teal_is_literal(step) && teal_same_steps(step, step - 1, 1) &&
            !teal_must_be_pushed(graph, block, at))
            *step = teal_make_move(TEAL_DIG, 0, step->source);
    }
}

static void fuse_block(const teal_graph *graph, teal_block *block)
{
    uint32_t kept = 0;
    for (uint32_t at = 0; at < block->steps.count;) {
        teal_step fused;
        at += teal_fuse_steps(graph, &block->steps.items[at], block->steps.count - at, &fused);
        block->steps.items[kept++] = fused;
    }
    block->steps.count = kept;
}

void teal_fuse_graph(teal_graph *graph)
{
    TEAL_EACH_BLOCK (block, graph) {
        if (graph->is_on[TEAL_PASS_CONSTANTS])
            copy_repeated_constants(graph, block);
        fuse_block(graph, block);
    }
}
