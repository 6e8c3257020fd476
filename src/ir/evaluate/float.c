/* Floats, a lane at a time. Of libm, this uses only functions whose results are exact. */
#include "ir/evaluate/evaluators.h"
#include "ir/evaluate/float_unit.h"
#include "ir/float_bits.h"

#include <float.h>
#include <math.h>

/* Scaling by this many halvings takes any double to zero. */
enum { VANISHING_EXPONENT = -4096 };

static bool compare(ph_op op, double a, double b)
{
    switch (op) {
    case PH_OP_FOEQ: return a == b;
    case PH_OP_FONE: return islessgreater(a, b);
    case PH_OP_FOLT: return a < b;
    case PH_OP_FOLE: return a <= b;
    case PH_OP_FUEQ: return !islessgreater(a, b);
    case PH_OP_FUNE: return a != b;
    case PH_OP_FULT: return !(a >= b);
    case PH_OP_FULE: return !(a > b);
    case PH_OP_IS_NAN: return isnan(a);
    default: return isinf(a);
    }
}

static bool to_integer(double number, unsigned width, bool is_signed, uint64_t *result)
{
    double whole = trunc(number), limit = ldexp(1, (int)width - is_signed);
    if (!(whole >= (is_signed ? -limit : 0) && whole < limit))
        return false;
    *result = is_signed ? (uint64_t)(int64_t)whole : (uint64_t)whole;
    return true;
}

static double from_integer(ph_float_unit *unit, uint64_t bits, unsigned width, bool is_signed)
{
    bool is_negative = is_signed && ph_sign_extend(bits, width) < 0;
    uint64_t magnitude = is_negative ? -bits & ph_width_mask(width) : bits;
    bool is_exact = !magnitude || magnitude >> __builtin_ctzll(magnitude) >> DBL_MANT_DIG == 0;

    /* Rounding to a double on the way to a narrower format could make a tie that was not there.
     * One sticky bit stands in for the low ones instead. */
    uint64_t low_bits = ph_width_mask(64 - DBL_MANT_DIG);
    if (unit->width < 64 && !is_exact && magnitude & low_bits)
        magnitude = (magnitude & ~low_bits) | (low_bits + 1);
    return ph_unit_round(unit, is_negative ? -(double)magnitude : (double)magnitude, is_exact);
}

static double quantize_half(ph_float_unit *unit, double x)
{
    ph_float_unit half = *unit;
    half.width = 16;
    double result = fabs(x) < 0x1p-14 ? copysign(0, x) : ph_unit_round(&half, x, true);
    unit->failed = half.failed;
    return result;
}

/* These two put -0 below +0, and prefer a number to NaN. */
static double minimum(double a, double b)
{
    return isnan(a) || b < a || (a == b && signbit(b)) ? b : a;
}

static double maximum(double a, double b)
{
    return -minimum(-a, -b);
}

static double clamp(ph_float_unit *unit, double x, double low, double high)
{
    ph_unit_require(unit, !(low > high));
    return minimum(maximum(x, low), high);
}

static double remainder_of(ph_float_unit *unit, ph_op op, double x, double y)
{
    double rest = ph_unit_round(unit, fmod(x, y), true);
    if (op == PH_OP_FREM)
        return rest;
    if (rest == 0)
        return 0;
    return (rest < 0) == (y < 0) ? rest : ph_unit_add(unit, rest, y);
}

static double mix(ph_float_unit *unit, double x, double y, double weight)
{
    double from_x = ph_unit_multiply(unit, x, ph_unit_subtract(unit, 1, weight));
    return ph_unit_add(unit, from_x, ph_unit_multiply(unit, y, weight));
}

static double smoothstep(ph_float_unit *unit, double low, double high, double x)
{
    ph_unit_require(unit, low < high);
    double span = ph_unit_subtract(unit, high, low);
    double t = clamp(unit, ph_unit_divide(unit, ph_unit_subtract(unit, x, low), span), 0, 1);
    double slope = ph_unit_subtract(unit, 3, ph_unit_multiply(unit, 2, t));
    return ph_unit_multiply(unit, ph_unit_multiply(unit, t, t), slope);
}

static double scale(ph_float_unit *unit, double x, int64_t exponent)
{
    int largest = unit->width == 16 ? 16 : unit->width == 32 ? FLT_MAX_EXP : DBL_MAX_EXP;
    ph_unit_require(unit, exponent <= largest);
    if (unit->failed || exponent < VANISHING_EXPONENT)
        exponent = VANISHING_EXPONENT;
    return ph_unit_precisely(unit, PH_OP_LDEXP, x, (double)exponent, 0);
}

/* Functions that devices agree on only for finite operands. */
static double of_finite(ph_float_unit *unit, ph_op op, const ph_lane *lane, const double *x)
{
    switch (op) {
    case PH_OP_FREM:
    case PH_OP_FMOD: return remainder_of(unit, op, x[0], x[1]);
    case PH_OP_FRACT: return ph_unit_subtract(unit, x[0], floor(x[0]));
    case PH_OP_MIX: return mix(unit, x[0], x[1], x[2]);
    case PH_OP_SMOOTHSTEP: return smoothstep(unit, x[0], x[1], x[2]);
    case PH_OP_FMA: return ph_unit_precisely(unit, PH_OP_FUSED_FMA, x[0], x[1], x[2]);
    case PH_OP_LDEXP: return scale(unit, x[0], ph_sign_extend(lane->bits[1], lane->widths[1]));
    case PH_OP_RADIANS: return ph_unit_round(unit, x[0] * (M_PI / 180), x[0] == 0);
    case PH_OP_DEGREES: return ph_unit_round(unit, x[0] * (180 / M_PI), x[0] == 0);
    case PH_OP_SQRT: return ph_unit_sqrt(unit, x[0]);
    case PH_OP_POW: ph_unit_require(unit, x[0] > 0 || (x[0] == 0 && x[1] > 0)); break;
    case PH_OP_ATAN2: ph_unit_require(unit, x[0] != 0 || x[1] != 0); break;
    default: break;
    }
    return unit->failed ? 0 : ph_unit_precisely(unit, op, x[0], x[1], x[2]);
}

/* Functions that are defined for infinities, though not for NaN. */
static double of_numbers(ph_float_unit *unit, ph_op op, const ph_lane *lane, const double *x)
{
    switch (op) {
    case PH_OP_FSIGN: return (x[0] > 0) - (x[0] < 0);
    case PH_OP_ROUND:
    case PH_OP_ROUND_EVEN: return nearbyint(x[0]);
    case PH_OP_FTRUNC: return trunc(x[0]);
    case PH_OP_FLOOR: return floor(x[0]);
    case PH_OP_CEIL: return ceil(x[0]);
    case PH_OP_FMIN: return minimum(x[0], x[1]);
    case PH_OP_FMAX: return maximum(x[0], x[1]);
    case PH_OP_FCLAMP: return clamp(unit, x[0], x[1], x[2]);
    case PH_OP_STEP: return x[1] < x[0] ? 0 : 1;
    default:
        ph_unit_require(unit, !unit->allows_nonfinite);
        return unit->failed ? 0 : of_finite(unit, op, lane, x);
    }
}

static double of_any(ph_float_unit *unit, ph_op op, const ph_lane *lane, const double *x)
{
    switch (op) {
    case PH_OP_FADD: return ph_unit_add(unit, x[0], x[1]);
    case PH_OP_FSUB: return ph_unit_subtract(unit, x[0], x[1]);
    case PH_OP_FMUL:
    case PH_OP_FSCALE: return ph_unit_multiply(unit, x[0], x[1]);
    case PH_OP_FDIV: return ph_unit_divide(unit, x[0], x[1]);
    case PH_OP_FCONVERT: return ph_unit_round(unit, x[0], true);
    case PH_OP_UTOF:
    case PH_OP_STOF: return from_integer(unit, lane->bits[0], lane->widths[0], op == PH_OP_STOF);
    case PH_OP_QUANTIZE_HALF: return quantize_half(unit, x[0]);
    case PH_OP_NMIN: return minimum(x[0], x[1]);
    case PH_OP_NMAX: return maximum(x[0], x[1]);
    case PH_OP_NCLAMP: return clamp(unit, x[0], x[1], x[2]);
    default:
        ph_unit_require(unit, !isnan(x[0]) && !isnan(x[1]) && !isnan(x[2]));
        return of_numbers(unit, op, lane, x);
    }
}

bool ph_evaluate_float_lane(ph_op op, const ph_lane *lane, uint64_t *result)
{
    ph_float_unit unit = {.width = lane->result_width, .flags = lane->flags};
    const char *signature = ph_operators[op].signature, *operands = signature + 2;
    double x[PH_MAX_LANEWISE_OPERANDS] = {0};
    for (unsigned i = 0; operands[i]; i++)
        if (operands[i] != 'i')
            x[i] = ph_unit_read(&unit, lane->bits[i], lane->widths[i]);

    if (signature[0] == 'b') {
        *result = compare(op, x[0], x[1]);
        return !unit.failed || isunordered(x[0], x[1]);
    }
    if (signature[0] == 'i')
        return !unit.failed && to_integer(x[0], unit.width, op == PH_OP_FTOS, result);

    uint64_t sign = (uint64_t)1 << (unit.width - 1);
    if (op == PH_OP_FNEG)
        *result = lane->bits[0] ^ sign;
    else if (op == PH_OP_FABS)
        *result = lane->bits[0] & ~sign;
    else
        *result = ph_float_to_bits(of_any(&unit, op, lane, x), unit.width);
    return !unit.failed;
}

ph_value *ph_evaluate_float_pair(ph_module *module, const ph_value *value)
{
    const ph_type *type = value->operands[0]->type;
    unsigned second_width = value->type->members[1]->width;
    ph_float_unit unit = {.width = type->width, .flags = value->flags};
    double x[PH_MAX_LANES];
    ph_unit_read_lanes(&unit, value->operands[0], x);

    uint64_t first[PH_MAX_LANES], second[PH_MAX_LANES];
    for (unsigned i = 0; i < type->lanes; i++) {
        double whole = 0;
        int exponent = 0;
        double fraction = value->op == PH_OP_MODF ? modf(x[i], &whole) : frexp(x[i], &exponent);
        first[i] = ph_float_to_bits(ph_unit_round(&unit, fraction, true), type->width);
        if (value->op == PH_OP_MODF)
            second[i] = ph_float_to_bits(whole, type->width);
        else
            ph_unit_require(&unit, to_integer(exponent, second_width, true, &second[i]));
    }
    return unit.failed ? NULL : ph_constant_pair(module, value->type, first, second);
}
