/* Which constants go into intcblock and bytecblock, and in what order. */
#ifndef PH_TARGETS_TEAL_OPTIMIZE_EMIT_POOLS_H
#define PH_TARGETS_TEAL_OPTIMIZE_EMIT_POOLS_H

#include "targets/teal/optimize/graph/graph.h"

typedef struct {
    const teal_constant **entries;
    uint32_t count;
    /* The bytes that it saves. */
    int64_t gain;
    /* Some constant cannot be pushed. */
    bool is_required;
} teal_pool;

/* Whether the step's cost depends on its being part of a pushints or pushbytess. */
bool teal_must_be_pushed(const teal_graph *graph, const teal_block *block, uint32_t at);

/* These two return scratch memory. The counts are by a constant's index. */
uint32_t *teal_count_constants(teal_graph *graph);
teal_pool teal_choose_pool(teal_graph *graph, teal_type type, const uint32_t *uses);

#endif
