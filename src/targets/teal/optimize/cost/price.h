/* What steps will take in bytes and cost, once they are instructions again. */
#ifndef PH_TARGETS_TEAL_OPTIMIZE_COST_PRICE_H
#define PH_TARGETS_TEAL_OPTIMIZE_COST_PRICE_H

#include "targets/teal/optimize/graph/graph.h"

typedef struct {
    int32_t bytes, cost;
} teal_price;

enum {
    /* The bytes of a step that the version lacks, or whose depth does not fit. */
    TEAL_UNWRITABLE = 10000,
    TEAL_JUMP_BYTES = 3,
    TEAL_DIG_BYTES = 2,
};

static inline teal_price teal_add_prices(teal_price a, teal_price b)
{
    return (teal_price){a.bytes + b.bytes, a.cost + b.cost};
}

static inline teal_price teal_subtract_prices(teal_price a, teal_price b)
{
    return (teal_price){a.bytes - b.bytes, a.cost - b.cost};
}

/* Whether `a` saves something, and unless bytes come first, at the expense of nothing. */
static inline bool teal_is_better(const teal_graph *graph, teal_price a, teal_price b)
{
    if (a.bytes == b.bytes)
        return a.cost < b.cost;
    return a.bytes < b.bytes && (a.cost <= b.cost || teal_for_size(graph));
}

/* Foresees which constants will be in a block, from how often each is used now. */
void teal_price_constants(teal_graph *graph);
int32_t teal_push_bytes(const teal_graph *graph, const teal_constant *constant);

/* Makes `*fused` the one instruction for as many of the steps as it can, such as `popn 3`, and
 * returns how many that is. */
uint32_t teal_fuse_steps(const teal_graph *graph, const teal_step *steps, uint32_t count,
                         teal_step *fused);
teal_price teal_price_of(const teal_graph *graph, const teal_step *steps, uint32_t count);
/* Without any jump. */
teal_price teal_price_of_exit(const teal_block *block);
teal_price teal_price_of_block(const teal_graph *graph, const teal_block *block);

#endif
