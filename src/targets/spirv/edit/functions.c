/* Merges functions that differ only in their ids, names and debug information. */
#include "targets/spirv/edit/edit.h"

typedef struct {
    spv_editor *e;
    const spv_binary *binary;
    spv_annotations decorations;
    /* By slot: a local id's place among those of its function, from 1. */
    uint32_t *places;
    uint32_t *replacements;
} merger;

/* A function with each local id replaced by its place. */
typedef struct {
    ph_words words, locals;
} outline;

static bool is_debug_information(const spv_binary *binary, const uint32_t *instruction)
{
    return spv_opcode(instruction) == SpvOpLine || spv_opcode(instruction) == SpvOpNoLine ||
           spv_is_debug_set(spv_set_of(binary, instruction));
}

static void outline_instruction(const merger *m, outline *shape, const uint32_t *instruction)
{
    const uint8_t *roles = spv_roles_of(m->binary, instruction);
    for (uint32_t word = 0; word < spv_length(instruction); word++) {
        uint32_t slot = roles[word] == SPV_LITERAL ? 0 : spv_slot(m->binary, instruction[word]);
        bool is_callee = spv_opcode(instruction) == SpvOpFunctionCall && word == 3;
        uint32_t place = is_callee ? 0 : m->places[slot];
        if (slot)
            PH_PUSH(m->e->context, shape->words, place);
        if (!place)
            PH_PUSH(m->e->context, shape->words, instruction[word]);
    }
}

static uint64_t draw_outline(const merger *m, outline *shape, const spv_function_span *span)
{
    const spv_binary *binary = m->binary;
    uint64_t hash = 0;
    SPV_EACH_INSTRUCTION (instruction, binary, span->start, span->end) {
        uint32_t id = spv_result_of(binary, instruction);
        if (id && !is_debug_information(binary, instruction)) {
            PH_PUSH(m->e->context, shape->locals, id);
            m->places[spv_slot(binary, id)] = shape->locals.count;
            hash = ph_hash(hash, spv_hash_annotations(m->e, &m->decorations, id));
        }
    }
    SPV_EACH_INSTRUCTION (instruction, binary, span->start, span->end)
        if (!is_debug_information(binary, instruction))
            outline_instruction(m, shape, instruction);
    /* Other functions may mention this one. */
    m->places[span->start / 2] = 0;
    for (uint32_t i = 0; i < shape->words.count; i++)
        hash = ph_hash(hash, shape->words.items[i]);
    return hash;
}

static bool are_same(const merger *m, const outline *a, const outline *b)
{
    if (a->words.count != b->words.count || a->locals.count != b->locals.count ||
        memcmp(a->words.items, b->words.items, a->words.count * sizeof(uint32_t)) != 0)
        return false;
    for (uint32_t i = 0; i < a->locals.count; i++)
        if (!spv_same_annotations(m->e, &m->decorations, a->locals.items[i], b->locals.items[i]))
            return false;
    return true;
}

/* Anything but a call may tell one function from another. */
static bool *find_distinguished(spv_editor *e)
{
    bool *is_distinguished = SPV_NEW_TABLE(e, bool);
    SPV_EACH_IN_MODULE (instruction, e->binary) {
        if (spv_opcode(instruction) == SpvOpFunctionCall || spv_is_about_an_id(instruction) ||
            is_debug_information(e->binary, instruction))
            continue;
        const uint8_t *roles = spv_roles_of(e->binary, instruction);
        for (uint32_t word = 1; word < spv_length(instruction); word++)
            if (roles[word] == SPV_ID)
                is_distinguished[spv_slot(e->binary, instruction[word])] = true;
    }
    return is_distinguished;
}

void spv_merge_functions(spv_editor *e)
{
    const spv_binary *binary = e->binary;
    if (binary->functions.count < 3 || spv_has_doubtful_words(binary))
        return;
    merger m = {e, binary, spv_list_annotations(e, false), SPV_NEW_TABLE(e, uint32_t),
                SPV_NEW_TABLE(e, uint32_t)};
    const bool *is_distinguished = find_distinguished(e);
    ph_table seen = {0};
    bool changed = false;
    for (uint32_t i = 0; i < binary->functions.count; i++) {
        const spv_function_span *span = &binary->functions.items[i];
        const spv_id *id = spv_defined_by(binary, binary->words + span->start);
        if (is_distinguished[span->start / 2] || (id->traits & SPV_IS_ESSENTIAL))
            continue;
        outline *shape = PH_NEW(&e->arena, outline);
        uint64_t hash = draw_outline(&m, shape, span);
        const outline *first = ph_table_get(&seen, hash);
        if (!first) {
            ph_table_add(e->context, &seen, hash, shape);
        } else if (are_same(&m, first, shape)) {
            m.replacements[span->start / 2] = first->locals.items[0];
            changed = true;
        }
    }
    ph_table_release(e->context, &seen);
    if (changed)
        spv_write_replacing(e, m.replacements);
}
