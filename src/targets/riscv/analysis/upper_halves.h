/* What is known of the upper 32 bits of registers, and where they are read. */
#ifndef PH_TARGETS_RISCV_ANALYSIS_UPPER_HALVES_H
#define PH_TARGETS_RISCV_ANALYSIS_UPPER_HALVES_H

#include "targets/riscv/analysis/flow.h"

/* Bit r says that register r may not be its low half sign-extended, and bit 32 + r the same for
 * zero-extended. Nothing is known of arguments: assembly does not say which have 32 bits. */
typedef uint64_t rv_doubts;

#define RV_EVERY_DOUBT (~(RV_BIT(RV_ZERO) | RV_BIT(RV_ZERO + 32)))

static inline bool rv_is_sign_extended(rv_doubts doubts, rv_register reg)
{
    return !(doubts >> reg & 1);
}

static inline bool rv_is_zero_extended(rv_doubts doubts, rv_register reg)
{
    return !(doubts >> (32 + reg) & 1);
}

rv_transfer rv_doubts_after;

/* The registers whose upper halves may be read. */
rv_transfer rv_upper_halves_read_before;

#endif
