#include "ir/big.h"

#include "ir/constant.h"
#include "ir/module.h"

_Static_assert(GMP_NUMB_BITS == 64 && sizeof(mp_limb_t) == sizeof(uint64_t), "a limb is a word");

/* The layout of a big constant's `lanes`. The first is as in any other constant, and the size is
 * GMP's: a count of limbs with the number's sign. */
enum { LOW_WORD, SIZE, LIMBS };

static ph_value *intern(ph_module *module, const ph_type *type, mpz_srcptr number)
{
    size_t count = mpz_size(number);
    const mp_limb_t *limbs = mpz_limbs_read(number);
    uint64_t size = mpz_sgn(number) < 0 ? -(uint64_t)count : count;
    uint64_t hash = ph_hash(type->index, size);
    for (size_t i = 0; i < count; i++)
        hash = ph_hash(hash, limbs[i]);
    PH_EACH_MATCH (slot, &module->constants, hash) {
        ph_value *known = slot->item;
        if (known->op == PH_OP_CONSTANT && known->type == type && known->lanes[SIZE] == size &&
            (!count || memcmp(known->lanes + LIMBS, limbs, count * sizeof *limbs) == 0))
            return known;
    }

    /* GMP may look at the first limb of a zero. */
    uint64_t *words = PH_NEW_ARRAY(&module->arena, uint64_t, LIMBS + count + !count);
    if (count)
        memcpy(words + LIMBS, limbs, count * sizeof *limbs);
    words[SIZE] = size;
    words[LOW_WORD] = mpz_sgn(number) < 0 ? -words[LIMBS] : words[LIMBS];
    ph_value *value = ph_new_global(module, PH_OP_CONSTANT, type);
    value->lanes = words;
    ph_table_add(module->context, &module->constants, hash, value);
    return value;
}

/* In limbs of our own, so that a failure to allocate leaves nothing of GMP's behind. */
static ph_value *intern_reduced(ph_module *module, const ph_type *type, mpz_srcptr number)
{
    mp_limb_t limbs[PH_MOST_INTEGER_BITS / 64] = {0};
    mp_size_t count = (type->bits + 63) / 64;
    for (mp_size_t i = 0; i < count; i++)
        limbs[i] = mpz_getlimbn(number, i);
    if (mpz_sgn(number) < 0)
        mpn_neg(limbs, limbs, count);
    limbs[count - 1] &= ph_width_mask(type->bits - 64 * (unsigned)(count - 1));
    mpz_t view;
    return intern(module, type, mpz_roinit_n(view, limbs, count));
}

ph_value *ph_integer_constant(ph_module *module, const ph_type *type, mpz_srcptr number)
{
    if (type->integers == PH_UNBOUNDED)
        return intern(module, type, number);
    if (type->integers == PH_WIDE)
        return intern_reduced(module, type, number);
    uint64_t low = mpz_getlimbn(number, 0);
    return ph_splat(module, type, mpz_sgn(number) < 0 ? -low : low);
}

ph_value *ph_big_constant_from_word(ph_module *module, const ph_type *type, uint64_t word)
{
    bool is_negative = (int64_t)word < 0;
    mp_limb_t magnitude = is_negative ? -word : word;
    mpz_t view;
    return ph_integer_constant(module, type, mpz_roinit_n(view, &magnitude, is_negative ? -1 : 1));
}

mpz_srcptr ph_integer_of(mpz_ptr view, const ph_value *constant)
{
    const mp_limb_t *words = (const mp_limb_t *)constant->lanes;
    if (!ph_is_big(constant->type))
        return mpz_roinit_n(view, words, 1);
    return mpz_roinit_n(view, words + LIMBS, (mp_size_t)words[SIZE]);
}

bool ph_fits_word(const ph_value *constant)
{
    int64_t size = (int64_t)constant->lanes[SIZE], low = (int64_t)constant->lanes[LOW_WORD];
    return size == 0 || (size == 1 && low > 0) || (size == -1 && low < 0);
}
