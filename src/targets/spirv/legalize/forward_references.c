/* A non-semantic instruction that mentions a later one needs an opcode that says so. */
#include "targets/spirv/legalize/legalize.h"

static const char extension[40] = "SPV_KHR_relaxed_extended_instruction";

static bool needs_marking(const spv_binary *binary, const uint32_t *instruction)
{
    spv_set set = spv_set_of(binary, instruction);
    if (spv_opcode(instruction) != SpvOpExtInst ||
        spv_offset(binary, instruction) >= binary->globals_end ||
        (set != SPV_SET_NON_SEMANTIC && set != SPV_SET_SHADER_DEBUG_INFO))
        return false;
    for (uint32_t word = SPV_EXT_OPERANDS; word < spv_length(instruction); word++) {
        const spv_id *id = spv_find(binary, instruction[word]);
        if (id && id->offset > spv_offset(binary, instruction))
            return true;
    }
    return false;
}

static void add_extension(spv_editor *e)
{
    uint32_t words[1 + sizeof extension / 4] = {SpvOpExtension};
    for (size_t i = 0; i < sizeof extension; i++)
        words[1 + i / 4] |= (uint32_t)extension[i] << (8 * (i % 4));
    spv_add_words(e, words, PH_COUNT_OF(words));
}

void spv_mark_forward_references(spv_editor *e)
{
    const spv_binary *binary = e->binary;
    bool any = false;
    bool has_extension = false;
    SPV_EACH_INSTRUCTION (instruction, binary, SPV_HEADER_WORDS, binary->globals_end) {
        any |= needs_marking(binary, instruction);
        has_extension |=
            spv_opcode(instruction) == SpvOpExtension && spv_string_is(instruction, 1, extension);
    }
    if (!any)
        return;
    SPV_EACH_IN_MODULE (instruction, binary) {
        if (!has_extension && spv_opcode(instruction) != SpvOpCapability) {
            add_extension(e);
            has_extension = true;
        }
        uint32_t *copy = spv_keep(e, instruction);
        if (needs_marking(binary, instruction))
            copy[0] = (copy[0] & 0xffff0000U) | SpvOpExtInstWithForwardRefsKHR;
    }
}
