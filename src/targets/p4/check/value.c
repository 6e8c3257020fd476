#include "targets/p4/check/value.h"

#include <stdlib.h>

static bool is_like(const p4_value *value, const p4_value *model)
{
    return mpz_cmp(value->number, model->number) == 0 && value->identity == model->identity &&
           value->count == model->count &&
           (!value->count ||
            !memcmp(value->items, model->items, value->count * sizeof *value->items));
}

static const p4_value *intern(p4_program *program, mpz_srcptr number, p4_value model)
{
    size_t size = mpz_size(number);
    const mp_limb_t *limbs = mpz_limbs_read(number);
    mp_size_t signed_size = mpz_sgn(number) * (mp_size_t)size;
    mpz_roinit_n(model.number, limbs, signed_size);
    uint64_t hash = ph_hash_pointer((uint64_t)signed_size, model.identity);
    for (size_t i = 0; i < size; i++)
        hash = ph_hash(hash, limbs[i]);
    for (uint32_t i = 0; i < model.count; i++)
        hash = ph_hash_pointer(hash, model.items[i]);
    PH_EACH_MATCH (slot, &program->values, hash)
        if (is_like(slot->item, &model))
            return slot->item;

    p4_value *value = PH_COPY_ARRAY(&program->arena, p4_value, &model, 1);
    /* GMP may read one limb of a zero. */
    mp_limb_t *kept = PH_NEW_ARRAY(&program->arena, mp_limb_t, size + !size);
    mpz_roinit_n(value->number, memcpy(kept, limbs, size * sizeof *kept), signed_size);
    value->items = PH_COPY_ARRAY(&program->arena, const p4_value *, model.items, model.count);
    ph_table_add(program->context, &program->values, hash, value);
    return value;
}

static bool number_fits(mpz_srcptr number, const p4_type *type)
{
    int sign = mpz_sgn(number);
    size_t bits = sign ? mpz_sizeinbase(number, 2) : 0;
    if (!type->is_signed)
        return sign >= 0 && bits <= type->size;
    return bits < type->size ||
           (sign < 0 && bits == type->size && mpz_scan1(number, 0) == bits - 1);
}

bool p4_fits(const p4_value *value, const p4_type *type)
{
    return number_fits(value->number, type);
}

const p4_value *p4_number_from_scratch(p4_program *program, const p4_type *type)
{
    mpz_ptr number = program->scratch;
    type = p4_representation(type);
    if (type->kind == P4_TYPE_BITS && !number_fits(number, type)) {
        mpz_fdiv_r_2exp(number, number, type->size);
        if (type->is_signed && mpz_tstbit(number, type->size - 1))
            mpz_cdiv_r_2exp(number, number, type->size);
    }
    program->constant_bytes += mpz_size(number) * sizeof(mp_limb_t);
    if (program->constant_bytes > P4_MOST_CONSTANT_BYTES)
        ph_fail(program->context, PH_NO_POSITION, "the program's constants take more than %d MiB",
                P4_MOST_CONSTANT_BYTES >> 20);
    if (mpz_sizeinbase(number, 2) > P4_MOST_INT_BITS)
        return NULL;
    return intern(program, number, (p4_value){0});
}

const p4_value *p4_small_number(p4_program *program, uint64_t number)
{
    mpz_import(program->scratch, 1, 1, sizeof number, 0, 0, &number);
    return intern(program, program->scratch, (p4_value){0});
}

const p4_value *p4_identity_value(p4_program *program, const void *identity)
{
    mpz_set_ui(program->scratch, 0);
    return intern(program, program->scratch, (p4_value){.identity = identity});
}

const p4_value *p4_aggregate_value(p4_program *program, const p4_value *const *items,
                                   uint32_t count)
{
    mpz_set_ui(program->scratch, 0);
    return intern(program, program->scratch, (p4_value){.items = items, .count = count});
}

void p4_type_limit(mpz_t out, const p4_type *type, bool wants_greatest)
{
    mpz_set_ui(out, 0);
    if (wants_greatest || type->is_signed)
        mpz_setbit(out, type->size - type->is_signed);
    if (wants_greatest)
        mpz_sub_ui(out, out, 1);
    else
        mpz_neg(out, out);
}

static int base_named(char letter)
{
    static const char letters[] = "xXdDoObB";
    static const int bases[] = {16, 10, 8, 2};
    const char *found = letter ? strchr(letters, letter) : NULL;
    return found ? bases[(found - letters) / 2] : 0;
}

bool p4_read_numeral(const char *text, p4_numeral *numeral)
{
    *numeral = (p4_numeral){.base = 10, .digits = text};
    const char *after_width = text + strspn(text, "0123456789");
    if (*after_width == 'w' || *after_width == 's') {
        numeral->has_width = true;
        numeral->is_signed = *after_width == 's';
        numeral->width = strtoull(text, NULL, 10);
        numeral->digits = after_width + 1;
    }
    if (numeral->digits[0] == '0' && base_named(numeral->digits[1])) {
        numeral->base = base_named(numeral->digits[1]);
        numeral->digits += 2;
    } else if (numeral->digits[0] == '_') {
        return false;
    }
    const char *allowed = numeral->base == 16   ? "_0123456789abcdefABCDEF"
                          : numeral->base == 10 ? "_0123456789"
                          : numeral->base == 8  ? "_01234567"
                                                : "_01";
    size_t length = strspn(numeral->digits, allowed);
    return length && !numeral->digits[length];
}
