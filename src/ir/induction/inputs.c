/* The forms of values from outside a nest. They are traced back as far as there are values at
 * hand, so that `n`, `n - 1` and `2 * n` are seen to be related. */
#include "ir/induction/parts.h"
#include "ir/known_bits.h"

enum { DEEPEST_INPUT = 12, MOST_DOMINATORS = 16 };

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

/* Whether the low half of `holder` is that of `wanted` plus a constant. */
static bool holds_low_half(const ph_value *holder, const ph_value *wanted, uint32_t *offset)
{
    *offset = 0;
    for (unsigned depth = 0; holder != wanted; holder = holder->operands[0]) {
        bool adds = holder->op == PH_OP_ADD && holder->operands[1]->op == PH_OP_CONSTANT;
        bool converts =
            holder->op == PH_OP_SEXT || holder->op == PH_OP_ZEXT || holder->op == PH_OP_TRUNC;
        if (!(adds || converts) || holder->operands[0]->type->width < PH_NARROW_BITS ||
            ++depth > DEEPEST_INPUT)
            return false;
        if (adds)
            *offset += (uint32_t)holder->operands[1]->lanes[0];
    }
    return true;
}

static ph_form from_holder(ph_nest *nest, const ph_value *value)
{
    for (uint32_t i = 0; i < nest->at_hand_count; i++) {
        uint32_t offset = 0;
        if (!holds_low_half(nest->at_hand[i], value, &offset))
            continue;
        const ph_polynomial *holder = as_input(nest, nest->at_hand[i]).polynomial;
        return (ph_form){ph_poly_offset(nest->arena, holder, -ph_sign_extend(offset, 32)), NULL,
                         nest->never};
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
    if (known->root == nest->root)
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
    *known = (ph_known_form){form, nest->root};
    return form;
}

ph_form ph_input_form(ph_nest *nest, ph_value *value)
{
    return trace(nest, value, nest->root->header, 0);
}
