#include "targets/stack/runtime/arithmetic.h"

#include "targets/stack/runtime/bigs.h"

static size_t limbs_of(sm_value value)
{
    return sm_is_small(value) ? 1 : mpz_size(sm_big_of(value)->number);
}

/* Enough that GMP never has to grow the result. */
static size_t result_limbs(sm_operation operation, sm_value a, sm_value b)
{
    size_t a_limbs = limbs_of(a), b_limbs = limbs_of(b);
    switch (operation) {
    case SM_SUM:
    case SM_DIFFERENCE: return (a_limbs > b_limbs ? a_limbs : b_limbs) + 1;
    case SM_PRODUCT: return a_limbs + b_limbs;
    case SM_FLOORED_QUOTIENT:
    case SM_TRUNCATED_QUOTIENT: return (a_limbs > b_limbs ? a_limbs - b_limbs : 0) + 2;
    default: return b_limbs + 1;
    }
}

static void compute_into(mpz_ptr result, sm_operation operation, mpz_srcptr a, mpz_srcptr b)
{
    switch (operation) {
    case SM_SUM: mpz_add(result, a, b); break;
    case SM_DIFFERENCE: mpz_sub(result, a, b); break;
    case SM_PRODUCT: mpz_mul(result, a, b); break;
    case SM_FLOORED_QUOTIENT:
        /* Truncation need not find the remainder, so a short quotient costs next to nothing. */
        (mpz_sgn(a) == mpz_sgn(b) ? mpz_tdiv_q : mpz_fdiv_q)(result, a, b);
        break;
    case SM_FLOORED_REMAINDER: mpz_fdiv_r(result, a, b); break;
    case SM_TRUNCATED_QUOTIENT: mpz_tdiv_q(result, a, b); break;
    case SM_TRUNCATED_REMAINDER: mpz_tdiv_r(result, a, b); break;
    }
}

/* This is how a product that has overflowed usually becomes small again, so it makes no number. */
static bool is_reduction(sm_operation operation, sm_value a, sm_value b)
{
    return operation == SM_FLOORED_REMAINDER && !sm_is_small(a) && sm_is_small(b) && b > 0;
}

static sm_value reduce(mpz_srcptr number, mp_limb_t modulus)
{
    mp_size_t size = (mp_size_t)mpz_size(number);
    mp_limb_t rest = size == 1 ? mpz_getlimbn(number, 0) % modulus
                               : mpn_mod_1(mpz_limbs_read(number), size, modulus);
    return sm_small((int64_t)(rest && mpz_sgn(number) < 0 ? modulus - rest : rest));
}

static sm_value compute(sm_machine *machine, sm_operation operation, sm_value a, sm_value b,
                        bool may_collect)
{
    if (operation >= SM_FLOORED_QUOTIENT && !b)
        sm_raise(machine, SM_FAULT_ZERO_DIVISOR);
    if (is_reduction(operation, a, b))
        return reduce(sm_big_of(a)->number, (mp_limb_t)sm_small_number(b));
    size_t limbs = result_limbs(operation, a, b);
    if (sm_collection_is_due(machine, limbs)) {
        if (!may_collect)
            return SM_NO_VALUE;
        sm_collect(machine, a, b);
    }
    sm_view a_view, b_view;
    sm_big *result = sm_new_big(machine, limbs);
    compute_into(result->number, operation, sm_value_view(a, &a_view), sm_value_view(b, &b_view));
    return sm_finish_big(machine, result);
}

sm_value sm_try_compute(sm_machine *machine, sm_operation operation, sm_value a, sm_value b)
{
    return compute(machine, operation, a, b, false);
}

sm_value sm_compute_slowly(sm_machine *machine, sm_operation operation, sm_value a, sm_value b)
{
    return compute(machine, operation, a, b, true);
}

int sm_compare_slowly(sm_value a, sm_value b)
{
    sm_view a_view, b_view;
    int order = mpz_cmp(sm_value_view(a, &a_view), sm_value_view(b, &b_view));
    return (order > 0) - (order < 0);
}
