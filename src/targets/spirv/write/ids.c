/* Ids, and the definitions of types and constants that the input lacks. */
#include "ir/constant.h"
#include "targets/spirv/write/write.h"

#include <assert.h>

void spv_end(spv_writer *w, ph_words *out, uint32_t start)
{
    uint32_t length = out->count - start;
    if (length > SPV_MOST_WORDS)
        ph_fail(w->context, w->function ? w->function->origin : 0,
                "an optimized instruction would be longer than the limit of %d words",
                SPV_MOST_WORDS);
    out->items[start] = length << 16 | (out->items[start] & 0xffff);
}

void spv_emit_words(spv_writer *w, ph_words *out, const uint32_t *words, uint32_t count)
{
    ph_append_words(w->context, out, words, count);
    spv_end(w, out, out->count - count);
}

void spv_copy(spv_writer *w, ph_words *out, const uint32_t *instruction)
{
    ph_append_words(w->context, out, instruction, spv_length(instruction));
}

uint32_t spv_fresh_id(spv_writer *w)
{
    while (spv_find(w->binary, w->next_id))
        w->next_id++;
    uint32_t limit = w->binary->bound > SPV_USUAL_ID_LIMIT ? UINT32_MAX : SPV_USUAL_ID_LIMIT;
    if (w->program->id_limit > limit)
        limit = w->program->id_limit;
    if (w->next_id >= limit)
        ph_fail(w->context, 3 * sizeof(uint32_t),
                "the optimized module needs more ids than the limit of %u", limit);
    return w->next_id++;
}

uint32_t spv_claim_id(spv_writer *w, ph_position origin)
{
    if (origin == PH_NO_POSITION)
        return spv_fresh_id(w);
    const uint32_t *definition = spv_at_position(w->binary, origin);
    uint32_t number = definition[spv_opcode(definition) == SpvOpLabel ? 1 : 2];
    spv_id *id = spv_find(w->binary, number);
    /* A private variable that became a local one can only give up its id if it is dropped. */
    if ((id->traits & SPV_IS_CLAIMED) ||
        (id->offset < w->binary->globals_end && !w->module->drops_unused_globals))
        return spv_fresh_id(w);
    id->traits |= SPV_IS_CLAIMED;
    return number;
}

uint32_t spv_use(spv_writer *w, uint32_t id)
{
    spv_id *found = spv_find(w->binary, id);
    if (found && !(found->traits & SPV_IS_LIVE) && spv_is_global(w->binary, found)) {
        found->traits |= SPV_IS_LIVE;
        PH_PUSH(w->context, w->unscanned, id);
    }
    return id;
}

void spv_use_mentions(spv_writer *w, const uint32_t *instruction)
{
    if (spv_opcode(instruction) == SpvOpConstant) {
        spv_use(w, instruction[1]);
        spv_use(w, instruction[2]);
        return;
    }
    const uint8_t *roles = w->binary->roles;
    spv_examine(w->binary, instruction);
    uint32_t weak = spv_weak_operand(w->binary, instruction);
    if (spv_opcode(instruction) == SpvOpFunction &&
        spv_find(w->binary, instruction[2])->function->has_new_parameters)
        weak = 4; /* the old type */
    for (uint32_t word = 1; word < spv_length(instruction); word++) {
        if (roles[word] == SPV_LITERAL || word == weak)
            continue;
        /* What really was mentioned has been pinned, so a literal cannot revive what is gone. */
        const spv_id *id = spv_find(w->binary, instruction[word]);
        if (id && !(id->traits & SPV_IS_CLAIMED) &&
            !(id->kind == SPV_FUNCTION && id->function->is_removed))
            spv_use(w, instruction[word]);
    }
}

uint32_t spv_type_id(spv_writer *w, const ph_type *type)
{
    uint32_t id = spv_known_type_id(w->program, type);
    if (id)
        return spv_use(w, id);

    uint32_t element = type->element == type ? 0 : spv_type_id(w, type->element);
    uint32_t members[2] = {0};
    for (uint32_t i = 0; type->kind == PH_TYPE_STRUCT && i < 2; i++)
        members[i] = spv_type_id(w, type->members[i]);
    ph_words *out = &w->new_globals;
    id = spv_fresh_id(w);
    if (type->kind == PH_TYPE_STRUCT)
        SPV_EMIT(w, out, SpvOpTypeStruct, id, members[0], members[1]);
    else if (type->kind == PH_TYPE_POINTER)
        SPV_EMIT(w, out, SpvOpTypePointer, id, type->space, element);
    else if (ph_is_vector(type))
        SPV_EMIT(w, out, SpvOpTypeVector, id, element, type->lanes);
    else if (type->kind == PH_TYPE_INT)
        SPV_EMIT(w, out, SpvOpTypeInt, id, type->width, type->is_signed);
    else if (type->kind == PH_TYPE_FLOAT)
        SPV_EMIT(w, out, SpvOpTypeFloat, id, type->width);
    else
        SPV_EMIT(w, out, type->kind == PH_TYPE_BOOL ? SpvOpTypeBool : SpvOpTypeVoid, id);
    spv_set_type_id(w->program, type, id);
    return id;
}

static uint64_t hash_signature(const uint32_t *type)
{
    uint64_t hash = 0;
    for (uint32_t word = 2; word < spv_length(type); word++)
        hash = ph_hash(hash, type[word]);
    return hash;
}

static void index_function_types(spv_writer *w)
{
    SPV_EACH_GLOBAL (type, w->binary)
        if (spv_opcode(type) == SpvOpTypeFunction)
            ph_table_add(w->context, &w->function_types, hash_signature(type), (void *)type);
}

uint32_t spv_function_type_id(spv_writer *w, const ph_function *function)
{
    uint32_t length = 3 + function->parameter_count;
    uint32_t *type = PH_RAW_ARRAY(&w->module->arena, uint32_t, length);
    type[0] = length << 16 | SpvOpTypeFunction;
    type[2] = spv_type_id(w, function->return_type);
    for (uint32_t i = 0; i < function->parameter_count; i++)
        type[3 + i] = spv_type_id(w, function->parameters[i]->type);

    if (w->function_types.count == 0)
        index_function_types(w);
    uint64_t hash = hash_signature(type);
    PH_EACH_MATCH (slot, &w->function_types, hash) {
        const uint32_t *known = slot->item;
        if (known[0] == type[0] && memcmp(known + 2, type + 2, (length - 2) * sizeof *type) == 0)
            return spv_use(w, known[1]);
    }
    type[1] = spv_fresh_id(w);
    spv_copy(w, &w->new_globals, type);
    ph_table_add(w->context, &w->function_types, hash, type);
    return type[1];
}

void spv_put_number(spv_writer *w, ph_words *out, uint64_t bits, const ph_type *type)
{
    if (type->is_signed)
        bits = (uint64_t)ph_sign_extend(bits, type->width);
    spv_put(w, out, (uint32_t)bits);
    if (type->width == 64)
        spv_put(w, out, (uint32_t)(bits >> 32));
}

static uint32_t opcode_for_constant(const ph_value *value)
{
    if (value->op == PH_OP_UNDEF || value->op == PH_OP_NULL)
        return value->op == PH_OP_UNDEF ? SpvOpUndef : SpvOpConstantNull;
    if (!ph_is_scalar(value->type))
        return SpvOpConstantComposite;
    if (value->type->kind == PH_TYPE_BOOL)
        return value->lanes[0] ? SpvOpConstantTrue : SpvOpConstantFalse;
    return SpvOpConstant;
}

uint32_t spv_constant_id(spv_writer *w, ph_value *value, const ph_type *type)
{
    assert(ph_same_shape(value->type, type));
    uint32_t id = *spv_constant_slot(value, type);
    if (id)
        return spv_use(w, id);

    uint32_t opcode = opcode_for_constant(value);
    uint32_t part_count = opcode == SpvOpConstantComposite ? type->count : 0;
    ph_arena_mark mark = ph_arena_save(&w->module->scratch);
    uint32_t *parts = PH_RAW_ARRAY(&w->module->scratch, uint32_t, part_count);
    for (uint32_t i = 0; i < part_count; i++)
        parts[i] = spv_constant_id(w, ph_constant_part(w->module, value, i), ph_part_type(type, i));
    uint32_t type_id = spv_type_id(w, type);

    ph_words *out = &w->new_globals;
    id = spv_fresh_id(w);
    uint32_t start = spv_begin(w, out, opcode);
    spv_put(w, out, type_id);
    spv_put(w, out, id);
    ph_append_words(w->context, out, parts, part_count);
    if (opcode == SpvOpConstant)
        spv_put_number(w, out, value->lanes[0], type);
    spv_end(w, out, start);
    ph_arena_restore(&w->module->scratch, mark);
    *spv_constant_slot(value, type) = id;
    return id;
}

uint32_t spv_uint_id(spv_writer *w, uint32_t number)
{
    const ph_type *type = ph_scalar_type(w->module, PH_TYPE_INT, 32, false);
    return spv_constant_id(w, ph_splat(w->module, type, number), type);
}
