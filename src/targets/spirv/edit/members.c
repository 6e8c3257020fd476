/* Drops the members of buffer blocks that no access names. The others keep their offsets.
 * Reflection shows the change, so no level does this unasked. */
#include "targets/spirv/edit/edit.h"

enum { BASE = 3, FIRST_INDEX = 4, FIRST_MEMBER = 2 };

typedef struct {
    uint32_t count;
    /* Whether it is used in some way other than through its members. */
    bool stays_whole;
    /* By member: 0 if it is dead, and in the end one more than its new index. */
    uint32_t *places;
    /* By member: the type of a constant that names it, and the id of one for its new index. */
    uint32_t *index_types, *indices;
} block;

static bool is_buffer(uint32_t storage_class)
{
    return storage_class == SpvStorageClassUniform ||
           storage_class == SpvStorageClassPushConstant ||
           storage_class == SpvStorageClassStorageBuffer;
}

static block *new_block(spv_editor *e, const uint32_t *type)
{
    const spv_id *id = spv_find(e->binary, type[1]);
    uint32_t count = spv_length(type) - FIRST_MEMBER;
    if (count < 2 || (!spv_find_decoration(e->binary, id, SpvDecorationBlock) &&
                      !spv_find_decoration(e->binary, id, SpvDecorationBufferBlock)))
        return NULL;
    block *found = PH_NEW(&e->arena, block);
    *found =
        (block){count, false, PH_NEW_ARRAY(&e->arena, uint32_t, count),
                PH_NEW_ARRAY(&e->arena, uint32_t, count), PH_NEW_ARRAY(&e->arena, uint32_t, count)};
    return found;
}

/* A block stands for its struct, for pointers to that, and for their variables. */
static void note_use(const spv_binary *binary, block **blocks, const uint32_t *user, uint32_t word)
{
    block *used = blocks[spv_slot(binary, user[word])];
    uint32_t opcode = spv_opcode(user);
    uint32_t member = 0;
    if (!used || opcode == SpvOpEntryPoint || (word == 1 && spv_is_about_an_id(user)))
        return;
    bool is_struct = spv_opcode(spv_definition_of(binary, user[word])) == SpvOpTypeStruct;
    if (opcode == SpvOpTypePointer && is_struct && is_buffer(user[2])) {
        blocks[spv_slot(binary, user[1])] = used;
    } else if (opcode == SpvOpVariable && spv_length(user) == 4) {
        blocks[spv_slot(binary, user[2])] = used;
    } else if (spv_is_access(user) && word == BASE && spv_length(user) > FIRST_INDEX &&
               spv_literal_of(binary, user[FIRST_INDEX], &member) && member < used->count) {
        used->places[member] = 1;
        used->index_types[member] = spv_type_of(binary, user[FIRST_INDEX]);
    } else {
        used->stays_whole = true;
    }
}

/* Returns whether any member is dead. A block keeps one at least. */
static bool place_members(block *b)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < b->count; i++)
        if (b->places[i])
            b->places[i] = ++kept;
    if (kept == 0)
        b->places[0] = 1;
    b->stays_whole |= kept == b->count;
    return !b->stays_whole;
}

static void write_struct(spv_editor *e, const uint32_t *type, const block *b)
{
    uint32_t *words = PH_COPY_ARRAY(&e->arena, uint32_t, type, spv_length(type));
    uint32_t length = FIRST_MEMBER;
    for (uint32_t i = 0; i < b->count; i++)
        if (b->places[i])
            words[length++] = type[FIRST_MEMBER + i];
    spv_add_words(e, words, length);
}

static void write_indices(spv_editor *e, block *const *blocks)
{
    SPV_EACH_GLOBAL (type, e->binary) {
        block *b =
            spv_opcode(type) == SpvOpTypeStruct ? blocks[spv_slot(e->binary, type[1])] : NULL;
        for (uint32_t i = 0; b && !b->stays_whole && i < b->count; i++) {
            if (b->index_types[i] && b->places[i] - 1 != i) {
                b->indices[i] = spv_new_id(e);
                SPV_ADD(e, SpvOpConstant, b->index_types[i], b->indices[i], b->places[i] - 1);
            }
        }
    }
}

static void write_instruction(spv_editor *e, block *const *blocks, const uint32_t *instruction)
{
    uint32_t opcode = spv_opcode(instruction);
    bool names_member = spv_is_about_a_member(instruction);
    uint32_t word = names_member || opcode == SpvOpTypeStruct ? 1
                    : spv_is_access(instruction)              ? BASE
                                                              : 0;
    const block *b = word ? blocks[spv_slot(e->binary, instruction[word])] : NULL;
    uint32_t member = 0;
    if (!b || b->stays_whole) {
        spv_keep(e, instruction);
    } else if (opcode == SpvOpTypeStruct) {
        write_struct(e, instruction, b);
    } else if (!names_member) {
        uint32_t *access = spv_keep(e, instruction);
        if (spv_length(access) > FIRST_INDEX &&
            spv_literal_of(e->binary, access[FIRST_INDEX], &member) && member < b->count &&
            b->indices[member])
            access[FIRST_INDEX] = b->indices[member];
    } else if (instruction[2] < b->count && b->places[instruction[2]]) {
        spv_keep(e, instruction)[2] = b->places[instruction[2]] - 1;
    }
}

void spv_drop_dead_members(spv_editor *e)
{
    const spv_binary *binary = e->binary;
    if (binary->has_unfamiliar || spv_has_capability(binary, SpvCapabilityLinkage))
        return;
    block **blocks = SPV_NEW_TABLE(e, block *);
    SPV_EACH_GLOBAL (type, binary)
        if (spv_opcode(type) == SpvOpTypeStruct)
            blocks[spv_slot(binary, type[1])] = new_block(e, type);
    SPV_EACH_IN_MODULE (instruction, binary) {
        const uint8_t *roles = spv_roles_of(binary, instruction);
        for (uint32_t word = 1; word < spv_length(instruction); word++)
            if (spv_is_mention(roles[word]))
                note_use(binary, blocks, instruction, word);
    }

    bool changed = false;
    SPV_EACH_GLOBAL (type, binary)
        if (spv_opcode(type) == SpvOpTypeStruct && blocks[spv_slot(binary, type[1])])
            changed |= place_members(blocks[spv_slot(binary, type[1])]);
    if (!changed)
        return;
    SPV_EACH_IN_MODULE (instruction, binary) {
        if (spv_offset(binary, instruction) == binary->globals_end)
            write_indices(e, blocks);
        write_instruction(e, blocks, instruction);
    }
}
