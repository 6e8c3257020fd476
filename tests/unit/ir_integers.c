/* Integer evaluation against 128-bit arithmetic: every 8-bit case, and samples of other widths. */
#include "fixture.h"

#include "ir/constant.h"
#include "ir/evaluate.h"

__extension__ typedef __int128 wide;
__extension__ typedef unsigned __int128 unsigned_wide;

static wide as_signed(uint64_t bits, unsigned width)
{
    return bits >> (width - 1) ? bits - ((wide)1 << width) : bits;
}

/* The true result, before any wrapping. */
static unsigned_wide unbounded(ph_op op, wide a, wide b, uint64_t count)
{
    switch (op) {
    case PH_OP_ADD: return (unsigned_wide)(a + b);
    case PH_OP_SUB: return (unsigned_wide)(a - b);
    case PH_OP_NEG: return (unsigned_wide)-a;
    case PH_OP_SHL: return (unsigned_wide)a << count;
    default: return (unsigned_wide)a * (unsigned_wide)b;
    }
}

static bool wrapping_reference(ph_op op, const ph_lane *lane, wide *result)
{
    unsigned width = lane->widths[0];
    uint64_t a = lane->bits[0], b = lane->bits[1];
    if (op == PH_OP_SHL && b >= width)
        return false;
    unsigned_wide of_unsigned = unbounded(op, a, b, b), range = (unsigned_wide)1 << width;
    unsigned_wide of_signed = unbounded(op, as_signed(a, width), as_signed(b, width), b);
    *result = (uint64_t)of_unsigned;
    return !(lane->flags & PH_NO_UNSIGNED_WRAP && of_unsigned >= range) &&
           !(lane->flags & PH_NO_SIGNED_WRAP && of_signed + range / 2 >= range);
}

static wide clamped(wide number, wide least, wide greatest)
{
    return number < least ? least : number > greatest ? greatest : number;
}

/* Returns false if the result is undefined. */
static bool reference(ph_op op, const ph_lane *lane, wide *result)
{
    unsigned width = lane->widths[0];
    wide a = lane->bits[0], b = lane->bits[1], half = (wide)1 << (width - 1);
    wide x = as_signed(lane->bits[0], width), y = as_signed(lane->bits[1], width);
    switch (op) {
    case PH_OP_UDIV: *result = b ? a / b : 0; return b != 0;
    case PH_OP_UREM: *result = b ? a % b : 0; return b != 0;
    case PH_OP_SDIV: *result = y ? x / y : 0; return y != 0 && *result < half;
    case PH_OP_SREM:
    case PH_OP_SMOD: *result = y ? x % y : 0; return x >= 0 && y > 0;
    case PH_OP_LSHR: *result = a >> b % 64; return b < width;
    case PH_OP_ASHR: *result = x >> b % 64; return b < width;
    case PH_OP_ABS:
        *result = x < 0 ? -x : x;
        return *result < half || !(lane->flags & PH_NO_SIGNED_WRAP);
    case PH_OP_SIGN: *result = (x > 0) - (x < 0); return true;
    case PH_OP_AND: *result = a & b; return true;
    case PH_OP_OR: *result = a | b; return true;
    case PH_OP_XOR: *result = a ^ b; return true;
    case PH_OP_NOT: *result = -1 - x; return true;
    case PH_OP_EQ: *result = a == b; return true;
    case PH_OP_NE: *result = a != b; return true;
    case PH_OP_ULT: *result = a < b; return true;
    case PH_OP_ULE: *result = a <= b; return true;
    case PH_OP_SLT: *result = x < y; return true;
    case PH_OP_SLE: *result = x <= y; return true;
    case PH_OP_UMIN: *result = a > b ? b : a; return true;
    case PH_OP_UMAX: *result = a > b ? a : b; return true;
    case PH_OP_SMIN: *result = x > y ? y : x; return true;
    case PH_OP_SMAX: *result = x > y ? x : y; return true;
    case PH_OP_UADD_SAT: *result = clamped(a + b, 0, 2 * half - 1); return true;
    case PH_OP_USUB_SAT: *result = clamped(a - b, 0, 2 * half - 1); return true;
    case PH_OP_SADD_SAT: *result = clamped(x + y, -half, half - 1); return true;
    case PH_OP_SSUB_SAT: *result = clamped(x - y, -half, half - 1); return true;
    default: return wrapping_reference(op, lane, result);
    }
}

static void check_all_operators(uint64_t a, uint64_t b, unsigned width)
{
    static const ph_op operators[] = {
        PH_OP_ADD,      PH_OP_SUB,      PH_OP_MUL,  PH_OP_NEG,  PH_OP_UDIV,     PH_OP_SDIV,
        PH_OP_UREM,     PH_OP_SREM,     PH_OP_SMOD, PH_OP_AND,  PH_OP_OR,       PH_OP_XOR,
        PH_OP_NOT,      PH_OP_SHL,      PH_OP_LSHR, PH_OP_ASHR, PH_OP_EQ,       PH_OP_NE,
        PH_OP_ULT,      PH_OP_ULE,      PH_OP_SLT,  PH_OP_SLE,  PH_OP_UMIN,     PH_OP_UMAX,
        PH_OP_SMIN,     PH_OP_SMAX,     PH_OP_ABS,  PH_OP_SIGN, PH_OP_UADD_SAT, PH_OP_USUB_SAT,
        PH_OP_SADD_SAT, PH_OP_SSUB_SAT,
    };
    static const ph_flags flags[] = {0, PH_NO_SIGNED_WRAP, PH_NO_UNSIGNED_WRAP};
    for (size_t i = 0; i < PH_COUNT_OF(operators) * PH_COUNT_OF(flags); i++) {
        ph_op op = operators[i / PH_COUNT_OF(flags)];
        ph_lane lane = {flags[i % PH_COUNT_OF(flags)],
                        ph_operators[op].signature[0] == 'b' ? 1 : (uint8_t)width,
                        {(uint8_t)width, (uint8_t)width},
                        {a, b}};
        wide expected = 0;
        uint64_t result = 0;
        bool is_defined = reference(op, &lane, &expected);
        if (ph_evaluate_lane(op, &lane, &result) != is_defined ||
            (is_defined && result != ((uint64_t)expected & ph_width_mask(lane.result_width))))
            fail_msg("%s of %#llx and %#llx, in %u bits with flags %#x", ph_operators[op].name,
                     (unsigned long long)a, (unsigned long long)b, width, lane.flags);
    }
}

static void every_narrow_case(void **state)
{
    (void)state;
    for (unsigned width = 1; width <= 8; width *= 2)
        for (uint64_t pair = 0; pair < 1U << 2 * width; pair++)
            check_all_operators(pair >> width, pair & ph_width_mask(width), width);
}

static void samples_of_every_width(void **state)
{
    for (unsigned width = 1; width <= 64; width++)
        for (int i = 0; i < (width % 32 ? 300 : 10000); i++) {
            uint64_t a = random_lane(*state, width);
            check_all_operators(a, random_lane(*state, width), width);
        }
}

static void wide_products(void **state)
{
    ph_module *module = parse(*state, "");
    for (unsigned i = 0; i < 20000; i++) {
        unsigned width = 1 + i / 2 % 64;
        const ph_type *type = ph_scalar_type(module, PH_TYPE_INT, width, false);
        ph_type *pair = ph_new_type(module, PH_TYPE_STRUCT);
        pair->members = (const ph_type *[]){type, type};
        pair->count = 2;
        uint64_t a = random_lane(*state, width), b = random_lane(*state, width);
        unsigned_wide product =
            i % 2 ? unbounded(PH_OP_MUL, as_signed(a, width), as_signed(b, width), 0)
                  : unbounded(PH_OP_MUL, a, b, 0);

        ph_value *operands[] = {ph_splat(module, type, a), ph_splat(module, type, b)};
        ph_value value = {.type = pair, .operands = operands, .count = 2};
        value.op = i % 2 ? PH_OP_SMUL_WIDE : PH_OP_UMUL_WIDE;
        const ph_value *result = ph_evaluate(module, &value);
        assert_ptr_equal(result->operands[0], ph_splat(module, type, (uint64_t)product));
        assert_ptr_equal(result->operands[1], ph_splat(module, type, (uint64_t)(product >> width)));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_narrow_case),
        TEST(samples_of_every_width),
        TEST(wide_products),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
