/* A program's constants, which may be of any size. */
#ifndef PH_TARGETS_STACK_CONSTANTS_H
#define PH_TARGETS_STACK_CONSTANTS_H

#include "base/table.h"
#include "base/vector.h"

#include <gmp.h>

/* Twice the value if that fits, and otherwise an odd number that leads into the pool. Equal values
 * are equal constants. */
typedef int32_t sm_constant;

enum { SM_MIN_INLINE = INT32_MIN / 2, SM_MAX_INLINE = INT32_MAX / 2 };

typedef struct {
    sm_constant name;
    /* The number of limbs, negated for a negative value. */
    int32_t size;
    mp_limb_t limbs[];
} sm_pooled;

/* A zeroed pool is empty. */
typedef struct {
    PH_VECTOR(sm_pooled *) pooled;
    ph_table by_hash;
} sm_constants;

static inline bool sm_is_inline(sm_constant constant)
{
    return !(constant & 1);
}

/* The value must lie between SM_MIN_INLINE and SM_MAX_INLINE. */
static inline sm_constant sm_inline(int32_t value)
{
    return value * 2;
}

static inline int32_t sm_inline_value(sm_constant constant)
{
    return constant / 2;
}

sm_constant sm_intern(ph_context *context, sm_constants *pool, int64_t value);
sm_constant sm_intern_big(ph_context *context, sm_constants *pool, mpz_srcptr value);

/* Returns false if the value does not fit. */
bool sm_constant_word(const sm_constants *pool, sm_constant constant, int64_t *value);
/* -1, 0 or 1. */
int sm_constant_sign(const sm_constants *pool, sm_constant constant);

typedef struct {
    mpz_t number;
    mp_limb_t limb;
} sm_view;

/* A read-only number that lives in `view` and the pool. It allocates nothing. */
mpz_srcptr sm_constant_view(const sm_constants *pool, sm_constant constant, sm_view *view);

#endif
