#include "targets/stack/constants.h"

#include <string.h>

_Static_assert(GMP_NUMB_BITS == 64, "a limb must hold a machine word");

static uint64_t magnitude_of(int64_t value)
{
    return value < 0 ? -(uint64_t)value : (uint64_t)value;
}

static sm_constant pool_limbs(ph_context *context, sm_constants *pool, const mp_limb_t *limbs,
                              size_t count, bool is_negative)
{
    int32_t size = is_negative ? -(int32_t)count : (int32_t)count;
    uint64_t hash = is_negative;
    for (size_t n = 0; n < count; n++)
        hash = ph_hash(hash, limbs[n]);
    PH_EACH_MATCH (slot, &pool->by_hash, hash) {
        const sm_pooled *known = slot->item;
        if (known->size == size && memcmp(known->limbs, limbs, count * sizeof *limbs) == 0)
            return known->name;
    }

    sm_pooled *added = ph_resize(context, NULL, 1, sizeof *added + count * sizeof *limbs);
    added->name = (sm_constant)(pool->pooled.count * 2 + 1);
    added->size = size;
    memcpy(added->limbs, limbs, count * sizeof *limbs);
    PH_PUSH(context, pool->pooled, added);
    ph_table_add(context, &pool->by_hash, hash, added);
    return added->name;
}

sm_constant sm_intern(ph_context *context, sm_constants *pool, int64_t value)
{
    if (value >= SM_MIN_INLINE && value <= SM_MAX_INLINE)
        return sm_inline((int32_t)value);
    mp_limb_t limb = magnitude_of(value);
    return pool_limbs(context, pool, &limb, 1, value < 0);
}

sm_constant sm_intern_big(ph_context *context, sm_constants *pool, mpz_srcptr value)
{
    if (mpz_fits_slong_p(value))
        return sm_intern(context, pool, mpz_get_si(value));
    return pool_limbs(context, pool, mpz_limbs_read(value), mpz_size(value), mpz_sgn(value) < 0);
}

static const sm_pooled *find_pooled(const sm_constants *pool, sm_constant constant)
{
    return pool->pooled.items[constant / 2];
}

bool sm_constant_word(const sm_constants *pool, sm_constant constant, int64_t *value)
{
    if (sm_is_inline(constant)) {
        *value = sm_inline_value(constant);
        return true;
    }
    const sm_pooled *pooled = find_pooled(pool, constant);
    mp_limb_t limb = pooled->limbs[0];
    if (pooled->size == 1 && limb <= INT64_MAX)
        *value = (int64_t)limb;
    else if (pooled->size == -1 && limb - 1 <= INT64_MAX)
        *value = -(int64_t)(limb - 1) - 1;
    else
        return false;
    return true;
}

int sm_constant_sign(const sm_constants *pool, sm_constant constant)
{
    int32_t signed_part = sm_is_inline(constant) ? constant : find_pooled(pool, constant)->size;
    return (signed_part > 0) - (signed_part < 0);
}

mpz_srcptr sm_constant_view(const sm_constants *pool, sm_constant constant, sm_view *view)
{
    if (sm_is_inline(constant)) {
        view->limb = magnitude_of(sm_inline_value(constant));
        return mpz_roinit_n(view->number, &view->limb, sm_constant_sign(pool, constant));
    }
    const sm_pooled *pooled = find_pooled(pool, constant);
    return mpz_roinit_n(view->number, pooled->limbs, pooled->size);
}
