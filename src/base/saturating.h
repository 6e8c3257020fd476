/* Arithmetic that stops at UINT64_MAX, for sizes and bounds. */
#ifndef PH_BASE_SATURATING_H
#define PH_BASE_SATURATING_H

#include <stdint.h>

static inline uint64_t ph_saturating_sum(uint64_t a, uint64_t b)
{
    uint64_t sum;
    return __builtin_add_overflow(a, b, &sum) ? UINT64_MAX : sum;
}

static inline uint64_t ph_saturating_product(uint64_t a, uint64_t b)
{
    uint64_t product;
    return __builtin_mul_overflow(a, b, &product) ? UINT64_MAX : product;
}

#endif
