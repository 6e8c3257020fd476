/* A run of instructions without effects, as what it takes from the stack and what it leaves. */
#ifndef PH_TARGETS_STACK_OPTIMIZE_LOCAL_EXPRESSIONS_H
#define PH_TARGETS_STACK_OPTIMIZE_LOCAL_EXPRESSIONS_H

#include "targets/stack/optimize/local/core.h"
#include "targets/stack/optimize/local/peephole.h"

enum { SM_MOST_INPUTS = 8, SM_MOST_ITEMS = SM_MOST_INPUTS + 2 * SM_WIDEST_WINDOW };

/* The top of a stack, deepest first. A load from the heap is an opaque value with one operand. */
typedef struct {
    ph_value *items[SM_MOST_ITEMS];
    uint32_t count;
} sm_items;

/* Fills `rewrite->code` with instructions that turn `before` into `after`, and returns false if
 * they would be too many or the machine lacks one. */
bool sm_schedule(sm_optimizer *optimizer, const sm_items *before, const sm_items *after,
                 ph_position position, sm_rewrite *rewrite);

#endif
