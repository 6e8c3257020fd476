/* New numbers for all ids. */
#include "targets/spirv/edit/edit.h"

/* Canonical ids are spread over this many at least, so that few collide. */
enum { SMALLEST_RANGE = 1 << 14, NEIGHBOURS = 2 };

static bool can_renumber(const spv_editor *e)
{
    if (!spv_has_doubtful_words(e->binary))
        return true;
    ph_remark(e->context, PH_NO_POSITION,
              "ids are not renumbered: some instruction has words that may or may not be ids");
    return false;
}

/* An id that has no number yet gets the next one. */
static void renumber(spv_editor *e, uint32_t *numbers, uint32_t bound)
{
    const spv_binary *binary = e->binary;
    SPV_EACH_IN_MODULE (instruction, binary) {
        const uint8_t *roles = spv_roles_of(binary, instruction);
        uint32_t *copy = spv_keep(e, instruction);
        for (uint32_t word = 1; word < spv_length(copy); word++) {
            if (roles[word] == SPV_LITERAL)
                continue;
            uint32_t *number = &numbers[spv_need(binary, copy[word], instruction)->offset / 2];
            if (!*number)
                *number = bound++;
            copy[word] = *number;
        }
    }
    e->bound = bound;
}

void spv_compact_ids(spv_editor *e)
{
    if (can_renumber(e))
        renumber(e, SPV_NEW_TABLE(e, uint32_t), 1);
}

typedef struct {
    spv_editor *e;
    spv_annotations annotations;
    uint64_t *hashes;
    uint32_t *numbers;
    /* For a number that is taken, a later one to try. */
    uint32_t *skips;
    uint32_t range, bound;
} namer;

static uint32_t take_number(namer *n, uint64_t hash)
{
    uint32_t number = 1 + (uint32_t)(hash % n->range);
    while (n->skips[number]) {
        uint32_t next = n->skips[number];
        if (n->skips[next])
            n->skips[number] = n->skips[next];
        number = next;
    }
    n->skips[number] = number + 1;
    if (number >= n->bound)
        n->bound = number + 1;
    return number;
}

/* A global is known by all that it is made of, and by its names and decorations. */
static uint64_t hash_global(namer *n, const uint32_t *instruction, uint32_t id)
{
    const spv_binary *binary = n->e->binary;
    uint64_t hash = spv_hash_annotations(n->e, &n->annotations, id);
    const uint8_t *roles = spv_roles_of(binary, instruction);
    for (uint32_t word = 0; word < spv_length(instruction); word++)
        hash = ph_hash(hash, roles[word] == SPV_LITERAL
                                 ? instruction[word]
                                 : n->hashes[spv_slot(binary, instruction[word])]);
    return n->hashes[spv_slot(binary, id)] = hash;
}

/* A local is known by its type and the opcodes around it, so that a change further off leaves its
 * number alone. */
static uint64_t hash_local(const namer *n, const uint32_t *instruction, uint32_t id,
                           uint32_t recent)
{
    const spv_binary *binary = n->e->binary;
    uint64_t hash = ph_hash(n->hashes[spv_slot(binary, spv_type_of(binary, id))], recent);
    for (int i = 0; i <= NEIGHBOURS && spv_offset(binary, instruction) < binary->word_count; i++) {
        hash = ph_hash(hash, instruction[0]);
        instruction += spv_length(instruction);
    }
    return hash;
}

void spv_canonicalize_ids(spv_editor *e)
{
    const spv_binary *binary = e->binary;
    if (!can_renumber(e))
        return;
    uint32_t count = 0;
    SPV_EACH_IN_MODULE (instruction, binary)
        count += spv_defined_by(binary, instruction) != NULL;
    namer n = {e,
               spv_list_annotations(e, true),
               SPV_NEW_TABLE(e, uint64_t),
               SPV_NEW_TABLE(e, uint32_t),
               .range = SMALLEST_RANGE,
               .bound = 1};
    while (n.range < count && n.range < SPV_USUAL_ID_LIMIT / 4)
        n.range *= 2;
    n.skips = PH_NEW_ARRAY(&e->arena, uint32_t, (size_t)n.range + count + 2);

    uint32_t recent = 0; /* the last two opcodes */
    SPV_EACH_IN_MODULE (instruction, binary) {
        uint32_t id = spv_result_of(binary, instruction);
        if (id)
            n.numbers[spv_slot(binary, id)] =
                take_number(&n, spv_is_global(binary, spv_find(binary, id))
                                    ? hash_global(&n, instruction, id)
                                    : hash_local(&n, instruction, id, recent));
        recent = recent << 16 | spv_opcode(instruction);
    }
    renumber(e, n.numbers, n.bound);
}
