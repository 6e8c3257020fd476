/* Buffered input and output, as the program's options define them. */
#ifndef PH_TARGETS_STACK_RUNTIME_IO_H
#define PH_TARGETS_STACK_RUNTIME_IO_H

#include "targets/stack/runtime/machine.h"

void sm_set_up_io(sm_machine *machine);
void sm_release_io(sm_machine *machine);
/* Returns false if the output could not be written. */
bool sm_flush(sm_machine *machine);

/* These raise their own faults. Output is flushed before the machine waits for input. */
void sm_write_bytes(sm_machine *machine, const uint8_t *bytes, size_t count);
void sm_write_character(sm_machine *machine, sm_value value);
void sm_write_number(sm_machine *machine, sm_value value);
sm_value sm_read_character(sm_machine *machine);
/* Big numbers other than `kept` may be reclaimed, unless they are in the machine. */
sm_value sm_read_number(sm_machine *machine, sm_value kept);
/* For a caller that holds other values: reads nothing and returns SM_NO_VALUE if it is time to
 * reclaim some. */
sm_value sm_try_read_number(sm_machine *machine);

#endif
