/* What the rewrites know about an expression without walking it. */
#include "targets/p4/rewrite/rewriter.h"

/* Slices and casts only choose wires. Many targets have no multiplier and few have a divider, so a
 * product costs more than a shift and any one other operation. */
static uint32_t own_cost(const p4_node *node)
{
    switch (node->kind) {
    case P4_NODE_LITERAL:
    case P4_NODE_PARENS:
    case P4_NODE_CONVERSION:
    case P4_NODE_BASE_TYPE:
    case P4_NODE_NAMED_TYPE: return 0;
    case P4_NODE_CAST:
    case P4_NODE_SLICE:
    case P4_NODE_SIZED_SLICE: return 2;
    case P4_NODE_UNARY: return node->op == P4_MINUS ? 3 : 2;
    case P4_NODE_CONDITIONAL: return 6;
    case P4_NODE_BINARY: break;
    default: return 1;
    }
    switch (node->op) {
    case P4_CONCATENATE: return 3;
    case P4_SHIFT_LEFT:
    case P4_SHIFT_RIGHT: return 5;
    case P4_TIMES: return 10;
    case P4_DIVIDE:
    case P4_MODULO: return 16;
    default: return 4;
    }
}

static void update_flags(p4_node *node)
{
    switch (node->kind) {
    case P4_NODE_NAME:
    case P4_NODE_THIS:
    case P4_NODE_CONSTRUCTION: return;
    case P4_NODE_MEMBER:
        if (!node->type || p4_has_kind(node->declaration, P4_NODE_FIELD))
            p4_inherit_flags(node);
        return;
    case P4_NODE_CALL:
        /* Of the calls that have no declaration, isValid() alone is as pure as its receiver. */
        if (!node->declaration && node->type && node->type->kind == P4_TYPE_BOOL)
            p4_inherit_flags(node);
        return;
    default: p4_inherit_flags(node);
    }
}

/* Whether it is a name for a value or a type, which the user would rather keep. */
static bool is_named(const p4_node *node)
{
    if (node->kind == P4_NODE_MEMBER && node->type)
        return !node->declaration || node->declaration->value;
    if (node->kind == P4_NODE_CALL)
        return node->type && node->type->kind == P4_TYPE_INT;
    return node->kind == P4_NODE_NAME || node->kind == P4_NODE_NAMED_TYPE;
}

static bool is_foldable(const p4_rewriter *rewriter, const p4_node *node, bool are_parts_foldable)
{
    if (!p4_is_editable(node) || node->flags & (P4_VARIES | P4_HAS_EFFECT))
        return false;
    if (!p4_is_type_ref(node) && !(node->flags & P4_IS_LOCALLY_KNOWN))
        return false;
    if (is_named(node))
        return rewriter->is_on[P4_PASS_INLINE_CONSTANTS];
    return are_parts_foldable || (node->kind == P4_NODE_MEMBER && p4_is_type_ref(node->operand));
}

void p4_summarize(const p4_rewriter *rewriter, p4_node *node)
{
    if (!p4_is_type_ref(node))
        update_flags(node);
    uint32_t all_parts = P4_IS_FOLDABLE;
    uint64_t hash = ph_hash_pointer(node->kind, node->kind == P4_NODE_LITERAL ? NULL : node->name);
    node->cost = own_cost(node);
    for (uint32_t i = 0; i < p4_child_count(node); i++) {
        const p4_node *child = p4_child(node, i);
        if (child) {
            all_parts &= child->flags;
            hash = ph_hash(hash, child->hash);
            node->cost += child->cost;
        }
    }
    node->hash = node->kind == P4_NODE_PARENS ? node->operand->hash : (uint32_t)hash;
    node->flags &= ~(uint32_t)P4_IS_FOLDABLE;
    if (is_foldable(rewriter, node, all_parts))
        node->flags |= P4_IS_FOLDABLE;
    /* A negative number is one literal. */
    if (p4_is_operation(node, P4_NODE_UNARY, P4_MINUS) && p4_literal_value(rewriter, node))
        node->cost = 0;
}

const p4_value *p4_literal_value(const p4_rewriter *rewriter, p4_node *node)
{
    if (!(node->flags & P4_IS_FOLDABLE))
        return NULL;
    const p4_node *inner = p4_bare(node);
    if (p4_is_operation(inner, P4_NODE_UNARY, P4_MINUS) && !p4_is_unsigned(inner->type))
        inner = p4_without_parens(inner->operand);
    return inner->kind == P4_NODE_LITERAL ? p4_evaluate(rewriter->program, node) : NULL;
}

static bool have_same_tokens(const p4_program *program, const p4_node *a, const p4_node *b)
{
    if (a->last - a->first != b->last - b->first)
        return false;
    for (uint32_t i = 0; i <= a->last - a->first; i++) {
        const p4_token *x = &program->tokens.items[a->first + i];
        const p4_token *y = &program->tokens.items[b->first + i];
        if (x->symbol != y->symbol || (x->flags ^ y->flags) & P4_FROM_MACRO ||
            x->segment != y->segment)
            return false;
        if (x->flags & P4_FROM_MACRO &&
            (x->end - x->start != y->end - y->start ||
             memcmp(p4_text_at(program, x->start), p4_text_at(program, y->start),
                    x->end - x->start) != 0))
            return false;
    }
    return true;
}

bool p4_is_twin(const p4_rewriter *rewriter, const p4_node *a, const p4_node *b)
{
    a = p4_opened(a);
    b = p4_opened(b);
    if (a->hash != b->hash || a->type != b->type || a->kind != b->kind || a->op != b->op ||
        p4_child_count(a) != p4_child_count(b) || p4_is_editable(a) != p4_is_editable(b))
        return false;
    if (!p4_is_editable(a))
        return have_same_tokens(rewriter->program, a, b);
    if (a->kind == P4_NODE_LITERAL)
        return a->name == b->name || (p4_evaluate(rewriter->program, (p4_node *)a) &&
                                      a->constant == p4_evaluate(rewriter->program, (p4_node *)b));
    if (a->name != b->name || a->declaration != b->declaration)
        return false;
    for (uint32_t i = 0; i < p4_child_count(a); i++) {
        const p4_node *left = p4_child(a, i), *right = p4_child(b, i);
        if (left && right ? !p4_is_twin(rewriter, left, right) : left != right)
            return false;
    }
    return true;
}
