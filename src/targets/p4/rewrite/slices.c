/* Slices with constant bounds. The rule language cannot say these, since a result's widths would
 * follow from the values of its constants. */
#include "targets/p4/rewrite/rewriter.h"

bool p4_slice_range(const p4_rewriter *rewriter, const p4_node *slice, uint32_t *high,
                    uint32_t *low)
{
    if ((slice->kind != P4_NODE_SLICE && slice->kind != P4_NODE_SIZED_SLICE) ||
        slice->operand->type->kind != P4_TYPE_BITS)
        return false;
    const p4_value *first = p4_literal_value(rewriter, slice->high);
    const p4_value *second = p4_literal_value(rewriter, slice->low);
    if (!first || !second)
        return false;
    *low = p4_clamped(slice->kind == P4_NODE_SLICE ? second : first);
    *high = *low + slice->type->size - 1;
    return true;
}

/* The operand of a slice, if it is an editable node of that kind. */
static p4_node *sliced(const p4_rewriter *rewriter, const p4_node *node, p4_node_kind kind,
                       uint32_t *high, uint32_t *low)
{
    return p4_slice_range(rewriter, node, high, low) ? p4_opened_as(node->operand, kind) : NULL;
}

p4_node *p4_slice_whole(p4_rewriter *rewriter, p4_node *node)
{
    uint32_t high, low;
    if (!p4_slice_range(rewriter, node, &high, &low) ||
        node->type->size != node->operand->type->size)
        return NULL;
    return node->operand->type->is_signed ? p4_new_cast(rewriter, node, node->type, node->operand)
                                          : p4_with_own_type(rewriter, node->operand);
}

p4_node *p4_slice_slice(p4_rewriter *rewriter, p4_node *node)
{
    uint32_t high, low, inner_high, inner_low;
    if (!p4_slice_range(rewriter, node, &high, &low))
        return NULL;
    const p4_node *inner = p4_opened(node->operand);
    if (!p4_is_editable(inner) || !p4_slice_range(rewriter, inner, &inner_high, &inner_low))
        return NULL;
    return p4_new_slice(rewriter, node, inner->operand, high + inner_low, low + inner_low);
}

p4_node *p4_slice_cast(p4_rewriter *rewriter, p4_node *node)
{
    uint32_t high, low;
    const p4_node *cast = sliced(rewriter, node, P4_NODE_CAST, &high, &low);
    if (!cast || cast->value->type->kind != P4_TYPE_BITS || p4_needs_context(cast->value))
        return NULL;
    const p4_type *source = cast->value->type;
    if (high < source->size)
        return p4_new_slice(rewriter, node, cast->value, high, low);
    return low >= source->size && !source->is_signed && p4_is_pure(cast)
               ? p4_new_zero(rewriter, node, node->type)
               : NULL;
}

p4_node *p4_slice_shift(p4_rewriter *rewriter, p4_node *node)
{
    uint32_t high, low;
    const p4_node *shift = sliced(rewriter, node, P4_NODE_BINARY, &high, &low);
    if (!shift || p4_operator_binding(shift->op) != P4_BINDS_SHIFT)
        return NULL;
    const p4_value *amount = p4_literal_value(rewriter, shift->right);
    if (!amount || p4_clamped(amount) >= shift->type->size)
        return NULL;
    uint32_t count = p4_clamped(amount), width = shift->type->size;
    bool goes_right = shift->op == P4_SHIFT_RIGHT;
    if (goes_right ? low + count >= width && !shift->type->is_signed : high < count)
        return p4_is_pure(shift) ? p4_new_zero(rewriter, node, node->type) : NULL;
    if (goes_right)
        return high + count < width
                   ? p4_new_slice(rewriter, node, shift->left, high + count, low + count)
                   : NULL;
    if (low >= count)
        return p4_new_slice(rewriter, node, shift->left, high - count, low - count);
    const p4_type *padding = p4_bits_type(rewriter->program, count - low, false);
    return p4_new_binary(rewriter, node, P4_CONCATENATE,
                         p4_new_slice(rewriter, node, shift->left, high - count, 0),
                         p4_new_zero(rewriter, node, padding));
}

static p4_node *sliced_concatenation(const p4_rewriter *rewriter, const p4_node *node,
                                     uint32_t *high, uint32_t *low)
{
    p4_node *joined = sliced(rewriter, node, P4_NODE_BINARY, high, low);
    return joined && joined->op == P4_CONCATENATE ? joined : NULL;
}

p4_node *p4_slice_concat(p4_rewriter *rewriter, p4_node *node)
{
    uint32_t high, low;
    const p4_node *joined = sliced_concatenation(rewriter, node, &high, &low);
    if (!joined)
        return NULL;
    uint32_t joint = joined->right->type->size;
    if (high >= joint && low < joint)
        return NULL;
    if (!p4_is_pure(high < joint ? joined->left : joined->right)) {
        p4_missed(rewriter, P4_PASS_SLICE_CONCAT, node, "the other operand has an effect");
        return NULL;
    }
    return high < joint ? p4_new_slice(rewriter, node, joined->right, high, low)
                        : p4_new_slice(rewriter, node, joined->left, high - joint, low - joint);
}

p4_node *p4_split_slices(p4_rewriter *rewriter, p4_node *node)
{
    uint32_t high, low;
    const p4_node *joined = sliced_concatenation(rewriter, node, &high, &low);
    uint32_t joint = joined ? joined->right->type->size : 0;
    if (!joined || high < joint || low >= joint)
        return NULL;
    return p4_new_binary(rewriter, node, P4_CONCATENATE,
                         p4_new_slice(rewriter, node, joined->left, high - joint, 0),
                         p4_new_slice(rewriter, node, joined->right, joint - 1, low));
}

p4_node *p4_slice_bounds(p4_rewriter *rewriter, p4_node *node)
{
    uint32_t high, low;
    return node->kind == P4_NODE_SIZED_SLICE && p4_slice_range(rewriter, node, &high, &low)
               ? p4_new_slice(rewriter, node, node->operand, high, low)
               : NULL;
}

p4_node *p4_cast_to_slice(p4_rewriter *rewriter, p4_node *node)
{
    if (node->kind != P4_NODE_CAST || !p4_is_unsigned(node->type) || !node->type->size ||
        !p4_is_unsigned(node->value->type) || node->value->type->size <= node->type->size)
        return NULL;
    return p4_new_slice(rewriter, node, node->value, node->type->size - 1, 0);
}
