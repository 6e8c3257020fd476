/* Vectors of floats to and from the fields of a 32-bit integer. Lane 0 has the lowest bits. */
#include "ir/evaluate/evaluators.h"
#include "ir/evaluate/float_unit.h"
#include "ir/float_bits.h"

#include <math.h>

enum { PACKED_WIDTH = 32, MOST_FIELDS = 4 };

static uint64_t to_normalized(ph_float_unit *unit, double x, unsigned width, bool is_signed)
{
    double lowest = is_signed ? -1 : 0;
    double clamped = x > 1 ? 1 : x > lowest ? x : lowest;
    double scaled = ph_unit_multiply(unit, clamped, (double)ph_width_mask(width - is_signed));
    return (uint64_t)(int64_t)nearbyint(scaled) & ph_width_mask(width);
}

static double from_normalized(ph_float_unit *unit, uint64_t field, unsigned width, bool is_signed)
{
    double one = (double)ph_width_mask(width - is_signed);
    double steps = is_signed ? (double)ph_sign_extend(field, width) : (double)field;
    return steps < -one ? -1 : ph_unit_divide(unit, steps, one);
}

ph_value *ph_evaluate_pack(ph_module *module, const ph_value *value)
{
    bool is_half = value->op == PH_OP_PACK_HALF2;
    bool is_signed = value->op == PH_OP_PACK_SNORM4 || value->op == PH_OP_PACK_SNORM2;
    const ph_value *vector = value->operands[0];
    unsigned width = PACKED_WIDTH / vector->type->lanes;

    uint64_t packed = 0;
    for (unsigned i = 0; i < vector->type->lanes; i++) {
        ph_float_unit unit = {.width = is_half ? 16 : 32, .flags = value->flags};
        double x = ph_unit_read(&unit, vector->lanes[i], 32);
        uint64_t field = is_half ? ph_float_to_bits(ph_unit_round(&unit, x, true), 16)
                                 : to_normalized(&unit, x, width, is_signed);
        if (unit.failed || isnan(x))
            return NULL;
        packed |= field << i * width;
    }
    return ph_splat(module, value->type, packed);
}

ph_value *ph_evaluate_unpack(ph_module *module, const ph_value *value)
{
    bool is_signed = value->op == PH_OP_UNPACK_SNORM4 || value->op == PH_OP_UNPACK_SNORM2;
    unsigned width = PACKED_WIDTH / value->type->lanes;
    ph_float_unit unit = {.width = 32, .flags = value->flags};
    double lanes[MOST_FIELDS];
    for (unsigned i = 0; i < value->type->lanes; i++) {
        uint64_t field = value->operands[0]->lanes[0] >> i * width & ph_width_mask(width);
        lanes[i] = value->op == PH_OP_UNPACK_HALF2
                       ? ph_unit_read(&unit, field, 16)
                       : from_normalized(&unit, field, width, is_signed);
    }
    return ph_unit_constant(&unit, module, value->type, lanes);
}
