/* The parts of lowering. */
#ifndef PH_TARGETS_STACK_ENGINE_LOWER_LOWERER_H
#define PH_TARGETS_STACK_ENGINE_LOWER_LOWERER_H

#include "targets/stack/engine/region.h"

/* The terms and endings of a tree have positions, in preorder. A value is live if it has a use at
 * a later position within the subtree. */
typedef struct sm_use {
    uint32_t position;
    struct sm_use *next;
} sm_use;

/* A point on a path through a tree, and what the registers hold there. A value never moves to
 * another register: it is in its own, or else in its `spill`. */
typedef struct {
    sm_tree *tree;
    const sm_block *block;
    uint32_t position;
    sm_term *holders[SM_REGISTER_COUNT];
} sm_point;

typedef struct {
    sm_region *region;
    sm_compiled *compiled;
    ph_table constant_places;
    /* Trees share the places for spills, and each counts how many it has taken. */
    ph_words spill_places;
} sm_lowerer;

/* uses.c */

/* Sets each tree's `demands`. */
void sm_estimate_demands(sm_region *region);
/* Gives the tree's blocks their positions, and its terms their uses and destinations. */
void sm_find_uses(sm_region *region, const sm_tree *tree);

/* places.c */

void sm_start_frame(sm_lowerer *lowerer);
void sm_add_order(sm_lowerer *lowerer, sm_order order);
/* The term may be null. */
sm_place sm_place_of(sm_lowerer *lowerer, const sm_point *point, const sm_term *term);
/* A register for the result of the term at `at` in the region. This may spill another. */
sm_place sm_choose_register(sm_lowerer *lowerer, sm_point *point, uint32_t at, bool *overwrites);
/* Gives a tree's parameters their places, near to where the first jump to it has the arguments. */
void sm_place_parameters(const sm_region *region, sm_tree *tree, const sm_place *arguments);
/* At the start of a tree. */
void sm_receive_parameters(const sm_region *region, sm_point *point);

/* moves.c */

/* Makes the moves as if all at once. A target of SM_NO_PLACE is skipped. */
void sm_add_moves(sm_lowerer *lowerer, const sm_place *targets, const sm_place *sources,
                  uint32_t count);

#endif
