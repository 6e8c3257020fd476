/* Float rounding against MPFR's own emulation of the IEEE formats. */
#include "fixture.h"

#include "ir/evaluate.h"
#include "ir/float_bits.h"

#include <math.h>
#include <mpfr.h>

enum { HALF_INFINITY = 0x7c00, HALF_SIGN = 0x8000 };

static void every_half_has_its_value(void **state)
{
    (void)state;
    for (unsigned bits = 0; bits <= UINT16_MAX; bits++) {
        int exponent = (int)(bits >> 10 & 31), fraction = (int)(bits & 1023);
        double number = ph_float_from_bits(bits, 16);
        double magnitude = exponent == 31  ? INFINITY
                           : exponent == 0 ? ldexp(fraction, -24)
                                           : ldexp(1024 + fraction, exponent - 25);
        bool is_nan = exponent == 31 && fraction;
        assert_true(is_nan ? isnan(number) : number == (bits & HALF_SIGN ? -magnitude : magnitude));
        assert_int_equal(ph_float_to_bits(number, 16), is_nan ? 0x7e00 : bits);
        assert_int_equal(ph_float_is_normal(bits, 16), exponent != 0 && exponent != 31);
    }
}

static void every_gap_between_halves_rounds_to_nearest_even(void **state)
{
    (void)state;
    for (unsigned below = 0; below < HALF_INFINITY; below++) {
        double above = below + 1 == HALF_INFINITY ? 65536 : ph_float_from_bits(below + 1, 16);
        double tie = (ph_float_from_bits(below, 16) + above) / 2;
        assert_int_equal(ph_float_to_bits(nextafter(tie, 0), 16), below);
        assert_int_equal(ph_float_to_bits(tie, 16), below + below % 2);
        assert_int_equal(ph_float_to_bits(-nextafter(tie, above), 16), HALF_SIGN | (below + 1));
    }
    assert_int_equal(ph_float_to_bits(1e300, 16), HALF_INFINITY);
    assert_int_equal(ph_float_to_bits(-1e-320, 16), HALF_SIGN);
    assert_int_equal(ph_float_to_bits(-NAN, 32), 0x7fc00000);
    assert_int_equal(ph_float_to_bits(-NAN, 64), 0x7ff8000000000000);
}

static int apply(ph_op op, mpfr_ptr result, mpfr_t *x)
{
    switch (op) {
    case PH_OP_FADD: return mpfr_add(result, x[0], x[1], MPFR_RNDN);
    case PH_OP_FSUB: return mpfr_sub(result, x[0], x[1], MPFR_RNDN);
    case PH_OP_FMUL: return mpfr_mul(result, x[0], x[1], MPFR_RNDN);
    case PH_OP_FDIV: return mpfr_div(result, x[0], x[1], MPFR_RNDN);
    case PH_OP_FREM: return mpfr_fmod(result, x[0], x[1], MPFR_RNDN);
    case PH_OP_FUSED_FMA: return mpfr_fma(result, x[0], x[1], x[2], MPFR_RNDN);
    case PH_OP_SQRT: return mpfr_sqrt(result, x[0], MPFR_RNDN);
    case PH_OP_RSQRT: return mpfr_rec_sqrt(result, x[0], MPFR_RNDN);
    case PH_OP_EXP2: return mpfr_exp2(result, x[0], MPFR_RNDN);
    case PH_OP_LOG: return mpfr_log(result, x[0], MPFR_RNDN);
    case PH_OP_SIN: return mpfr_sin(result, x[0], MPFR_RNDN);
    default: return mpfr_set(result, x[0], MPFR_RNDN);
    }
}

static void set_operand(mpfr_ptr x, ph_op op, uint64_t bits, unsigned width)
{
    if (op == PH_OP_UTOF)
        mpfr_set_uj(x, bits, MPFR_RNDN);
    else if (op == PH_OP_STOF)
        mpfr_set_sj(x, ph_sign_extend(bits, width), MPFR_RNDN);
    else
        mpfr_set_d(x, ph_float_from_bits(bits, width), MPFR_RNDN);
}

static double reference(ph_op op, const ph_lane *lane, bool *is_exact)
{
    mpfr_prec_t digits = lane->result_width == 16 ? 11 : lane->result_width == 32 ? 24 : 53;
    mpfr_exp_t largest = (mpfr_exp_t)1 << (lane->result_width - digits - 1);
    mpfr_t x[3], result;
    mpfr_init2(result, digits);
    for (int i = 0; i < 3; i++) {
        mpfr_init2(x[i], 64);
        set_operand(x[i], op, lane->bits[i], lane->widths[i]);
    }
    int error = apply(op, result, x);

    mpfr_exp_t old_smallest = mpfr_get_emin(), old_largest = mpfr_get_emax();
    mpfr_set_emin(4 - largest - digits);
    mpfr_set_emax(largest);
    error = mpfr_check_range(result, error, MPFR_RNDN);
    *is_exact = mpfr_subnormalize(result, error, MPFR_RNDN) == 0;
    mpfr_set_emin(old_smallest);
    mpfr_set_emax(old_largest);

    double number = mpfr_get_d(result, MPFR_RNDN);
    mpfr_clears(x[0], x[1], x[2], result, (mpfr_ptr)NULL);
    return number;
}

static void check(ph_op op, ph_lane lane)
{
    bool is_exact = false;
    double expected = reference(op, &lane, &is_exact);
    for (int may_round = 0; may_round < 2; may_round++) {
        lane.flags = may_round ? PH_NOFLUSH | PH_NEAREST : PH_NOFLUSH;
        uint64_t result = 0;
        bool folds = ph_evaluate_lane(op, &lane, &result);
        if (folds != (isfinite(expected) && (is_exact || may_round)) ||
            (folds && result != ph_float_to_bits(expected, lane.result_width)))
            fail_msg("%s of %#llx, %#llx, %#llx to %d bits is %a", ph_operators[op].name,
                     (unsigned long long)lane.bits[0], (unsigned long long)lane.bits[1],
                     (unsigned long long)lane.bits[2], lane.result_width, expected);
    }
}

/* Often near 1 and with few digits, so that exact results and ties come up. */
static uint64_t random_finite(fixture *test, unsigned width)
{
    for (;;) {
        uint64_t bits = random_lane(test, width);
        if (random_below(test, 2))
            bits = ph_float_to_bits(ldexp((double)ph_sign_extend(random_lane(test, 27), 27),
                                          -(int)random_below(test, 30)),
                                    width);
        if (isfinite(ph_float_from_bits(bits, width)))
            return bits;
    }
}

static void arithmetic_is_correctly_rounded(void **state)
{
    static const ph_op operators[] = {PH_OP_FADD, PH_OP_FSUB,      PH_OP_FMUL, PH_OP_FDIV,
                                      PH_OP_FREM, PH_OP_FUSED_FMA, PH_OP_SQRT, PH_OP_RSQRT,
                                      PH_OP_EXP2, PH_OP_LOG,       PH_OP_SIN};
    for (unsigned i = 0; i < 60000; i++) {
        uint8_t width = (uint8_t)(16 << i % 3);
        ph_lane lane = {.result_width = width, .widths = {width, width, width}};
        for (int n = 0; n < 3; n++)
            lane.bits[n] = random_finite(*state, width);
        check(operators[i % PH_COUNT_OF(operators)], lane);
    }
}

static void exp2_of_every_half_is_correctly_rounded(void **state)
{
    (void)state;
    for (unsigned bits = 0; bits <= UINT16_MAX; bits++)
        if ((bits & HALF_INFINITY) != HALF_INFINITY)
            check(PH_OP_EXP2, (ph_lane){.result_width = 16, .widths = {16}, .bits = {bits}});
}

static void conversions_round_once(void **state)
{
    fixture *test = *state;
    for (unsigned i = 0; i < 30000; i++) {
        uint8_t to = (uint8_t)(16 << i % 3), from = (uint8_t)(16 << (i + 1 + i % 2) % 3);
        check(PH_OP_FCONVERT, (ph_lane){0, to, {from}, {random_finite(test, from)}});

        /* A few scattered bits make ties, and near-ties that a double cannot tell from them. */
        uint64_t bits = random_lane(test, 64);
        bits = i % 4 ? bits : (bits & -bits) | (bits & -bits) >> 24 | (i >> 2 & 1);
        from = i % 5 ? 64 : (uint8_t)(1 + random_below(test, 64));
        ph_lane lane = {0, to, {from, 1, 1}, {bits & ph_width_mask(from)}};
        check(PH_OP_UTOF, lane);
        check(PH_OP_STOF, lane);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_half_has_its_value),
        TEST(every_gap_between_halves_rounds_to_nearest_even),
        TEST(arithmetic_is_correctly_rounded),
        TEST(exp2_of_every_half_is_correctly_rounded),
        TEST(conversions_round_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
