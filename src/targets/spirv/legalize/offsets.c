/* Vulkan takes a computed texel offset only for gathers. HLSL compilers write one wherever the
 * constant comes through a parameter or from an unrolled loop. */
#include "targets/spirv/legalize/legalize.h"

static bool accesses_texels(uint32_t opcode)
{
    return (opcode >= SpvOpImageSampleImplicitLod && opcode <= SpvOpImageWrite) ||
           (opcode >= SpvOpImageSparseSampleImplicitLod && opcode <= SpvOpImageSparseDrefGather) ||
           opcode == SpvOpImageSparseRead;
}

static bool gathers(uint32_t opcode)
{
    return opcode == SpvOpImageGather || opcode == SpvOpImageDrefGather ||
           opcode == SpvOpImageSparseGather || opcode == SpvOpImageSparseDrefGather;
}

/* Where the instruction has a mask that calls its offset a computed one, or else 0. */
static uint32_t mask_with_offset(const spv_binary *binary, const uint32_t *instruction)
{
    if (!accesses_texels(spv_opcode(instruction)) ||
        spv_examine(binary, instruction) != SPV_FAMILIAR)
        return 0;
    uint32_t word = spv_image_mask_word(binary, instruction);
    uint32_t mask = word ? instruction[word] : 0;
    return (mask & SpvImageOperandsOffset) && !(mask & SpvImageOperandsConstOffset) ? word : 0;
}

static bool has_constant_offset(const spv_binary *binary, const uint32_t *mask)
{
    const uint32_t *offset = mask + 1 + (*mask & SpvImageOperandsBias ? 1 : 0) +
                             (*mask & SpvImageOperandsLod ? 1 : 0) +
                             (*mask & SpvImageOperandsGrad ? 2 : 0);
    uint32_t opcode = spv_opcode(spv_definition_of(binary, *offset));
    return opcode >= SpvOpConstant && opcode <= SpvOpSpecConstantOp;
}

void spv_mark_constant_offsets(spv_editor *e)
{
    const spv_binary *binary = e->binary;
    bool has_work = false;
    bool stays_illegal = false;
    SPV_EACH_INSTRUCTION (instruction, binary, binary->globals_end, binary->word_count) {
        uint32_t word = mask_with_offset(binary, instruction);
        if (word && has_constant_offset(binary, instruction + word))
            has_work = true;
        else if (word && !gathers(spv_opcode(instruction)))
            stays_illegal = true;
    }
    if (stays_illegal)
        ph_remark(e->context, PH_NO_POSITION,
                  "the result is not legal for Vulkan without maintenance8: a texel offset is not "
                  "a constant");
    if (!has_work)
        return;
    SPV_EACH_IN_MODULE (instruction, binary) {
        uint32_t word = mask_with_offset(binary, instruction);
        uint32_t *copy = spv_keep(e, instruction);
        /* The two are neighbours in the order of operands. */
        if (word && has_constant_offset(binary, instruction + word))
            copy[word] ^= SpvImageOperandsOffset | SpvImageOperandsConstOffset;
    }
}
