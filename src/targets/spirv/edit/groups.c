/* Replaces decoration groups with a decoration for each target. */
#include "targets/spirv/edit/edit.h"

static bool is_group(const spv_binary *binary, uint32_t id)
{
    return spv_opcode(spv_definition_of(binary, id)) == SpvOpDecorationGroup;
}

static void decorate_member(spv_editor *e, const uint32_t *decoration, const uint32_t *target)
{
    uint32_t opcode = spv_opcode(decoration);
    uint32_t length = spv_length(decoration);
    uint32_t *words = PH_RAW_ARRAY(&e->arena, uint32_t, length + 1);
    words[0] = opcode == SpvOpDecorateString ? SpvOpMemberDecorateString
               : opcode == SpvOpDecorateId   ? SpvOpMemberDecorateIdEXT
                                             : SpvOpMemberDecorate;
    words[1] = target[0];
    words[2] = target[1];
    memcpy(words + 3, decoration + 2, (length - 2) * sizeof *words);
    spv_add_words(e, words, length + 1);
}

static void apply_group(spv_editor *e, const uint32_t *instruction)
{
    const spv_binary *binary = e->binary;
    bool is_for_members = spv_opcode(instruction) == SpvOpGroupMemberDecorate;
    uint32_t first = spv_find(binary, instruction[1])->first_decoration;
    for (uint32_t word = 2; word < spv_length(instruction); word += is_for_members ? 2 : 1) {
        for (uint32_t at = first; at; at = binary->decorations.items[at].next) {
            const uint32_t *decoration = binary->words + binary->decorations.items[at].offset;
            if (is_for_members)
                decorate_member(e, decoration, instruction + word);
            else
                spv_keep(e, decoration)[1] = instruction[word];
        }
    }
}

void spv_flatten_decorations(spv_editor *e)
{
    SPV_EACH_IN_MODULE (instruction, e->binary) {
        uint32_t opcode = spv_opcode(instruction);
        if (opcode == SpvOpGroupDecorate || opcode == SpvOpGroupMemberDecorate)
            apply_group(e, instruction);
        else if (opcode != SpvOpDecorationGroup &&
                 !(spv_is_about_an_id(instruction) && is_group(e->binary, instruction[1])))
            spv_keep(e, instruction);
    }
}
