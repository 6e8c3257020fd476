/* Constants and variables. Any other global, specialization constants included, is a symbol: a
 * value that is not known. */
#include "ir/constant.h"
#include "targets/spirv/lift/lift.h"

static ph_value *new_named(spv_program *program, const spv_id *id, ph_op op, const ph_type *type)
{
    const uint32_t *definition = spv_definition(program->binary, id);
    ph_value *value = ph_new_global(program->module, op, type);
    value->origin = spv_position(program->binary, definition);
    value->detail = definition + (id->has_type ? 2 : 1);
    return value;
}

ph_value *spv_symbol_for(spv_program *program, spv_id *id)
{
    if (id->kind == SPV_FUNCTION)
        id->function->is_exported = true;
    ph_value *symbol = new_named(program, id, PH_OP_SYMBOL, program->module->void_type);
    if (id->kind == SPV_UNLIFTED) {
        id->kind = SPV_VALUE;
        id->value = symbol;
    }
    return symbol;
}

static ph_value *lift_number(spv_program *program, const uint32_t *instruction, const ph_type *type)
{
    if (!ph_is_scalar(type) || type->kind == PH_TYPE_BOOL)
        return NULL;
    if (spv_length(instruction) != (type->width == 64 ? 5 : 4))
        SPV_FAIL(program->binary, instruction, "a constant has the wrong length for its type");
    uint64_t high = type->width == 64 ? (uint64_t)instruction[4] << 32 : 0;
    return ph_splat(program->module, type, high | instruction[3]);
}

static ph_value *lift_composite(spv_program *program, const uint32_t *instruction,
                                const ph_type *type)
{
    ph_module *module = program->module;
    bool is_replicated = spv_opcode(instruction) == SpvOpConstantCompositeReplicateEXT;
    if (type->count == 0 ||
        (is_replicated ? !ph_is_vector(type) : type->count != spv_length(instruction) - 3))
        return NULL;

    ph_arena_mark mark = ph_arena_save(&module->scratch);
    ph_value **parts = PH_RAW_ARRAY(&module->scratch, ph_value *, type->count);
    uint64_t lanes[PH_MAX_LANES];
    bool is_known = true;
    for (uint32_t i = 0; i < type->count && is_known; i++) {
        const spv_id *id =
            spv_need(program->binary, instruction[is_replicated ? 3 : 3 + i], instruction);
        parts[i] = id->value;
        is_known = id->kind == SPV_VALUE && ph_is_constant(id->value) &&
                   ph_same_shape(id->value->type, ph_part_type(type, i));
        if (is_known && ph_is_vector(type))
            lanes[i] = parts[i]->lanes[0];
    }
    ph_value *constant = NULL;
    if (is_known)
        constant = ph_is_vector(type) ? ph_constant(module, type, lanes)
                                      : ph_aggregate(module, type, parts);
    ph_arena_restore(&module->scratch, mark);
    return constant;
}

static ph_value *lift_constant(spv_program *program, const uint32_t *instruction,
                               const ph_type *type)
{
    ph_module *module = program->module;
    switch (spv_opcode(instruction)) {
    case SpvOpConstantTrue:
    case SpvOpConstantFalse:
        return type == module->bool_type
                   ? ph_bool(module, spv_opcode(instruction) == SpvOpConstantTrue)
                   : NULL;
    case SpvOpConstant: return lift_number(program, instruction, type);
    case SpvOpConstantComposite:
    case SpvOpConstantCompositeReplicateEXT: return lift_composite(program, instruction, type);
    case SpvOpConstantNull: return ph_zero(module, type);
    case SpvOpUndef: return ph_undef(module, type);
    default: return NULL;
    }
}

static ph_value *lift_variable(spv_program *program, const uint32_t *instruction, spv_id *id,
                               const ph_type *type)
{
    spv_binary *binary = program->binary;
    ph_module *module = program->module;
    if (type->kind != PH_TYPE_POINTER || type->space != instruction[3] ||
        type->space == SpvStorageClassFunction)
        SPV_FAIL(binary, instruction, "a global variable's type does not fit its storage class");

    uint32_t traits =
        id->traits | (spv_find(binary, instruction[1])->traits & SPV_SPREADING_TRAITS);
    ph_value *variable = new_named(program, id, PH_OP_VARIABLE, type);
    variable->memory = (uint8_t)spv_memory_of(binary, type->space, traits);
    variable->flags = spv_flags_of(binary, id, 0);
    if ((traits & SPV_IS_INVARIANT) && type->space == SpvStorageClassOutput) {
        variable->flags |= PH_EXACT;
        module->has_invariant_outputs = true;
    }
    if (spv_length(instruction) > 4) {
        const spv_id *initializer = spv_need(binary, instruction[4], instruction);
        if (initializer->kind != SPV_VALUE ||
            !ph_same_shape(initializer->value->type, type->element))
            SPV_FAIL(binary, instruction, "a variable's initializer has the wrong type");
        variable->operands = PH_COPY_ARRAY(&module->arena, ph_value *, &initializer->value, 1);
        variable->count = 1;
    }
    PH_PUSH(module->context, module->variables, variable);
    return variable;
}

void spv_lift_global_value(spv_program *program, const uint32_t *instruction)
{
    spv_binary *binary = program->binary;
    spv_id *id = spv_need(binary, instruction[2], instruction);
    const ph_type *type = spv_type_named(binary, instruction[1], instruction);
    ph_value *value = lift_constant(program, instruction, type);

    /* A scalar null cannot stand everywhere that an OpConstant can, nor can one that is decorated.
     */
    bool is_typical = !(id->traits & SPV_IS_DECORATED) &&
                      !(spv_opcode(instruction) == SpvOpConstantNull && ph_is_scalar(type));
    if (value && is_typical && !*spv_constant_slot(value, type))
        *spv_constant_slot(value, type) = instruction[2];

    if (spv_opcode(instruction) == SpvOpVariable)
        value = lift_variable(program, instruction, id, type);
    id->value = value ? value : new_named(program, id, PH_OP_SYMBOL, type);
    id->kind = SPV_VALUE;
}
