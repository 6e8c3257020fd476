/* Makes a region from the code that a survey chose. */
#ifndef PH_TARGETS_STACK_ENGINE_LIFT_LIFT_H
#define PH_TARGETS_STACK_ENGINE_LIFT_LIFT_H

#include "targets/stack/engine/region.h"

/* The region must have its assumptions, and no trees. Inlined calls are kept in `lasting`. Returns
 * false if inlining made it too large. */
bool sm_lift_region(sm_region *region, sm_survey *survey, ph_arena *lasting);

#endif
