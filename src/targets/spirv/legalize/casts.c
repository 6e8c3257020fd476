#include "targets/spirv/legalize/legalize.h"

typedef struct {
    spv_editor *e;
    const spv_binary *binary;
    uint32_t return_type;
    /* By the slot of an image's type: a pointer to it in UniformConstant. */
    uint32_t *image_pointers;
    /* For the present instruction: pairs of a word and its new id. */
    ph_words changes;
} caster;

static bool is_pointer_type(const spv_binary *binary, uint32_t type)
{
    return spv_opcode(spv_definition_of(binary, type)) == SpvOpTypePointer;
}

static uint32_t part_type(const uint32_t *whole, uint32_t index)
{
    if (spv_opcode(whole) == SpvOpTypeArray)
        return whole[2];
    return spv_opcode(whole) == SpvOpTypeStruct && 2 + index < spv_length(whole) ? whole[2 + index]
                                                                                 : 0;
}

/* The type that the operand at `word` should have, or 0 if there is no telling. */
static uint32_t wanted_type(const caster *c, const uint32_t *instruction, uint32_t word)
{
    const spv_binary *binary = c->binary;
    if (spv_opcode(instruction) == SpvOpReturnValue)
        return c->return_type;
    if (spv_opcode(instruction) == SpvOpStore && word == 2) {
        uint32_t pointer = spv_type_of(binary, instruction[1]);
        return is_pointer_type(binary, pointer) ? spv_definition_of(binary, pointer)[3] : 0;
    }
    if (spv_opcode(instruction) == SpvOpCompositeConstruct && word >= 3)
        return part_type(spv_definition_of(binary, instruction[1]), word - 3);
    if (spv_opcode(instruction) != SpvOpFunctionCall || word < 4)
        return 0;
    const uint32_t *callee = spv_definition_of(binary, instruction[3]);
    const uint32_t *signature =
        spv_definition_of(binary, spv_opcode(callee) == SpvOpFunction ? callee[4] : 0);
    return word - 1 < spv_length(signature) ? signature[word - 1] : 0;
}

static bool is_image_or_array(const spv_binary *binary, uint32_t id)
{
    const uint32_t *type = spv_definition_of(binary, id);
    if (spv_opcode(type) == SpvOpTypeArray)
        type = spv_definition_of(binary, type[2]);
    return spv_opcode(type) == SpvOpTypeImage;
}

/* An image has its format only in its variable. DXC loads it as one of the usual format, and
 * glslang stores or returns it as one. Returns the type that the operand at `word` is so taken for,
 * or 0. */
static uint32_t claimed_image(const caster *c, const uint32_t *instruction, uint32_t word)
{
    const spv_binary *binary = c->binary;
    bool is_load = spv_opcode(instruction) == SpvOpLoad && word == 3;
    uint32_t claimed = is_load ? instruction[1] : wanted_type(c, instruction, word);
    if (!claimed || !is_image_or_array(binary, claimed))
        return 0;
    const uint32_t *load = is_load ? instruction : spv_definition_of(binary, instruction[word]);
    if (spv_opcode(load) != SpvOpLoad)
        return 0;
    const uint32_t *pointer = spv_definition_of(binary, spv_type_of(binary, load[3]));
    bool is_resource =
        spv_opcode(pointer) == SpvOpTypePointer && pointer[2] == SpvStorageClassUniformConstant;
    return is_resource && claimed != (is_load ? pointer[3] : load[1]) ? claimed : 0;
}

static void add_image_pointers(caster *c)
{
    const spv_binary *binary = c->binary;
    SPV_EACH_INSTRUCTION (instruction, binary, binary->globals_end, binary->word_count) {
        if (spv_opcode(instruction) == SpvOpFunction)
            c->return_type = instruction[1];
        for (uint32_t word = 1; word < spv_length(instruction); word++) {
            uint32_t image = claimed_image(c, instruction, word);
            if (!image || c->image_pointers[spv_slot(binary, image)])
                continue;
            uint32_t pointer = c->image_pointers[spv_slot(binary, image)] = spv_new_id(c->e);
            SPV_ADD(c->e, SpvOpTypePointer, pointer, SpvStorageClassUniformConstant, image);
        }
    }
}

static uint32_t add_unary(const caster *c, uint32_t opcode, uint32_t type, uint32_t operand)
{
    uint32_t result = spv_new_id(c->e);
    SPV_ADD(c->e, opcode, type, result, operand);
    return result;
}

/* What is to stand for the operand at `word`, or 0 if it stays. */
static uint32_t cast_operand(const caster *c, const uint32_t *instruction, uint32_t word)
{
    const spv_binary *binary = c->binary;
    uint32_t operand = instruction[word];
    uint32_t image = claimed_image(c, instruction, word);
    if (image) {
        uint32_t pointer = c->image_pointers[spv_slot(binary, image)];
        if (spv_opcode(instruction) == SpvOpLoad)
            return add_unary(c, SpvOpCopyObject, pointer, operand);
        uint32_t address = spv_definition_of(binary, operand)[3];
        return add_unary(c, SpvOpLoad, image, add_unary(c, SpvOpCopyObject, pointer, address));
    }
    uint32_t wanted = wanted_type(c, instruction, word);
    uint32_t given = wanted ? spv_type_of(binary, operand) : 0;
    return given != wanted && is_pointer_type(binary, given) && is_pointer_type(binary, wanted)
               ? add_unary(c, SpvOpCopyObject, wanted, operand)
               : 0;
}

static void write_with_casts(caster *c, const uint32_t *instruction)
{
    if (spv_opcode(instruction) == SpvOpFunction)
        c->return_type = instruction[1];
    c->changes.count = 0;
    for (uint32_t word = 1; word < spv_length(instruction); word++) {
        uint32_t cast = cast_operand(c, instruction, word);
        if (cast)
            ph_append_words(c->e->context, &c->changes, (uint32_t[]){word, cast}, 2);
    }
    uint32_t *copy = spv_keep(c->e, instruction);
    for (uint32_t i = 0; i < c->changes.count; i += 2)
        copy[c->changes.items[i]] = c->changes.items[i + 1];
}

void spv_cast_mismatched_pointers(spv_editor *e)
{
    const spv_binary *binary = e->binary;
    caster c = {.e = e, .binary = binary, .image_pointers = SPV_NEW_TABLE(e, uint32_t)};
    SPV_EACH_INSTRUCTION (instruction, binary, SPV_HEADER_WORDS, binary->globals_end)
        spv_keep(e, instruction);
    add_image_pointers(&c);
    SPV_EACH_INSTRUCTION (instruction, binary, binary->globals_end, binary->word_count)
        write_with_casts(&c, instruction);
    PH_RELEASE(e->context, c.changes);
}
