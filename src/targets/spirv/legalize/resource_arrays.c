/* Vulkan binds arrays of resources of one dimension, so `t[i][j]` becomes `t[i * n + j]`. */
#include "targets/spirv/legalize/legalize.h"

enum { MOST_DIMENSIONS = 8, FIRST_INDEX = 4 };

typedef struct {
    uint32_t dimensions;
    uint32_t lengths[MOST_DIMENSIONS]; /* ids; the first is 0 in an unbounded array */
    uint32_t element, total;
    bool is_stuck;
} layout;

static layout *measure(spv_editor *e, const uint32_t *variable)
{
    const spv_binary *binary = e->binary;
    const uint32_t *pointer = spv_definition_of(binary, variable[1]);
    if (spv_opcode(pointer) != SpvOpTypePointer ||
        (variable[3] != SpvStorageClassUniformConstant && variable[3] != SpvStorageClassUniform &&
         variable[3] != SpvStorageClassStorageBuffer))
        return NULL;
    layout found = {.element = pointer[3], .total = 1};
    uint32_t kind = SpvOpNop;
    for (; found.dimensions < MOST_DIMENSIONS; found.dimensions++) {
        const uint32_t *type = spv_definition_of(binary, found.element);
        uint32_t length = 0;
        kind = spv_opcode(type);
        if (kind != SpvOpTypeArray && (kind != SpvOpTypeRuntimeArray || found.dimensions))
            break;
        if (kind == SpvOpTypeArray) {
            found.lengths[found.dimensions] = type[3];
            found.is_stuck |= !spv_literal_of(binary, type[3], &length) ||
                              __builtin_mul_overflow(found.total, length, &found.total);
        }
        found.element = type[2];
    }
    /* OpenGL has plain uniforms in the same storage class. */
    bool is_resource = (kind >= SpvOpTypeImage && kind <= SpvOpTypeSampledImage) ||
                       kind == SpvOpTypeAccelerationStructureKHR ||
                       variable[3] != SpvStorageClassUniformConstant;
    return is_resource && found.dimensions > 1 ? PH_COPY_ARRAY(&e->arena, layout, &found, 1) : NULL;
}

static bool reaches_an_element(const spv_binary *binary, const uint32_t *user, const layout *array)
{
    if (!spv_is_access(user) || spv_length(user) < FIRST_INDEX + array->dimensions)
        return false;
    for (uint32_t i = 0; i < array->dimensions; i++) {
        const uint32_t *type =
            spv_definition_of(binary, spv_type_of(binary, user[FIRST_INDEX + i]));
        if (spv_opcode(type) != SpvOpTypeInt || type[2] != 32)
            return false;
    }
    return true;
}

static void check_uses(const spv_binary *binary, layout *const *layouts)
{
    SPV_EACH_INSTRUCTION (instruction, binary, binary->globals_end, binary->word_count) {
        const uint8_t *roles = spv_roles_of(binary, instruction);
        for (uint32_t word = 1; word < spv_length(instruction); word++) {
            layout *array =
                spv_is_mention(roles[word]) ? layouts[spv_slot(binary, instruction[word])] : NULL;
            if (array && !spv_is_debug_set(spv_set_of(binary, instruction)))
                array->is_stuck |= !reaches_an_element(binary, instruction, array);
        }
    }
}

static void write_variable(spv_editor *e, const uint32_t *variable, const layout *array)
{
    uint32_t type = spv_new_id(e);
    uint32_t pointer = spv_new_id(e);
    if (array->lengths[0]) {
        uint32_t total = spv_new_id(e);
        SPV_ADD(e, SpvOpConstant, spv_type_of(e->binary, array->lengths[0]), total, array->total);
        SPV_ADD(e, SpvOpTypeArray, type, array->element, total);
    } else {
        SPV_ADD(e, SpvOpTypeRuntimeArray, type, array->element);
    }
    SPV_ADD(e, SpvOpTypePointer, pointer, variable[3], type);
    spv_keep(e, variable)[1] = pointer;
}

static void write_access(spv_editor *e, const uint32_t *access, const layout *array)
{
    uint32_t index = access[FIRST_INDEX];
    uint32_t type = spv_type_of(e->binary, index);
    for (uint32_t i = 1; i < array->dimensions; i++) {
        uint32_t product = spv_new_id(e);
        SPV_ADD(e, SpvOpIMul, type, product, index, array->lengths[i]);
        index = spv_new_id(e);
        SPV_ADD(e, SpvOpIAdd, type, index, product, access[FIRST_INDEX + i]);
    }
    uint32_t rest = spv_length(access) - FIRST_INDEX - array->dimensions;
    uint32_t *words = PH_COPY_ARRAY(&e->arena, uint32_t, access, spv_length(access));
    words[FIRST_INDEX] = index;
    memcpy(words + FIRST_INDEX + 1, access + FIRST_INDEX + array->dimensions, rest * sizeof *words);
    spv_add_words(e, words, FIRST_INDEX + 1 + rest);
}

void spv_flatten_resource_arrays(spv_editor *e)
{
    const spv_binary *binary = e->binary;
    layout **layouts = SPV_NEW_TABLE(e, layout *);
    bool any = false;
    SPV_EACH_GLOBAL (instruction, binary)
        if (spv_opcode(instruction) == SpvOpVariable)
            any |= (layouts[spv_slot(binary, instruction[2])] = measure(e, instruction)) != NULL;
    if (!any)
        return;
    check_uses(binary, layouts);

    SPV_EACH_IN_MODULE (instruction, binary) {
        bool is_variable = spv_opcode(instruction) == SpvOpVariable;
        uint32_t id = is_variable                  ? instruction[2]
                      : spv_is_access(instruction) ? instruction[3]
                                                   : 0;
        const layout *array = layouts[spv_slot(binary, id)];
        if (array && array->is_stuck)
            SPV_FAIL(binary, instruction,
                     "the array of resources %u cannot be given one dimension: it is used as a "
                     "whole, or its length is not a plain constant",
                     id);
        if (!array)
            spv_keep(e, instruction);
        else if (is_variable)
            write_variable(e, instruction, array);
        else
            write_access(e, instruction, array);
    }
}
