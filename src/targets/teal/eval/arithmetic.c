/* Integers of 64 and 128 bits. */
#include "targets/teal/eval/pure.h"

__extension__ typedef unsigned __int128 wide;

static const char overflows[] = "the result overflows", divides_by_zero[] = "the divisor is 0";

static uint64_t square_root(uint64_t number)
{
    uint64_t root = 0;
    for (uint64_t bit = (uint64_t)1 << 31; bit; bit >>= 1) {
        if ((root | bit) * (root | bit) <= number)
            root |= bit;
    }
    return root;
}

static uint64_t compute_infallibly(teal_op op, uint64_t a, uint64_t b)
{
    switch (op) {
    case TEAL_LT: return a < b;
    case TEAL_GT: return a > b;
    case TEAL_LE: return a <= b;
    case TEAL_GE: return a >= b;
    case TEAL_AND: return a && b;
    case TEAL_OR: return a || b;
    case TEAL_NOT: return !a;
    case TEAL_BIT_OR: return a | b;
    case TEAL_BIT_AND: return a & b;
    case TEAL_BIT_XOR: return a ^ b;
    case TEAL_BIT_NOT: return ~a;
    default: return square_root(a);
    }
}

const char *teal_compute_arithmetic(teal_computation *c)
{
    teal_op op = c->instruction->op;
    uint64_t a = c->arguments[0].number,
             b = c->arguments[teal_opcodes[op].argument_count - 1].number;
    c->results[0] = teal_number_value(0);
    uint64_t *result = &c->results[0].number;
    switch (op) {
    case TEAL_ADD: return __builtin_add_overflow(a, b, result) ? overflows : NULL;
    case TEAL_SUB: return __builtin_sub_overflow(a, b, result) ? "the result is negative" : NULL;
    case TEAL_MUL: return __builtin_mul_overflow(a, b, result) ? overflows : NULL;
    case TEAL_DIV:
    case TEAL_MOD:
        if (b == 0)
            return divides_by_zero;
        *result = op == TEAL_DIV ? a / b : a % b;
        return NULL;
    case TEAL_SHL:
    case TEAL_SHR:
        if (b >= 64)
            return "the shift is 64 or more";
        *result = op == TEAL_SHL ? a << b : a >> b;
        return NULL;
    default: *result = compute_infallibly(op, a, b); return NULL;
    }
}

static wide join(const teal_value *halves)
{
    return (wide)halves[0].number << 64 | halves[1].number;
}

static const char *split(wide number, teal_value *halves)
{
    halves[0] = teal_number_value((uint64_t)(number >> 64));
    halves[1] = teal_number_value((uint64_t)number);
    return NULL;
}

static const char *narrow(wide number, teal_value *result)
{
    *result = teal_number_value((uint64_t)number);
    return number >> 64 ? overflows : NULL;
}

static const char *compute_power(teal_computation *c)
{
    uint64_t base = c->arguments[0].number, exponent = c->arguments[1].number;
    if (base == 0 && exponent == 0)
        return "0 to the power 0 has no value";
    wide power = base != 0;
    for (; base > 1 && exponent > 0; exponent--) {
        if (__builtin_mul_overflow(power, base, &power))
            return overflows;
    }
    return c->instruction->op == TEAL_EXP ? narrow(power, c->results) : split(power, c->results);
}

const char *teal_compute_wide_arithmetic(teal_computation *c)
{
    const teal_value *in = c->arguments;
    switch (c->instruction->op) {
    case TEAL_MULW: return split((wide)in[0].number * in[1].number, c->results);
    case TEAL_ADDW: return split((wide)in[0].number + in[1].number, c->results);
    case TEAL_DIVW:
        return in[2].number ? narrow(join(in) / in[2].number, c->results) : divides_by_zero;
    case TEAL_DIVMODW: {
        wide divisor = join(in + 2);
        if (divisor == 0)
            return divides_by_zero;
        split(join(in) / divisor, c->results);
        return split(join(in) % divisor, c->results + 2);
    }
    default: return compute_power(c);
    }
}
