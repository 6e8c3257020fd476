/* What is known about a number. */
#ifndef PH_TARGETS_STACK_ENGINE_RANGE_H
#define PH_TARGETS_STACK_ENGINE_RANGE_H

#include "targets/stack/runtime/value.h"

/* Both ends are included. They are small numbers, except in SM_ANY_NUMBER and SM_NO_NUMBER. */
typedef struct {
    int64_t low, high;
} sm_range;

#define SM_NO_NUMBER ((sm_range){INT64_MAX, INT64_MIN})
#define SM_ANY_NUMBER ((sm_range){INT64_MIN, INT64_MAX})
#define SM_ANY_SMALL ((sm_range){SM_MIN_SMALL, SM_MAX_SMALL})
/* ELVM's words. Their sums and products are small, and they are near as addresses. */
#define SM_NARROW ((sm_range){0, (1 << 24) - 1})

static inline sm_range sm_range_of(sm_value value)
{
    int64_t number = sm_small_number(value);
    return sm_is_small(value) ? (sm_range){number, number} : SM_ANY_NUMBER;
}

static inline bool sm_is_empty(sm_range range)
{
    return range.low > range.high;
}

static inline bool sm_is_single(sm_range range)
{
    return range.low == range.high;
}

static inline bool sm_may_be_big(sm_range range)
{
    return range.low < SM_MIN_SMALL;
}

static inline bool sm_covers(sm_range outer, sm_range inner)
{
    return outer.low <= inner.low && inner.high <= outer.high;
}

static inline sm_range sm_hull(sm_range a, sm_range b)
{
    return (sm_range){a.low < b.low ? a.low : b.low, a.high > b.high ? a.high : b.high};
}

static inline sm_range sm_overlap(sm_range a, sm_range b)
{
    return (sm_range){a.low > b.low ? a.low : b.low, a.high < b.high ? a.high : b.high};
}

#endif
