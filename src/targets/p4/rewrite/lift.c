/* From the top of an expression to the core's IR. What has no exact counterpart there, such as a
 * shift by a variable, is a leaf about which the rules know nothing. */
#include "targets/p4/rewrite/algebra.h"

#include "ir/big.h"
#include "ir/constant.h"

/* No rule looks deeper, and so the work for each operator is bounded. */
enum { LIFTED_LEVELS = 4 };

static bool has_integer_type(const p4_node *node)
{
    const p4_type *type = node->type;
    return type->kind == P4_TYPE_BITS && type->size && type->size <= PH_MOST_INTEGER_BITS;
}

/* Rules can only compare these, so any integer type will do for them. */
static bool is_symbolic(const p4_node *node)
{
    return node->type->kind > P4_TYPE_BITS;
}

/* Equal aggregates may still differ, as in a stack's next index, so they are not chosen among.
 * The three dots have a type only where they were written. */
static bool is_scalar(const p4_node *node)
{
    p4_type_kind kind = node->type->kind;
    return (has_integer_type(node) || kind == P4_TYPE_BOOL || kind == P4_TYPE_ENUM ||
            kind == P4_TYPE_ERROR || kind == P4_TYPE_NEW) &&
           !p4_needs_context(node);
}

static bool is_liftable_binary(const p4_rewriter *rewriter, const p4_node *node)
{
    const p4_value *constant;
    switch (node->op) {
    case P4_CONCATENATE: return false;
    case P4_LOGICAL_AND:
    case P4_LOGICAL_OR: return p4_is_pure(node->right);
    case P4_SHIFT_LEFT:
    case P4_SHIFT_RIGHT:
        constant = p4_literal_value(rewriter, node->right);
        return constant && p4_clamped(constant) < node->type->size;
    case P4_DIVIDE:
    case P4_MODULO:
        /* The rules take a division by zero never to happen. */
        constant = p4_literal_value(rewriter, node->left);
        return p4_literal_value(rewriter, node->right) || (constant && p4_is_zero(constant));
    default:
        return node->left->type == node->right->type &&
               (is_symbolic(node->left) || (is_scalar(node->left) && is_scalar(node->right)));
    }
}

bool p4_is_liftable(const p4_rewriter *rewriter, const p4_node *node)
{
    uint32_t high, low;
    if (!p4_is_editable(node) || !is_scalar(node))
        return false;
    switch (node->kind) {
    case P4_NODE_UNARY: return node->op != P4_PLUS;
    case P4_NODE_BINARY: return is_liftable_binary(rewriter, node);
    case P4_NODE_CONDITIONAL:
        return is_scalar(node->then) && p4_is_pure(node->then) && is_scalar(node->otherwise) &&
               p4_is_pure(node->otherwise);
    case P4_NODE_CAST:
        return is_scalar(node->value) && !is_symbolic(node->value) && !is_symbolic(node);
    default: return p4_slice_range(rewriter, node, &high, &low) && has_integer_type(node->operand);
    }
}

static const ph_type *type_of(const p4_algebra *algebra, const p4_node *node)
{
    if (node->type->kind == P4_TYPE_BOOL)
        return algebra->module->bool_type;
    return ph_wrapping_type(algebra->module, is_symbolic(node) ? 32 : node->type->size);
}

static ph_value *emit(p4_algebra *algebra, ph_op op, const ph_type *type, ph_value *a, ph_value *b,
                      ph_value *c)
{
    ph_value *value = ph_new_value(algebra->function, op, type, (ph_value *[]){a, b, c},
                                   c   ? 3
                                   : b ? 2
                                   : a ? 1
                                       : 0);
    ph_append_value(algebra->block, value);
    return value;
}

static ph_value *lift_part(p4_algebra *algebra, p4_node *node, unsigned levels);

static ph_op operator_for(p4_token_kind op, bool is_signed)
{
    switch (op) {
    case P4_PLUS: return PH_OP_ADD;
    case P4_MINUS: return PH_OP_SUB;
    case P4_TIMES: return PH_OP_MUL;
    case P4_DIVIDE: return PH_OP_UDIV;
    case P4_MODULO: return PH_OP_UREM;
    case P4_CLAMPED_PLUS: return is_signed ? PH_OP_SADD_SAT : PH_OP_UADD_SAT;
    case P4_CLAMPED_MINUS: return is_signed ? PH_OP_SSUB_SAT : PH_OP_USUB_SAT;
    case P4_LOGICAL_AND:
    case P4_AND: return PH_OP_AND;
    case P4_LOGICAL_OR:
    case P4_OR: return PH_OP_OR;
    case P4_XOR: return PH_OP_XOR;
    case P4_SHIFT_LEFT: return PH_OP_SHL;
    case P4_SHIFT_RIGHT: return is_signed ? PH_OP_ASHR : PH_OP_LSHR;
    case P4_EQUAL: return PH_OP_EQ;
    case P4_UNEQUAL: return PH_OP_NE;
    case P4_LESS:
    case P4_GREATER: return is_signed ? PH_OP_SLT : PH_OP_ULT;
    default: return is_signed ? PH_OP_SLE : PH_OP_ULE;
    }
}

static ph_value *lift_binary(p4_algebra *algebra, const p4_node *node, unsigned levels)
{
    ph_op op = operator_for(node->op, node->left->type->is_signed);
    ph_value *left = lift_part(algebra, node->left, levels), *right;
    if (ph_op_is(op, PH_TRAIT_SHIFT))
        right = ph_splat(algebra->module, left->type,
                         p4_clamped(p4_literal_value(algebra->rewriter, node->right)));
    else
        right = lift_part(algebra, node->right, levels);
    bool is_mirrored = node->op == P4_GREATER || node->op == P4_AT_LEAST;
    return emit(algebra, op, type_of(algebra, node), is_mirrored ? right : left,
                is_mirrored ? left : right, NULL);
}

static ph_value *resized(p4_algebra *algebra, ph_value *value, const ph_type *type, bool is_signed)
{
    uint32_t from = ph_bit_width(value->type), to = ph_bit_width(type);
    ph_op op = to < from ? PH_OP_TRUNC : is_signed ? PH_OP_SEXT : PH_OP_ZEXT;
    return from == to ? value : emit(algebra, op, type, value, NULL, NULL);
}

static ph_value *lift_cast(p4_algebra *algebra, const p4_node *node, unsigned levels)
{
    ph_module *module = algebra->module;
    ph_value *value = lift_part(algebra, node->value, levels);
    const ph_type *type = type_of(algebra, node);
    if (type == value->type)
        return value;
    if (type == module->bool_type)
        return emit(algebra, PH_OP_NE, type, value, ph_splat(module, value->type, 0), NULL);
    if (value->type == module->bool_type)
        return emit(algebra, PH_OP_SELECT, type, value, ph_splat(module, type, 1),
                    ph_splat(module, type, 0));
    return resized(algebra, value, type, node->value->type->is_signed);
}

static ph_value *lift_operation(p4_algebra *algebra, const p4_node *node, unsigned levels)
{
    if (node->kind == P4_NODE_BINARY)
        return lift_binary(algebra, node, levels);
    if (node->kind == P4_NODE_CAST)
        return lift_cast(algebra, node, levels);
    const ph_type *type = type_of(algebra, node);
    ph_value *first = lift_part(algebra, node->operand, levels);
    if (node->kind == P4_NODE_UNARY)
        return emit(algebra, node->op == P4_MINUS ? PH_OP_NEG : PH_OP_NOT, type, first, NULL, NULL);
    if (node->kind == P4_NODE_CONDITIONAL) {
        ph_value *then = lift_part(algebra, node->then, levels);
        return emit(algebra, PH_OP_SELECT, type, first, then,
                    lift_part(algebra, node->otherwise, levels));
    }
    uint32_t high, low = 0;
    if (p4_slice_range(algebra->rewriter, node, &high, &low) && low)
        first = emit(algebra, PH_OP_LSHR, first->type, first,
                     ph_splat(algebra->module, first->type, low), NULL);
    return resized(algebra, first, type, false);
}

static ph_value *lift_literal(const p4_algebra *algebra, const p4_node *node, const p4_value *value)
{
    return node->type->kind == P4_TYPE_BOOL
               ? ph_bool(algebra->module, !p4_is_zero(value))
               : ph_integer_constant(algebra->module, type_of(algebra, node), value->number);
}

/* The value of a part that is written alike, with no effect since. */
static ph_value *earlier_value(const p4_algebra *algebra, const p4_node *node)
{
    for (uint32_t i = algebra->parts.count; p4_is_pure(node) && i--;) {
        const p4_lifted *part = &algebra->parts.items[i];
        if (part->effects_before != algebra->effects)
            break;
        if (p4_is_twin(algebra->rewriter, part->node, node))
            return part->value;
    }
    return NULL;
}

static ph_value *lift_part(p4_algebra *algebra, p4_node *node, unsigned levels)
{
    p4_lifted part = {.node = node, .effects_before = algebra->effects};
    const p4_value *literal = is_symbolic(node) ? NULL : p4_literal_value(algebra->rewriter, node);
    ph_value *earlier = literal ? NULL : earlier_value(algebra, node);
    if (earlier)
        return earlier;
    if (literal) {
        part.value = lift_literal(algebra, node, literal);
    } else if (levels && p4_is_liftable(algebra->rewriter, p4_opened(node))) {
        part.value = lift_operation(algebra, p4_opened(node), levels - 1);
    } else {
        part.value = emit(algebra, PH_OP_OPAQUE, type_of(algebra, node), NULL, NULL, NULL);
        part.value->flags = PH_EFFECT; /* so that no pass takes two leaves for one */
        part.is_leaf = true;
        algebra->effects += !p4_is_pure(node);
    }
    part.effects_after = algebra->effects;
    PH_PUSH(algebra->module->context, algebra->parts, part);
    return part.value;
}

ph_value *p4_lift(p4_algebra *algebra)
{
    algebra->parts.count = algebra->effects = 0;
    return lift_operation(algebra, algebra->root, LIFTED_LEVELS - 1);
}
