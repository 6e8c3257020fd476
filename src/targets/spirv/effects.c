/* What the instructions that the core has no operator for may do. Whatever is not listed here may
 * read and write everything. */
#include "targets/spirv/operations.h"

enum { PURE = 0, ANYTHING = PH_READS | PH_WRITES | PH_EFFECT };

static ph_flags effects_of_extended(const spv_binary *binary, const uint32_t *instruction)
{
    uint32_t number = instruction[SPV_EXT_NUMBER];
    switch (spv_set_of(binary, instruction)) {
    case SPV_SET_GLSL:
        if (spv_interpolates(binary, instruction))
            return PH_BLOCK_BOUND;
        return number == SpvGlslModf || number == SpvGlslFrexp ? ANYTHING : PURE;
    case SPV_SET_NON_SEMANTIC:
    case SPV_SET_SHADER_DEBUG_INFO:
    case SPV_SET_OPENCL_DEBUG_INFO: return PH_READS | PH_EFFECT;
    default: return ANYTHING;
    }
}

static ph_flags effects_of_image_read(const spv_binary *binary, const uint32_t *instruction)
{
    enum { OPERANDS_WORD = 5 };
    uint32_t operands = spv_length(instruction) > OPERANDS_WORD ? instruction[OPERANDS_WORD] : 0;
    bool is_ordered = operands & (SpvImageOperandsVolatileTexel | SpvImageOperandsMakeTexelVisible |
                                  SpvImageOperandsNonPrivateTexel);
    return is_ordered || (binary->traits_seen & SPV_IS_VOLATILE) ? ANYTHING : PH_READS;
}

ph_flags spv_effects_of(const spv_binary *binary, const uint32_t *instruction)
{
    uint32_t opcode = spv_opcode(instruction);
    bool is_mirrored = false;
    if (spv_operator_of(opcode, &is_mirrored) != PH_OP_OPAQUE)
        return PURE;
    /* These depend on which invocations reach them, and leave no trace. */
    if (opcode >= SpvOpGroupNonUniformElect && opcode <= SpvOpGroupNonUniformQuadSwap)
        return PH_READS;
    if (opcode >= SpvOpDPdx && opcode <= SpvOpFwidthCoarse)
        return PH_BLOCK_BOUND;

    switch (opcode) {
    case SpvOpExtInst: return effects_of_extended(binary, instruction);
    case SpvOpImageRead:
    case SpvOpImageSparseRead: return effects_of_image_read(binary, instruction);
    case SpvOpIsHelperInvocationEXT: return PH_READS;

    case SpvOpSampledImage:
    case SpvOpImage:
    case SpvOpImageSampleImplicitLod:
    case SpvOpImageSampleDrefImplicitLod:
    case SpvOpImageSampleProjImplicitLod:
    case SpvOpImageSampleProjDrefImplicitLod:
    case SpvOpImageSparseSampleImplicitLod:
    case SpvOpImageSparseSampleDrefImplicitLod:
    case SpvOpImageGather:
    case SpvOpImageDrefGather:
    case SpvOpImageSparseGather:
    case SpvOpImageSparseDrefGather:
    case SpvOpImageQueryLod:
    case SpvOpCooperativeMatrixMulAddKHR: return PH_BLOCK_BOUND;

    case SpvOpUndef:
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
    case SpvOpPtrAccessChain:
    case SpvOpInBoundsPtrAccessChain:
    case SpvOpImageTexelPointer:
    case SpvOpArrayLength:
    case SpvOpConvertPtrToU:
    case SpvOpConvertUToPtr:
    case SpvOpPtrEqual:
    case SpvOpPtrNotEqual:
    case SpvOpCompositeConstructReplicateEXT:
    case SpvOpCooperativeMatrixLengthKHR:
    case SpvOpIsFinite:
    case SpvOpIsNormal:
    case SpvOpSignBitSet:
    case SpvOpOrdered:
    case SpvOpUnordered:
    case SpvOpSDot:
    case SpvOpUDot:
    case SpvOpSUDot:
    case SpvOpSDotAccSat:
    case SpvOpUDotAccSat:
    case SpvOpSUDotAccSat:
    case SpvOpImageSampleExplicitLod:
    case SpvOpImageSampleDrefExplicitLod:
    case SpvOpImageSampleProjExplicitLod:
    case SpvOpImageSampleProjDrefExplicitLod:
    case SpvOpImageSparseSampleExplicitLod:
    case SpvOpImageSparseSampleDrefExplicitLod:
    case SpvOpImageFetch:
    case SpvOpImageSparseFetch:
    case SpvOpImageSparseTexelsResident:
    case SpvOpImageQueryFormat:
    case SpvOpImageQueryOrder:
    case SpvOpImageQuerySize:
    case SpvOpImageQuerySizeLod:
    case SpvOpImageQueryLevels:
    case SpvOpImageQuerySamples: return PURE;
    default: return ANYTHING;
    }
}
