#include "ir/known_bits.h"

#include "ir/constant.h"

enum { DEEPEST = 6, MOST_VISITS = 32 };

/* A bit for each lane that is asked about. */
typedef uint32_t lane_set;

typedef struct {
    unsigned depth, visits;
} walk;

static const ph_known_bits nothing = {0, 0};
/* What holds in all of no lanes: where an intersection starts. */
static const ph_known_bits everything = {UINT64_MAX, UINT64_MAX};

static ph_known_bits visit(walk *state, ph_value *value, lane_set lanes);

static ph_known_bits exactly(uint64_t bits)
{
    return (ph_known_bits){~bits, bits};
}

static ph_known_bits common(ph_known_bits a, ph_known_bits b)
{
    return (ph_known_bits){a.zeros & b.zeros, a.ones & b.ones};
}

static ph_known_bits inverted(ph_known_bits a)
{
    return (ph_known_bits){a.ones, a.zeros};
}

static ph_known_bits at_most(uint64_t limit)
{
    return (ph_known_bits){~ph_width_mask(limit ? 64 - (unsigned)__builtin_clzll(limit) : 0), 0};
}

/* Within this file the bits above a value's width are known zeros, so these two need no width. */
static uint64_t largest(ph_known_bits a)
{
    return ~a.zeros;
}

static bool is_exact(ph_known_bits a)
{
    return largest(a) == a.ones;
}

static unsigned trailing_ones(uint64_t bits)
{
    return ~bits ? (unsigned)__builtin_ctzll(~bits) : 64;
}

static ph_known_bits sign_extended(ph_known_bits a, unsigned width)
{
    return (ph_known_bits){(uint64_t)ph_sign_extend(a.zeros & ph_width_mask(width), width),
                           (uint64_t)ph_sign_extend(a.ones & ph_width_mask(width), width)};
}

/* A carry is known where the smallest and the largest sums agree on it. */
static ph_known_bits sum(ph_known_bits a, ph_known_bits b, unsigned carry)
{
    uint64_t low = a.ones + b.ones + carry, high = largest(a) + largest(b) + carry;
    uint64_t unsure = (a.ones ^ largest(a)) | (b.ones ^ largest(b)) | (low ^ high);
    return (ph_known_bits){~low & ~unsure, low & ~unsure};
}

static ph_known_bits product(ph_known_bits a, ph_known_bits b)
{
    uint64_t limit = 0;
    bool overflows = __builtin_mul_overflow(largest(a), largest(b), &limit);
    ph_known_bits result = overflows ? nothing : at_most(limit);

    /* The unknown bits of one factor are shifted up by the other's trailing zeros. */
    uint64_t sure = ph_width_mask(trailing_ones(a.zeros | a.ones) + trailing_ones(b.zeros)) &
                    ph_width_mask(trailing_ones(b.zeros | b.ones) + trailing_ones(a.zeros));
    result.zeros |= ~(a.ones * b.ones) & sure;
    result.ones = a.ones * b.ones & sure;
    return result;
}

static ph_known_bits remainder_of(ph_known_bits a, ph_known_bits b)
{
    if (largest(b) == 0)
        return nothing;
    uint64_t kept = ph_width_mask(trailing_ones(b.zeros));
    uint64_t limit = largest(a) < largest(b) ? largest(a) : largest(b) - 1;
    return (ph_known_bits){at_most(limit).zeros | (a.zeros & kept), a.ones & kept};
}

static ph_known_bits shifted_by(ph_op op, ph_known_bits a, unsigned count, unsigned width)
{
    if (op == PH_OP_SHL)
        return (ph_known_bits){~(largest(a) << count), a.ones << count};
    ph_known_bits result = {~(largest(a) >> count), a.ones >> count};
    return op == PH_OP_ASHR ? sign_extended(result, width - count) : result;
}

static ph_known_bits shifted(ph_op op, ph_known_bits a, ph_known_bits count, unsigned width)
{
    /* An oversized shift may give any bits at all, and the program may go on to mask them. */
    if (largest(count) >= width)
        return nothing;
    ph_known_bits result = everything;
    for (uint64_t n = count.ones; n <= largest(count); n++)
        if (!(n & count.zeros) && !(~n & count.ones))
            result = common(result, shifted_by(op, a, (unsigned)n, width));
    return result;
}

static ph_known_bits field(walk *state, const ph_value *value, ph_known_bits base)
{
    unsigned width = value->type->width;
    ph_known_bits offset = visit(state, value->operands[1], 1);
    ph_known_bits count = visit(state, value->operands[2], 1);
    if (largest(offset) > width || largest(count) > width - largest(offset))
        return nothing;
    if (largest(count) == 0)
        return exactly(0);

    ph_known_bits bits = shifted(PH_OP_LSHR, base, offset, width);
    unsigned longest = (unsigned)largest(count);
    if (value->op == PH_OP_FIELD_SEXTRACT)
        return is_exact(count) ? sign_extended(bits, longest) : nothing;
    return (ph_known_bits){bits.zeros | ~ph_width_mask(longest),
                           bits.ones & ph_width_mask((unsigned)count.ones)};
}

static ph_known_bits combined(ph_op op, ph_known_bits a, ph_known_bits b, unsigned width)
{
    switch (op) {
    case PH_OP_AND: return (ph_known_bits){a.zeros | b.zeros, a.ones & b.ones};
    case PH_OP_OR: return (ph_known_bits){a.zeros & b.zeros, a.ones | b.ones};
    case PH_OP_XOR:
        return (ph_known_bits){(a.zeros & b.zeros) | (a.ones & b.ones),
                               (a.zeros & b.ones) | (a.ones & b.zeros)};
    case PH_OP_ADD: return sum(a, b, 0);
    case PH_OP_SUB: return sum(a, inverted(b), 1);
    case PH_OP_MUL: return product(a, b);
    case PH_OP_UDIV: return at_most(largest(a) / (b.ones ? b.ones : 1));
    case PH_OP_UREM: return remainder_of(a, b);
    case PH_OP_UMAX: return common(a, b);
    case PH_OP_UMIN:
        return (ph_known_bits){(a.zeros & b.zeros) | at_most(largest(a)).zeros |
                                   at_most(largest(b)).zeros,
                               a.ones & b.ones};
    default: return shifted(op, a, b, width);
    }
}

static ph_known_bits of_one_operand(walk *state, const ph_value *value, lane_set lanes)
{
    ph_known_bits a = visit(state, value->operands[0], lanes);
    switch (value->op) {
    case PH_OP_NOT: return inverted(a);
    case PH_OP_NEG: return sum(exactly(0), inverted(a), 1);
    case PH_OP_SEXT: return sign_extended(a, value->operands[0]->type->width);
    case PH_OP_BIT_COUNT: return at_most((uint64_t)__builtin_popcountll(largest(a)));
    case PH_OP_LOWEST_BIT: return a.ones ? at_most(trailing_ones(~a.ones)) : nothing;
    case PH_OP_HIGHEST_BIT:
        return a.ones ? at_most(63 - (uint64_t)__builtin_clzll(largest(a))) : nothing;
    case PH_OP_FIELD_UEXTRACT:
    case PH_OP_FIELD_SEXTRACT: return field(state, value, a);
    default: return a;
    }
}

static ph_known_bits of_both(walk *state, ph_value *a, lane_set a_lanes, ph_value *b,
                             lane_set b_lanes)
{
    /* In this order, since the first may use up the visits. */
    ph_known_bits first = visit(state, a, a_lanes);
    return common(first, visit(state, b, b_lanes));
}

static ph_known_bits of_construct(walk *state, const ph_value *value, lane_set lanes)
{
    ph_known_bits result = everything;
    for (uint32_t i = 0; i < value->count; i++) {
        unsigned count = value->operands[i]->type->lanes;
        result = common(result, visit(state, value->operands[i], lanes & ((1U << count) - 1)));
        lanes >>= count;
    }
    return result;
}

static ph_known_bits of_extract(walk *state, const ph_value *value, lane_set lanes)
{
    const ph_path *path = value->operands[1]->path;
    if (!ph_is_numeric(value->operands[0]->type))
        return nothing;
    return visit(state, value->operands[0], path->length ? 1U << path->indices[0] : lanes);
}

static ph_known_bits of_shuffle(walk *state, const ph_value *value, lane_set lanes)
{
    const ph_path *mask = value->operands[2]->path;
    lane_set sources = 0;
    for (uint32_t i = 0; i < mask->length; i++) {
        if (!(lanes >> i & 1))
            continue;
        if (mask->indices[i] == PH_NO_LANE)
            return nothing;
        sources |= 1U << mask->indices[i];
    }
    unsigned split = value->operands[0]->type->lanes;
    return of_both(state, value->operands[0], sources & ((1U << split) - 1), value->operands[1],
                   sources >> split);
}

static ph_known_bits of_instruction(walk *state, const ph_value *value, lane_set lanes)
{
    switch (value->op) {
    case PH_OP_AND:
    case PH_OP_OR:
    case PH_OP_XOR:
    case PH_OP_ADD:
    case PH_OP_SUB:
    case PH_OP_MUL:
    case PH_OP_UDIV:
    case PH_OP_UREM:
    case PH_OP_UMIN:
    case PH_OP_UMAX:
    case PH_OP_SHL:
    case PH_OP_LSHR:
    case PH_OP_ASHR: {
        ph_known_bits a = visit(state, value->operands[0], lanes);
        return combined(value->op, a, visit(state, value->operands[1], lanes), value->type->width);
    }
    case PH_OP_COPY:
    case PH_OP_NOT:
    case PH_OP_NEG:
    case PH_OP_ZEXT:
    case PH_OP_SEXT:
    case PH_OP_TRUNC:
    case PH_OP_BIT_COUNT:
    case PH_OP_LOWEST_BIT:
    case PH_OP_HIGHEST_BIT:
    case PH_OP_FIELD_UEXTRACT:
    case PH_OP_FIELD_SEXTRACT: return of_one_operand(state, value, lanes);
    case PH_OP_SELECT:
    case PH_OP_CHOOSE: return of_both(state, value->operands[1], lanes, value->operands[2], lanes);
    case PH_OP_CONSTRUCT: return of_construct(state, value, lanes);
    case PH_OP_EXTRACT: return of_extract(state, value, lanes);
    case PH_OP_SHUFFLE: return of_shuffle(state, value, lanes);
    default: return nothing;
    }
}

static ph_known_bits visit(walk *state, ph_value *value, lane_set lanes)
{
    if (!lanes)
        return everything;
    value = ph_resolve(value);
    ph_known_bits result = nothing;
    if (ph_is_big(value->type))
        return nothing;
    if (value->op == PH_OP_CONSTANT) {
        result = everything;
        for (; lanes; lanes &= lanes - 1)
            result = common(result, exactly(value->lanes[__builtin_ctz(lanes)]));
    } else if (state->depth < DEEPEST && state->visits < MOST_VISITS &&
               !(value->flags & (PH_SEALED | PH_PINNED | PH_RELAXED))) {
        state->visits++;
        state->depth++;
        result = of_instruction(state, value, lanes);
        state->depth--;
    }
    uint64_t mask = ph_width_mask(value->type->width);
    return (ph_known_bits){result.zeros | ~mask, result.ones & mask};
}

ph_known_bits ph_compute_known_bits(ph_value *value)
{
    const ph_type *type = value->type;
    if (type->kind != PH_TYPE_INT && type->kind != PH_TYPE_BOOL)
        return nothing;
    ph_known_bits result = visit(&(walk){0}, value, (1U << type->lanes) - 1);
    result.zeros &= ph_width_mask(type->width);
    return result;
}
