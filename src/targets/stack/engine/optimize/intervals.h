/* Arithmetic and comparisons on ranges. */
#ifndef PH_TARGETS_STACK_ENGINE_OPTIMIZE_INTERVALS_H
#define PH_TARGETS_STACK_ENGINE_OPTIMIZE_INTERVALS_H

#include "targets/stack/engine/code.h"

/* For small operands, and a divisor that is not 0. An end that is not small may be inexact, but is
 * then still not small. */
sm_range sm_result_range(sm_operation operation, sm_range a, sm_range b);

/* What is left of `a` where `a condition b` holds, on words. It may be empty. */
sm_range sm_range_where(sm_range a, sm_condition condition, sm_range b);

/* Covers both, and has moved each end that it had to move to one of a few stops. */
sm_range sm_widen(sm_range old, sm_range added);

#endif
