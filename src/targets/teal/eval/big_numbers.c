/* Byte strings as unsigned numbers: b+, b< and the like. */
#include "targets/teal/eval/pure.h"

#include <gmp.h>

static bool holds(teal_op op, int order)
{
    switch (op) {
    case TEAL_B_LT: return order < 0;
    case TEAL_B_GT: return order > 0;
    case TEAL_B_LE: return order <= 0;
    case TEAL_B_GE: return order >= 0;
    case TEAL_B_EQ: return order == 0;
    default: return order != 0;
    }
}

/* The result replaces `a`. */
static const char *calculate(teal_op op, mpz_t a, const mpz_t b)
{
    if ((op == TEAL_B_DIV || op == TEAL_B_MOD) && mpz_sgn(b) == 0)
        return "the divisor is 0";
    switch (op) {
    case TEAL_B_ADD: mpz_add(a, a, b); break;
    case TEAL_B_SUB: mpz_sub(a, a, b); break;
    case TEAL_B_MUL: mpz_mul(a, a, b); break;
    case TEAL_B_DIV: mpz_tdiv_q(a, a, b); break;
    case TEAL_B_MOD: mpz_tdiv_r(a, a, b); break;
    default: mpz_sqrt(a, a);
    }
    return mpz_sgn(a) < 0 ? "the result is negative" : NULL;
}

const char *teal_compute_big_number(teal_computation *c)
{
    teal_op op = c->instruction->op;
    teal_value left = c->arguments[0], right = c->arguments[op != TEAL_BSQRT];
    if (left.number > TEAL_BIG_NUMBER_LIMIT || right.number > TEAL_BIG_NUMBER_LIMIT)
        return "an operand has more than 64 bytes";
    /* Allocated first, so that nothing can unwind while GMP holds memory. */
    uint8_t *bytes = teal_new_bytes(c->arena, c->results, left.number + right.number + 1);
    const char *failure = NULL;
    mpz_t a, b;
    mpz_inits(a, b, NULL);
    mpz_import(a, left.number, 1, 1, 0, 0, left.bytes);
    mpz_import(b, right.number, 1, 1, 0, 0, right.bytes);
    if (teal_opcodes[op].results[0] == 't') {
        c->results[0] = teal_number_value(holds(op, mpz_cmp(a, b)));
    } else {
        size_t size = 0;
        failure = calculate(op, a, b);
        mpz_export(bytes, &size, 1, 1, 0, 0, a);
        c->results[0].number = size;
    }
    mpz_clears(a, b, NULL);
    return failure;
}
