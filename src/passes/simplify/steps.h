/* The steps of the simplify pass that are written in C.
 *
 * A step that returns a value has either rewritten the instruction in place or left it alone, and
 * returns it; or it returns another value that the instruction equals. */
#ifndef PH_PASSES_SIMPLIFY_STEPS_H
#define PH_PASSES_SIMPLIFY_STEPS_H

#include "passes/value_table.h"

/* Copies, and moves that involve an undefined value. */
ph_value *ph_fold_move(ph_function *function, ph_value *value);

/* Constructs, inserts and shuffles. Sets `*rewritten` if it changes one in place. */
ph_value *ph_combine_parts(ph_function *function, ph_value *value, bool *rewritten);

/* Simplifies the block's terminator, and returns whether it did. Only ever removes edges, and
 * keeps `merge_of` and `continue_of` true. */
bool ph_fold_terminator(ph_function *function, ph_block *block);

enum { PH_PRIVATE_REGION, PH_BUFFER_REGION, PH_REGION_COUNT };

/* For each region, the last instruction that may have written it. */
typedef struct {
    ph_value *writers[PH_REGION_COUNT];
} ph_memory_state;

/* What memory holds, in a walk of `tree_order`. */
typedef struct {
    ph_function *function;
    ph_memory_state now;
    ph_memory_state *at_end;                     /* by block */
    uint32_t (*writers_before)[PH_REGION_COUNT]; /* by block: how many earlier blocks write */
    /* By value: the writer before a store, or the last one that a load depends on. */
    ph_value **earlier_writer;
    ph_table loads;
} ph_memory_walk;

ph_memory_walk ph_start_memory_walk(ph_function *function);
void ph_end_memory_walk(ph_memory_walk *walk);
/* `live` says which of the block's predecessors can still reach it. */
void ph_memory_enter(ph_memory_walk *walk, ph_block *block, const bool *live);
void ph_memory_leave(ph_memory_walk *walk, const ph_block *block);
/* To be given every instruction. Returns what a load is known to give, or the instruction. */
ph_value *ph_memory_step(ph_memory_walk *walk, ph_value *value);

#endif
