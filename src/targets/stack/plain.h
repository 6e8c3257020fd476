/* The plain interpreter, which runs the stack machine's code as it stands. */
#ifndef PH_TARGETS_STACK_PLAIN_H
#define PH_TARGETS_STACK_PLAIN_H

#include "targets/stack/runtime/machine.h"

/* Runs one instruction. Returns the index of the next, or SM_NOWHERE at the end. */
uint32_t sm_step(sm_machine *machine, uint32_t index);

/* An engine for sm_with_machine(). */
void sm_interpret(sm_machine *machine, void *unused);

#endif
