/* Rewrites that only change how an expression is written. */
#include "targets/p4/rewrite/rewriter.h"

p4_node *p4_sub_const_to_add(p4_rewriter *rewriter, p4_node *node)
{
    if (!p4_is_operation(node, P4_NODE_BINARY, P4_MINUS) || node->type->kind != P4_TYPE_BITS)
        return NULL;
    const p4_value *value = p4_literal_value(rewriter, node->right);
    if (!value)
        return NULL;
    mpz_neg(rewriter->program->scratch, value->number);
    const p4_value *negated = p4_number_from_scratch(rewriter->program, node->type);
    return negated ? p4_new_binary(rewriter, node, P4_PLUS, node->left,
                                   p4_new_literal(rewriter, node->right, node->type, negated))
                   : NULL;
}

p4_node *p4_const_to_right(p4_rewriter *rewriter, p4_node *node)
{
    bool commutes = node->op == P4_PLUS || node->op == P4_CLAMPED_PLUS || node->op == P4_TIMES ||
                    node->op == P4_AND || node->op == P4_OR || node->op == P4_XOR;
    if (node->kind != P4_NODE_BINARY || !commutes || !p4_literal_value(rewriter, node->left) ||
        p4_literal_value(rewriter, node->right))
        return NULL;
    return p4_new_binary(rewriter, node, node->op, node->right, node->left);
}

static p4_node *complemented(const p4_node *node)
{
    const p4_node *unary = p4_opened_as(node, P4_NODE_UNARY);
    return unary && unary->op == P4_COMPLEMENT ? unary->operand : NULL;
}

p4_node *p4_hoist_complement(p4_rewriter *rewriter, p4_node *node)
{
    if (!p4_is_operation(node, P4_NODE_BINARY, P4_XOR))
        return NULL;
    p4_node *left = complemented(node->left), *right = left ? NULL : complemented(node->right);
    if (!left && !right)
        return NULL;
    return p4_new_unary(rewriter, node, P4_COMPLEMENT,
                        p4_new_binary(rewriter, node, P4_XOR, left ? left : node->left,
                                      right ? right : node->right));
}

/* The shared rules do not see a `?:` whose arms have effects or are aggregates. */
p4_node *p4_swap_negated_if(p4_rewriter *rewriter, p4_node *node)
{
    const p4_node *negation =
        node->kind == P4_NODE_CONDITIONAL ? p4_opened_as(node->condition, P4_NODE_UNARY) : NULL;
    if (!negation)
        return NULL;
    p4_node *swapped = p4_new_node(rewriter, node, P4_NODE_CONDITIONAL, node->type);
    swapped->condition = negation->operand;
    swapped->then = node->otherwise;
    swapped->otherwise = node->then;
    p4_summarize(rewriter, swapped);
    return swapped;
}

p4_node *p4_sized_literals(p4_rewriter *rewriter, p4_node *node)
{
    /* Otherwise the width might be that of one configuration. */
    if (!rewriter->is_flat)
        return NULL;
    if (node->kind == P4_NODE_DEFAULT && p4_evaluate(rewriter->program, node))
        return p4_new_constant(rewriter, node, node->type, node->constant);
    p4_node *literal = node->kind == P4_NODE_CONVERSION                        ? node->operand
                       : node->kind == P4_NODE_CAST && node->type->declaration ? node->value
                                                                               : NULL;
    if (!literal || !p4_literal_value(rewriter, literal) ||
        (literal->type->kind != P4_TYPE_INT && node->type->kind != P4_TYPE_INT))
        return NULL;
    const p4_value *value = p4_evaluate(rewriter->program, node);
    return value ? p4_new_constant(rewriter, node, node->type, value) : NULL;
}
