#include "ir/evaluate/evaluators.h"

/* Every pure operator that is not lanewise, but for `access`: no address is a constant. */
static ph_evaluator *const evaluators[PH_OP_COUNT] = {
    [PH_OP_COPY] = ph_evaluate_move,
    [PH_OP_CHOOSE] = ph_evaluate_move,
    [PH_OP_CONSTRUCT] = ph_evaluate_move,
    [PH_OP_EXTRACT] = ph_evaluate_move,
    [PH_OP_INSERT] = ph_evaluate_move,
    [PH_OP_SHUFFLE] = ph_evaluate_move,
    [PH_OP_EXTRACT_LANE] = ph_evaluate_move,
    [PH_OP_INSERT_LANE] = ph_evaluate_move,
    [PH_OP_RELAYOUT] = ph_evaluate_move,
    [PH_OP_BITCAST] = ph_evaluate_move,
    [PH_OP_TRANSPOSE] = ph_evaluate_move,
    [PH_OP_PACK_DOUBLE] = ph_evaluate_move,
    [PH_OP_UNPACK_DOUBLE] = ph_evaluate_move,
    [PH_OP_ANY] = ph_evaluate_reduction,
    [PH_OP_ALL] = ph_evaluate_reduction,
    [PH_OP_ADD_CARRY] = ph_evaluate_integer_pair,
    [PH_OP_SUB_BORROW] = ph_evaluate_integer_pair,
    [PH_OP_UMUL_WIDE] = ph_evaluate_integer_pair,
    [PH_OP_SMUL_WIDE] = ph_evaluate_integer_pair,
    [PH_OP_MODF] = ph_evaluate_float_pair,
    [PH_OP_FREXP] = ph_evaluate_float_pair,
    [PH_OP_DOT] = ph_evaluate_geometry,
    [PH_OP_LENGTH] = ph_evaluate_geometry,
    [PH_OP_DISTANCE] = ph_evaluate_geometry,
    [PH_OP_CROSS] = ph_evaluate_geometry,
    [PH_OP_NORMALIZE] = ph_evaluate_geometry,
    [PH_OP_FACE_FORWARD] = ph_evaluate_geometry,
    [PH_OP_REFLECT] = ph_evaluate_geometry,
    [PH_OP_REFRACT] = ph_evaluate_geometry,
    [PH_OP_MATRIX_SCALE] = ph_evaluate_matrix,
    [PH_OP_VECTOR_MATRIX] = ph_evaluate_matrix,
    [PH_OP_MATRIX_VECTOR] = ph_evaluate_matrix,
    [PH_OP_MATRIX_MATRIX] = ph_evaluate_matrix,
    [PH_OP_OUTER_PRODUCT] = ph_evaluate_matrix,
    [PH_OP_DETERMINANT] = ph_evaluate_matrix,
    [PH_OP_MATRIX_INVERSE] = ph_evaluate_matrix,
    [PH_OP_PACK_SNORM4] = ph_evaluate_pack,
    [PH_OP_PACK_UNORM4] = ph_evaluate_pack,
    [PH_OP_PACK_SNORM2] = ph_evaluate_pack,
    [PH_OP_PACK_UNORM2] = ph_evaluate_pack,
    [PH_OP_PACK_HALF2] = ph_evaluate_pack,
    [PH_OP_UNPACK_SNORM4] = ph_evaluate_unpack,
    [PH_OP_UNPACK_UNORM4] = ph_evaluate_unpack,
    [PH_OP_UNPACK_SNORM2] = ph_evaluate_unpack,
    [PH_OP_UNPACK_UNORM2] = ph_evaluate_unpack,
    [PH_OP_UNPACK_HALF2] = ph_evaluate_unpack,
};

bool ph_evaluate_lane(ph_op op, const ph_lane *lane, uint64_t *result)
{
    uint64_t bits = 0;
    bool is_defined = ph_op_is(op, PH_TRAIT_FLOAT_MATH) ? ph_evaluate_float_lane(op, lane, &bits)
                                                        : ph_evaluate_integer_lane(op, lane, &bits);
    if (is_defined)
        *result = bits & ph_width_mask(lane->result_width);
    return is_defined;
}

static ph_value *evaluate_lanewise(ph_module *module, const ph_value *value)
{
    ph_lane lane = {.flags = value->flags, .result_width = value->type->width};
    if (ph_is_big(value->type) || ph_is_big(value->operands[0]->type) ||
        ph_is_big(value->operands[value->count - 1]->type))
        return ph_evaluate_big(module, value);
    if (value->type->integers == PH_TRAPPING && value->op != PH_OP_SHL)
        lane.flags |= PH_NO_UNSIGNED_WRAP;
    uint64_t results[PH_MAX_LANES];
    for (unsigned n = 0; n < value->type->lanes; n++) {
        /* Splats are common, and some functions are slow. */
        bool repeats = n > 0;
        for (uint32_t i = 0; i < value->count; i++) {
            const ph_value *operand = value->operands[i];
            uint64_t bits = operand->lanes[ph_is_vector(operand->type) ? n : 0];
            repeats &= bits == lane.bits[i];
            lane.bits[i] = bits;
            lane.widths[i] = operand->type->width;
        }
        if (repeats)
            results[n] = results[n - 1];
        else if (!ph_evaluate_lane(value->op, &lane, &results[n]))
            return NULL;
    }
    return ph_constant(module, value->type, results);
}

ph_value *ph_evaluate(ph_module *module, const ph_value *value)
{
    if (!ph_op_is(value->op, PH_TRAIT_PURE))
        return NULL;
    for (uint32_t i = 0; i < value->count; i++)
        if (!ph_is_constant(value->operands[i]))
            return NULL;
    if (ph_op_is(value->op, PH_TRAIT_LANEWISE))
        return evaluate_lanewise(module, value);
    return evaluators[value->op] ? evaluators[value->op](module, value) : NULL;
}
