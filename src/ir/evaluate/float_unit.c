#include "ir/evaluate/float_unit.h"

#include "ir/constant.h"
#include "ir/float_bits.h"

#include <float.h>
#include <math.h>

_Static_assert(FLT_EVAL_METHOD == 0, "extended precision would round twice");

static void check_denormal(ph_float_unit *unit, double number, uint64_t bits, unsigned width)
{
    if (!(unit->flags & PH_NOFLUSH))
        ph_unit_require(unit, number == 0 || !isfinite(number) || ph_float_is_normal(bits, width));
}

double ph_unit_read(ph_float_unit *unit, uint64_t bits, unsigned width)
{
    double number = ph_float_from_bits(bits, width);
    check_denormal(unit, number, bits, width);
    unit->allows_nonfinite |= !isfinite(number);
    return number;
}

void ph_unit_read_lanes(ph_float_unit *unit, const ph_value *constant, double *lanes)
{
    for (unsigned i = 0; i < constant->type->lanes; i++)
        lanes[i] = ph_unit_read(unit, constant->lanes[i], constant->type->width);
    ph_unit_require(unit, !unit->allows_nonfinite);
}

ph_value *ph_unit_constant(const ph_float_unit *unit, ph_module *module, const ph_type *type,
                           const double *lanes)
{
    if (unit->failed)
        return NULL;
    uint64_t bits[PH_MAX_LANES];
    for (unsigned i = 0; i < type->lanes; i++)
        bits[i] = ph_float_to_bits(lanes[i], type->width);
    return ph_constant(module, type, bits);
}

double ph_unit_round(ph_float_unit *unit, double number, bool is_exact)
{
    uint64_t bits = ph_float_to_bits(number, unit->width);
    double rounded = ph_float_from_bits(bits, unit->width);
    check_denormal(unit, rounded, bits, unit->width);
    if (!isfinite(rounded))
        ph_unit_require(unit, unit->allows_nonfinite);
    else if (!(unit->flags & PH_NEAREST))
        ph_unit_require(unit, is_exact && rounded == number);
    return rounded;
}

/* A double has over twice the digits of the narrower formats, so for these five operations
 * rounding to it first changes nothing. Only MPFR can tell whether the result was exact. */
static double basic(ph_float_unit *unit, ph_op op, double a, double b, double on_host)
{
    return unit->flags & PH_NEAREST ? ph_unit_round(unit, on_host, false)
                                    : ph_unit_precisely(unit, op, a, b, 0);
}

double ph_unit_add(ph_float_unit *unit, double a, double b)
{
    return basic(unit, PH_OP_FADD, a, b, a + b);
}

double ph_unit_subtract(ph_float_unit *unit, double a, double b)
{
    return basic(unit, PH_OP_FSUB, a, b, a - b);
}

double ph_unit_multiply(ph_float_unit *unit, double a, double b)
{
    return basic(unit, PH_OP_FMUL, a, b, a * b);
}

double ph_unit_divide(ph_float_unit *unit, double a, double b)
{
    ph_unit_require(unit, b != 0);
    return b != 0 ? basic(unit, PH_OP_FDIV, a, b, a / b) : 0;
}

double ph_unit_sqrt(ph_float_unit *unit, double a)
{
    ph_unit_require(unit, a >= 0);
    return a >= 0 ? basic(unit, PH_OP_SQRT, a, 0, sqrt(a)) : 0;
}

double ph_unit_dot(ph_float_unit *unit, const double *a, const double *b, unsigned lanes)
{
    double sum = ph_unit_multiply(unit, a[0], b[0]);
    for (unsigned i = 1; i < lanes; i++)
        sum = ph_unit_add(unit, sum, ph_unit_multiply(unit, a[i], b[i]));
    return sum;
}
