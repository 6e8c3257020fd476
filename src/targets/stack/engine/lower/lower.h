/* Turns a region into code: gives each value a register or another place in the frame, and lays
 * the blocks out so that likely paths run straight on. */
#ifndef PH_TARGETS_STACK_ENGINE_LOWER_LOWER_H
#define PH_TARGETS_STACK_ENGINE_LOWER_LOWER_H

#include "targets/stack/engine/region.h"

/* The region's live terms and ranges must be known. */
void sm_lower_region(sm_region *region, sm_compiled *compiled);

#endif
