/* Integers and booleans of any width up to 64. Results are cut to their width by the caller. */
#include "ir/evaluate/evaluators.h"

static bool fits_signed(int64_t number, unsigned width)
{
    return ph_sign_extend((uint64_t)number & ph_width_mask(width), width) == number;
}

static bool wraps_unsigned(ph_op op, uint64_t a, uint64_t b, unsigned width)
{
    uint64_t exact = 0;
    bool overflows = op == PH_OP_ADD   ? __builtin_add_overflow(a, b, &exact)
                     : op == PH_OP_SUB ? __builtin_sub_overflow(a, b, &exact)
                                       : __builtin_mul_overflow(a, b, &exact);
    return overflows || exact > ph_width_mask(width);
}

static bool wraps_signed(ph_op op, int64_t a, int64_t b, unsigned width)
{
    int64_t exact = 0;
    bool overflows = op == PH_OP_ADD   ? __builtin_add_overflow(a, b, &exact)
                     : op == PH_OP_SUB ? __builtin_sub_overflow(a, b, &exact)
                                       : __builtin_mul_overflow(a, b, &exact);
    return overflows || !fits_signed(exact, width);
}

/* Adds, subtracts or multiplies. */
static bool wrapping(ph_op op, uint64_t a, uint64_t b, unsigned width, ph_flags flags,
                     uint64_t *result)
{
    *result = op == PH_OP_ADD ? a + b : op == PH_OP_SUB ? a - b : a * b;
    if (flags & PH_NO_UNSIGNED_WRAP && wraps_unsigned(op, a, b, width))
        return false;
    return !(flags & PH_NO_SIGNED_WRAP &&
             wraps_signed(op, ph_sign_extend(a, width), ph_sign_extend(b, width), width));
}

static bool divide(ph_op op, uint64_t a, uint64_t b, unsigned width, uint64_t *result)
{
    if (b == 0)
        return false;
    uint64_t sign = (uint64_t)1 << (width - 1);
    if (op == PH_OP_SDIV || op == PH_OP_FLOOR_DIV) {
        if (a == sign && b == ph_width_mask(width))
            return false;
        int64_t x = ph_sign_extend(a, width), y = ph_sign_extend(b, width);
        *result = (uint64_t)(x / y - (op == PH_OP_FLOOR_DIV && x % y && (x < 0) != (y < 0)));
        return true;
    }
    *result = op == PH_OP_UDIV ? a / b : a % b;
    /* Vulkan leaves a signed remainder undefined if either operand is negative. */
    return op == PH_OP_UDIV || op == PH_OP_UREM || !((a | b) & sign);
}

static uint64_t shift_in_sign(uint64_t bits, unsigned count, unsigned width)
{
    return (uint64_t)ph_sign_extend(bits >> count, width - count) & ph_width_mask(width);
}

static bool shift(ph_op op, const ph_lane *lane, uint64_t *result)
{
    unsigned width = lane->result_width;
    if (lane->bits[1] >= width)
        return false;
    uint64_t a = lane->bits[0];
    unsigned count = (unsigned)lane->bits[1];
    if (op != PH_OP_SHL) {
        *result = op == PH_OP_LSHR ? a >> count : shift_in_sign(a, count, width);
        return true;
    }
    *result = a << count & ph_width_mask(width);
    return !(lane->flags & PH_NO_UNSIGNED_WRAP && *result >> count != a) &&
           !(lane->flags & PH_NO_SIGNED_WRAP && shift_in_sign(*result, count, width) != a);
}

static bool bit_field(ph_op op, const ph_lane *lane, uint64_t *result)
{
    bool inserts = op == PH_OP_FIELD_INSERT;
    uint64_t base = lane->bits[0];
    uint64_t offset = lane->bits[1 + inserts], count = lane->bits[2 + inserts];
    if (offset > lane->result_width || count > lane->result_width - offset)
        return false;

    uint64_t mask = ph_width_mask((unsigned)count);
    if (count == 0)
        *result = inserts ? base : 0;
    else if (inserts)
        *result = (base & ~(mask << offset)) | (lane->bits[1] & mask) << offset;
    else if (op == PH_OP_FIELD_UEXTRACT)
        *result = base >> offset & mask;
    else
        *result = (uint64_t)ph_sign_extend(base >> offset & mask, (unsigned)count);
    return true;
}

/* Flipping the sign bit, which is `bias`, turns the signed order into the unsigned one. */
static bool clamp(const uint64_t *bits, uint64_t bias, uint64_t *result)
{
    uint64_t x = bits[0] ^ bias, low = bits[1] ^ bias, high = bits[2] ^ bias;
    *result = (x < low ? low : x > high ? high : x) ^ bias;
    return low <= high;
}

static uint64_t reversed(uint64_t bits, unsigned width)
{
    uint64_t result = 0;
    for (unsigned i = 0; i < width; i++)
        result = result << 1 | (bits >> i & 1);
    return result;
}

static uint64_t highest_bit(uint64_t bits)
{
    return bits ? 63 - (uint64_t)__builtin_clzll(bits) : UINT64_MAX;
}

static uint64_t signed_saturated(uint64_t a, uint64_t b, bool subtracts, unsigned width)
{
    uint64_t sign = (uint64_t)1 << (width - 1), wrapped = subtracts ? a - b : a + b;
    bool overflows = (subtracts ? a ^ b : ~(a ^ b)) & (a ^ wrapped) & sign;
    return !overflows ? wrapped : a & sign ? sign : sign - 1;
}

/* The operators that are defined for all operands. */
static bool total(ph_op op, const ph_lane *lane, uint64_t *result)
{
    unsigned width = lane->widths[0];
    uint64_t a = lane->bits[0], b = lane->bits[1];
    int64_t signed_a = ph_sign_extend(a, width), signed_b = ph_sign_extend(b, width);
    switch (op) {
    case PH_OP_SELECT: *result = a ? b : lane->bits[2]; break;
    case PH_OP_AND: *result = a & b; break;
    case PH_OP_OR: *result = a | b; break;
    case PH_OP_XOR: *result = a ^ b; break;
    case PH_OP_NOT: *result = ~a; break;
    case PH_OP_EQ: *result = a == b; break;
    case PH_OP_NE: *result = a != b; break;
    case PH_OP_ULT: *result = a < b; break;
    case PH_OP_ULE: *result = a <= b; break;
    case PH_OP_SLT: *result = signed_a < signed_b; break;
    case PH_OP_SLE: *result = signed_a <= signed_b; break;
    case PH_OP_UMIN: *result = a < b ? a : b; break;
    case PH_OP_UMAX: *result = a < b ? b : a; break;
    case PH_OP_SMIN: *result = signed_a < signed_b ? a : b; break;
    case PH_OP_SMAX: *result = signed_a < signed_b ? b : a; break;
    case PH_OP_SIGN: *result = signed_a < 0 ? UINT64_MAX : a != 0; break;
    case PH_OP_UADD_SAT: *result = b > ph_width_mask(width) - a ? UINT64_MAX : a + b; break;
    case PH_OP_USUB_SAT: *result = a < b ? 0 : a - b; break;
    case PH_OP_SADD_SAT:
    case PH_OP_SSUB_SAT: *result = signed_saturated(a, b, op == PH_OP_SSUB_SAT, width); break;
    case PH_OP_BIT_REVERSE: *result = reversed(a, width); break;
    case PH_OP_LOWEST_BIT: *result = highest_bit(a & -a); break;
    case PH_OP_HIGHEST_BIT: *result = highest_bit(a); break;
    case PH_OP_HIGHEST_NONSIGN_BIT:
        *result = highest_bit(signed_a < 0 ? ~(uint64_t)signed_a : a);
        break;
    case PH_OP_ZEXT:
    case PH_OP_TRUNC: *result = a; break;
    case PH_OP_SEXT: *result = (uint64_t)signed_a; break;
    default: return false;
    }
    return true;
}

bool ph_evaluate_integer_lane(ph_op op, const ph_lane *lane, uint64_t *result)
{
    unsigned width = lane->result_width;
    uint64_t a = lane->bits[0], sign = (uint64_t)1 << (width - 1);
    switch (op) {
    case PH_OP_ADD:
    case PH_OP_SUB:
    case PH_OP_MUL: return wrapping(op, a, lane->bits[1], width, lane->flags, result);
    case PH_OP_NEG: return wrapping(PH_OP_SUB, 0, a, width, lane->flags, result);
    case PH_OP_ABS:
        *result = a & sign ? -a : a;
        return a != sign || !(lane->flags & PH_NO_SIGNED_WRAP);
    case PH_OP_UDIV:
    case PH_OP_SDIV:
    case PH_OP_UREM:
    case PH_OP_SREM:
    case PH_OP_SMOD:
    case PH_OP_FLOOR_DIV: return divide(op, a, lane->bits[1], width, result);
    case PH_OP_SHL:
    case PH_OP_LSHR:
    case PH_OP_ASHR: return shift(op, lane, result);
    case PH_OP_UCLAMP: return clamp(lane->bits, 0, result);
    case PH_OP_SCLAMP: return clamp(lane->bits, sign, result);
    case PH_OP_BIT_COUNT:
        *result = (uint64_t)__builtin_popcountll(a);
        return *result <= ph_width_mask(width);
    case PH_OP_FIELD_INSERT:
    case PH_OP_FIELD_UEXTRACT:
    case PH_OP_FIELD_SEXTRACT: return bit_field(op, lane, result);
    default: return total(op, lane, result);
    }
}

ph_value *ph_evaluate_reduction(ph_module *module, const ph_value *value)
{
    const ph_value *vector = value->operands[0];
    uint64_t truths = 0;
    for (unsigned i = 0; i < vector->type->lanes; i++)
        truths += vector->lanes[i];
    return ph_bool(module, value->op == PH_OP_ANY ? truths > 0 : truths == vector->type->lanes);
}

/* The bits of the unsigned product from `width` upwards. */
static uint64_t high_product(uint64_t a, uint64_t b, unsigned width)
{
    uint64_t a_low = a & UINT32_MAX, b_low = b & UINT32_MAX, a_high = a >> 32, b_high = b >> 32;
    uint64_t middle = a_high * b_low + (a_low * b_low >> 32);
    uint64_t other_middle = a_low * b_high + (middle & UINT32_MAX);
    uint64_t top = a_high * b_high + (middle >> 32) + (other_middle >> 32);
    return width == 64 ? top : top << (64 - width) | a * b >> width;
}

ph_value *ph_evaluate_integer_pair(ph_module *module, const ph_value *value)
{
    const ph_type *type = value->operands[0]->type;
    unsigned width = type->width;
    uint64_t low[PH_MAX_LANES], high[PH_MAX_LANES];
    for (unsigned i = 0; i < type->lanes; i++) {
        uint64_t a = value->operands[0]->lanes[i], b = value->operands[1]->lanes[i];
        if (value->op == PH_OP_ADD_CARRY || value->op == PH_OP_SUB_BORROW) {
            ph_op op = value->op == PH_OP_ADD_CARRY ? PH_OP_ADD : PH_OP_SUB;
            high[i] = !wrapping(op, a, b, width, PH_NO_UNSIGNED_WRAP, &low[i]);
            continue;
        }
        low[i] = a * b;
        high[i] = high_product(a, b, width);
        /* Read as unsigned, a negative factor is too large by 2^width. */
        if (value->op == PH_OP_SMUL_WIDE)
            high[i] -= (a >> (width - 1)) * b + (b >> (width - 1)) * a;
    }
    return ph_constant_pair(module, value->type, low, high);
}
