/* Natural loops and their nesting, for control flow of any shape. */
#ifndef PH_IR_LOOPS_H
#define PH_IR_LOOPS_H

#include "ir/function.h"

typedef struct ph_loop {
    ph_block *header;
    struct ph_loop *parent, *first_child, *next_sibling;
    /* Its blocks, with those of the loops in it, are `first` to `end - 1` of the forest's `order`.
     */
    uint32_t first, end;
    /* Its place in the forest's `loops`. It and the loops in it reach up to `index_end - 1`. */
    uint32_t index, index_end;
    /* Both are 1 for a loop that is alone. */
    uint32_t depth, height;
    /* It holds part of a cycle that has two entries, and so is no natural loop. */
    bool is_irreducible;
} ph_loop;

typedef struct {
    /* Each loop comes just before the loops in it. */
    ph_loop **loops;
    uint32_t loop_count;
    /* A reverse postorder in which each loop is in one piece. */
    ph_block **order;
    /* By a block's index: its place in `order`, and its innermost loop or null. */
    uint32_t *places;
    ph_loop **innermost;
} ph_loop_forest;

/* Needs PH_DOMINATORS. */
ph_loop_forest ph_find_loops(const ph_function *function, ph_arena *arena);

static inline ph_loop *ph_loop_of(const ph_loop_forest *forest, const ph_block *block)
{
    return forest->innermost[block->index];
}

static inline bool ph_loop_has(const ph_loop_forest *forest, const ph_loop *loop,
                               const ph_block *block)
{
    uint32_t place = forest->places[block->index];
    return loop->first <= place && place < loop->end;
}

/* Whether `block` runs in each iteration that is followed by another. */
bool ph_runs_each_iteration(const ph_loop_forest *forest, const ph_loop *loop,
                            const ph_block *block);

/* Like ph_side_taken(), but a successor may also be a loop that only `branch` enters. */
int ph_side_entered(const ph_block *branch, const ph_block *block);

#endif
