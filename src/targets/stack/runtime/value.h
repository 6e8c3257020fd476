/* An integer of any size, in one word. */
#ifndef PH_TARGETS_STACK_RUNTIME_VALUE_H
#define PH_TARGETS_STACK_RUNTIME_VALUE_H

#include <gmp.h>
#include <stdbool.h>
#include <stdint.h>

/* A small number is kept doubled, so that sums and comparisons work on the word as it is, and
 * cleared memory reads 0. A big one is the address of its sm_big, plus 1. No number that could be
 * small is big. */
typedef int64_t sm_value;

#define SM_MIN_SMALL (INT64_MIN / 2)
#define SM_MAX_SMALL (INT64_MAX / 2)
#define SM_NO_VALUE ((sm_value)1)

typedef struct sm_big {
    mpz_t number;
    struct sm_big *next;
    uint8_t size_class; /* it has room for 2^size_class limbs */
    bool is_marked;
} sm_big;

static inline bool sm_is_small(sm_value value)
{
    return !(value & 1);
}

/* The number must lie between SM_MIN_SMALL and SM_MAX_SMALL. */
static inline sm_value sm_small(int64_t number)
{
    return number * 2;
}

static inline int64_t sm_small_number(sm_value value)
{
    return value >> 1;
}

static inline sm_value sm_big_value(const sm_big *big)
{
    return (sm_value)(uintptr_t)big + 1;
}

static inline sm_big *sm_big_of(sm_value value)
{
    return (sm_big *)(uintptr_t)(value - 1); /* NOLINT(performance-no-int-to-ptr) */
}

#endif
