/* The forms of values from outside a nest. They are traced back as far as there are values at
 * hand, so that `n`, `n - 1` and `2 * n` are seen to be related. */
#include "ir/induction/parts.h"
#include "ir/known_bits.h"

enum { DEEPEST_INPUT = 12, DEEPEST_UNDOING = 6, MOST_DOMINATORS = 16 };

typedef struct {
    uint64_t least, most;
    /* A bound that holds if the value is not negative. */
    uint64_t signed_most;
} range;

static void lower(uint64_t *bound, uint64_t to)
{
    if (to < *bound)
        *bound = to;
}

static void narrow_by_order(range *known, bool is_signed, bool is_upper, bool is_strict,
                            uint64_t limit)
{
    if (limit >> PH_SAFE_BITS && !(is_signed && !is_upper && is_strict && limit == UINT64_MAX))
        return;
    if (is_upper && limit >= is_strict) {
        lower(is_signed ? &known->signed_most : &known->most, limit - is_strict);
    } else if (!is_upper) {
        if (known->least < limit + is_strict)
            known->least = limit + is_strict;
        if (is_signed)
            lower(&known->most, INT64_MAX);
    }
}

static void narrow(range *known, const ph_value *value, const ph_value *test, bool outcome)
{
    if (test->count != 2 || (test->operands[0] != value && test->operands[1] != value))
        return;
    bool is_on_left = test->operands[0] == value;
    const ph_value *other = test->operands[is_on_left];
    if (other->op != PH_OP_CONSTANT)
        return;
    uint64_t limit = other->lanes[0];
    bool is_strict = test->op == PH_OP_ULT || test->op == PH_OP_SLT;
    bool is_signed = test->op == PH_OP_SLT || test->op == PH_OP_SLE;
    if (is_strict || is_signed || test->op == PH_OP_ULE)
        narrow_by_order(known, is_signed, is_on_left == outcome, is_strict == outcome, limit);
    else if (test->op == (outcome ? PH_OP_NE : PH_OP_EQ) && limit == 0 && known->least == 0)
        known->least = 1;
}

static range range_on_entry(const ph_nest *nest, ph_value *value)
{
    ph_known_bits bits = ph_compute_known_bits(value);
    range known = {.least = bits.ones, .most = ~bits.zeros, .signed_most = UINT64_MAX};
    const ph_block *header = nest->root->header, *above = header->dominator;
    for (unsigned n = 0; above && n < MOST_DOMINATORS; above = above->dominator, n++) {
        int side = ph_side_entered(above, header);
        if (side >= 0)
            narrow(&known, value, above->last->operands[0], side == 0);
    }
    if (known.most <= INT64_MAX)
        lower(&known.most, known.signed_most);
    return known;
}

static ph_form as_input(ph_nest *nest, ph_value *value)
{
    ph_variable variable = 0;
    for (uint32_t i = 1; i < nest->variable_count && !variable; i++)
        if (nest->variables[i].value == value)
            variable = (ph_variable)i;
    if (!variable) {
        range known = range_on_entry(nest, value);
        variable = ph_new_nest_variable(nest, (ph_nest_variable){.kind = PH_VARIABLE_INPUT,
                                                                 .value = value,
                                                                 .least = known.least,
                                                                 .most = known.most});
    }
    return (ph_form){.polynomial = variable ? ph_poly_term(nest->arena, 1, variable) : NULL};
}

static bool is_at_hand(const ph_nest *nest, const ph_value *value)
{
    for (uint32_t i = 0; i < nest->at_hand_count; i++)
        if (nest->at_hand[i] == value)
            return true;
    return false;
}

static bool keeps_low_half(const ph_value *value)
{
    return (value->op == PH_OP_SEXT || value->op == PH_OP_ZEXT || value->op == PH_OP_TRUNC) &&
           value->operands[0]->type->width >= PH_NARROW_BITS;
}

/* Null unless the value is a constant or is at hand, but for conversions. */
static const ph_polynomial *plain_low_half(ph_nest *nest, ph_value *value)
{
    for (unsigned n = 0; n < DEEPEST_UNDOING && !is_at_hand(nest, value) && keeps_low_half(value);
         n++)
        value = value->operands[0];
    if (value->op == PH_OP_CONSTANT)
        return ph_poly_term(nest->arena, ph_sign_extend(value->lanes[0] & UINT32_MAX, 32), 0);
    return is_at_hand(nest, value) ? as_input(nest, value).polynomial : NULL;
}

/* Undoes the additions and subtractions by which `value` came from `wanted`. In their low halves,
 * sign * wanted = value + the result. */
static const ph_polynomial *undo(ph_nest *nest, ph_value *value, const ph_value *wanted, int *sign,
                                 unsigned depth)
{
    if (value == wanted) {
        *sign = 1;
        return ph_poly_term(nest->arena, 0, 0);
    }
    if (keeps_low_half(value))
        return depth ? undo(nest, value->operands[0], wanted, sign, depth - 1) : NULL;
    for (int side = 0; side < 2 && depth && (value->op == PH_OP_ADD || value->op == PH_OP_SUB);
         side++) {
        const ph_polynomial *inner = undo(nest, value->operands[side], wanted, sign, depth - 1);
        const ph_polynomial *other = inner ? plain_low_half(nest, value->operands[!side]) : NULL;
        if (!other)
            continue;
        if (value->op == PH_OP_ADD || side == 0)
            return ph_poly_add(nest->arena, inner, value->op == PH_OP_ADD ? -1 : 1, other);
        *sign = -*sign;
        return ph_poly_scale(nest->arena, ph_poly_add(nest->arena, inner, 1, other), -1);
    }
    return NULL;
}

/* A value that is gone may be got back from one that was made of it. It is the one to be tested,
 * since a difference such as `to - from` is often negative. */
static ph_form from_holder(ph_nest *nest, ph_value *value)
{
    for (uint32_t i = 0; i < nest->at_hand_count; i++) {
        int sign = 1;
        const ph_polynomial *rest = undo(nest, nest->at_hand[i], value, &sign, DEEPEST_UNDOING);
        if (!rest)
            continue;
        const ph_polynomial *low = ph_poly_scale(
            nest->arena,
            ph_poly_add(nest->arena, rest, 1, as_input(nest, nest->at_hand[i]).polynomial), sign);
        range known = range_on_entry(nest, value);
        if (low && known.most <= INT32_MAX) {
            ph_variable variable =
                ph_new_nest_variable(nest, (ph_nest_variable){.kind = PH_VARIABLE_QUOTIENT,
                                                              .value = value,
                                                              .polynomial = low,
                                                              .least = known.least,
                                                              .most = known.most});
            return (ph_form){.polynomial =
                                 variable ? ph_poly_term(nest->arena, 1, variable) : NULL};
        }
        if (sign < 0 || !ph_poly_is_constant(rest))
            low = ph_quotient_of(nest, low, 1);
        return (ph_form){low, NULL, nest->never};
    }
    return (ph_form){0};
}

/* Taking a base and an index apart would only add to what must be tested and computed. */
static bool is_indexed_address(const ph_value *value)
{
    if (value->op != PH_OP_ADD)
        return false;
    const ph_value *index = value->operands[0];
    return (index->op == PH_OP_SHL ? index->operands[0] : index)->op == PH_OP_ZEXT;
}

static ph_form trace(ph_nest *nest, ph_value *value, const ph_block *block, unsigned depth)
{
    if (value->op == PH_OP_CONSTANT)
        return (ph_form){.polynomial = ph_poly_term(
                             nest->arena, ph_sign_extend(value->lanes[0], value->type->width), 0)};
    if (!value->index)
        return (ph_form){0};
    ph_known_form *known = &nest->forms[value->index];
    if (known->nest == nest)
        return known->form;

    ph_form form = {0};
    if (depth < DEEPEST_INPUT && !is_indexed_address(value))
        form = ph_combine_forms(nest, value, block, trace, depth + 1);
    if (is_at_hand(nest, value)) {
        ph_variable alone = form.polynomial ? ph_poly_as_variable(form.polynomial) : 0;
        if (!form.polynomial || form.is_whole == nest->never ||
            nest->variables[alone].value == value)
            form = as_input(nest, value);
    } else if (!form.polynomial) {
        form = from_holder(nest, value);
    }
    *known = (ph_known_form){form, nest};
    return form;
}

ph_form ph_input_form(ph_nest *nest, ph_value *value)
{
    return trace(nest, value, nest->root->header, 0);
}
