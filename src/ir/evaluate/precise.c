/* Correctly rounded functions from MPFR, since the host's libm differs from machine to machine. */
#include "ir/evaluate/float_unit.h"

#include <float.h>
#include <mpfr.h>

enum { HALF_DIGITS = 11, STORAGE_BITS = 64 };

/* A number whose digits are on the stack. */
typedef struct {
    mpfr_t value;
    mp_limb_t limbs[STORAGE_BITS / GMP_NUMB_BITS];
} number;

typedef int unary_function(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
typedef int binary_function(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);

static unary_function *const unary_functions[PH_OP_COUNT] = {
    [PH_OP_SQRT] = mpfr_sqrt,   [PH_OP_RSQRT] = mpfr_rec_sqrt, [PH_OP_EXP] = mpfr_exp,
    [PH_OP_EXP2] = mpfr_exp2,   [PH_OP_LOG] = mpfr_log,        [PH_OP_FLOG2] = mpfr_log2,
    [PH_OP_SIN] = mpfr_sin,     [PH_OP_COS] = mpfr_cos,        [PH_OP_TAN] = mpfr_tan,
    [PH_OP_ASIN] = mpfr_asin,   [PH_OP_ACOS] = mpfr_acos,      [PH_OP_ATAN] = mpfr_atan,
    [PH_OP_SINH] = mpfr_sinh,   [PH_OP_COSH] = mpfr_cosh,      [PH_OP_TANH] = mpfr_tanh,
    [PH_OP_ASINH] = mpfr_asinh, [PH_OP_ACOSH] = mpfr_acosh,    [PH_OP_ATANH] = mpfr_atanh,
};

static binary_function *const binary_functions[PH_OP_COUNT] = {
    [PH_OP_FADD] = mpfr_add, [PH_OP_FSUB] = mpfr_sub, [PH_OP_FMUL] = mpfr_mul,
    [PH_OP_FDIV] = mpfr_div, [PH_OP_POW] = mpfr_pow,  [PH_OP_ATAN2] = mpfr_atan2,
};

static mpfr_ptr make(number *storage, mpfr_prec_t digits, double value)
{
    mpfr_custom_init(storage->limbs, digits);
    (mpfr_custom_init_set)(storage->value, MPFR_ZERO_KIND, 0, digits, storage->limbs);
    mpfr_set_d(storage->value, value, MPFR_RNDN);
    return storage->value;
}

/* Returns the sign of the rounding error. */
static int compute(ph_float_unit *unit, ph_op op, mpfr_ptr result, double a, double b, double c)
{
    number x, y, z;
    make(&x, DBL_MANT_DIG, a);
    if (unary_functions[op])
        return unary_functions[op](result, x.value, MPFR_RNDN);
    if (op == PH_OP_LDEXP)
        return mpfr_mul_2si(result, x.value, (long)b, MPFR_RNDN);
    make(&y, DBL_MANT_DIG, b);
    if (binary_functions[op])
        return binary_functions[op](result, x.value, y.value, MPFR_RNDN);
    ph_unit_require(unit, op == PH_OP_FUSED_FMA);
    return mpfr_fma(result, x.value, y.value, make(&z, DBL_MANT_DIG, c), MPFR_RNDN);
}

double ph_unit_precisely(ph_float_unit *unit, ph_op op, double a, double b, double c)
{
    mpfr_prec_t digits = unit->width == 16   ? HALF_DIGITS
                         : unit->width == 32 ? FLT_MANT_DIG
                                             : DBL_MANT_DIG;
    number first, nudged;
    int error = compute(unit, op, make(&first, digits + 1, 0), a, b, c);
    /* MPFR would keep pi and the like until the thread ends, and then leak them. */
    mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);

    /* Half a step towards the true value is never a tie, so the last rounding goes the way that
     * the true value would, even to a denormal. */
    mpfr_set(make(&nudged, digits + 2, 0), first.value, MPFR_RNDN);
    if (error < 0)
        mpfr_nextabove(nudged.value);
    else if (error > 0)
        mpfr_nextbelow(nudged.value);
    double result = mpfr_get_d(nudged.value, MPFR_RNDN);
    return ph_unit_round(unit, result, error == 0 && mpfr_cmp_d(nudged.value, result) == 0);
}
