/* A type that the core cannot compute with becomes an opaque one, and so do the instructions that
 * use it. */
#include "targets/spirv/lift/lift.h"

/* Deeper types are opaque, so that the core may recurse over a type. */
enum { DEEPEST_TYPE = 64 };

const ph_type *spv_type_named(const spv_binary *binary, uint32_t id, const uint32_t *user)
{
    const spv_id *found = spv_need(binary, id, user);
    if (found->kind != SPV_TYPE)
        SPV_FAIL(binary, user, "id %u is not a type, or is used before it is defined", id);
    return found->type;
}

ph_memory spv_memory_of(const spv_binary *binary, uint32_t storage_class, uint32_t traits)
{
    bool is_coherent = traits & SPV_IS_COHERENT;
    /* On an image, the decorations are about its texels and not about the handle. */
    if (storage_class == SpvStorageClassUniformConstant)
        return PH_MEMORY_READ_ONLY;
    if (traits & SPV_IS_VOLATILE)
        return PH_MEMORY_VOLATILE;
    switch (storage_class) {
    case SpvStorageClassFunction:
    case SpvStorageClassPrivate: return PH_MEMORY_PRIVATE;
    case SpvStorageClassOutput:
        return binary->shares_outputs ? PH_MEMORY_SHARED : PH_MEMORY_PRIVATE;
    case SpvStorageClassInput: return is_coherent ? PH_MEMORY_SHARED : PH_MEMORY_READ_ONLY;
    case SpvStorageClassPushConstant:
    case SpvStorageClassShaderRecordBufferKHR: return PH_MEMORY_READ_ONLY;
    case SpvStorageClassUniform:
        if (!(traits & SPV_IS_BUFFER_BLOCK))
            return PH_MEMORY_READ_ONLY;
        return is_coherent ? PH_MEMORY_COHERENT : PH_MEMORY_BUFFER;
    case SpvStorageClassStorageBuffer:
    case SpvStorageClassPhysicalStorageBuffer:
        return is_coherent ? PH_MEMORY_COHERENT : PH_MEMORY_BUFFER;
    case SpvStorageClassCrossWorkgroup: return PH_MEMORY_COHERENT;
    case SpvStorageClassWorkgroup:
    case SpvStorageClassTaskPayloadWorkgroupEXT:
    case SpvStorageClassCallableDataKHR:
    case SpvStorageClassIncomingCallableDataKHR:
    case SpvStorageClassRayPayloadKHR:
    case SpvStorageClassIncomingRayPayloadKHR:
    case SpvStorageClassHitAttributeKHR: return PH_MEMORY_SHARED;
    default: return PH_MEMORY_VOLATILE;
    }
}

static ph_type *opaque_type(spv_program *program, bool unmergeable)
{
    ph_type *type = ph_new_type(program->module, PH_TYPE_OPAQUE);
    type->unmergeable = unmergeable;
    return type;
}

/* With only the storage capabilities, a narrow type has no constants and no arithmetic. */
static bool has_arithmetic(const spv_binary *binary, ph_type_kind kind, uint32_t width)
{
    if (width == 8)
        return kind == PH_TYPE_INT && spv_has_capability(binary, SpvCapabilityInt8);
    if (width == 16)
        return spv_has_capability(binary,
                                  kind == PH_TYPE_INT ? SpvCapabilityInt16 : SpvCapabilityFloat16);
    return width == 32 || width == 64;
}

static const ph_type *lift_scalar(spv_program *program, const uint32_t *instruction)
{
    ph_type_kind kind = spv_opcode(instruction) == SpvOpTypeInt ? PH_TYPE_INT : PH_TYPE_FLOAT;
    bool has_encoding = kind == PH_TYPE_FLOAT && spv_length(instruction) > 3;
    if (has_encoding || !has_arithmetic(program->binary, kind, instruction[2]))
        return opaque_type(program, !has_encoding);
    return ph_scalar_type(program->module, kind, instruction[2],
                          kind == PH_TYPE_INT && instruction[3]);
}

/* The type at a word of `instruction`, whose traits spread to `whole`. */
static const ph_type *part(const spv_binary *binary, const uint32_t *instruction, uint32_t word,
                           spv_id *whole)
{
    const ph_type *type = spv_type_named(binary, instruction[word], instruction);
    const spv_id *id = spv_find(binary, instruction[word]);
    if (type->kind != PH_TYPE_POINTER)
        whole->traits |= id->traits & SPV_SPREADING_TRAITS;
    if (id->depth >= whole->depth)
        whole->depth = id->depth < DEEPEST_TYPE ? id->depth + 1 : DEEPEST_TYPE;
    return type;
}

static const ph_type *lift_sequence(spv_program *program, const uint32_t *instruction, spv_id *id)
{
    uint32_t opcode = spv_opcode(instruction);
    const ph_type *element = part(program->binary, instruction, 2, id);
    uint32_t count = 0;
    if (opcode == SpvOpTypeArray)
        spv_literal_of(program->binary, instruction[3], &count);
    else if (opcode != SpvOpTypeRuntimeArray)
        count = instruction[3];

    bool is_small = count >= 2 && count <= PH_MAX_LANES;
    if (opcode == SpvOpTypeVector && is_small && ph_is_scalar(element))
        return ph_vector_type(program->module, element, count);
    bool is_matrix = opcode == SpvOpTypeMatrix && is_small && count <= 4 &&
                     element->kind == PH_TYPE_FLOAT && ph_is_vector(element) && element->lanes <= 4;
    bool is_array = opcode == SpvOpTypeArray || opcode == SpvOpTypeRuntimeArray;
    if ((!is_matrix && !is_array) || id->depth == DEEPEST_TYPE)
        return opaque_type(program, element->unmergeable);

    ph_type *type = ph_new_type(program->module, is_matrix ? PH_TYPE_MATRIX : PH_TYPE_ARRAY);
    type->element = element;
    type->count = count;
    type->unmergeable = element->unmergeable;
    return type;
}

static const ph_type *lift_struct(spv_program *program, const uint32_t *instruction, spv_id *id)
{
    const spv_binary *binary = program->binary;
    ph_type *type = ph_new_type(program->module, PH_TYPE_STRUCT);
    type->count = spv_length(instruction) - 2;
    type->members = PH_RAW_ARRAY(&program->module->arena, const ph_type *, type->count);
    for (uint32_t i = 0; i < type->count; i++) {
        type->members[i] = part(binary, instruction, 2 + i, id);
        type->unmergeable |= type->members[i]->unmergeable;
    }
    const uint32_t *next = instruction + spv_length(instruction);
    bool is_continued = spv_offset(binary, next) < binary->word_count &&
                        spv_opcode(next) == SpvOpTypeStructContinuedINTEL;
    if (is_continued)
        id->traits |= SPV_IS_PINNED;
    return is_continued || id->depth == DEEPEST_TYPE ? opaque_type(program, true) : type;
}

static const ph_type *lift_pointer(spv_program *program, const uint32_t *instruction, spv_id *id)
{
    const spv_binary *binary = program->binary;
    const uint32_t *definition = spv_definition(binary, id);
    if (spv_opcode(definition) != SpvOpTypePointer)
        return id->kind == SPV_TYPE ? id->type : opaque_type(program, true);

    ph_type *type = id->kind == SPV_TYPE ? id->type : ph_new_type(program->module, PH_TYPE_POINTER);
    type->space = definition[2];
    /* A pointer from who knows where may lead to anything that the module has. */
    type->memory = (uint8_t)spv_memory_of(binary, type->space, binary->traits_seen);
    type->unmergeable = type->space != SpvStorageClassPhysicalStorageBuffer &&
                        type->space != SpvStorageClassCrossWorkgroup;
    if (instruction == definition) {
        type->element = spv_type_named(binary, instruction[3], instruction);
        id->traits |= spv_find(binary, instruction[3])->traits & SPV_SPREADING_TRAITS;
        ph_register_pointer_type(program->module, type);
    }
    return type;
}

static const ph_type *lift(spv_program *program, const uint32_t *instruction, spv_id *id)
{
    switch (spv_opcode(instruction)) {
    case SpvOpTypeVoid: return program->module->void_type;
    case SpvOpTypeBool: return program->module->bool_type;
    case SpvOpTypeInt:
    case SpvOpTypeFloat: return lift_scalar(program, instruction);
    case SpvOpTypeVector:
    case SpvOpTypeMatrix:
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray: return lift_sequence(program, instruction, id);
    case SpvOpTypeStruct: return lift_struct(program, instruction, id);
    case SpvOpTypePointer:
    case SpvOpTypeForwardPointer: return lift_pointer(program, instruction, id);
    case SpvOpTypeCooperativeMatrixKHR:
    case SpvOpTypeCooperativeMatrixNV:
        id->traits |= SPV_IS_COOPERATIVE;
        return opaque_type(program, false);
    default: return id->kind == SPV_TYPE ? id->type : opaque_type(program, true);
    }
}

void spv_lift_type(spv_program *program, const uint32_t *instruction)
{
    spv_binary *binary = program->binary;
    spv_id *id = spv_need(binary, instruction[1], instruction);
    if (id->has_type || id->offset < spv_offset(binary, instruction) ||
        id->offset >= binary->globals_end)
        SPV_FAIL(binary, instruction, "id %u is not a pointer type that follows", instruction[1]);
    id->type = (ph_type *)lift(program, instruction, id);
    id->kind = SPV_TYPE;
    if (!spv_known_type_id(program, id->type))
        spv_set_type_id(program, id->type, instruction[1]);
}
