/* Rewrites of expressions that the core's operators cannot express. */
#include "targets/p4/rewrite/rewriter.h"

static p4_node *evaluated(p4_rewriter *rewriter, p4_node *node)
{
    const p4_value *value = p4_evaluate(rewriter->program, node);
    return value ? p4_new_constant(rewriter, node, node->type, value) : NULL;
}

p4_node *p4_inline_constants(p4_rewriter *rewriter, p4_node *node)
{
    if (node->kind == P4_NODE_CONVERSION)
        return node->operand->type->kind == P4_TYPE_ENUM ? evaluated(rewriter, node) : NULL;
    if (node->kind != P4_NODE_NAME)
        return NULL;
    /* An enumerator says more than its value does. */
    p4_node *value = p4_without_parens(node->declaration->value ? node->declaration->value : node);
    bool is_enumerator =
        value->kind == P4_NODE_MEMBER && p4_has_kind(value->declaration, P4_NODE_ENUMERATOR);
    return is_enumerator ? p4_new_enumerator(rewriter, node, value->declaration)
                         : evaluated(rewriter, node);
}

p4_node *p4_constant_folding(p4_rewriter *rewriter, p4_node *node)
{
    if (node->kind < P4_NODE_UNARY || node->kind > P4_NODE_CALL ||
        node->kind == P4_NODE_CONVERSION || p4_literal_value(rewriter, node))
        return NULL;
    /* The type that it is given may be that of one configuration. */
    if (p4_needs_context(node) && !rewriter->is_flat)
        return NULL;
    /* An enumerator, or a cast to a named type, is how a constant of that type is written. */
    bool is_final = node->kind == P4_NODE_CAST
                        ? node->type->declaration != NULL
                        : node->kind == P4_NODE_MEMBER && p4_is_type_ref(node->operand);
    if (is_final || (node->type->declaration && !rewriter->is_on[P4_PASS_INLINE_CONSTANTS]))
        return NULL;
    return evaluated(rewriter, node);
}

p4_node *p4_useless_casts(p4_rewriter *rewriter, p4_node *node)
{
    return node->kind == P4_NODE_CAST && node->value->type == node->type
               ? p4_with_own_type(rewriter, node->value)
               : NULL;
}

p4_node *p4_unary_plus(p4_rewriter *rewriter, p4_node *node)
{
    return p4_is_operation(node, P4_NODE_UNARY, P4_PLUS) ? p4_with_own_type(rewriter, node->operand)
                                                         : NULL;
}

/* What is kept of an operator whose first operand decides whether the others are evaluated. */
static p4_node *taken_operand(p4_rewriter *rewriter, const p4_node *node)
{
    bool is_logical =
        node->kind == P4_NODE_BINARY && (node->op == P4_LOGICAL_AND || node->op == P4_LOGICAL_OR);
    /* The shared rules have flags of their own for the rest. */
    if (is_logical ? p4_is_pure(node->right) : node->kind != P4_NODE_CONDITIONAL)
        return NULL;
    const p4_value *first = p4_literal_value(rewriter, node->left);
    if (!first)
        return NULL;
    if (is_logical)
        return p4_is_zero(first) == (node->op == P4_LOGICAL_AND) ? node->left : node->right;
    return p4_is_zero(first) ? node->otherwise : node->then;
}

p4_node *p4_short_circuit(p4_rewriter *rewriter, p4_node *node)
{
    p4_node *taken = taken_operand(rewriter, node);
    p4_node *result = taken ? p4_with_own_type(rewriter, taken) : NULL;
    if (!result || p4_release_uses(rewriter->program, node, taken))
        return result;
    p4_missed(rewriter, P4_PASS_SHORT_CIRCUIT, node,
              "the last use of a table or instance would go");
    return NULL;
}

p4_node *p4_shift_to_zero(p4_rewriter *rewriter, p4_node *node)
{
    if (node->kind != P4_NODE_BINARY || p4_operator_binding(node->op) != P4_BINDS_SHIFT ||
        node->type->kind != P4_TYPE_BITS || !p4_is_pure(node))
        return NULL;
    const p4_value *shifted = p4_literal_value(rewriter, node->left);
    const p4_value *amount = p4_literal_value(rewriter, node->right);
    bool keeps_sign = node->op == P4_SHIFT_RIGHT && node->type->is_signed;
    bool is_zero = (shifted && p4_is_zero(shifted)) ||
                   (amount && !keeps_sign && p4_clamped(amount) >= node->type->size);
    return is_zero ? p4_new_zero(rewriter, node, node->type) : NULL;
}

p4_node *p4_empty_concat(p4_rewriter *rewriter, p4_node *node)
{
    if (!p4_is_operation(node, P4_NODE_BINARY, P4_CONCATENATE) || node->type->kind != P4_TYPE_BITS)
        return NULL;
    if (node->left->type == node->type && p4_is_pure(node->right))
        return p4_with_own_type(rewriter, node->left);
    if (node->left->type->size || !p4_is_pure(node->left))
        return NULL;
    /* The left operand gives the result its sign. */
    return node->right->type == node->type ? p4_with_own_type(rewriter, node->right)
                                           : p4_new_cast(rewriter, node, node->type, node->right);
}

p4_node *p4_pick_element(p4_rewriter *rewriter, p4_node *node)
{
    if (node->kind != P4_NODE_INDEX)
        return NULL;
    const p4_node *cast = p4_opened_as(node->operand, P4_NODE_CAST);
    const p4_node *list = p4_opened_as(cast ? cast->value : node->operand, P4_NODE_SEQUENCE);
    const p4_value *index = list ? p4_literal_value(rewriter, node->index) : NULL;
    if (!index || p4_clamped(index) >= list->count)
        return NULL;
    p4_node *picked = list->items[p4_clamped(index)];
    P4_EACH (item, list)
        if (item != picked && !p4_is_pure(item))
            return NULL;
    return picked->type == node->type ? p4_with_own_type(rewriter, picked) : NULL;
}
