/* Gives numbers to named slots. */
#ifndef PH_TARGETS_TEAL_SLOTS_PACK_H
#define PH_TARGETS_TEAL_SLOTS_PACK_H

#include "targets/teal/program.h"

bool teal_uses_named_slots(const teal_program *program);
/* Those that `load` and `store` name by number. */
teal_slot_set teal_numbered_slots(const teal_program *program);

/* Slots whose values are never needed at the same time share a number. Kept slots keep theirs, and
 * so do other numbered slots if there is room. Fails if there is none. `source_numbers` are the
 * numbered slots from before any optimization. */
void teal_pack_slots(teal_program *program, teal_slot_set source_numbers);

#endif
