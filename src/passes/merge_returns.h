/* Gives a function one way out, so that it can be inlined. */
#ifndef PH_PASSES_MERGE_RETURNS_H
#define PH_PASSES_MERGE_RETURNS_H

#include "ir/function.h"

/* Leaves at most one return, outside every construct. Returns false, and changes nothing, if that
 * would need a phi that is too long, or of a type that cannot have one. */
bool ph_merge_returns(ph_function *function);

#endif
