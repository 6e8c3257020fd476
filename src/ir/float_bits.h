/* IEEE half, single and double values as bit patterns. */
#ifndef PH_IR_FLOAT_BITS_H
#define PH_IR_FLOAT_BITS_H

#include <stdbool.h>
#include <stdint.h>

/* Exact, since a double holds every value of the three. */
double ph_float_from_bits(uint64_t bits, unsigned width);
/* Rounds to nearest, ties to even. Every NaN becomes the positive quiet one. */
uint64_t ph_float_to_bits(double number, unsigned width);
/* Not zero, denormal, infinite or NaN. */
bool ph_float_is_normal(uint64_t bits, unsigned width);

#endif
