/* What is done to a region between lifting and lowering. */
#ifndef PH_TARGETS_STACK_ENGINE_OPTIMIZE_OPTIMIZE_H
#define PH_TARGETS_STACK_ENGINE_OPTIMIZE_OPTIMIZE_H

#include "targets/stack/engine/region.h"

/* Sets `is_live` on the terms that have an effect, or lead to one. With `keeps_checks`, checked
 * arithmetic that was live stays so, since range analysis has relied on its check. */
void sm_find_live_terms(sm_region *region, bool keeps_checks);

/* Finds the ranges of all parameters, given those of the first tree. Then removes the checks that
 * cannot fail and the blocks that cannot be reached, and makes constants of what cannot vary. */
void sm_apply_ranges(sm_region *region, const sm_range *start);

/* Gives every tree the widest ranges instead. */
void sm_assume_no_ranges(sm_region *region);

#endif
