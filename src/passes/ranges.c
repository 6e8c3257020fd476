/* A branch that compares an integer with a constant bounds it on each side. Later comparisons that
 * those bounds decide become constants. */
#include "ir/analysis.h"
#include "ir/constant.h"
#include "passes/pass.h"

/* How many of the branches above a comparison are consulted. */
enum { MOST_BRANCHES = 8 };

/* A comparison holds for `low` to `high`, or if it is inverted for all else. Signed numbers have
 * their sign bit flipped, which puts them in unsigned order. */
typedef struct {
    const ph_value *subject;
    uint64_t low, high, flipped;
    bool is_inverted;
} comparison;

typedef struct branch {
    const ph_block *block;
    comparison tested;
    const struct branch *outer;
} branch;

static bool read_comparison(const ph_value *value, comparison *out)
{
    bool is_equality = value->op == PH_OP_EQ || value->op == PH_OP_NE;
    bool is_signed = value->op == PH_OP_SLT || value->op == PH_OP_SLE;
    bool is_strict = value->op == PH_OP_SLT || value->op == PH_OP_ULT;
    if (!(is_equality || is_signed || is_strict || value->op == PH_OP_ULE) ||
        ph_is_vector(value->type) || (value->flags & (PH_SEALED | PH_RELAXED)))
        return false;
    bool is_on_left = value->operands[1]->op == PH_OP_CONSTANT;
    const ph_value *subject = value->operands[!is_on_left];
    const ph_value *limit = value->operands[is_on_left];
    if (limit->op != PH_OP_CONSTANT || !subject->index || subject->op == PH_OP_FORWARD ||
        subject->type->kind != PH_TYPE_INT || ph_is_big(subject->type) ||
        (subject->flags & PH_RELAXED))
        return false;

    uint64_t most = ph_width_mask(subject->type->width);
    uint64_t flipped = is_signed ? most - most / 2 : 0;
    uint64_t number = limit->lanes[0] ^ flipped;
    /* x < c is all but c <= x, and c < x all but x <= c. */
    bool is_at_most = is_on_left != is_strict;
    *out = (comparison){.subject = subject,
                        .low = is_equality || !is_at_most ? number : 0,
                        .high = is_equality || is_at_most ? number : most,
                        .flipped = flipped,
                        .is_inverted = is_strict || value->op == PH_OP_NE};
    return true;
}

/* Narrows `known` by an outcome of `tested`, if one range can say what that tells. */
static void narrow(comparison *known, comparison tested, bool outcome)
{
    bool is_inside = outcome != tested.is_inverted;
    if (tested.flipped != known->flipped) {
        if (tested.low != tested.high)
            return;
        tested.low = tested.high = tested.low ^ tested.flipped ^ known->flipped;
    }
    if (is_inside) {
        known->low = known->low > tested.low ? known->low : tested.low;
        known->high = known->high < tested.high ? known->high : tested.high;
    } else if (tested.low <= known->low && known->low <= tested.high && tested.high < known->high) {
        known->low = tested.high + 1;
    } else if (known->low < tested.low && tested.low <= known->high && known->high <= tested.high) {
        known->high = tested.low - 1;
    }
}

/* The constant that a comparison in `block` must give, or null. */
static ph_value *decide(ph_module *module, comparison asked, const ph_block *block,
                        const branch *above)
{
    comparison known = {.high = ph_width_mask(asked.subject->type->width),
                        .flipped = asked.flipped};
    for (unsigned n = 0; above && n < MOST_BRANCHES; above = above->outer, n++) {
        int side = ph_side_taken(above->block, block);
        if (side >= 0)
            narrow(&known, above->tested, side == 0);
    }
    if (asked.low <= known.low && known.high <= asked.high)
        return ph_bool(module, !asked.is_inverted);
    if (known.high < asked.low || asked.high < known.low)
        return ph_bool(module, asked.is_inverted);
    return NULL;
}

bool ph_use_ranges(ph_optimizer *optimizer, ph_function *function)
{
    ph_module *module = optimizer->module;
    const branch **branches_on = NULL;
    bool changed = false;
    for (uint32_t i = 0; i < function->tree_order.count; i++) {
        ph_block *block = function->tree_order.items[i];
        comparison found;
        for (ph_value *value = block->first, *next; branches_on && value; value = next) {
            next = value->next;
            ph_value *outcome =
                read_comparison(value, &found) && branches_on[found.subject->index]
                    ? decide(module, found, block, branches_on[found.subject->index])
                    : NULL;
            if (outcome)
                ph_replace(function, value, outcome);
            changed |= outcome != NULL;
        }

        if (block->last->op != PH_OP_BRANCH || !read_comparison(block->last->operands[0], &found))
            continue;
        if (!branches_on)
            branches_on = PH_NEW_ARRAY(&module->scratch, const branch *, function->value_limit);
        const branch *outer = branches_on[found.subject->index];
        while (outer && !ph_dominates(outer->block, block))
            outer = outer->outer;
        branches_on[found.subject->index] =
            PH_COPY_ARRAY(&module->scratch, branch, (&(branch){block, found, outer}), 1);
    }
    return changed;
}
