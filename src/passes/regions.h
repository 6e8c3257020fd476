/* A region is a loop or switch that runs once, and is only there to be broken out of. Merged
 * returns and folded branches leave them behind. */
#ifndef PH_PASSES_REGIONS_H
#define PH_PASSES_REGIONS_H

#include "ir/function.h"

/* Removes those that are not needed, or that a construct inside can stand for. Changes no edge.
 * Needs PH_CONSTRUCTS. */
bool ph_remove_regions(ph_function *function);

#endif
