#include "targets/stack/engine/optimize/intervals.h"

static sm_range only(int64_t number)
{
    return (sm_range){number, number};
}

static sm_range product(int64_t a, int64_t b)
{
    int64_t result;
    if (__builtin_mul_overflow(a, b, &result))
        result = (a < 0) == (b < 0) ? INT64_MAX : INT64_MIN;
    return only(result);
}

static int64_t quotient(sm_operation operation, int64_t a, int64_t positive)
{
    return a / positive - (operation <= SM_FLOORED_REMAINDER && a % positive < 0);
}

static int64_t largest_magnitude(sm_range range)
{
    return -range.low > range.high ? -range.low : range.high;
}

static sm_range quotient_range(sm_operation operation, sm_range a, sm_range b)
{
    if (b.low < 0 || b.high == 0)
        return (sm_range){-largest_magnitude(a), largest_magnitude(a)};
    int64_t least = b.low ? b.low : 1;
    return (sm_range){quotient(operation, a.low, a.low < 0 ? least : b.high),
                      quotient(operation, a.high, a.high < 0 ? b.high : least)};
}

static sm_range remainder_range(sm_operation operation, sm_range a, sm_range b)
{
    if (sm_is_single(b) && b.low > 0) {
        int64_t times = quotient(operation, a.low, b.low);
        if (times == quotient(operation, a.high, b.low))
            return (sm_range){a.low - times * b.low, a.high - times * b.low};
    }
    if (operation == SM_FLOORED_REMAINDER && (a.low < 0 || b.low < 0))
        return (sm_range){b.low < 0 ? b.low + 1 : 0, b.high > 0 ? b.high - 1 : 0};
    int64_t most = largest_magnitude(b) ? largest_magnitude(b) - 1 : 0;
    return sm_overlap(sm_hull(a, only(0)), (sm_range){-most, most});
}

sm_range sm_result_range(sm_operation operation, sm_range a, sm_range b)
{
    switch (operation) {
    case SM_SUM: return (sm_range){a.low + b.low, a.high + b.high};
    case SM_DIFFERENCE: return (sm_range){a.low - b.high, a.high - b.low};
    case SM_PRODUCT:
        return sm_hull(sm_hull(product(a.low, b.low), product(a.low, b.high)),
                       sm_hull(product(a.high, b.low), product(a.high, b.high)));
    case SM_FLOORED_QUOTIENT:
    case SM_TRUNCATED_QUOTIENT: return quotient_range(operation, a, b);
    default: return remainder_range(operation, a, b);
    }
}

sm_range sm_range_where(sm_range a, sm_condition condition, sm_range b)
{
    if (condition == SM_EQ)
        return sm_overlap(a, b);
    if (sm_may_be_big(a) || sm_may_be_big(b))
        return a;
    if (condition == SM_NE && !sm_is_single(b))
        return a;
    if (condition == SM_NE)
        return (sm_range){a.low + (a.low == b.low), a.high - (a.high == b.low)};
    if (condition == SM_LT || condition == SM_LE)
        return sm_overlap(a, (sm_range){SM_MIN_SMALL, b.high - (condition == SM_LT)});
    return sm_overlap(a, (sm_range){b.low + (condition == SM_GT), SM_MAX_SMALL});
}

sm_range sm_widen(sm_range old, sm_range added)
{
    if (sm_may_be_big(added))
        return SM_ANY_NUMBER;
    if (added.low < old.low)
        old.low = added.low >= 0 ? 0 : added.low == -1 ? -1 : SM_MIN_SMALL;
    if (added.high > old.high)
        old.high = added.high <= SM_NARROW.high ? SM_NARROW.high
                   : added.high <= INT32_MAX    ? INT32_MAX
                                                : SM_MAX_SMALL;
    return old;
}
