/* Moves the machine's state into compiled code's frame, and back. */
#ifndef PH_TARGETS_STACK_ENGINE_BOUNDARY_H
#define PH_TARGETS_STACK_ENGINE_BOUNDARY_H

#include "targets/stack/engine/code.h"

/* A range to start range analysis with, for parameter n of a tree with `inlined` pending calls. */
sm_range sm_starting_range(const sm_compiled *compiled, uint32_t inlined, uint32_t n);

/* Fills the frame for the first entry of a list that suits the machine. Null if none does. */
const sm_entry *sm_enter(sm_compiled *compiled, const sm_entry *entries);

/* Restores the machine after an order has left. Returns the index to go on at. */
uint32_t sm_leave(const sm_compiled *compiled, const sm_order *order);

#endif
