/* Small polynomials with integer coefficients. They never change once made.
 *
 * A null polynomial is one that is too large, or whose coefficients overflow. An operation that is
 * given one returns one. */
#ifndef PH_IR_POLYNOMIAL_H
#define PH_IR_POLYNOMIAL_H

#include "base/arena.h"

enum { PH_MOST_TERMS = 12, PH_MOST_VARIABLES = 255 };

/* Numbered from 1. */
typedef uint8_t ph_variable;

/* A product of up to four variables, one to a byte, with the greatest in the lowest byte. So 0 is
 * the empty product, and a variable is its own monomial. */
typedef uint32_t ph_monomial;

#define PH_EACH_FACTOR(variable, monomial)                                                         \
    for (ph_monomial variable##_rest = (monomial), (variable);                                     \
         ((variable) = variable##_rest & 0xff); variable##_rest >>= 8)

typedef struct {
    int64_t coefficient;
    ph_monomial monomial;
} ph_term;

/* The terms are in rising order of their monomials, and none is zero. */
typedef struct {
    uint32_t count;
    ph_term terms[];
} ph_polynomial;

const ph_polynomial *ph_poly_term(ph_arena *arena, int64_t coefficient, ph_monomial monomial);
/* a + factor * b */
const ph_polynomial *ph_poly_add(ph_arena *arena, const ph_polynomial *a, int64_t factor,
                                 const ph_polynomial *b);
const ph_polynomial *ph_poly_offset(ph_arena *arena, const ph_polynomial *a, int64_t offset);
const ph_polynomial *ph_poly_scale(ph_arena *arena, const ph_polynomial *a, int64_t factor);
const ph_polynomial *ph_poly_multiply(ph_arena *arena, const ph_polynomial *a,
                                      const ph_polynomial *b);
/* Null unless `divisor` is one term that divides each of a's, or `a` is a constant times it. */
const ph_polynomial *ph_poly_divide(ph_arena *arena, const ph_polynomial *a,
                                    const ph_polynomial *divisor);
/* Equal to `a` modulo 2 to the `width`, with coefficients as near to zero as they can be. */
const ph_polynomial *ph_poly_reduce(ph_arena *arena, const ph_polynomial *a, unsigned width);
const ph_polynomial *ph_poly_substitute(ph_arena *arena, const ph_polynomial *a,
                                        ph_variable variable, const ph_polynomial *value);

/* start + variable * slope, where `start` is free of the variable. */
typedef struct {
    const ph_polynomial *start, *slope;
} ph_line;

ph_line ph_poly_split(ph_arena *arena, const ph_polynomial *a, ph_variable variable);

/* The rest take no null polynomial. */

bool ph_poly_has(const ph_polynomial *a, ph_variable variable);
/* Whether a - b is a constant, which then goes to `difference`. */
bool ph_poly_distance(const ph_polynomial *a, const ph_polynomial *b, int64_t *difference);
/* The constant that `b` must be multiplied by to give `a`, or 0 if there is none. */
int64_t ph_poly_ratio(const ph_polynomial *a, const ph_polynomial *b);

static inline bool ph_poly_equal(const ph_polynomial *a, const ph_polynomial *b)
{
    int64_t difference = 0;
    return a == b || (ph_poly_distance(a, b, &difference) && difference == 0);
}

static inline int64_t ph_poly_constant(const ph_polynomial *a)
{
    return a->count && !a->terms[0].monomial ? a->terms[0].coefficient : 0;
}

static inline bool ph_poly_is_constant(const ph_polynomial *a)
{
    return !a->count || !a->terms[a->count - 1].monomial;
}

/* The variable that it is, or 0. */
static inline ph_variable ph_poly_as_variable(const ph_polynomial *a)
{
    bool is_one = a->count == 1 && a->terms[0].coefficient == 1;
    return is_one && a->terms[0].monomial <= PH_MOST_VARIABLES ? (ph_variable)a->terms[0].monomial
                                                               : 0;
}

/* Takes one factor out of the monomial, if it is there. */
bool ph_monomial_remove(ph_monomial *monomial, ph_variable variable);

#endif
