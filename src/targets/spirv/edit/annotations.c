/* Two ids are only interchangeable if the same is said of both. Order counts, which at worst
 * keeps two equal things apart. */
#include "targets/spirv/edit/edit.h"

static void link(spv_editor *e, spv_annotations *all, uint32_t id, const uint32_t *instruction)
{
    uint32_t *first = &all->first[spv_slot(e->binary, id)];
    PH_PUSH(e->context, all->links,
            (spv_decoration_link){spv_offset(e->binary, instruction), *first});
    *first = all->links.count - 1;
}

spv_annotations spv_list_annotations(spv_editor *e, bool with_names)
{
    spv_annotations all = {.first = SPV_NEW_TABLE(e, uint32_t)};
    PH_PUSH(e->context, all.links, (spv_decoration_link){0});
    SPV_EACH_IN_PREAMBLE (instruction, e->binary) {
        uint32_t opcode = spv_opcode(instruction);
        uint32_t step = opcode == SpvOpGroupMemberDecorate ? 2 : opcode == SpvOpGroupDecorate;
        for (uint32_t word = 2; step && word < spv_length(instruction); word += step)
            link(e, &all, instruction[word], instruction);
        if (spv_is_about_an_id(instruction) &&
            (with_names || (opcode != SpvOpName && opcode != SpvOpMemberName)))
            link(e, &all, instruction[1], instruction);
    }
    return all;
}

uint64_t spv_hash_annotations(const spv_editor *e, const spv_annotations *all, uint32_t id)
{
    uint64_t hash = 0;
    for (uint32_t at = all->first[spv_slot(e->binary, id)]; at; at = all->links.items[at].next) {
        const uint32_t *instruction = e->binary->words + all->links.items[at].offset;
        if (!spv_is_about_an_id(instruction)) {
            hash = ph_hash(hash, id);
            continue;
        }
        const uint8_t *roles = spv_roles_of(e->binary, instruction);
        for (uint32_t word = 0; word < spv_length(instruction); word++)
            hash = ph_hash(hash, roles[word] == SPV_LITERAL ? instruction[word] : 1);
    }
    return hash;
}

/* What a group decorates is equal to nothing else. */
bool spv_same_annotations(const spv_editor *e, const spv_annotations *all, uint32_t a, uint32_t b)
{
    uint32_t left = all->first[spv_slot(e->binary, a)];
    uint32_t right = all->first[spv_slot(e->binary, b)];
    for (; left && right;
         left = all->links.items[left].next, right = all->links.items[right].next) {
        const uint32_t *x = e->binary->words + all->links.items[left].offset;
        const uint32_t *y = e->binary->words + all->links.items[right].offset;
        if (x[0] != y[0] || !spv_is_about_an_id(x) ||
            memcmp(x + 2, y + 2, (spv_length(x) - 2) * sizeof *x) != 0)
            return false;
    }
    return left == right;
}
