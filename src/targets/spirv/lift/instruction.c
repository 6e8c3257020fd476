/* One instruction: as an operator of the core if it is a well-typed one, and else as opaque. */
#include "ir/constant.h"
#include "ir/typing.h"
#include "targets/spirv/lift/lift.h"

ph_value *spv_operand(spv_lifter *l, uint32_t id)
{
    spv_id *found = spv_need(l->binary, id, l->instruction);
    bool is_here = found->offset > l->span->start && found->offset < l->span->end;
    if (found->kind == SPV_VALUE && (is_here || found->offset < l->binary->globals_end))
        return found->value;
    if (!spv_is_global(l->binary, found))
        SPV_FAIL(l->binary, l->instruction, "id %u is not a value that is defined before this", id);
    return spv_symbol_for(l->program, found);
}

ph_value *spv_append(spv_lifter *l, ph_op op, const ph_type *type, ph_value *const *operands,
                     uint32_t count)
{
    ph_value *value = ph_new_value(l->function, op, type, operands, count);
    value->origin = spv_position(l->binary, l->instruction);
    value->location = l->location;
    ph_append_value(l->block, value);
    return value;
}

static ph_flags narrowed_by_type(ph_flags permissions, const spv_float_modes *modes,
                                 const ph_type *type)
{
    if (type->kind == PH_TYPE_MATRIX)
        type = type->element;
    return type->kind == PH_TYPE_FLOAT ? permissions & modes->by_width[type->width / 32]
                                       : permissions;
}

static ph_flags usual_permissions(const spv_lifter *l, const ph_value *value)
{
    if (!ph_op_is(value->op, PH_TRAIT_FLOAT_MATH))
        return 0;
    const spv_float_modes *modes = &l->program->facts[l->function->index].float_modes;
    ph_flags permissions = narrowed_by_type(PH_PERMISSIONS, modes, value->type);
    for (uint32_t i = 0; i < value->count; i++)
        permissions = narrowed_by_type(permissions, modes, value->operands[i]->type);
    /* The rounding mode of a half is not that of the floats that are packed into it. */
    if (value->op == PH_OP_PACK_HALF2 || value->op == PH_OP_UNPACK_HALF2)
        permissions &= modes->by_width[0];
    return permissions;
}

static void name_result(const spv_lifter *l, ph_value *value)
{
    spv_id *id = spv_find(l->binary, l->instruction[2]);
    id->kind = SPV_VALUE;
    id->value = value;
}

void spv_define_result(spv_lifter *l, ph_value *value)
{
    bool is_float_math = ph_op_is(value->op, PH_TRAIT_FLOAT_MATH);
    value->flags |= spv_flags_of(l->binary, spv_find(l->binary, l->instruction[2]),
                                 usual_permissions(l, value));
    if (is_float_math && l->module->has_invariant_outputs)
        value->flags |= PH_EXACT;
    /* Rules would not carry the mode over from an instruction that does no arithmetic. */
    if (!is_float_math && (value->flags & SPV_EXPLICIT_MODE))
        value->flags |= PH_SEALED;
    l->function->has_pins |= (value->flags & PH_PINNED) != 0;
    name_result(l, value);
}

static void collect(spv_lifter *l, uint32_t first, uint32_t end)
{
    l->operands.count = 0;
    PH_RESERVE(l->module->context, l->operands, spv_length(l->instruction));
    for (uint32_t word = first; word < end; word++)
        l->operands.items[l->operands.count++] = spv_operand(l, l->instruction[word]);
}

static void swap_first_operands(spv_lifter *l)
{
    ph_value *first = l->operands.items[0];
    l->operands.items[0] = l->operands.items[1];
    l->operands.items[1] = first;
}

/* Appends the operator on the collected operands if they fit it. */
static ph_value *try_append(spv_lifter *l, ph_value probe)
{
    probe.operands = l->operands.items;
    probe.count = l->operands.count;
    if (!ph_is_well_typed(&probe))
        return NULL;
    ph_value *value = spv_append(l, probe.op, probe.type, probe.operands, probe.count);
    value->detail = probe.detail;
    value->flags = probe.flags;
    return value;
}

static bool try_result(spv_lifter *l, ph_value probe)
{
    ph_value *value = try_append(l, probe);
    if (value)
        spv_define_result(l, value);
    return value != NULL;
}

static bool lift_computation(spv_lifter *l, ph_op op, const ph_type *type, bool is_mirrored)
{
    const uint32_t *instruction = l->instruction;
    uint32_t length = spv_length(instruction);
    uint32_t id_count = op == PH_OP_EXTRACT ? 1 : op == PH_OP_INSERT || op == PH_OP_SHUFFLE ? 2 : 0;
    uint32_t first = spv_opcode(instruction) == SpvOpExtInst ? SPV_EXT_OPERANDS : 3;
    collect(l, first, id_count ? first + id_count : length);
    if (l->operands.count == 0)
        return false;
    if (id_count)
        l->operands.items[l->operands.count++] =
            ph_path_value(l->module, instruction + first + id_count, length - first - id_count);
    if (is_mirrored || op == PH_OP_INSERT)
        swap_first_operands(l);

    ph_value *operand = l->operands.items[0];
    ph_flags flags = is_mirrored ? PH_MIRRORED : 0;
    if (op == PH_OP_BITCAST && ph_is_numeric(type) && ph_same_shape(operand->type, type)) {
        name_result(l, operand);
        return true;
    }
    if ((op == PH_OP_ZEXT || op == PH_OP_SEXT) && operand->type->width > type->width)
        op = PH_OP_TRUNC;
    if (op == PH_OP_SELECT && !ph_is_scalar(type) && ph_is_scalar(operand->type))
        op = PH_OP_CHOOSE;
    if ((op == PH_OP_COPY || !ph_is_numeric(type)) &&
        (spv_find(l->binary, instruction[2])->traits & SPV_IS_NONUNIFORM))
        flags |= PH_SEALED;
    return try_result(l, (ph_value){.op = (uint8_t)op, .type = type, .flags = flags});
}

/* Of memory operands, only an alignment leaves an access an ordinary one. */
static bool read_alignment(const spv_lifter *l, uint32_t word, const void **detail)
{
    uint32_t rest = spv_length(l->instruction) - word;
    if (rest == 2 && l->instruction[word] == SpvMemoryAccessAligned)
        *detail = ph_splat(l->module, ph_scalar_type(l->module, PH_TYPE_INT, 32, false),
                           l->instruction[word + 1]);
    return *detail || rest == 0 || (rest == 1 && l->instruction[word] == 0);
}

/* In a shader, a conversion with a rounding mode of its own may only be an operand of stores. */
static bool stores_rounded_value(const spv_lifter *l)
{
    return (l->operands.items[1]->flags & PH_SEALED) && l->module->structured &&
           spv_find_decoration(l->binary, spv_find(l->binary, l->instruction[2]),
                               SpvDecorationFPRoundingMode);
}

static bool lift_store(spv_lifter *l)
{
    collect(l, 1, 3);
    ph_value probe = {.op = PH_OP_STORE,
                      .type = l->module->void_type,
                      .flags = stores_rounded_value(l) ? PH_SEALED : 0};
    return read_alignment(l, 3, &probe.detail) && try_append(l, probe);
}

/* A copy to or from a variable is split up, so that the variable can be promoted. */
static bool lift_copy_memory(spv_lifter *l)
{
    collect(l, 1, 3);
    ph_value *target = l->operands.items[0];
    ph_value *source = l->operands.items[1];
    if (spv_length(l->instruction) != 3 || target->type->kind != PH_TYPE_POINTER ||
        source->type->kind != PH_TYPE_POINTER || target->type->element != source->type->element ||
        (target->type->space != SpvStorageClassFunction &&
         source->type->space != SpvStorageClassFunction))
        return false;
    ph_value *loaded = spv_append(l, PH_OP_LOAD, source->type->element, &source, 1);
    loaded->origin = PH_NO_POSITION;
    spv_append(l, PH_OP_STORE, l->module->void_type, (ph_value *[]){target, loaded}, 2);
    return true;
}

static void lift_variable(spv_lifter *l, const ph_type *type)
{
    const spv_id *id = spv_find(l->binary, l->instruction[2]);
    collect(l, 4, spv_length(l->instruction));
    if (type->kind != PH_TYPE_POINTER || type->space != SpvStorageClassFunction ||
        (l->operands.count && l->operands.items[0]->index) ||
        !try_result(l, (ph_value){.op = PH_OP_VARIABLE, .type = type}))
        SPV_FAIL(l->binary, l->instruction, "a local variable has the wrong type or initializer");
    uint32_t traits = id->traits | spv_find(l->binary, l->instruction[1])->traits;
    id->value->memory = traits & SPV_IS_VOLATILE ? PH_MEMORY_VOLATILE : PH_MEMORY_PRIVATE;
}

static bool lift_call(spv_lifter *l, const ph_type *type)
{
    const spv_id *callee = spv_need(l->binary, l->instruction[3], l->instruction);
    if (callee->kind != SPV_FUNCTION)
        SPV_FAIL(l->binary, l->instruction, "id %u is not a function", l->instruction[3]);
    collect(l, 4, spv_length(l->instruction));
    return try_result(l, (ph_value){.op = PH_OP_CALL, .type = type, .callee = callee->function});
}

static const ph_type *pair_type(spv_lifter *l, const ph_type *first, const ph_type *second)
{
    uint64_t key = (uint64_t)first->index << 32 | second->index;
    ph_type *pair = ph_table_get(&l->program->pair_types, key);
    if (!pair) {
        pair = ph_new_type(l->module, PH_TYPE_STRUCT);
        pair->count = 2;
        pair->members = PH_COPY_ARRAY(&l->module->arena, const ph_type *,
                                      ((const ph_type *[]){first, second}), 2);
        ph_table_add(l->module->context, &l->program->pair_types, key, pair);
    }
    return pair;
}

static ph_value *append_member(spv_lifter *l, ph_value *pair, uint32_t index)
{
    ph_value *operands[] = {pair, ph_path_value(l->module, &index, 1)};
    ph_value *member = spv_append(l, PH_OP_EXTRACT, pair->type->members[index], operands, 2);
    member->origin = PH_NO_POSITION;
    return member;
}

/* Modf and Frexp store their second result. The forms that return both are longer, so they are used
 * only where that frees a variable or folds. A physical address would need an alignment. */
static bool lift_split(spv_lifter *l, const ph_type *type)
{
    collect(l, SPV_EXT_OPERANDS, spv_length(l->instruction));
    ph_value *pointer = l->operands.count == 2 ? PH_POP(l->operands) : NULL;
    if (!pointer || pointer->type->kind != PH_TYPE_POINTER ||
        pointer->type->space == SpvStorageClassPhysicalStorageBuffer ||
        (pointer->type->space != SpvStorageClassFunction && !ph_is_constant(l->operands.items[0])))
        return false;
    ph_op op = l->instruction[SPV_EXT_NUMBER] == SpvGlslModf ? PH_OP_MODF : PH_OP_FREXP;
    if (!try_result(
            l, (ph_value){.op = (uint8_t)op, .type = pair_type(l, type, pointer->type->element)}))
        return false;

    ph_value *pair = l->block->last;
    ph_value *first = append_member(l, pair, 0);
    first->flags = pair->flags & PH_RELAXED;
    pair->flags &= ~(ph_flags)PH_RELAXED;
    name_result(l, first);
    ph_value *stored[] = {pointer, append_member(l, pair, 1)};
    spv_append(l, PH_OP_STORE, l->module->void_type, stored, 2);
    return true;
}

static bool lift_pointer_use(spv_lifter *l, const ph_type *type)
{
    if (spv_opcode(l->instruction) == SpvOpLoad) {
        ph_value probe = {.op = PH_OP_LOAD, .type = type};
        /* An image or sampler is loaded in the block that uses it. */
        uint32_t kind =
            spv_opcode(spv_definition(l->binary, spv_find(l->binary, l->instruction[1])));
        if (kind == SpvOpTypeImage || kind == SpvOpTypeSampler || kind == SpvOpTypeSampledImage)
            probe.flags = PH_BLOCK_BOUND;
        collect(l, 3, 4);
        return read_alignment(l, 4, &probe.detail) && try_result(l, probe);
    }
    bool is_in_bounds = spv_opcode(l->instruction) == SpvOpInBoundsAccessChain;
    collect(l, 3, spv_length(l->instruction));
    if (l->operands.count == 1)
        return lift_computation(l, PH_OP_COPY, type, false);
    return try_result(l, (ph_value){.op = PH_OP_ACCESS,
                                    .type = type,
                                    .detail = is_in_bounds ? &spv_in_bounds : NULL});
}

static bool lift_with_result(spv_lifter *l, const spv_id *id)
{
    const uint32_t *instruction = l->instruction;
    uint32_t opcode = spv_opcode(instruction);
    const ph_type *type = spv_type_named(l->binary, instruction[1], instruction);
    if (opcode == SpvOpVariable) {
        lift_variable(l, type);
        return true;
    }
    if (opcode == SpvOpFunctionCall)
        return lift_call(l, type);
    if (id->traits & (SPV_HAS_OTHER_DECORATION | SPV_IS_PINNED))
        return false;

    bool is_mirrored = false;
    ph_op op = PH_OP_OPAQUE;
    switch (opcode) {
    case SpvOpUndef: name_result(l, ph_undef(l->module, type)); return true;
    case SpvOpLoad:
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain: return lift_pointer_use(l, type);
    case SpvOpExtInst:
        if (spv_set_of(l->binary, instruction) != SPV_SET_GLSL)
            return false;
        if (instruction[SPV_EXT_NUMBER] == SpvGlslModf ||
            instruction[SPV_EXT_NUMBER] == SpvGlslFrexp)
            return lift_split(l, type);
        op = spv_operator_of_glsl(instruction[SPV_EXT_NUMBER]);
        break;
    default: op = spv_operator_of(opcode, &is_mirrored); break;
    }
    return op != PH_OP_OPAQUE && lift_computation(l, op, type, is_mirrored);
}

void spv_lift_instruction(spv_lifter *l)
{
    const uint32_t *instruction = l->instruction;
    uint32_t opcode = spv_opcode(instruction);
    if (opcode == SpvOpFunctionParameter)
        SPV_FAIL(l->binary, instruction, "a parameter follows the function's first label");
    if ((opcode == SpvOpStore && lift_store(l)) ||
        (opcode == SpvOpCopyMemory && lift_copy_memory(l)))
        return;
    const spv_id *id = spv_defined_by(l->binary, instruction);
    if (!id || !id->has_type || !lift_with_result(l, id))
        spv_lift_opaque(l, PH_OP_OPAQUE);
}
