/* Instructions that the grammar does not fully describe. Any word of one may be an id, and cannot
 * be renumbered in case it is not, so every id that it might mention stays as it is. */
#include "targets/spirv/read/binary.h"

static bool is_free_id(const spv_binary *binary, uint32_t word)
{
    return word != 0 && word < binary->bound && !spv_find(binary, word);
}

/* An instruction that names a later type is about it, as a decoration is. */
static bool is_earlier_type(const spv_binary *binary, uint32_t word, const uint32_t *user)
{
    const spv_id *id = spv_find(binary, word);
    return id && !id->has_type && id->offset >= binary->globals_start &&
           id->offset < binary->globals_end && id->offset < spv_offset(binary, user);
}

/* Nearly every instruction that has a result starts with a type and the result, or is a type. */
static void guess_result(spv_binary *binary, const uint32_t *instruction)
{
    uint32_t length = spv_length(instruction);
    if (length < 2)
        return;
    if (length > 2 && is_earlier_type(binary, instruction[1], instruction) &&
        is_free_id(binary, instruction[2]))
        spv_define(binary, instruction[2], instruction)->has_type = true;
    else if (is_free_id(binary, instruction[1]))
        spv_define(binary, instruction[1], instruction);
}

static void pin_mentioned(spv_binary *binary, const uint32_t *instruction)
{
    const spv_function_span *home = spv_function_around(binary, spv_offset(binary, instruction));
    spv_examine(binary, instruction);
    for (uint32_t word = 1; word < spv_length(instruction); word++) {
        if (binary->roles[word] == SPV_LITERAL)
            continue;
        spv_id *id = spv_find(binary, instruction[word]);
        if (id &&
            (!home || spv_is_global(binary, id) || spv_function_around(binary, id->offset) == home))
            id->traits |= SPV_IS_PINNED;
    }
}

static void report(const spv_binary *binary, const uint32_t *instruction)
{
    static const char consequence[] = "it and what it may mention are left as they are";
    uint32_t opcode = spv_opcode(instruction);
    if (opcode == SpvOpCapability)
        SPV_REMARK(binary, instruction, "unfamiliar capability %u is kept", instruction[1]);
    else if (opcode == SpvOpExtInst)
        SPV_REMARK(binary, instruction, "unfamiliar extended instruction %u of set %u: %s",
                   instruction[SPV_EXT_NUMBER], instruction[SPV_EXT_SET], consequence);
    else if (spv_opcode_name(opcode))
        SPV_REMARK(binary, instruction, "Op%s has an unfamiliar operand: %s",
                   spv_opcode_name(opcode), consequence);
    else
        SPV_REMARK(binary, instruction, "unfamiliar opcode %u: %s", opcode, consequence);
}

/* Instructions of one kind share a remark. */
static uint64_t kind_of(const uint32_t *instruction)
{
    uint32_t opcode = spv_opcode(instruction);
    if (opcode == SpvOpExtInst)
        return ph_hash(ph_hash(opcode, instruction[SPV_EXT_SET]), instruction[SPV_EXT_NUMBER]);
    return opcode == SpvOpCapability ? ph_hash(opcode, instruction[1]) : opcode;
}

void spv_pin_unfamiliar(spv_binary *binary, const ph_words *offsets)
{
    for (uint32_t i = 0; i < offsets->count; i++)
        if (!spv_opcode_name(spv_opcode(binary->words + offsets->items[i])))
            guess_result(binary, binary->words + offsets->items[i]);

    binary->has_unfamiliar = offsets->count > 0;
    ph_table reported = {0};
    for (uint32_t i = 0; i < offsets->count; i++) {
        const uint32_t *instruction = binary->words + offsets->items[i];
        pin_mentioned(binary, instruction);
        if (!ph_table_get(&reported, kind_of(instruction))) {
            ph_table_add(binary->context, &reported, kind_of(instruction), binary);
            report(binary, instruction);
        }
    }
    ph_table_release(binary->context, &reported);
}
