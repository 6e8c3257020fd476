/* Computing the values of expressions, when a type or a rewrite asks for them. */
#include "targets/p4/check/value.h"

#include "base/text.h"

typedef struct {
    p4_program *program;
    /* How deep the walk is, counting the constants that it has gone into. */
    uint32_t depth;
    bool is_catching_up;
} evaluator;

static const p4_value *evaluate(evaluator *state, p4_node *node);

static const p4_value *number_of_type(p4_program *program, const p4_value *value,
                                      const p4_type *type)
{
    mpz_set(program->scratch, value->number);
    return p4_number_from_scratch(program, type);
}

static const p4_value *evaluate_literal(p4_program *program, const p4_node *node)
{
    if (node->op == P4_QUOTED)
        return p4_identity_value(program, node->name);
    if (node->op != P4_NUMBER)
        return p4_small_number(program, node->op == P4_TRUE);
    p4_numeral numeral;
    if (!p4_read_numeral(node->name->text, &numeral) || node->name->length > 2 * P4_MOST_INT_BITS)
        return NULL;
    ph_text digits = {0};
    PH_PUSH(program->context, digits, '0');
    for (const char *next = numeral.digits; *next; next++)
        if (*next != '_')
            PH_PUSH(program->context, digits, *next);
    PH_PUSH(program->context, digits, '\0');
    mpz_set_str(program->scratch, digits.items, numeral.base);
    PH_RELEASE(program->context, digits);
    return p4_number_from_scratch(program, node->type);
}

/* A long chain of constants, each made from the last, is evaluated from its start. */
static void catch_up(evaluator *state)
{
    p4_program *program = state->program;
    state->is_catching_up = true;
    while (program->evaluated_constants < program->constants.count)
        evaluate(state, program->constants.items[program->evaluated_constants++]->value);
    state->is_catching_up = false;
}

static const p4_value *evaluate_declared(evaluator *state, const p4_node *declaration)
{
    enum { DEPTH_TO_CATCH_UP_AT = 100 };
    if (!declaration->value)
        return p4_identity_value(state->program, declaration);
    if (state->depth > DEPTH_TO_CATCH_UP_AT && !state->is_catching_up &&
        !(declaration->value->flags & P4_IS_EVALUATED))
        catch_up(state);
    return evaluate(state, declaration->value);
}

static const p4_value *evaluate_unary(p4_program *program, const p4_node *node,
                                      const p4_value *operand)
{
    switch (node->op) {
    case P4_NOT: return p4_small_number(program, p4_is_zero(operand));
    case P4_MINUS: mpz_neg(program->scratch, operand->number); break;
    case P4_COMPLEMENT: mpz_com(program->scratch, operand->number); break;
    default: return operand;
    }
    return p4_number_from_scratch(program, node->type);
}

static void clamp_scratch(p4_program *program, const p4_type *type)
{
    bool is_positive = mpz_sgn(program->scratch) > 0;
    p4_type_limit(program->other_scratch, type, is_positive);
    if ((mpz_cmp(program->scratch, program->other_scratch) > 0) == is_positive)
        mpz_set(program->scratch, program->other_scratch);
}

static const p4_value *join_strings(p4_program *program, const p4_symbol *left,
                                    const p4_symbol *right)
{
    if (left->length + right->length > P4_MOST_INT_BITS)
        return NULL;
    ph_text text = {0};
    ph_append(program->context, &text, "%.*s%s", (int)left->length - 1, left->text,
              right->text + 1);
    const p4_symbol *joined = p4_intern(program, P4_QUOTED, text.items, text.count);
    PH_RELEASE(program->context, text);
    return p4_identity_value(program, joined);
}

static const p4_value *shift_left(p4_program *program, const p4_type *type, const p4_value *value,
                                  uint32_t amount)
{
    if (p4_is_zero(value) || (type->kind == P4_TYPE_BITS && amount >= type->size))
        return p4_small_number(program, 0);
    if (amount > P4_MOST_INT_BITS)
        return NULL;
    mpz_mul_2exp(program->scratch, value->number, amount);
    return p4_number_from_scratch(program, type);
}

static bool compare(p4_token_kind op, const p4_value *left, const p4_value *right)
{
    int order = mpz_cmp(left->number, right->number);
    switch (op) {
    case P4_EQUAL: return left == right;
    case P4_UNEQUAL: return left != right;
    case P4_LESS: return order < 0;
    case P4_GREATER: return order > 0;
    case P4_AT_MOST: return order <= 0;
    default: return order >= 0;
    }
}

static const p4_value *evaluate_binary(p4_program *program, const p4_node *node,
                                       const p4_value *left, const p4_value *right)
{
    mpz_ptr result = program->scratch;
    mpz_srcptr a = left->number, b = right->number;
    switch (node->op) {
    case P4_PLUS:
    case P4_CLAMPED_PLUS: mpz_add(result, a, b); break;
    case P4_MINUS:
    case P4_CLAMPED_MINUS: mpz_sub(result, a, b); break;
    case P4_TIMES: mpz_mul(result, a, b); break;
    case P4_AND: mpz_and(result, a, b); break;
    case P4_OR: mpz_ior(result, a, b); break;
    case P4_XOR: mpz_xor(result, a, b); break;
    case P4_DIVIDE:
    case P4_MODULO:
        if (p4_is_negative(left) || mpz_sgn(b) <= 0)
            return NULL;
        (node->op == P4_DIVIDE ? mpz_fdiv_q : mpz_fdiv_r)(result, a, b);
        break;
    case P4_SHIFT_LEFT:
    case P4_SHIFT_RIGHT:
        if (p4_is_negative(right))
            return NULL;
        if (node->op == P4_SHIFT_LEFT)
            return shift_left(program, node->type, left, p4_clamped(right));
        mpz_fdiv_q_2exp(result, a, p4_clamped(right));
        break;
    case P4_CONCATENATE:
        if (node->type->kind == P4_TYPE_STRING)
            return join_strings(program, left->identity, right->identity);
        mpz_mul_2exp(result, a, node->right->type->size);
        mpz_fdiv_r_2exp(program->other_scratch, b, node->right->type->size);
        mpz_add(result, result, program->other_scratch);
        break;
    case P4_MASK:
    case P4_RANGE: return NULL;
    default: return p4_small_number(program, compare(node->op, left, right));
    }
    if (node->op == P4_CLAMPED_PLUS || node->op == P4_CLAMPED_MINUS)
        clamp_scratch(program, node->type);
    return p4_number_from_scratch(program, node->type);
}

static const p4_value *evaluate_operation(evaluator *state, const p4_node *node)
{
    const p4_value *left = evaluate(state, node->left);
    if (!left)
        return NULL;
    if (node->kind == P4_NODE_UNARY)
        return evaluate_unary(state->program, node, left);
    if (node->op == P4_LOGICAL_AND || node->op == P4_LOGICAL_OR)
        return p4_is_zero(left) == (node->op == P4_LOGICAL_AND) ? left
                                                                : evaluate(state, node->right);
    const p4_value *right = evaluate(state, node->right);
    return right ? evaluate_binary(state->program, node, left, right) : NULL;
}

static const p4_value *evaluate_cast(evaluator *state, p4_node *operand, const p4_type *type)
{
    const p4_value *value = evaluate(state, operand);
    return value && p4_representation(type)->kind == P4_TYPE_BITS
               ? number_of_type(state->program, value, type)
               : value;
}

static const p4_value *evaluate_slice(evaluator *state, const p4_node *node)
{
    const p4_value *value = evaluate(state, node->operand);
    const p4_value *low = evaluate(state, node->kind == P4_NODE_SLICE ? node->low : node->offset);
    if (!value || !low)
        return NULL;
    mpz_fdiv_q_2exp(state->program->scratch, value->number, p4_clamped(low));
    return p4_number_from_scratch(state->program, node->type);
}

static const p4_value *item_of(const p4_value *whole, uint32_t index)
{
    return whole && index < whole->count ? whole->items[index] : NULL;
}

static const p4_value *evaluate_member(evaluator *state, const p4_node *node)
{
    if (!node->declaration)
        return p4_small_number(state->program, node->operand->type->size);
    if (node->declaration->kind == P4_NODE_ENUMERATOR)
        return evaluate_declared(state, node->declaration);
    return item_of(evaluate(state, node->operand), node->declaration->ordinal);
}

/* The three dots may stand for a value of any size, but only a small one is computed. */
enum { MOST_DEFAULT_PARTS = 256 };

static const p4_value *invalid_value(p4_program *program)
{
    return p4_identity_value(program, program->fixed_symbols[P4_INVALID]);
}

/* These two are for a type with fields, an array or a tuple. */
static uint32_t part_count(const p4_type *type)
{
    return type->fields    ? type->declaration->members->count
           : type->element ? type->size
                           : type->count;
}

static const p4_type *part_type(const p4_type *type, uint32_t n)
{
    return type->fields ? type->fields[n] : type->element ? type->element : type->arguments[n];
}

static const p4_value *default_value(p4_program *program, const p4_type *type, uint32_t *budget);

/* An aggregate of the given items, and of default values where those are null. */
static const p4_value *with_defaults(p4_program *program, const p4_type *type,
                                     const p4_value **items, uint32_t *budget)
{
    for (uint32_t i = 0; i < part_count(type); i++)
        if (!items[i] && !(items[i] = default_value(program, part_type(type, i), budget)))
            return NULL;
    return p4_aggregate_value(program, items, part_count(type));
}

/* Returns null if the type has more parts than the budget, or is no aggregate. */
static const p4_value **room_for_parts(p4_program *program, const p4_type *type, uint32_t *budget)
{
    if ((!type->fields && type->kind != P4_TYPE_ARRAY && type->kind != P4_TYPE_TUPLE) ||
        part_count(type) > *budget)
        return NULL;
    *budget -= part_count(type);
    /* One more, so that an empty tuple has room too. */
    return PH_NEW_ARRAY(&program->arena, const p4_value *, part_count(type) + 1);
}

static const p4_value *default_value(p4_program *program, const p4_type *type, uint32_t *budget)
{
    type = p4_representation(type);
    if (p4_is_number(type) || type->kind == P4_TYPE_BOOL)
        return p4_small_number(program, 0);
    if (p4_has_validity(type))
        return invalid_value(program);
    if (type->kind == P4_TYPE_STRING)
        return p4_identity_value(program, p4_intern(program, P4_QUOTED, "\"\"", 2));
    if (type->kind == P4_TYPE_ENUM)
        return p4_identity_value(program, type->declaration->members->items[0]);
    if (type->kind == P4_TYPE_ERROR) {
        const p4_node *none = p4_find_member(program, NULL, p4_identifier(program, "NoError"));
        return none ? p4_identity_value(program, none) : NULL;
    }
    const p4_value **items = room_for_parts(program, type, budget);
    return items ? with_defaults(program, type, items, budget) : NULL;
}

static const p4_value *evaluate_aggregate(evaluator *state, const p4_node *node)
{
    p4_program *program = state->program;
    bool has_rest = node->count && node->items[node->count - 1]->type->kind == P4_TYPE_DEFAULT;
    uint32_t given = node->count - has_rest, budget = given + MOST_DEFAULT_PARTS;
    const p4_value **items = has_rest ? room_for_parts(program, node->type, &budget)
                                      : PH_NEW_ARRAY(&program->arena, const p4_value *, given);
    if (has_rest && !items)
        return NULL;
    for (uint32_t i = 0; i < given; i++) {
        p4_node *item = node->items[i];
        bool is_named = item->kind == P4_NODE_NAMED_VALUE;
        if (is_named && !item->declaration)
            return NULL;
        uint32_t n = is_named ? item->declaration->ordinal : i;
        if (n >= (has_rest ? part_count(node->type) : given) ||
            !(items[n] = evaluate(state, is_named ? item->value : item)))
            return NULL;
    }
    return has_rest ? with_defaults(program, node->type, items, &budget)
                    : p4_aggregate_value(program, items, given);
}

/* A size, isValid() or static_assert(): no other call is locally known. */
static const p4_value *evaluate_call(evaluator *state, const p4_node *node)
{
    const p4_node *callee = p4_without_parens(node->callee);
    if (callee->kind == P4_NODE_NAME)
        return p4_small_number(state->program, true);
    if (node->type->kind == P4_TYPE_BOOL) {
        const p4_value *header = evaluate(state, callee->operand);
        return header ? p4_small_number(state->program, !header->identity) : NULL;
    }
    const p4_type *type = callee->operand->type;
    uint64_t bits = strncmp(callee->name->text, "min", 3) ? type->most_bits : type->least_bits;
    if (bits == UINT64_MAX)
        return NULL;
    bool is_in_bytes = strstr(callee->name->text, "Bytes");
    return p4_small_number(state->program, is_in_bytes ? bits / 8 + (bits % 8 != 0) : bits);
}

static const p4_value *evaluate_anew(evaluator *state, p4_node *node)
{
    const p4_value *first;
    switch (node->kind) {
    case P4_NODE_LITERAL: return evaluate_literal(state->program, node);
    case P4_NODE_NAME: return evaluate_declared(state, node->declaration);
    case P4_NODE_PARENS: return evaluate(state, node->operand);
    case P4_NODE_UNARY:
    case P4_NODE_BINARY: return evaluate_operation(state, node);
    case P4_NODE_CAST: return evaluate_cast(state, node->value, node->type);
    case P4_NODE_CONVERSION: return evaluate_cast(state, node->operand, node->type);
    case P4_NODE_SLICE:
    case P4_NODE_SIZED_SLICE: return evaluate_slice(state, node);
    case P4_NODE_MEMBER: return evaluate_member(state, node);
    case P4_NODE_SEQUENCE:
    case P4_NODE_RECORD: return evaluate_aggregate(state, node);
    case P4_NODE_CALL: return evaluate_call(state, node);
    case P4_NODE_INVALID: return invalid_value(state->program);
    case P4_NODE_DEFAULT:
        return default_value(state->program, node->type, &(uint32_t){MOST_DEFAULT_PARTS});
    case P4_NODE_CONDITIONAL:
        first = evaluate(state, node->condition);
        return first ? evaluate(state, p4_is_zero(first) ? node->otherwise : node->then) : NULL;
    case P4_NODE_INDEX:
        first = evaluate(state, node->index);
        return first ? item_of(evaluate(state, node->operand), p4_clamped(first)) : NULL;
    default: return NULL;
    }
}

static const p4_value *evaluate(evaluator *state, p4_node *node)
{
    if (node->flags & P4_IS_EVALUATED || !(node->flags & P4_IS_LOCALLY_KNOWN))
        return node->constant;
    state->depth++;
    node->constant = evaluate_anew(state, node);
    node->flags |= P4_IS_EVALUATED;
    state->depth--;
    return node->constant;
}

const p4_value *p4_evaluate(p4_program *program, p4_node *expression)
{
    return evaluate(&(evaluator){.program = program}, expression);
}
