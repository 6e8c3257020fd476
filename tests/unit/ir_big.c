/* Integers that trap, are unbounded or are wide, against the compiler's 128-bit arithmetic. */
#include "fixture.h"

#include "ir/big.h"
#include "ir/constant.h"
#include "ir/evaluate.h"
#include "ir/memory.h"

__extension__ typedef __int128 wide;
__extension__ typedef unsigned __int128 unsigned_wide;

enum { TRIES = 2000 };

static const ph_op operators[] = {PH_OP_ADD,  PH_OP_SUB,       PH_OP_MUL,  PH_OP_UDIV, PH_OP_UREM,
                                  PH_OP_SDIV, PH_OP_FLOOR_DIV, PH_OP_SREM, PH_OP_SMOD, PH_OP_AND,
                                  PH_OP_OR,   PH_OP_XOR,       PH_OP_SHL,  PH_OP_LSHR, PH_OP_ASHR,
                                  PH_OP_EQ,   PH_OP_ULT,       PH_OP_SLT,  PH_OP_SMIN, PH_OP_UMAX};

static ph_value *constant_of(ph_module *module, const ph_type *type, wide number)
{
    unsigned_wide magnitude = number < 0 ? -(unsigned_wide)number : (unsigned_wide)number;
    mp_limb_t limbs[] = {(mp_limb_t)magnitude, (mp_limb_t)(magnitude >> 64)};
    mpz_t view;
    return ph_integer_constant(module, type, mpz_roinit_n(view, limbs, number < 0 ? -2 : 2));
}

static ph_value *evaluate(ph_module *module, ph_op op, const ph_type *type, wide a, wide b)
{
    ph_value *operands[] = {constant_of(module, type, a), constant_of(module, type, b)};
    bool compares = *ph_operators[op].signature == 'b';
    return ph_evaluate(module, &(ph_value){.op = (uint8_t)op,
                                           .type = compares ? module->bool_type : type,
                                           .operands = operands,
                                           .count = 2});
}

/* On the numbers themselves. Returns false for a zero divisor, or a result past 128 bits. */
static bool exact(ph_op op, wide a, wide b, wide *result)
{
    bool rounds_down = b && a % b && (a < 0) != (b < 0);
    switch (op) {
    case PH_OP_ADD: *result = a + b; return true;
    case PH_OP_SUB: *result = a - b; return true;
    case PH_OP_MUL: return !__builtin_mul_overflow(a, b, result);
    case PH_OP_UDIV:
    case PH_OP_SDIV: *result = b ? a / b : 0; return b;
    case PH_OP_FLOOR_DIV: *result = b ? a / b - rounds_down : 0; return b;
    case PH_OP_UREM:
    case PH_OP_SREM: *result = b ? a % b : 0; return b;
    case PH_OP_SMOD: *result = b ? a % b + (rounds_down ? b : 0) : 0; return b;
    case PH_OP_AND: *result = a & b; return true;
    case PH_OP_OR: *result = a | b; return true;
    case PH_OP_XOR: *result = a ^ b; return true;
    case PH_OP_SHL: *result = (wide)((unsigned_wide)a << b); return true;
    case PH_OP_LSHR:
    case PH_OP_ASHR: *result = a >> b; return true;
    case PH_OP_EQ: *result = a == b; return true;
    case PH_OP_ULT:
    case PH_OP_SLT: *result = a < b; return true;
    case PH_OP_SMIN: *result = a < b ? a : b; return true;
    default: *result = a < b ? b : a; return true;
    }
}

static bool is_unsigned(ph_op op)
{
    return ph_operators[op].name[0] == 'u' || op == PH_OP_LSHR;
}

static void expect(ph_module *module, const ph_value *actual, const ph_type *type, wide expected)
{
    assert_non_null(actual);
    const ph_type *result = actual->type == module->bool_type ? module->bool_type : type;
    assert_ptr_equal(actual, constant_of(module, result, expected));
}

/* Up to 90 bits, and often next to a word's limits. */
static wide random_number(fixture *test)
{
    wide number = random_lane(test, 64);
    if (random_below(test, 3) == 0)
        number += (wide)random_lane(test, 26) << 64;
    return random_below(test, 2) ? number : -number;
}

static void unbounded_integers_are_exact(void **state)
{
    fixture *test = *state;
    ph_module *module = ph_new_module(&test->context);
    const ph_type *type = ph_unbounded_type(module);
    for (size_t i = 0; i < TRIES * PH_COUNT_OF(operators); i++) {
        ph_op op = operators[i % PH_COUNT_OF(operators)];
        wide a = random_number(test), expected;
        wide b = ph_op_is(op, PH_TRAIT_SHIFT) ? random_below(test, 30) : random_number(test);
        const ph_value *actual = evaluate(module, op, type, a, b);
        if (!is_unsigned(op) && exact(op, a, b, &expected))
            expect(module, actual, type, expected);
        else if (op != PH_OP_MUL)
            assert_null(actual);
    }
    assert_null(evaluate(module, PH_OP_SHL, type, 1, PH_MOST_INTEGER_BITS));
}

static void wide_integers_wrap(void **state)
{
    fixture *test = *state;
    ph_module *module = ph_new_module(&test->context);
    const ph_type *type = ph_wrapping_type(module, 92);
    wide mask = ((wide)1 << 92) - 1;
    for (size_t i = 0; i < TRIES * PH_COUNT_OF(operators); i++) {
        ph_op op = operators[i % PH_COUNT_OF(operators)];
        wide a = random_number(test), expected;
        wide b = ph_op_is(op, PH_TRAIT_SHIFT) ? random_below(test, 92) : random_number(test);
        const ph_value *actual = evaluate(module, op, type, a, b);
        if (op == PH_OP_MUL)
            expect(module, actual, type, (wide)((unsigned_wide)a * (unsigned_wide)b) & mask);
        else if ((op == PH_OP_SREM || op == PH_OP_SMOD) && (a < 0 || b < 0))
            continue;
        else if (is_unsigned(op) ? exact(op, a & mask, b & mask, &expected)
                                 : exact(op, a, b, &expected))
            expect(module, actual, type, expected & mask);
        else
            assert_null(actual);
    }
    assert_null(evaluate(module, PH_OP_SHL, type, 1, 92));
    assert_null(evaluate(module, PH_OP_SDIV, type, -((wide)1 << 91), -1));
}

static void wide_integers_saturate(void **state)
{
    fixture *test = *state;
    ph_module *module = ph_new_module(&test->context);
    const ph_type *type = ph_wrapping_type(module, 92);
    wide half = (wide)1 << 91;
    expect(module, evaluate(module, PH_OP_UADD_SAT, type, half, half), type, 2 * half - 1);
    expect(module, evaluate(module, PH_OP_UADD_SAT, type, half, 1), type, half + 1);
    expect(module, evaluate(module, PH_OP_USUB_SAT, type, 1, half), type, 0);
    expect(module, evaluate(module, PH_OP_SADD_SAT, type, half - 2, 5), type, half - 1);
    expect(module, evaluate(module, PH_OP_SSUB_SAT, type, 2 - half, 5), type, -half);
    expect(module, evaluate(module, PH_OP_SSUB_SAT, type, 2, 5), type, -3);
}

static void trapping_integers_fail(void **state)
{
    fixture *test = *state;
    ph_module *module = ph_new_module(&test->context);
    const ph_type *type = ph_trap_type(module);
    for (unsigned i = 0; i < 5 * TRIES; i++) {
        ph_op op = operators[i % 5];
        wide a = random_lane(test, 64), b = random_lane(test, 64), expected;
        const ph_value *actual = evaluate(module, op, type, a, b);
        if (exact(op, a, b, &expected) && expected >= 0 && expected <= UINT64_MAX)
            expect(module, actual, type, expected);
        else
            assert_null(actual);
    }
    expect(module, evaluate(module, PH_OP_SHL, type, 3, 63), type, (wide)1 << 63);
    assert_null(evaluate(module, PH_OP_LSHR, type, 3, 64));
}

static void what_may_fail_has_an_effect(void **state)
{
    const char *text = "function &0(%0: trap, %1: int, %2: i65): void {\n"
                       "^0:\n"
                       "    %3: trap = add %0, trap 1\n"
                       "    %4: trap = udiv %0, %0\n"
                       "    %5: trap = shl %0, trap 64\n"
                       "    %6: int = floor_div %1, int 0\n"
                       "    %7: trap = add failure_covered %0, trap 1\n"
                       "    %8: trap = udiv %0, trap 2\n"
                       "    %9: int = smod %1, int -0x10000000000000000\n"
                       "    %10: int = mul %1, %1\n"
                       "    %11: i65 = add %2, i65 0x1ffffffffffffffff\n"
                       "    return\n"
                       "}\n";
    ph_module *module = parse(*state, text);
    assert_non_null(strstr(print(module), text));
    unsigned place = 0;
    PH_EACH_VALUE (value, module->functions.items[0]->entry)
        assert_int_equal(ph_has_effect(value), place++ < 4 || value->op == PH_OP_RETURN);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(unbounded_integers_are_exact), TEST(wide_integers_wrap),
        TEST(wide_integers_saturate),       TEST(trapping_integers_fail),
        TEST(what_may_fail_has_an_effect),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
