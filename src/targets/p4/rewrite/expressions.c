/* The walk over expressions, and the order in which their rewrites are tried. */
#include "targets/p4/rewrite/rewriter.h"

typedef struct {
    p4_pass pass;
    p4_expression_rewrite *rewrite;
} step;

static const step folding[] = {
    {P4_PASS_INLINE_CONSTANTS, p4_inline_constants},
    {P4_PASS_CONSTANT_FOLDING, p4_constant_folding},
    {P4_PASS_SIZED_LITERALS, p4_sized_literals},
};

static const step before_rules[] = {
    {P4_PASS_USELESS_CASTS, p4_useless_casts}, {P4_PASS_UNARY_PLUS, p4_unary_plus},
    {P4_PASS_SHIFT_TO_ZERO, p4_shift_to_zero}, {P4_PASS_EMPTY_CONCAT, p4_empty_concat},
    {P4_PASS_PICK_ELEMENT, p4_pick_element},   {P4_PASS_SHORT_CIRCUIT, p4_short_circuit},
    {P4_PASS_SLICE_CAST, p4_slice_cast},       {P4_PASS_SLICE_SLICE, p4_slice_slice},
    {P4_PASS_SLICE_WHOLE, p4_slice_whole},     {P4_PASS_SLICE_SHIFT, p4_slice_shift},
    {P4_PASS_SLICE_CONCAT, p4_slice_concat},
};

static const step forms[] = {
    {P4_PASS_SWAP_NEGATED_IF, p4_swap_negated_if}, {P4_PASS_SUB_CONST_TO_ADD, p4_sub_const_to_add},
    {P4_PASS_CONST_TO_RIGHT, p4_const_to_right},   {P4_PASS_HOIST_COMPLEMENT, p4_hoist_complement},
    {P4_PASS_SLICE_BOUNDS, p4_slice_bounds},       {P4_PASS_SPLIT_SLICES, p4_split_slices},
    {P4_PASS_CAST_TO_SLICE, p4_cast_to_slice},
};

bool p4_fits_place(const p4_node *node, const p4_node *replacement, p4_place place)
{
    if (place.is_written && !(replacement->flags & P4_IS_WRITABLE))
        return false;
    return !place.stays_unknown || !(replacement->flags & ~node->flags & P4_IS_LOCALLY_KNOWN);
}

static p4_node *try_steps(p4_rewriter *rewriter, p4_node *node, p4_place place, const step *steps,
                          size_t count)
{
    for (const step *next = steps; next < steps + count; next++) {
        p4_node *result = rewriter->is_on[next->pass] ? next->rewrite(rewriter, node) : NULL;
        if (result && p4_fits_place(node, result, place) && p4_permit(rewriter, next->pass, node))
            return result;
    }
    return NULL;
}

static p4_node *find_replacement(p4_rewriter *rewriter, p4_node *node, p4_place place)
{
    if (!node->type || !p4_is_expression(node) || !p4_is_editable(node))
        return NULL;
    p4_node *result = node->flags & P4_IS_FOLDABLE
                          ? try_steps(rewriter, node, place, folding, PH_COUNT_OF(folding))
                          : NULL;
    if (result || rewriter->only_folds || node->kind < P4_NODE_UNARY ||
        node->kind == P4_NODE_MEMBER)
        return result;
    result = try_steps(rewriter, node, place, before_rules, PH_COUNT_OF(before_rules));
    if (!result)
        result = p4_apply_rules(rewriter, node, place);
    return result ? result : try_steps(rewriter, node, place, forms, PH_COUNT_OF(forms));
}

static void rewrite_arguments(p4_rewriter *rewriter, p4_node *call)
{
    p4_node *arguments = call->arguments;
    const p4_node *parameters = call->declaration ? call->declaration->parameters : NULL;
    for (uint32_t i = 0; i < arguments->count; i++) {
        p4_token_kind direction = p4_direction_of(rewriter->program, parameters, arguments, i);
        /* With other options, the parameter may have another direction. */
        bool may_be_written = rewriter->program->has_conditionals &&
                              (*p4_argument_value(&arguments->items[i]))->flags & P4_IS_WRITABLE;
        /* The checker looks at the values that are given to push_front() and static_assert(). */
        p4_place place = {.is_written =
                              direction == P4_OUT || direction == P4_INOUT || may_be_written,
                          .stays_unknown = !direction && arguments->items[i]->flags & P4_IS_KNOWN};
        p4_rewrite_part(rewriter, arguments, &arguments->items[i], place);
    }
    p4_summarize(rewriter, arguments);
    p4_set_child(rewriter->program, call, &call->arguments, arguments);
}

p4_place p4_place_of_right(const p4_node *node)
{
    bool may_shift_back =
        p4_operator_binding(node->op) == P4_BINDS_SHIFT && node->right->type->is_signed;
    return (p4_place){.stays_unknown =
                          node->op == P4_DIVIDE || node->op == P4_MODULO || may_shift_back};
}

static p4_place place_of_part(const p4_node *node, uint32_t n, p4_place place)
{
    bool is_checked =
        n == 1 && (node->kind == P4_NODE_INDEX || node->kind == P4_NODE_SIZED_SLICE ||
                   (node->kind == P4_NODE_BINARY && p4_place_of_right(node).stays_unknown));
    return (p4_place){.is_written =
                          place.is_written && (n == 0 || node->kind == P4_NODE_NAMED_VALUE),
                      .stays_unknown = place.stays_unknown || is_checked};
}

void p4_rewrite_parts(p4_rewriter *rewriter, p4_node *node, p4_place place)
{
    for (uint32_t i = 0; i < p4_child_count(node); i++) {
        p4_node **slot = &p4_children(node)[i];
        if (node->kind == P4_NODE_CALL && slot == &node->arguments)
            rewrite_arguments(rewriter, node);
        else if (*slot)
            p4_rewrite_part(rewriter, node, slot, place_of_part(node, i, place));
    }
    p4_summarize(rewriter, node);
}

/* The writer adds the parentheses that the grammar needs. These need none for a reader either. */
static bool needs_no_parens(const p4_node *node)
{
    while (node->kind == P4_NODE_CONVERSION)
        node = node->operand;
    return node->kind != P4_NODE_UNARY && node->kind != P4_NODE_BINARY &&
           node->kind != P4_NODE_CONDITIONAL;
}

p4_node *p4_without_idle_parens(p4_node *node)
{
    return needs_no_parens(p4_opened(node)) ? p4_opened(node) : node;
}

static p4_node *simplified(p4_rewriter *rewriter, p4_node *node, p4_place place)
{
    while (!(node->flags & (P4_IS_SIMPLIFIED | P4_IS_OFF_LIMITS))) {
        const p4_node *old_operand = node->operand;
        p4_rewrite_parts(rewriter, node, place);
        node->flags |= P4_IS_SIMPLIFIED;
        if (node->kind == P4_NODE_PARENS && node->operand != old_operand && p4_is_editable(node) &&
            needs_no_parens(node->operand))
            return node->operand;
        p4_node *replacement = find_replacement(rewriter, node, place);
        if (replacement)
            node = replacement;
    }
    return node;
}

/* A width, a size or a bound, of which only the value matters. */
static bool is_measure(const p4_node *parent, p4_node *const *slot)
{
    return slot != &parent->parts[0] && (p4_is_type_ref(parent) || parent->kind == P4_NODE_SLICE);
}

/* Whether it may be written with a `>` outside all brackets. */
static bool has_bare_greater(const p4_node *node)
{
    if (node->kind < P4_NODE_UNARY || node->kind > P4_NODE_CONVERSION)
        return false;
    if (node->op == P4_GREATER || node->op == P4_AT_LEAST || node->op == P4_SHIFT_RIGHT)
        return true;
    for (uint32_t i = 0; i < P4_PART_COUNT; i++)
        if (node->parts[i] && has_bare_greater(node->parts[i]))
            return true;
    return false;
}

/* A `>` would end a width. The writer puts parentheses around one that is replaced as a whole. */
static p4_node *as_width(p4_rewriter *rewriter, p4_node *node)
{
    if (!(node->flags & P4_HAS_EDITS) || !(node->flags & P4_HAS_SPAN) || !has_bare_greater(node))
        return node;
    p4_node *whole = p4_new_node(rewriter, node, P4_NODE_CONVERSION, node->type);
    whole->operand = node;
    p4_summarize(rewriter, whole);
    return whole;
}

void p4_rewrite_part(p4_rewriter *rewriter, p4_node *parent, p4_node **slot, p4_place place)
{
    /* An `int` that is known may turn out to be negative, or to be no `bool`. */
    place.stays_unknown |= (*slot)->type && (*slot)->type->kind == P4_TYPE_INT;
    p4_node *node = simplified(rewriter, *slot, place);
    if (node == *slot && parent->kind == P4_NODE_BASE_TYPE)
        node = as_width(rewriter, node);
    /* An operand that takes the place of its operator keeps its parentheses among operators. */
    bool is_among_operators = parent->kind >= P4_NODE_UNARY && parent->kind <= P4_NODE_CAST;
    if (node != *slot)
        node = is_among_operators ? p4_without_idle_parens(node) : p4_opened(node);
    if (node != *slot && is_measure(parent, slot) && p4_literal_value(rewriter, node))
        node = p4_new_int(rewriter, node, p4_clamped(node->constant));
    p4_set_child(rewriter->program, parent, slot, node);
}
