/* The types of operators. */
#include "targets/p4/check/checker.h"

static const p4_type *not_defined(p4_checker *checker, const p4_node *node, const p4_type *type)
{
    if (p4_is_bad(type))
        return type;
    return p4_reject(checker, node, "'%s' is not defined for values of type '%s'",
                     p4_spelling(node->op), p4_type_name(checker, type));
}

const p4_type *p4_check_unary(p4_checker *checker, p4_node *node)
{
    p4_check_expression(checker, node->operand);
    const p4_type *type = p4_decay(checker, &node->operand);
    bool is_defined = node->op == P4_NOT          ? type->kind == P4_TYPE_BOOL
                      : node->op == P4_COMPLEMENT ? type->kind == P4_TYPE_BITS
                                                  : p4_is_number(type);
    return is_defined ? type : not_defined(checker, node, type);
}

static bool is_negative_constant(p4_checker *checker, p4_node *node)
{
    const p4_value *value = p4_is_unsigned(node->type) ? NULL : p4_evaluate(checker->program, node);
    return value && p4_is_negative(value);
}

static const p4_type *type_shift(p4_checker *checker, p4_node *node)
{
    const p4_type *type = p4_decay(checker, &node->left), *amount = p4_decay(checker, &node->right);
    if (!p4_is_number(type))
        return not_defined(checker, node, type);
    bool is_known = node->right->flags & P4_IS_KNOWN;
    if (!p4_is_unsigned(amount) && !(p4_is_number(amount) && is_known))
        return p4_reject(checker, node->right,
                         "a shift's amount must be unsigned or a constant, but this has type '%s'",
                         p4_type_name(checker, amount));
    if (is_negative_constant(checker, node->right))
        return p4_reject(checker, node->right, "a shift's amount cannot be negative");
    if (type->kind == P4_TYPE_INT && !is_known)
        return p4_reject(checker, node,
                         "an 'int' can be shifted only by a constant; give it a width");
    return type;
}

static const p4_type *type_concatenation(p4_checker *checker, p4_node *node)
{
    const p4_type *high = p4_decay(checker, &node->left), *low = p4_decay(checker, &node->right);
    if (high->kind == P4_TYPE_STRING && low->kind == P4_TYPE_STRING)
        return high;
    if (high->kind != P4_TYPE_BITS || low->kind != P4_TYPE_BITS)
        return p4_reject(checker, node, "'++' is not defined for values of type '%s' and '%s'",
                         p4_type_name(checker, high), p4_type_name(checker, low));
    if (high->size + low->size > P4_MOST_WIDTH)
        return p4_reject(checker, node, "the result is wider than %d bits", P4_MOST_WIDTH);
    return p4_bits_type(checker->program, high->size + low->size, high->is_signed);
}

static bool has_equality(const p4_type *type)
{
    type = p4_innermost_element(type);
    return type->kind != P4_TYPE_VOID && type->kind != P4_TYPE_SET &&
           type->kind != P4_TYPE_VARIABLE &&
           (type->kind < P4_TYPE_EXTERN || type->kind == P4_TYPE_RECORD);
}

static const p4_type *type_division(p4_checker *checker, p4_node *node, const p4_type *type)
{
    if (type->is_signed)
        return not_defined(checker, node, type);
    if (is_negative_constant(checker, p4_bare(node->left)) ||
        is_negative_constant(checker, p4_bare(node->right)))
        return p4_reject(checker, node, "'%s' is not defined for negative numbers",
                         p4_spelling(node->op));
    const p4_value *divisor = p4_evaluate(checker->program, node->right);
    return divisor && p4_is_zero(divisor) ? p4_reject(checker, node, "division by zero") : type;
}

static const p4_type *type_arithmetic(p4_checker *checker, p4_node *node)
{
    if (!p4_is_number(p4_decay(checker, &node->left)))
        return not_defined(checker, node, node->left->type);
    if (!p4_is_number(p4_decay(checker, &node->right)))
        return not_defined(checker, node, node->right->type);
    const p4_type *type = p4_balance(checker, node, &node->left, &node->right);
    if (p4_is_bad(type))
        return type;
    if (node->op == P4_DIVIDE || node->op == P4_MODULO)
        return type_division(checker, node, type);
    if ((node->op == P4_CLAMPED_PLUS || node->op == P4_CLAMPED_MINUS) && type->kind == P4_TYPE_INT)
        return not_defined(checker, node, type);
    return p4_operator_binding(node->op) == P4_BINDS_ORDER ? checker->bool_type : type;
}

const p4_type *p4_type_binary(p4_checker *checker, p4_node *node)
{
    const p4_type *left = node->left->type, *right = node->right->type;
    if (p4_is_bad(left) || p4_is_bad(right))
        return checker->bad_type;
    switch (node->op) {
    case P4_SHIFT_LEFT:
    case P4_SHIFT_RIGHT: return type_shift(checker, node);
    case P4_CONCATENATE: return type_concatenation(checker, node);
    case P4_LOGICAL_AND:
    case P4_LOGICAL_OR:
        if (left->kind == P4_TYPE_BOOL && right->kind == P4_TYPE_BOOL)
            return left;
        return not_defined(checker, node, left->kind == P4_TYPE_BOOL ? right : left);
    case P4_EQUAL:
    case P4_UNEQUAL: {
        const p4_type *type = p4_balance(checker, node, &node->left, &node->right);
        return !p4_is_bad(type) && has_equality(type) ? checker->bool_type
                                                      : not_defined(checker, node, type);
    }
    default: return type_arithmetic(checker, node);
    }
}

const p4_type *p4_check_conditional(p4_checker *checker, p4_node *node)
{
    p4_check_as(checker, &node->condition, checker->bool_type);
    p4_check_expression(checker, node->then);
    p4_check_expression(checker, node->otherwise);
    /* Such arms are checked when the whole is given its type. */
    if (p4_needs_context(node) &&
        (p4_awaits_context(node->then->type) || p4_awaits_context(node->otherwise->type)))
        return p4_simple_type(checker->program, P4_TYPE_RECORD);
    const p4_type *type = p4_balance(checker, node, &node->then, &node->otherwise);
    if (type->kind == P4_TYPE_INT && !(node->condition->flags & P4_IS_KNOWN))
        return p4_reject(checker, node,
                         "both arms have type 'int', and the condition is not known at compile "
                         "time; give one of them a width");
    if (!p4_has_values(type))
        return p4_reject(checker, node, "'?:' is not defined for values of type '%s'",
                         p4_type_name(checker, type));
    return type;
}

/* These two give the width of the slice, or return false. */
static bool check_bounds(p4_checker *checker, p4_node *node, uint32_t whole, uint32_t *width)
{
    uint32_t high, low;
    if (!p4_check_size(checker, &node->high, "a slice's high bit", 0, whole - 1, &high) ||
        !p4_check_size(checker, &node->low, "a slice's low bit", 0, high, &low))
        return false;
    *width = high - low + 1;
    return true;
}

static bool check_offset(p4_checker *checker, p4_node *node, uint32_t whole, uint32_t *width)
{
    const p4_type *type = p4_check_number(checker, &node->offset, "a slice's offset");
    if (p4_is_bad(type) ||
        !p4_check_size(checker, &node->length, "a slice's width", 1, whole, width))
        return false;
    const p4_value *offset = p4_evaluate(checker->program, node->offset);
    if (offset && (p4_is_negative(offset) || p4_clamped(offset) > whole - *width))
        p4_reject(checker, node->offset, "a slice's offset must be from 0 to %u", whole - *width);
    else if (!offset && type->is_signed)
        p4_reject(checker, node->offset, "a slice's offset must be unsigned or a constant");
    else
        return true;
    return false;
}

const p4_type *p4_check_slice(p4_checker *checker, p4_node *node)
{
    p4_check_expression(checker, node->operand);
    node->flags |= node->operand->flags & P4_IS_WRITABLE;
    const p4_type *type = p4_decay(checker, &node->operand);
    if (p4_is_bad(type))
        return type;
    if (!p4_is_number(type) || (type->kind == P4_TYPE_BITS && !type->size))
        return p4_reject(checker, node, "a value of type '%s' cannot be sliced",
                         p4_type_name(checker, type));
    uint32_t whole = type->kind == P4_TYPE_INT ? P4_MOST_WIDTH : type->size, width;
    if (!(node->kind == P4_NODE_SLICE ? check_bounds : check_offset)(checker, node, whole, &width))
        return checker->bad_type;
    return p4_bits_type(checker->program, width, false);
}
