#include "ir/float_bits.h"

#include "ir/type.h"

#include <math.h>
#include <string.h>

enum { HALF_FRACTION = 10, SINGLE_FRACTION = 23, DOUBLE_FRACTION = 52 };
enum { HALF_BIAS = 15, DOUBLE_BIAS = 1023, HALF_SIGN = 0x8000, HALF_INFINITY = 0x7c00 };

static unsigned fraction_width(unsigned width)
{
    return width == 16 ? HALF_FRACTION : width == 32 ? SINGLE_FRACTION : DOUBLE_FRACTION;
}

static double from_half(uint64_t bits)
{
    uint64_t exponent = (bits & HALF_INFINITY) >> HALF_FRACTION;
    uint64_t fraction = bits & ph_width_mask(HALF_FRACTION);
    double magnitude = fraction ? NAN : INFINITY;
    if ((bits & HALF_INFINITY) != HALF_INFINITY) {
        uint64_t steps = exponent ? (fraction | 1U << HALF_FRACTION) << (exponent - 1) : fraction;
        magnitude = (double)steps * 0x1p-24;
    }
    return bits & HALF_SIGN ? -magnitude : magnitude;
}

double ph_float_from_bits(uint64_t bits, unsigned width)
{
    if (width == 16)
        return from_half(bits);
    if (width == 32) {
        uint32_t word = (uint32_t)bits;
        float single;
        memcpy(&single, &word, sizeof single);
        return single;
    }
    double number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

static uint64_t half_magnitude(uint64_t double_bits)
{
    int exponent = (int)(double_bits >> DOUBLE_FRACTION & 0x7ff) - DOUBLE_BIAS + HALF_BIAS;
    if (exponent > 2 * HALF_BIAS)
        return HALF_INFINITY;
    if (exponent < -HALF_FRACTION)
        return 0;

    uint64_t leading_one = (uint64_t)1 << DOUBLE_FRACTION;
    uint64_t significand = leading_one | (double_bits & (leading_one - 1));
    int dropped = DOUBLE_FRACTION - HALF_FRACTION + (exponent < 1 ? 1 - exponent : 0);
    uint64_t is_odd = significand >> dropped & 1;
    uint64_t rounded = (significand + ph_width_mask((unsigned)dropped - 1) + is_odd) >> dropped;
    /* The leading one, and any carry out of the fraction, add to the exponent. */
    return rounded + (exponent < 1 ? 0 : (uint64_t)(exponent - 1) << HALF_FRACTION);
}

uint64_t ph_float_to_bits(double number, unsigned width)
{
    if (isnan(number))
        return ph_width_mask(width - 1) & ~ph_width_mask(fraction_width(width) - 1);
    if (width == 32) {
        float single = (float)number;
        uint32_t word;
        memcpy(&word, &single, sizeof word);
        return word;
    }
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return width == 16 ? (bits >> 48 & HALF_SIGN) | half_magnitude(bits) : bits;
}

bool ph_float_is_normal(uint64_t bits, unsigned width)
{
    uint64_t exponent_mask = ph_width_mask(width - 1) & ~ph_width_mask(fraction_width(width));
    uint64_t exponent = bits & exponent_mask;
    return exponent != 0 && exponent != exponent_mask;
}
