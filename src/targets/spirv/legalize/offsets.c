/* Vulkan takes a computed texel offset only for gathers. DXC writes one wherever the constant comes
 * through a parameter or from an unrolled loop, so it is marked as a constant once it is one. */
#include "targets/spirv/legalize/legalize.h"

static bool accesses_texels(uint32_t opcode)
{
    return (opcode >= SpvOpImageSampleImplicitLod && opcode <= SpvOpImageWrite) ||
           (opcode >= SpvOpImageSparseSampleImplicitLod && opcode <= SpvOpImageSparseDrefGather) ||
           opcode == SpvOpImageSparseRead;
}

/* Where the instruction has a mask that calls a constant offset a computed one, or else 0. */
static uint32_t mask_to_mend(const spv_binary *binary, const uint32_t *instruction)
{
    if (!accesses_texels(spv_opcode(instruction)) ||
        spv_examine(binary, instruction) != SPV_FAMILIAR)
        return 0;
    uint32_t word = spv_image_mask_word(binary, instruction);
    uint32_t mask = word ? instruction[word] : 0;
    if (!(mask & SpvImageOperandsOffset) || (mask & SpvImageOperandsConstOffset))
        return 0;
    uint32_t offset = word + 1 + (mask & SpvImageOperandsBias ? 1U : 0) +
                      (mask & SpvImageOperandsLod ? 1U : 0) +
                      (mask & SpvImageOperandsGrad ? 2U : 0);
    uint32_t opcode = spv_opcode(spv_definition_of(binary, instruction[offset]));
    return opcode >= SpvOpConstant && opcode <= SpvOpSpecConstantOp ? word : 0;
}

void spv_mark_constant_offsets(spv_editor *e)
{
    const spv_binary *binary = e->binary;
    bool any = false;
    SPV_EACH_INSTRUCTION (instruction, binary, binary->globals_end, binary->word_count)
        any = any || mask_to_mend(binary, instruction);
    if (!any)
        return;
    SPV_EACH_IN_MODULE (instruction, binary) {
        uint32_t word = mask_to_mend(binary, instruction);
        uint32_t *copy = spv_keep(e, instruction);
        /* The two are neighbours in the order of operands. */
        if (word)
            copy[word] ^= SpvImageOperandsOffset | SpvImageOperandsConstOffset;
    }
}
