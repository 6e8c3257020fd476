/* Arithmetic in one float format, on numbers that are held in doubles.
 *
 * Each step is correctly rounded. A step that must not be folded sets `failed` and the formula
 * carries on, so that it is checked once, at the end. */
#ifndef PH_IR_EVALUATE_FLOAT_UNIT_H
#define PH_IR_EVALUATE_FLOAT_UNIT_H

#include "ir/value.h"

typedef struct {
    unsigned width;
    ph_flags flags;
    /* An operand was infinite or NaN, so the result may be too. */
    bool allows_nonfinite;
    bool failed;
} ph_float_unit;

static inline void ph_unit_require(ph_float_unit *unit, bool condition)
{
    unit->failed |= !condition;
}

/* An operand, of any width. */
double ph_unit_read(ph_float_unit *unit, uint64_t bits, unsigned width);
/* The lanes of a constant, which must all be finite. */
void ph_unit_read_lanes(ph_float_unit *unit, const ph_value *constant, double *lanes);
/* Returns null if the unit has failed. */
ph_value *ph_unit_constant(const ph_float_unit *unit, ph_module *module, const ph_type *type,
                           const double *lanes);

/* `is_exact` says that nothing was lost in computing `number`. */
double ph_unit_round(ph_float_unit *unit, double number, bool is_exact);

double ph_unit_add(ph_float_unit *unit, double a, double b);
double ph_unit_subtract(ph_float_unit *unit, double a, double b);
double ph_unit_multiply(ph_float_unit *unit, double a, double b);
double ph_unit_divide(ph_float_unit *unit, double a, double b);
double ph_unit_sqrt(ph_float_unit *unit, double a);
/* Sums from the first lane to the last. */
double ph_unit_dot(ph_float_unit *unit, const double *a, const double *b, unsigned lanes);

/* Computes with MPFR: a transcendental function, one of the five above, rsqrt, ldexp or a fused
 * multiply-add. Operands that the operator does not have are ignored. */
double ph_unit_precisely(ph_float_unit *unit, ph_op op, double a, double b, double c);

#endif
