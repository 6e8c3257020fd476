/* Arithmetic on values. */
#ifndef PH_TARGETS_STACK_RUNTIME_ARITHMETIC_H
#define PH_TARGETS_STACK_RUNTIME_ARITHMETIC_H

#include "targets/stack/runtime/machine.h"

typedef enum {
    SM_SUM,
    SM_DIFFERENCE,
    SM_PRODUCT,
    SM_FLOORED_QUOTIENT,
    SM_FLOORED_REMAINDER,
    SM_TRUNCATED_QUOTIENT,
    SM_TRUNCATED_REMAINDER,
} sm_operation;

static inline sm_operation sm_quotient_for(sm_division division)
{
    return division == SM_FLOOR ? SM_FLOORED_QUOTIENT : SM_TRUNCATED_QUOTIENT;
}

static inline sm_operation sm_remainder_for(sm_division division)
{
    return division == SM_FLOOR ? SM_FLOORED_REMAINDER : SM_TRUNCATED_REMAINDER;
}

/* For small operands. Returns false if the result is not small, or the divisor is 0. */
static inline bool sm_compute_small(sm_operation operation, sm_value a, sm_value b,
                                    sm_value *result)
{
    if (operation == SM_SUM)
        return !__builtin_add_overflow(a, b, result);
    if (operation == SM_DIFFERENCE)
        return !__builtin_sub_overflow(a, b, result);
    if (operation == SM_PRODUCT)
        return !__builtin_mul_overflow(sm_small_number(a), b, result);
    if (!b)
        return false;
    int64_t quotient = a / b, remainder = a % b;
    if (operation <= SM_FLOORED_REMAINDER && remainder && (remainder ^ b) < 0) {
        quotient--;
        remainder += b;
    }
    if (operation == SM_FLOORED_QUOTIENT || operation == SM_TRUNCATED_QUOTIENT)
        return !__builtin_add_overflow(quotient, quotient, result);
    *result = remainder;
    return true;
}

sm_value sm_compute_slowly(sm_machine *machine, sm_operation operation, sm_value a, sm_value b);

/* Raises SM_FAULT_ZERO_DIVISOR. Big numbers other than `a` and `b` may be reclaimed, unless they
 * are in the machine. */
static inline sm_value sm_compute(sm_machine *machine, sm_operation operation, sm_value a,
                                  sm_value b)
{
    sm_value result;
    if (sm_is_small(a | b) && sm_compute_small(operation, a, b, &result))
        return result;
    return sm_compute_slowly(machine, operation, a, b);
}

/* The same for a caller that holds other values: returns SM_NO_VALUE rather than reclaim any. */
sm_value sm_try_compute(sm_machine *machine, sm_operation operation, sm_value a, sm_value b);

int sm_compare_slowly(sm_value a, sm_value b);

/* -1, 0 or 1. */
static inline int sm_compare(sm_value a, sm_value b)
{
    return sm_is_small(a | b) ? (a > b) - (a < b) : sm_compare_slowly(a, b);
}

#endif
