/* From a folded value back to an expression, in the user's own words wherever they still apply:
 * operands keep their order, and a subtraction stays one. */
#include "targets/p4/rewrite/algebra.h"

#include "ir/big.h"
#include "ir/constant.h"

typedef struct {
    p4_algebra *algebra;
    p4_rewriter *rewriter;
    const p4_node *root;
    /* How many of the root's effects the result has had so far. */
    uint32_t effects;
    /* Inside an operand that may be skipped. */
    uint32_t optional_depth;
    bool is_wrong;
} lowering;

typedef enum { EITHER_SIGN, UNSIGNED, SIGNED } signedness;

typedef struct {
    uint8_t token;
    uint8_t operands; /* a signedness */
} spelling;

static const spelling binary_spellings[PH_OP_COUNT] = {
    [PH_OP_ADD] = {P4_PLUS, EITHER_SIGN},
    [PH_OP_SUB] = {P4_MINUS, EITHER_SIGN},
    [PH_OP_MUL] = {P4_TIMES, EITHER_SIGN},
    [PH_OP_UDIV] = {P4_DIVIDE, UNSIGNED},
    [PH_OP_UREM] = {P4_MODULO, UNSIGNED},
    [PH_OP_AND] = {P4_AND, EITHER_SIGN},
    [PH_OP_OR] = {P4_OR, EITHER_SIGN},
    [PH_OP_XOR] = {P4_XOR, EITHER_SIGN},
    [PH_OP_SHL] = {P4_SHIFT_LEFT, EITHER_SIGN},
    [PH_OP_LSHR] = {P4_SHIFT_RIGHT, UNSIGNED},
    [PH_OP_ASHR] = {P4_SHIFT_RIGHT, SIGNED},
    [PH_OP_EQ] = {P4_EQUAL, EITHER_SIGN},
    [PH_OP_NE] = {P4_UNEQUAL, EITHER_SIGN},
    [PH_OP_ULT] = {P4_LESS, UNSIGNED},
    [PH_OP_ULE] = {P4_AT_MOST, UNSIGNED},
    [PH_OP_SLT] = {P4_LESS, SIGNED},
    [PH_OP_SLE] = {P4_AT_MOST, SIGNED},
    [PH_OP_UADD_SAT] = {P4_CLAMPED_PLUS, UNSIGNED},
    [PH_OP_SADD_SAT] = {P4_CLAMPED_PLUS, SIGNED},
    [PH_OP_USUB_SAT] = {P4_CLAMPED_MINUS, UNSIGNED},
    [PH_OP_SSUB_SAT] = {P4_CLAMPED_MINUS, SIGNED},
};

bool p4_can_lower(ph_op op)
{
    return binary_spellings[op].token || op == PH_OP_NEG || op == PH_OP_NOT || op == PH_OP_SELECT ||
           op == PH_OP_ZEXT || op == PH_OP_SEXT || op == PH_OP_TRUNC;
}

static p4_node *lower(lowering *state, const ph_value *value, const p4_type *type);

/* Prefers one of that type, which may be null: a value and its cast to the other sign are one. */
static const p4_lifted *part_for(const lowering *state, const ph_value *value, const p4_type *type)
{
    const p4_lifted *found = NULL;
    for (uint32_t i = 0; i < state->algebra->parts.count; i++) {
        const p4_lifted *part = &state->algebra->parts.items[i];
        if (part->value == value &&
            (!found || (part->node->type == type && found->node->type != type)))
            found = part;
    }
    return found;
}

/* Where the first of the value's parts was written. A new constant comes after everything. */
static uint32_t rank_of(const lowering *state, const ph_value *value)
{
    const p4_lifted *part = part_for(state, value, NULL);
    if (part)
        return (uint32_t)(part - state->algebra->parts.items);
    uint32_t rank = UINT32_MAX;
    for (uint32_t i = 0; i < value->count; i++) {
        uint32_t operand =
            ph_is_constant(value->operands[i]) ? UINT32_MAX : rank_of(state, value->operands[i]);
        rank = operand < rank ? operand : rank;
    }
    return rank;
}

static const p4_type *type_with_sign(const lowering *state, const ph_value *value, bool is_signed)
{
    p4_program *program = state->rewriter->program;
    return value->type->kind == PH_TYPE_BOOL
               ? p4_simple_type(program, P4_TYPE_BOOL)
               : p4_bits_type(program, ph_bit_width(value->type), is_signed);
}

/* The type that the value has with the fewest casts. */
static const p4_type *natural_type(const lowering *state, const ph_value *value)
{
    const p4_lifted *part = part_for(state, value, NULL);
    if (part)
        return part->node->type;
    signedness sign = value->op == PH_OP_SEXT ? SIGNED : binary_spellings[value->op].operands;
    for (uint32_t i = value->op == PH_OP_SELECT; sign == EITHER_SIGN && i < value->count; i++) {
        if (ph_is_constant(value->operands[i]))
            continue;
        const p4_type *operand = natural_type(state, value->operands[i]);
        if (value->op == PH_OP_SELECT)
            return operand;
        sign = operand->is_signed && value->op != PH_OP_ZEXT ? SIGNED : UNSIGNED;
    }
    return type_with_sign(state, value, sign == SIGNED);
}

static p4_node *give_up(lowering *state, const p4_type *type)
{
    state->is_wrong = true;
    return p4_new_node(state->rewriter, state->root, P4_NODE_NAME, type);
}

/* A cast that is written as one of the root's was, if any has that type. */
static p4_node *cast(lowering *state, const p4_type *type, p4_node *node)
{
    if (node->type == type)
        return node;
    if (type->kind > P4_TYPE_BITS || node->type->kind > P4_TYPE_BITS)
        return give_up(state, type);
    p4_node *result = p4_new_cast(state->rewriter, state->root, type, node);
    if (state->root->kind == P4_NODE_CAST && state->root->type == type)
        result->type_ref = state->root->type_ref;
    return result;
}

static p4_node *reuse(lowering *state, const p4_lifted *part)
{
    if (!ph_is_constant(part->value)) {
        state->is_wrong |= part->effects_before != state->effects ||
                           (state->optional_depth && part->effects_after != part->effects_before);
        state->effects = part->effects_after;
    }
    return p4_without_idle_parens(part->node);
}

/* Whether the user wrote the widths of the literals. */
static bool has_sized_literal(const lowering *state)
{
    for (uint32_t i = 0; i < state->algebra->parts.count; i++) {
        const p4_lifted *part = &state->algebra->parts.items[i];
        if (ph_is_constant(part->value) && part->node->type->kind == P4_TYPE_BITS &&
            part->node->kind != P4_NODE_CONVERSION)
            return true;
    }
    return false;
}

static p4_node *new_constant(lowering *state, const ph_value *constant, const p4_type *type,
                             bool is_negated)
{
    p4_program *program = state->rewriter->program;
    if (type->kind > P4_TYPE_BITS)
        return give_up(state, type);
    mpz_t view;
    (is_negated ? mpz_neg : mpz_set)(program->scratch, ph_integer_of(view, constant));
    const p4_value *value = p4_number_from_scratch(program, type);
    return type->kind == P4_TYPE_BOOL || has_sized_literal(state)
               ? p4_new_literal(state->rewriter, state->root, type, value)
               : p4_new_unsized(state->rewriter, state->root, type, value);
}

static void add_offsets(const lowering *state, p4_node *node, bool is_negative, unsigned levels)
{
    const p4_value *literal = p4_literal_value(state->rewriter, node);
    mpz_ptr sum = state->rewriter->program->other_scratch;
    node = p4_opened(node);
    if (literal) {
        (is_negative ? mpz_sub : mpz_add)(sum, sum, literal->number);
    } else if (levels && node->kind == P4_NODE_BINARY &&
               (node->op == P4_PLUS || node->op == P4_MINUS)) {
        add_offsets(state, node->left, is_negative, levels - 1);
        add_offsets(state, node->right, is_negative != (node->op == P4_MINUS), levels - 1);
    }
}

/* Whether adding a constant is better written as a subtraction. It is if the user's constants add
 * up to a negative number, so that `x - 14 + 1` is `x - 13` at any width. */
static bool reads_as_subtraction(const lowering *state, const ph_value *value,
                                 const ph_value *constant, const p4_type *type)
{
    enum { SUMMED_LEVELS = 3 };
    p4_program *program = state->rewriter->program;
    mpz_set_ui(program->other_scratch, 0);
    add_offsets(state, state->algebra->root, false, SUMMED_LEVELS);
    mpz_t view;
    (value->op == PH_OP_SUB ? mpz_neg : mpz_set)(program->scratch, ph_integer_of(view, constant));
    if (!type->is_signed &&
        mpz_congruent_2exp_p(program->scratch, program->other_scratch, type->size))
        return mpz_sgn(program->other_scratch) < 0;
    return mpz_tstbit(program->scratch, type->size - 1);
}

static p4_node *lower_offset(lowering *state, const ph_value *value, const p4_type *type)
{
    bool is_first = ph_is_constant(value->operands[0]);
    const ph_value *constant = value->operands[!is_first];
    bool subtracts = reads_as_subtraction(state, value, constant, type);
    p4_node *left = lower(state, value->operands[is_first], type);
    p4_node *right = subtracts == (value->op == PH_OP_SUB)
                         ? lower(state, constant, type)
                         : new_constant(state, constant, type, true);
    return p4_new_binary(state->rewriter, state->root, subtracts ? P4_MINUS : P4_PLUS, left, right);
}

static p4_node *lower_shift(lowering *state, const ph_value *value, const p4_type *type)
{
    const ph_value *count = value->operands[1];
    mpz_t view;
    if (!ph_is_constant(count) || mpz_cmp_ui(ph_integer_of(view, count), type->size) >= 0)
        return give_up(state, type);
    p4_node *amount = p4_new_int(state->rewriter, state->root, (uint32_t)count->lanes[0]);
    return p4_new_binary(state->rewriter, state->root, binary_spellings[value->op].token,
                         lower(state, value->operands[0], type), amount);
}

static p4_token_kind token_for(const ph_value *value, bool is_swapped)
{
    p4_token_kind token = binary_spellings[value->op].token;
    bool is_logical = value->type->kind == PH_TYPE_BOOL;
    switch (token) {
    case P4_AND: return is_logical ? P4_LOGICAL_AND : token;
    case P4_OR: return is_logical ? P4_LOGICAL_OR : token;
    case P4_XOR: return is_logical ? P4_UNEQUAL : token;
    case P4_LESS: return is_swapped ? P4_GREATER : token;
    case P4_AT_MOST: return is_swapped ? P4_AT_LEAST : token;
    default: return token;
    }
}

/* `type` is that of the operands. */
static p4_node *lower_pair(lowering *state, const ph_value *value, const p4_type *type)
{
    ph_value *const *operands = value->operands;
    bool may_swap = ph_op_is(value->op, PH_TRAIT_COMMUTES) || value->type->kind == PH_TYPE_BOOL;
    bool is_swapped = may_swap && rank_of(state, operands[1]) < rank_of(state, operands[0]);
    p4_token_kind token = token_for(value, is_swapped);
    bool is_lazy = token == P4_LOGICAL_AND || token == P4_LOGICAL_OR;
    p4_node *left = lower(state, operands[is_swapped], type);
    state->optional_depth += is_lazy;
    p4_node *right = lower(state, operands[!is_swapped], type);
    state->optional_depth -= is_lazy;
    bool may_divide_by_zero = (token == P4_DIVIDE || token == P4_MODULO) &&
                              right->flags & P4_IS_LOCALLY_KNOWN &&
                              !p4_literal_value(state->rewriter, right);
    if (may_divide_by_zero || (type->kind > P4_TYPE_BITS && left->kind == P4_NODE_CONVERSION &&
                               right->kind == P4_NODE_CONVERSION))
        return give_up(state, type_with_sign(state, value, type->is_signed));
    return p4_new_binary(state->rewriter, state->root, token, left, right);
}

static p4_node *lower_binary(lowering *state, const ph_value *value, const p4_type *wanted)
{
    ph_value *const *operands = value->operands;
    signedness sign = binary_spellings[value->op].operands;
    const p4_type *type = sign != EITHER_SIGN ? type_with_sign(state, operands[0], sign == SIGNED)
                          : value->type == operands[0]->type
                              ? wanted
                              : natural_type(state, operands[ph_is_constant(operands[0])]);
    if (ph_op_is(value->op, PH_TRAIT_SHIFT))
        return lower_shift(state, value, type);
    bool is_offset = value->op == PH_OP_ADD
                         ? ph_is_constant(operands[0]) != ph_is_constant(operands[1])
                         : value->op == PH_OP_SUB && ph_is_constant(operands[1]);
    return is_offset ? lower_offset(state, value, type) : lower_pair(state, value, type);
}

static bool is_number(const ph_value *value, uint64_t number)
{
    return ph_is_constant(value) && value->lanes[0] == number;
}

static p4_node *lower_select(lowering *state, const ph_value *value, const p4_type *type)
{
    ph_value *const *operands = value->operands;
    p4_node *condition = lower(state, operands[0], type_with_sign(state, operands[0], false));
    if (p4_is_unsigned(type) && type->size == 1 && is_number(operands[1], 1) &&
        is_number(operands[2], 0))
        return cast(state, type, condition);
    p4_node *node = p4_new_node(state->rewriter, state->root, P4_NODE_CONDITIONAL, type);
    node->condition = condition;
    state->optional_depth++;
    node->then = lower(state, operands[1], type);
    node->otherwise = lower(state, operands[2], type);
    state->optional_depth--;
    if (node->otherwise->kind == P4_NODE_CONVERSION &&
        !(node->then = p4_with_own_type(state->rewriter, node->then)))
        return give_up(state, type);
    p4_summarize(state->rewriter, node);
    return node;
}

static p4_node *lower_truncation(lowering *state, const ph_value *value)
{
    const ph_value *operand = value->operands[0];
    uint32_t width = ph_bit_width(value->type), low = 0;
    if (operand->op == PH_OP_LSHR && !part_for(state, operand, NULL) &&
        ph_is_constant(operand->operands[1]) &&
        operand->operands[1]->lanes[0] <= ph_bit_width(operand->type) - width) {
        low = (uint32_t)operand->operands[1]->lanes[0];
        operand = operand->operands[0];
    }
    p4_node *node = lower(state, operand, natural_type(state, operand));
    if (low || state->root->kind != P4_NODE_CAST)
        return p4_new_slice(state->rewriter, state->root, node, low + width - 1, low);
    return cast(state, type_with_sign(state, value, node->type->is_signed), node);
}

/* The result may have the other sign than `type`. */
static p4_node *lower_new(lowering *state, const ph_value *value, const p4_type *type)
{
    switch (value->op) {
    case PH_OP_CONSTANT: return new_constant(state, value, type, false);
    case PH_OP_SELECT: return lower_select(state, value, type);
    case PH_OP_TRUNC: return lower_truncation(state, value);
    case PH_OP_NEG:
    case PH_OP_NOT:
        return p4_new_unary(state->rewriter, state->root,
                            value->op == PH_OP_NEG       ? P4_MINUS
                            : type->kind == P4_TYPE_BOOL ? P4_NOT
                                                         : P4_COMPLEMENT,
                            lower(state, value->operands[0], type));
    case PH_OP_ZEXT:
    case PH_OP_SEXT: {
        bool is_signed = value->op == PH_OP_SEXT;
        const ph_value *operand = value->operands[0];
        return cast(state, type_with_sign(state, value, is_signed),
                    lower(state, operand, type_with_sign(state, operand, is_signed)));
    }
    default:
        return binary_spellings[value->op].token ? lower_binary(state, value, type)
                                                 : give_up(state, type);
    }
}

static p4_node *lower(lowering *state, const ph_value *value, const p4_type *type)
{
    const p4_lifted *part = part_for(state, value, type);
    if (part && (part->node->type == type || !ph_is_constant(value)))
        return cast(state, type, reuse(state, part));
    if (type->kind > P4_TYPE_BITS && value->op != PH_OP_SELECT)
        return give_up(state, type);
    return cast(state, type, lower_new(state, value, type));
}

p4_node *p4_lower(p4_algebra *algebra, const ph_value *value)
{
    lowering state = {.algebra = algebra, .rewriter = algebra->rewriter, .root = algebra->root};
    p4_node *node = lower(&state, value, algebra->root->type);
    if (state.is_wrong || state.effects != algebra->effects)
        return NULL;
    return p4_with_own_type(algebra->rewriter, node);
}
