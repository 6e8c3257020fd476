#include "targets/spirv/legalize/legalize.h"

static bool is_pointer_type(const spv_binary *binary, uint32_t type)
{
    return spv_opcode(spv_definition_of(binary, type)) == SpvOpTypePointer;
}

/* DXC gives vk::image_format to the variable alone, and loads it as an image of the usual one. */
static bool loads_other_image(const spv_binary *binary, const uint32_t *instruction)
{
    if (spv_opcode(instruction) != SpvOpLoad ||
        spv_opcode(spv_definition_of(binary, instruction[1])) != SpvOpTypeImage)
        return false;
    const uint32_t *pointer = spv_definition_of(binary, spv_type_of(binary, instruction[3]));
    return spv_opcode(pointer) == SpvOpTypePointer &&
           pointer[2] == SpvStorageClassUniformConstant && pointer[3] != instruction[1];
}

/* Declares the pointer types that such loads need, and notes them by the image's slot. */
static void add_image_pointers(spv_editor *e, uint32_t *image_pointers)
{
    const spv_binary *binary = e->binary;
    SPV_EACH_INSTRUCTION (instruction, binary, binary->globals_end, binary->word_count) {
        if (!loads_other_image(binary, instruction))
            continue;
        uint32_t *pointer = &image_pointers[spv_slot(binary, instruction[1])];
        if (!*pointer) {
            *pointer = spv_new_id(e);
            SPV_ADD(e, SpvOpTypePointer, *pointer, SpvStorageClassUniformConstant, instruction[1]);
        }
    }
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

static void add_cast(spv_editor *e, ph_words *casts, const uint32_t *instruction, uint32_t word,
                     uint32_t type)
{
    uint32_t cast = spv_new_id(e);
    SPV_ADD(e, SpvOpCopyObject, type, cast, instruction[word]);
    ph_append_words(e->context, casts, (uint32_t[]){word, cast}, 2);
}

void spv_cast_mismatched_pointers(spv_editor *e)
{
    const spv_binary *binary = e->binary;
    uint32_t return_type = 0;
    uint32_t *image_pointers = SPV_NEW_TABLE(e, uint32_t);
    ph_words casts = {0};
    SPV_EACH_IN_MODULE (instruction, binary) {
        if (spv_offset(binary, instruction) == binary->globals_end)
            add_image_pointers(e, image_pointers);
        if (spv_opcode(instruction) == SpvOpFunction)
            return_type = instruction[1];
        casts.count = 0;
        if (spv_offset(binary, instruction) > binary->globals_end &&
            loads_other_image(binary, instruction))
            add_cast(e, &casts, instruction, 3, image_pointers[spv_slot(binary, instruction[1])]);
        for (uint32_t word = 1; word < spv_length(instruction); word++) {
            uint32_t wanted = wanted_type(binary, instruction, word, return_type);
            uint32_t given = wanted ? spv_type_of(binary, instruction[word]) : 0;
            if (given != wanted && is_pointer_type(binary, given) &&
                is_pointer_type(binary, wanted))
                add_cast(e, &casts, instruction, word, wanted);
        }
        uint32_t *copy = spv_keep(e, instruction);
        for (uint32_t i = 0; i < casts.count; i += 2)
            copy[casts.items[i]] = casts.items[i + 1];
    }
    PH_RELEASE(e->context, casts);
}
