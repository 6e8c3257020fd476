/* From the graph back to a list of instructions. */
#ifndef PH_TARGETS_TEAL_OPTIMIZE_EMIT_EMIT_H
#define PH_TARGETS_TEAL_OPTIMIZE_EMIT_EMIT_H

#include "targets/teal/optimize/graph/graph.h"

/* Fills `layout` and says how each edge is followed. It may copy a short last block in place of a
 * jump to it. The graph must be in order, and stays so. */
void teal_lay_out_blocks(teal_graph *graph);
/* Puts last a block whose `return` can then be left out, if there is one. */
void teal_open_the_end(teal_graph *graph);

/* Turns steps into the instructions that do several at once. The stack cannot be followed after
 * that. */
void teal_fuse_graph(teal_graph *graph);

typedef struct {
    teal_code code; /* in the graph's arena */
    /* The least of all approving paths: as it is, and if the assembler adds salt at its end. */
    int64_t slack, salted_slack;
} teal_lowering;

/* Chooses the constant blocks: the best that can be afforded, if any can. */
teal_lowering teal_lower(teal_graph *graph);

#endif
