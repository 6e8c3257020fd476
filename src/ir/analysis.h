/* Computes the facts that ph_analysis names. */
#ifndef PH_IR_ANALYSIS_H
#define PH_IR_ANALYSIS_H

#include "ir/function.h"

/* Computes whichever of `analyses` do not hold at present, and those that they rest on.
 * Computing PH_CFG drops unreachable blocks and renumbers the rest; PH_USES renumbers values. */
void ph_require(ph_function *function, unsigned analyses);

/* Every block dominates itself. Needs PH_DOMINATORS. */
static inline bool ph_dominates(const ph_block *above, const ph_block *below)
{
    return above->tree_start <= below->tree_start && below->tree_start < above->tree_end;
}

/* Makes the counts exact, where PH_USES promises only that they are not too low. Needs PH_CFG. */
void ph_count_uses(ph_function *function);

/* The place of `predecessor` among the block's predecessors. Needs PH_CFG. */
uint32_t ph_predecessor_index(const ph_block *block, const ph_block *predecessor);

/* Returns 0 or 1 for the successor of `branch` that every path to `block` took, or else -1. */
static inline int ph_side_taken(const ph_block *branch, const ph_block *block)
{
    for (int side = 0; side < 2 && branch->successors[0] != branch->successors[1]; side++)
        if (branch->successors[side]->predecessor_count == 1 &&
            ph_dominates(branch->successors[side], block))
            return side;
    return -1;
}

/* The header of the innermost construct that holds the block's terminator. Needs PH_CONSTRUCTS. */
static inline ph_block *ph_construct_at_end(ph_block *block)
{
    return block->header.kind != PH_PLAIN ? block : block->parent;
}

/* Whether the block is the header, or is directly in its construct and heads none of its own. */
static inline bool ph_is_at_top_level(const ph_block *block, const ph_block *header)
{
    return block == header || (block->parent == header && block->header.kind == PH_PLAIN);
}

static inline bool ph_jumps_from_top_level(const ph_block *block, const ph_block *header)
{
    return block->last->op == PH_OP_JUMP && ph_is_at_top_level(block, header);
}

/* The single steps, for ph_require(). */
void ph_compute_cfg(ph_function *function);
void ph_compute_dominators(ph_function *function);
void ph_compute_constructs(ph_function *function);

#endif
