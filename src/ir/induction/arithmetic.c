/* The form of one instruction. A sum or a product is as true as its operands are. An extension
 * needs only the low half of its operand, and is true if the polynomial stays in range. */
#include "ir/induction/parts.h"

static const ph_form no_form = {0};

ph_condition *ph_both(ph_nest *nest, ph_condition *a, ph_condition *b)
{
    if (!a || a == b || b == nest->never)
        return b;
    if (!b || a == nest->never)
        return a;
    ph_condition *both = PH_RAW_ARRAY(nest->arena, ph_condition, 1);
    *both = (ph_condition){.kind = PH_CONDITION_BOTH, .parts = {a, b}};
    return both;
}

static ph_condition *fits(ph_nest *nest, ph_condition wanted)
{
    if (!wanted.polynomial)
        return nest->never;
    if (ph_poly_is_constant(wanted.polynomial)) {
        int64_t number = ph_poly_constant(wanted.polynomial), limit = (int64_t)1 << wanted.bits;
        return number < limit && number > (wanted.is_unsigned ? -1 : -limit) ? NULL : nest->never;
    }
    wanted.kind = PH_CONDITION_FITS;
    return PH_COPY_ARRAY(nest->arena, ph_condition, &wanted, 1);
}

ph_condition *ph_fits_signed(ph_nest *nest, const ph_polynomial *polynomial, unsigned bits,
                             const ph_block *block)
{
    return fits(nest,
                (ph_condition){.polynomial = polynomial, .bits = (uint8_t)bits, .block = block});
}

ph_condition *ph_fits_unsigned(ph_nest *nest, const ph_polynomial *polynomial, unsigned bits,
                               const ph_block *block)
{
    return fits(nest, (ph_condition){.polynomial = polynomial,
                                     .bits = (uint8_t)bits,
                                     .is_unsigned = true,
                                     .block = block});
}

static ph_form extended(ph_nest *nest, ph_form narrow, bool is_signed, const ph_block *block)
{
    const ph_polynomial *polynomial =
        ph_poly_reduce(nest->arena, narrow.polynomial, PH_NARROW_BITS);
    if (!polynomial)
        return no_form;
    /* An index that starts this far below zero more likely starts in the upper half. */
    const int64_t range = (int64_t)1 << PH_NARROW_BITS;
    int64_t start = ph_poly_constant(polynomial);
    if (!is_signed && start < (ph_poly_is_constant(polynomial) ? 0 : -range / 4))
        polynomial = ph_poly_offset(nest->arena, polynomial, range);

    ph_condition *in_range = is_signed ? ph_fits_signed(nest, polynomial, PH_NARROW_BITS - 1, block)
                                       : ph_fits_unsigned(nest, polynomial, PH_NARROW_BITS, block);
    return (ph_form){polynomial, narrow.is_low_half, ph_both(nest, narrow.is_low_half, in_range)};
}

static ph_form scaled(ph_nest *nest, ph_form form, int64_t factor)
{
    form.polynomial = ph_poly_scale(nest->arena, form.polynomial, factor);
    return form;
}

static uint64_t constant_or(const ph_value *value, uint64_t otherwise)
{
    return value->op == PH_OP_CONSTANT ? value->lanes[0] : otherwise;
}

static ph_form of_two(ph_nest *nest, const ph_value *value, ph_form a, ph_form b)
{
    const ph_polynomial *result =
        value->op == PH_OP_MUL
            ? ph_poly_multiply(nest->arena, a.polynomial, b.polynomial)
            : ph_poly_add(nest->arena, a.polynomial, value->op == PH_OP_ADD ? 1 : -1, b.polynomial);
    if (!result)
        return no_form;
    return (ph_form){result, ph_both(nest, a.is_low_half, b.is_low_half),
                     ph_both(nest, a.is_whole, b.is_whole)};
}

/* Shifting left by 32 and then right by up to 32 extends the low half, and scales it. */
static bool is_shift_pair(const ph_value *value)
{
    const ph_value *left = value->operands[0];
    return value->type->width == 64 && left->op == PH_OP_SHL &&
           constant_or(left->operands[1], 0) == PH_NARROW_BITS &&
           constant_or(value->operands[1], 64) <= PH_NARROW_BITS;
}

static bool is_polynomial(const ph_value *value)
{
    switch (value->op) {
    case PH_OP_ADD:
    case PH_OP_SUB:
    case PH_OP_MUL: return true;
    case PH_OP_TRUNC: return value->type->width == PH_NARROW_BITS;
    case PH_OP_SEXT:
    case PH_OP_ZEXT: return value->operands[0]->type->width == PH_NARROW_BITS;
    case PH_OP_SHL: return constant_or(value->operands[1], 64) <= PH_NARROW_BITS;
    case PH_OP_LSHR:
    case PH_OP_ASHR: return is_shift_pair(value);
    case PH_OP_AND: return constant_or(value->operands[1], 0) == UINT32_MAX;
    case PH_OP_XOR: return constant_or(value->operands[1], 0) == UINT64_MAX;
    default: return false;
    }
}

ph_form ph_combine_forms(ph_nest *nest, const ph_value *value, const ph_block *block,
                         ph_operand_form *operand_form, unsigned depth)
{
    if (!is_polynomial(value))
        return no_form;
    bool shifts_back = value->op == PH_OP_LSHR || value->op == PH_OP_ASHR;
    ph_form a =
        operand_form(nest, (shifts_back ? value->operands[0] : value)->operands[0], block, depth);
    if (!a.polynomial)
        return no_form;
    switch (value->op) {
    case PH_OP_TRUNC: return (ph_form){a.polynomial, a.is_low_half, nest->never};
    case PH_OP_SEXT: return extended(nest, a, true, block);
    case PH_OP_ZEXT:
    case PH_OP_AND: return extended(nest, a, false, block);
    case PH_OP_SHL: return scaled(nest, a, (int64_t)1 << value->operands[1]->lanes[0]);
    case PH_OP_LSHR:
    case PH_OP_ASHR:
        return scaled(nest, extended(nest, a, value->op == PH_OP_ASHR, block),
                      (int64_t)1 << (PH_NARROW_BITS - value->operands[1]->lanes[0]));
    case PH_OP_XOR:
        a.polynomial = ph_poly_offset(nest->arena, scaled(nest, a, -1).polynomial, -1);
        return a;
    default: return of_two(nest, value, a, operand_form(nest, value->operands[1], block, depth));
    }
}
