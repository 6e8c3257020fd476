/* An instruction that the core has no operator for keeps its words, and shows its operands. */
#include "targets/spirv/lift/lift.h"

static const spv_id *declared_type_of(const spv_binary *binary, uint32_t id)
{
    const spv_id *found = spv_find(binary, id);
    const spv_id *type = found->has_type && found->kind != SPV_FUNCTION
                             ? spv_find(binary, spv_definition(binary, found)[1])
                             : NULL;
    return type && type->kind == SPV_TYPE ? type : NULL;
}

/* `l->pattern` holds the words, and the binary's `roles` their roles. */
static const spv_form *intern_form(spv_lifter *l)
{
    const uint32_t *words = l->pattern.items;
    uint32_t length = l->pattern.count;
    uint64_t hash = 0;
    for (uint32_t i = 0; i < length; i++)
        hash = ph_hash(hash, words[i]);
    PH_EACH_MATCH (slot, &l->program->forms, hash) {
        const spv_form *known = slot->item;
        if (known->words[0] == words[0] &&
            memcmp(known->words, words, length * sizeof *words) == 0 &&
            memcmp(known->roles, l->binary->roles, length) == 0)
            return known;
    }

    ph_arena *arena = &l->module->arena;
    spv_form *form = PH_NEW(arena, spv_form);
    form->words = PH_COPY_ARRAY(arena, uint32_t, words, length);
    form->roles = PH_COPY_ARRAY(arena, uint8_t, l->binary->roles, length);
    form->operand_types = PH_RAW_ARRAY(arena, const ph_type *, l->operands.count);
    for (uint32_t word = 1, n = 0; word < length; word++)
        if (form->roles[word] == SPV_ID)
            form->operand_types[n++] = words[word] ? spv_find(l->binary, words[word])->type : NULL;
    ph_table_add(l->module->context, &l->program->forms, hash, form);
    return form;
}

/* Collects the operands and the form, and returns the traits of all the types involved. */
static uint32_t take_apart(spv_lifter *l)
{
    spv_binary *binary = l->binary;
    const uint32_t *instruction = l->instruction;
    uint32_t traits = 0;
    for (uint32_t word = 1; word < spv_length(instruction); word++) {
        const spv_id *type = NULL;
        if (binary->roles[word] == SPV_ID) {
            PH_PUSH(binary->context, l->operands, spv_operand(l, instruction[word]));
            type = declared_type_of(binary, instruction[word]);
            l->pattern.items[word] =
                type ? spv_definition(binary, spv_find(binary, instruction[word]))[1] : 0;
        } else if (binary->roles[word] == SPV_RESULT_TYPE) {
            type = spv_need(binary, instruction[word], instruction);
        } else if (binary->roles[word] == SPV_RESULT) {
            l->pattern.items[word] = 0;
        }
        traits |= type ? type->traits : 0;
    }
    return traits;
}

ph_value *spv_lift_opaque(spv_lifter *l, ph_op op)
{
    spv_binary *binary = l->binary;
    const uint32_t *instruction = l->instruction;
    uint32_t length = spv_length(instruction);
    l->operands.count = l->pattern.count = 0;
    ph_append_words(binary->context, &l->pattern, instruction, length);

    ph_flags flags = PH_READS | PH_WRITES | PH_EFFECT | PH_PINNED | PH_SEALED;
    if (spv_examine(binary, instruction) == SPV_FAMILIAR &&
        !memchr(binary->roles, SPV_MAYBE_ID, length)) {
        flags = spv_effects_of(binary, instruction);
        flags |= take_apart(l) & SPV_IS_COOPERATIVE ? PH_BLOCK_BOUND : 0;
    } else {
        /* It is written back word for word, since all that it mentions is pinned. */
        memset(binary->roles, SPV_MAYBE_ID, length);
        l->function->has_pins = true;
    }

    const spv_id *result = spv_defined_by(binary, instruction);
    bool has_result = result && result->has_type;
    if (result && !has_result && binary->roles[1] != SPV_MAYBE_ID)
        SPV_FAIL(binary, instruction, "Op%s does not belong in a function",
                 spv_opcode_name(spv_opcode(instruction)));
    const ph_type *type =
        has_result ? spv_type_named(binary, instruction[1], instruction) : l->module->void_type;
    ph_value *value = spv_append(l, op, type, l->operands.items, l->operands.count);
    value->detail = intern_form(l);
    value->flags = flags;
    if (has_result)
        spv_define_result(l, value);
    return value;
}
