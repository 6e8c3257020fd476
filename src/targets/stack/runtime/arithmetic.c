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
    case SM_FLOORED_REMAINDER:
        if (mpz_sgn(b) > 0 && mpz_fits_ulong_p(b))
            (void)mpz_fdiv_r_ui(result, a, mpz_get_ui(b));
        else
            mpz_fdiv_r(result, a, b);
        break;
    case SM_TRUNCATED_QUOTIENT: mpz_tdiv_q(result, a, b); break;
    case SM_TRUNCATED_REMAINDER: mpz_tdiv_r(result, a, b); break;
    }
}

static sm_value compute(sm_machine *machine, sm_operation operation, sm_value a, sm_value b)
{
    if (operation >= SM_FLOORED_QUOTIENT && !b)
        sm_raise(machine, SM_FAULT_ZERO_DIVISOR);
    sm_view a_view, b_view;
    sm_big *result = sm_new_big(machine, result_limbs(operation, a, b));
    compute_into(result->number, operation, sm_value_view(a, &a_view), sm_value_view(b, &b_view));
    return sm_finish_big(machine, result);
}

sm_value sm_try_compute(sm_machine *machine, sm_operation operation, sm_value a, sm_value b)
{
    if (sm_collection_is_due(machine, result_limbs(operation, a, b)))
        return SM_NO_VALUE;
    return compute(machine, operation, a, b);
}

sm_value sm_compute_slowly(sm_machine *machine, sm_operation operation, sm_value a, sm_value b)
{
    if (sm_collection_is_due(machine, result_limbs(operation, a, b)))
        sm_collect(machine, a, b);
    return compute(machine, operation, a, b);
}

int sm_compare_slowly(sm_value a, sm_value b)
{
    sm_view a_view, b_view;
    int order = mpz_cmp(sm_value_view(a, &a_view), sm_value_view(b, &b_view));
    return (order > 0) - (order < 0);
}
