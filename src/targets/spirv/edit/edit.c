#include "targets/spirv/edit/edit.h"

bool spv_is_global_variable(const spv_binary *binary, uint32_t id)
{
    const uint32_t *definition = spv_definition_of(binary, id);
    uint32_t opcode = spv_opcode(definition);
    return (opcode == SpvOpVariable || opcode == SpvOpUntypedVariableKHR) &&
           definition[3] != SpvStorageClassFunction;
}

bool spv_string_is(const uint32_t *instruction, uint32_t word, const char *text)
{
    for (size_t i = 0; word + i / 4 < spv_length(instruction); i++) {
        if ((char)(instruction[word + i / 4] >> (8 * (i % 4))) != text[i])
            return false;
        if (!text[i])
            return true;
    }
    return false;
}

/* It is their only literal. */
uint32_t spv_image_mask_word(const spv_binary *binary, const uint32_t *instruction)
{
    const uint8_t *roles = spv_roles_of(binary, instruction);
    const uint8_t *literal = memchr(roles + 1, SPV_LITERAL, spv_length(instruction) - 1);
    return literal ? (uint32_t)(literal - roles) : 0;
}

bool spv_has_doubtful_words(const spv_binary *binary)
{
    bool may_have = binary->has_unfamiliar;
    SPV_EACH_IN_PREAMBLE (instruction, binary)
        may_have |= spv_opcode(instruction) == SpvOpExtInstImport &&
                    spv_find(binary, instruction[1])->set == SPV_SET_OPENCL_DEBUG_INFO;
    if (!may_have)
        return false;
    SPV_EACH_IN_MODULE (instruction, binary)
        if (memchr(spv_roles_of(binary, instruction), SPV_MAYBE_ID, spv_length(instruction)))
            return true;
    return false;
}

static uint32_t *append(spv_editor *e, const uint32_t *words, uint32_t count)
{
    if (e->out.count == 0) {
        PH_RESERVE(e->context, e->out, e->binary->word_count);
        ph_append_words(e->context, &e->out, e->binary->words, SPV_HEADER_WORDS);
    }
    ph_append_words(e->context, &e->out, words, count);
    return e->out.items + e->out.count - count;
}

uint32_t *spv_keep(spv_editor *e, const uint32_t *instruction)
{
    uint32_t *copy = append(e, instruction, spv_length(instruction));
    uint32_t offset = (uint32_t)(copy - e->out.items);
    uint32_t distance = spv_offset(e->binary, instruction) - offset;
    if (distance != (e->shifts.count ? PH_LAST(e->shifts).distance : 0))
        PH_PUSH(e->context, e->shifts, (spv_shift){offset, distance});
    return copy;
}

uint32_t *spv_add_words(spv_editor *e, const uint32_t *words, uint32_t count)
{
    if (count > SPV_MOST_WORDS)
        ph_fail(e->context, PH_NO_POSITION,
                "an instruction would be longer than the limit of %d words", SPV_MOST_WORDS);
    uint32_t *copy = append(e, words, count);
    copy[0] = count << 16 | spv_opcode(words);
    return copy;
}

uint32_t spv_new_id(spv_editor *e)
{
    if (e->bound == UINT32_MAX)
        ph_fail(e->context, 3 * sizeof(uint32_t), "the module has no ids left");
    return e->bound++;
}
