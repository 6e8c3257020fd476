#include "targets/spirv/legalize/legalize.h"

static bool is_pointer_type(const spv_binary *binary, uint32_t type)
{
    return spv_opcode(spv_definition_of(binary, type)) == SpvOpTypePointer;
}

/* The type that the operand at `word` should have, or 0 if there is no telling. */
static uint32_t wanted_type(const spv_binary *binary, const uint32_t *instruction, uint32_t word,
                            uint32_t return_type)
{
    if (spv_opcode(instruction) == SpvOpReturnValue)
        return return_type;
    if (spv_opcode(instruction) == SpvOpStore && word == 2) {
        uint32_t pointer = spv_type_of(binary, instruction[1]);
        return is_pointer_type(binary, pointer) ? spv_definition_of(binary, pointer)[3] : 0;
    }
    if (spv_opcode(instruction) != SpvOpFunctionCall || word < 4)
        return 0;
    const uint32_t *callee = spv_definition_of(binary, instruction[3]);
    const uint32_t *signature =
        spv_definition_of(binary, spv_opcode(callee) == SpvOpFunction ? callee[4] : 0);
    return word - 1 < spv_length(signature) ? signature[word - 1] : 0;
}

void spv_cast_mismatched_pointers(spv_editor *e)
{
    const spv_binary *binary = e->binary;
    uint32_t return_type = 0;
    ph_words casts = {0};
    SPV_EACH_IN_MODULE (instruction, binary) {
        if (spv_opcode(instruction) == SpvOpFunction)
            return_type = instruction[1];
        casts.count = 0;
        for (uint32_t word = 1; word < spv_length(instruction); word++) {
            uint32_t wanted = wanted_type(binary, instruction, word, return_type);
            uint32_t given = wanted ? spv_type_of(binary, instruction[word]) : 0;
            if (given == wanted || !is_pointer_type(binary, given) ||
                !is_pointer_type(binary, wanted))
                continue;
            uint32_t cast = spv_new_id(e);
            SPV_ADD(e, SpvOpCopyObject, wanted, cast, instruction[word]);
            ph_append_words(e->context, &casts, (uint32_t[]){word, cast}, 2);
        }
        uint32_t *copy = spv_keep(e, instruction);
        for (uint32_t i = 0; i < casts.count; i += 2)
            copy[casts.items[i]] = casts.items[i + 1];
    }
    PH_RELEASE(e->context, casts);
}
