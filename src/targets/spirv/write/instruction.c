#include "ir/constant.h"
#include "targets/spirv/lower/lower.h"
#include "targets/spirv/write/write.h"

#include <assert.h>

static uint32_t local_id(spv_writer *w, const ph_value *value)
{
    uint32_t *id = &w->value_ids[value->index];
    if (!*id)
        *id = spv_claim_id(w, value->origin);
    return *id;
}

/* The sign for a constant that could have either: that of its neighbours, for those who translate
 * SPIR-V to a stricter language, or else the one that the input had. */
static bool prefers_signed(const spv_writer *w, const ph_value *user, ph_value *constant)
{
    const ph_type *type = constant->type;
    if (ph_op_is(user->op, PH_TRAIT_LANEWISE) && !ph_op_is(user->op, PH_TRAIT_SHIFT)) {
        if (ph_same_shape(user->type, type))
            return user->type->is_signed;
        for (uint32_t i = 0; i < user->count; i++)
            if (user->operands[i]->index && ph_same_shape(user->operands[i]->type, type))
                return user->operands[i]->type->is_signed;
    }
    /* A negative index is refused even where it is never used. */
    if (user->op == PH_OP_ACCESS && constant->op == PH_OP_CONSTANT &&
        ph_sign_extend(constant->lanes[0], type->width) < 0)
        return false;
    const ph_type *signed_type = ph_type_with_sign(w->module, type, true);
    if (*spv_constant_slot(constant, signed_type))
        return true;
    return !*spv_constant_slot(constant, type) && spv_known_type_id(w->program, signed_type);
}

uint32_t spv_operand_id(spv_writer *w, const ph_value *user, uint32_t operand)
{
    ph_value *value = user->operands[operand];
    if (value->index)
        return local_id(w, value);
    if (value->op == PH_OP_SYMBOL || value->op == PH_OP_VARIABLE)
        return spv_use(w, *(const uint32_t *)value->detail);
    const ph_type *type = spv_required_type(w->function, user, operand);
    if (!type)
        type = ph_type_with_sign(w->module, value->type, prefers_signed(w, user, value));
    return spv_constant_id(w, value, type);
}

static bool is_kept_as_flag(uint32_t decoration)
{
    return decoration == SpvDecorationRelaxedPrecision ||
           decoration == SpvDecorationNoContraction || decoration == SpvDecorationNoSignedWrap ||
           decoration == SpvDecorationNoUnsignedWrap || decoration == SpvDecorationNonUniform ||
           decoration == SpvDecorationFPFastMathMode;
}

static void copy_other_decorations(spv_writer *w, const ph_value *value, uint32_t id)
{
    const spv_binary *binary = w->binary;
    const spv_id *original = spv_find(binary, spv_at_position(binary, value->origin)[2]);
    for (uint32_t at = original->first_decoration; at; at = binary->decorations.items[at].next) {
        const uint32_t *instruction = binary->words + binary->decorations.items[at].offset;
        /* Inlining turns an initializer into a store. */
        bool is_untrue = instruction[2] == SpvDecorationNonWritable &&
                         value->op == PH_OP_VARIABLE && value->count == 0;
        if (is_kept_as_flag(instruction[2]) || is_untrue)
            continue;
        for (uint32_t word = 3;
             spv_opcode(instruction) == SpvOpDecorateId && word < spv_length(instruction); word++)
            spv_use(w, instruction[word]);
        uint32_t start = w->new_decorations.count;
        spv_copy(w, &w->new_decorations, instruction);
        w->new_decorations.items[start + 1] = id;
    }
}

static void decorate(spv_writer *w, const ph_value *value, uint32_t id)
{
    static const struct {
        ph_flags flag;
        uint32_t decoration;
    } plain[] = {
        {PH_RELAXED, SpvDecorationRelaxedPrecision},
        {PH_NONUNIFORM, SpvDecorationNonUniform},
        {PH_NO_SIGNED_WRAP, SpvDecorationNoSignedWrap},
        {PH_NO_UNSIGNED_WRAP, SpvDecorationNoUnsignedWrap},
    };
    ph_words *out = &w->new_decorations;
    for (size_t i = 0; i < PH_COUNT_OF(plain); i++)
        if (value->flags & plain[i].flag)
            SPV_EMIT(w, out, SpvOpDecorate, id, plain[i].decoration);
    if (!(value->flags & SPV_EXPLICIT_MODE)) {
        if (value->flags & SPV_NO_CONTRACTION)
            SPV_EMIT(w, out, SpvOpDecorate, id, SpvDecorationNoContraction);
    } else if (ph_op_is(value->op, PH_TRAIT_FLOAT_MATH) || (value->flags & PH_SEALED)) {
        SPV_EMIT(w, out, SpvOpDecorate, id, SpvDecorationFPFastMathMode,
                 spv_mode_from_permissions(w->binary, value->flags));
    }
}

static bool has_original_decorations(const spv_writer *w, const ph_value *value)
{
    if (value->op != PH_OP_PARAMETER)
        return value->op == PH_OP_VARIABLE || (value->flags & PH_SEALED);
    /* A pointer's do not fit the value that is passed in its place. */
    const uint32_t *original = spv_at_position(w->binary, value->origin);
    return spv_find(w->binary, original[1])->type == value->type;
}

uint32_t spv_result_id(spv_writer *w, const ph_value *value)
{
    uint32_t id = local_id(w, value);
    if (value->flags & ~(ph_flags)PH_PERMISSIONS)
        decorate(w, value, id);
    if (value->origin != PH_NO_POSITION && has_original_decorations(w, value))
        copy_other_decorations(w, value, id);
    return id;
}

/* Older revisions of SPIR-V require a variable of physical pointers to say whether they may alias.
 * One that a pass has made, or has split off a struct, says nothing yet. */
static void declare_aliasing(spv_writer *w, const ph_value *variable)
{
    const ph_type *held = variable->type->element;
    while (held->kind == PH_TYPE_ARRAY)
        held = held->element;
    if (held->kind != PH_TYPE_POINTER || held->space != SpvStorageClassPhysicalStorageBuffer)
        return;
    const spv_binary *binary = w->binary;
    const spv_id *original = variable->origin == PH_NO_POSITION
                                 ? NULL
                                 : spv_find(binary, spv_at_position(binary, variable->origin)[2]);
    if (!original || (!spv_find_decoration(binary, original, SpvDecorationAliasedPointer) &&
                      !spv_find_decoration(binary, original, SpvDecorationRestrictPointer)))
        SPV_EMIT(w, &w->new_decorations, SpvOpDecorate, local_id(w, variable),
                 SpvDecorationAliasedPointer);
}

static void write_opaque(spv_writer *w, const ph_value *value)
{
    const spv_form *form = value->detail;
    uint32_t length = spv_length(form->words);
    uint32_t start = w->code.count;
    ph_append_words(w->context, &w->code, form->words, length);
    if (form->roles[0] == SPV_MAYBE_ID) {
        const spv_id *result = spv_defined_by(w->binary, spv_at_position(w->binary, value->origin));
        if (result && result->has_type)
            spv_result_id(w, value);
        return;
    }
    for (uint32_t word = 1, operand = 0; word < length; word++) {
        uint32_t *slot = &w->code.items[start + word];
        if (form->roles[word] == SPV_ID)
            *slot = spv_operand_id(w, value, operand++);
        else if (form->roles[word] == SPV_RESULT)
            *slot = spv_result_id(w, value);
        else if (form->roles[word] == SPV_RESULT_TYPE)
            spv_use(w, *slot);
    }
}

static uint32_t glsl_set(spv_writer *w)
{
    if (w->binary->glsl_set)
        return spv_use(w, w->binary->glsl_set);
    if (!w->new_glsl_set)
        w->new_glsl_set = spv_fresh_id(w);
    return w->new_glsl_set;
}

static uint32_t opcode_for(const ph_value *value)
{
    switch (value->op) {
    case PH_OP_VARIABLE: return SpvOpVariable;
    case PH_OP_ACCESS: return value->detail ? SpvOpInBoundsAccessChain : SpvOpAccessChain;
    case PH_OP_LOAD: return SpvOpLoad;
    case PH_OP_STORE: return SpvOpStore;
    case PH_OP_CALL: return SpvOpFunctionCall;
    case PH_OP_RETURN: return value->count ? SpvOpReturnValue : SpvOpReturn;
    case PH_OP_UNREACHABLE: return SpvOpUnreachable;
    default: return spv_glsl_number_for(value->op) ? SpvOpExtInst : spv_opcode_for(value);
    }
}

static void put_operands(spv_writer *w, const ph_value *value)
{
    bool swaps = value->op == PH_OP_INSERT || (value->flags & PH_MIRRORED);
    for (uint32_t i = 0; i < value->count; i++) {
        uint32_t n = swaps && i < 2 ? 1 - i : i;
        const ph_value *operand = value->operands[n];
        if (operand->op == PH_OP_PATH)
            ph_append_words(w->context, &w->code, operand->path->indices, operand->path->length);
        else
            spv_put(w, &w->code, spv_operand_id(w, value, n));
    }
}

/* SPIR-V has no empty paths: such an extract or insert is a copy. */
static bool write_as_copy(spv_writer *w, const ph_value *value)
{
    if ((value->op != PH_OP_EXTRACT && value->op != PH_OP_INSERT) ||
        value->operands[value->count - 1]->path->length)
        return false;
    uint32_t type = spv_type_id(w, value->type);
    uint32_t id = spv_result_id(w, value);
    SPV_EMIT(w, &w->code, SpvOpCopyObject, type, id, spv_operand_id(w, value, value->count - 2));
    return true;
}

void spv_write_instruction(spv_writer *w, const ph_value *value)
{
    if (value->op == PH_OP_OPAQUE || value->op == PH_OP_EXIT) {
        write_opaque(w, value);
        return;
    }
    if (write_as_copy(w, value))
        return;

    ph_words *out = &w->code;
    uint32_t opcode = opcode_for(value);
    assert(opcode != SpvOpNop);
    uint32_t start = spv_begin(w, out, opcode);
    if (value->op != PH_OP_STORE && !ph_op_is(value->op, PH_TRAIT_TERMINATOR)) {
        spv_put(w, out, spv_type_id(w, value->type));
        spv_put(w, out, spv_result_id(w, value));
    }
    if (opcode == SpvOpExtInst) {
        spv_put(w, out, glsl_set(w));
        spv_put(w, out, spv_glsl_number_for(value->op));
    } else if (opcode == SpvOpVariable) {
        spv_put(w, out, SpvStorageClassFunction);
        declare_aliasing(w, value);
    } else if (opcode == SpvOpFunctionCall) {
        spv_put(w, out, spv_at_position(w->binary, value->callee->origin)[2]);
    }
    put_operands(w, value);
    if ((opcode == SpvOpLoad || opcode == SpvOpStore) && value->detail) {
        spv_put(w, out, SpvMemoryAccessAligned);
        spv_put(w, out, (uint32_t)((const ph_value *)value->detail)->lanes[0]);
    }
    spv_end(w, out, start);
}
