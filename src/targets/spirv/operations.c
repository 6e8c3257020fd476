#include "targets/spirv/operations.h"

#define NOTHING(...)
#define CASE(opcode, op, mirrored)                                                                 \
    case opcode: *is_mirrored = (mirrored); return op;

ph_op spv_operator_of(uint32_t opcode, bool *is_mirrored)
{
    *is_mirrored = false;
    switch (opcode) {
#define CORE(name, op) CASE(SpvOp##name, PH_OP_##op, false)
#define MIRRORED(name, op) CASE(SpvOp##name, PH_OP_##op, true)
#define LOGICAL CORE
#define GLSL NOTHING
#include "targets/spirv/operations.def"
#undef CORE
#undef MIRRORED
#undef LOGICAL
#undef GLSL
    default: return PH_OP_OPAQUE;
    }
}

ph_op spv_operator_of_glsl(uint32_t number)
{
    static const uint8_t operators[SpvGlslLast + 1] = {
#define CORE NOTHING
#define MIRRORED NOTHING
#define LOGICAL NOTHING
#define GLSL(glsl_number, op) [glsl_number] = PH_OP_##op,
#include "targets/spirv/operations.def"
#undef CORE
#undef MIRRORED
#undef LOGICAL
#undef GLSL
    };
    return number <= SpvGlslLast && operators[number] ? operators[number] : PH_OP_OPAQUE;
}

static const struct {
    uint16_t plain, mirrored, logical, glsl;
} encodings[PH_OP_COUNT] = {
#define CORE(name, op) [PH_OP_##op].plain = SpvOp##name,
#define MIRRORED(name, op) [PH_OP_##op].mirrored = SpvOp##name,
#define LOGICAL(name, op) [PH_OP_##op].logical = SpvOp##name,
#define GLSL(number, op) [PH_OP_##op].glsl = (number),
#include "targets/spirv/operations.def"
    [PH_OP_XOR].logical = SpvOpLogicalNotEqual,
    [PH_OP_CHOOSE].plain = SpvOpSelect,
};

uint32_t spv_opcode_for(const ph_value *value)
{
    if (value->op == PH_OP_TRUNC)
        return value->type->is_signed ? SpvOpSConvert : SpvOpUConvert;
    if (encodings[value->op].logical && value->operands[0]->type->kind == PH_TYPE_BOOL)
        return encodings[value->op].logical;
    return value->flags & PH_MIRRORED && encodings[value->op].mirrored
               ? encodings[value->op].mirrored
               : encodings[value->op].plain;
}

uint32_t spv_glsl_number_for(ph_op op)
{
    return encodings[op].glsl;
}

static const struct {
    uint32_t mode;
    ph_flags permission;
} fast_math_bits[] = {
    {SpvFastMathNotNaN, PH_NNAN},
    {SpvFastMathNotInf, PH_NINF},
    {SpvFastMathNSZ, PH_NSZ},
    {SpvFastMathAllowRecip, PH_ARCP},
    {SpvFastMathAllowContract, PH_CONTRACT},
    {SpvFastMathAllowReassoc, PH_REASSOC},
    {SpvFastMathAllowTransform, PH_TRANSFORM},
};

ph_flags spv_permissions_from_mode(uint32_t mode)
{
    ph_flags flags = 0;
    for (size_t i = 0; i < PH_COUNT_OF(fast_math_bits); i++)
        if (mode & (fast_math_bits[i].mode | SpvFastMathFast))
            flags |= fast_math_bits[i].permission;
    return flags;
}

uint32_t spv_mode_from_permissions(const spv_binary *binary, ph_flags flags)
{
    uint32_t mode = 0;
    for (size_t i = 0; i < PH_COUNT_OF(fast_math_bits); i++)
        if (flags & fast_math_bits[i].permission)
            mode |= fast_math_bits[i].mode;
    if (spv_has_capability(binary, SpvCapabilityFloatControls2))
        return mode;
    /* Without that capability, only the old bit that allows everything can allow the last three. */
    return (flags & SPV_FAST_MATH) == SPV_FAST_MATH ? SpvFastMathFast
                                                    : mode & (SpvFastMathFast - 1);
}
