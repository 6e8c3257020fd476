/* Constants of the types that a word cannot hold: unbounded integers, and those over 64 bits. */
#ifndef PH_IR_BIG_H
#define PH_IR_BIG_H

#include "ir/value.h"

#include <gmp.h>

/* No wrapping type is wider, and no unbounded constant that evaluation gives is longer. */
enum { PH_MOST_INTEGER_BITS = 1 << 16 };

/* A constant of any scalar integer type. The number is reduced if the type has a width. */
ph_value *ph_integer_constant(ph_module *module, const ph_type *type, mpz_srcptr number);

/* The number of a scalar integer or boolean constant, which is never negative if its type has a
 * width. It lives in `view` and the constant, and must be neither changed nor cleared. */
mpz_srcptr ph_integer_of(mpz_ptr view, const ph_value *constant);

/* Whether an unbounded constant is in the range of an int64_t, and so is (int64_t)lanes[0]. */
bool ph_fits_word(const ph_value *constant);

/* For ph_splat(): the word is taken as signed. */
ph_value *ph_big_constant_from_word(ph_module *module, const ph_type *type, uint64_t word);

#endif
