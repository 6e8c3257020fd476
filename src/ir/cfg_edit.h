/* Edits to control flow. None needs an analysis, and each drops PH_CONTROL_FLOW; what those
 * analyses recorded stays readable, and describes the function as it was. */
#ifndef PH_IR_CFG_EDIT_H
#define PH_IR_CFG_EDIT_H

#include "ir/function.h"

void ph_set_successors(ph_function *function, ph_block *block, ph_block *const *successors,
                       uint32_t count);

/* Turns the block's terminator into a jump, or adds one if it has none yet. The target's phis keep
 * what they have for this block. */
void ph_end_with_jump(ph_function *function, ph_block *block, ph_block *target);
void ph_end_with_branch(ph_function *function, ph_block *block, ph_value *condition,
                        ph_block *if_true, ph_block *if_false);

/* Makes a header a plain block, and its merge block an ordinary one. */
void ph_drop_header(ph_function *function, ph_block *block);

void ph_retarget(ph_function *function, ph_block *block, const ph_block *from, ph_block *to);

/* Moves `value` and all after it to a new block, which is returned and which the old one jumps to.
 * The header moves too, unless it is that of a loop that repeats. */
ph_block *ph_split_before(ph_function *function, ph_value *value);

/* Appends the only successor, which must have no phis left, and takes over its successors. */
void ph_absorb_successor(ph_function *function, ph_block *block);

/* Sends the given predecessors of `target` through a new block, which is returned. */
ph_block *ph_gather_edges(ph_function *function, ph_block *target, ph_block *const *predecessors,
                          uint32_t count);

/* Returns null if the phi has nothing for the block. */
ph_value *ph_phi_value_from(const ph_value *phi, const ph_block *predecessor);

/* Makes the phi's n-th value the one that arrives from `predecessor`. */
static inline void ph_move_phi_edge(ph_value *phi, uint32_t n, const ph_block *predecessor)
{
    phi->operands[phi->count + n] = predecessor->last;
}

/* The first place where an instruction can use `value`, which is in a block. `last_phis` has an
 * entry for each block, at first null, so that a long run of phis is passed only once. */
ph_value *ph_place_after(ph_value *value, ph_value **last_phis);

#endif
