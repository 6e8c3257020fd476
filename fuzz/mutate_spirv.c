/* Changes whole instructions and ids. Few changes of bytes leave a module that gets to the passes.
 */
#include "mutate.h"

#include "targets/spirv/grammar/grammar.h"

enum { HEADER_WORDS = 5, MOST_INSTRUCTIONS = 4096, MOST_WORDS = 64, NEARBY = 24, TRIES = 16 };

typedef struct {
    mutation m;
    uint32_t *words;
    uint32_t starts[MOST_INSTRUCTIONS], count;
} module;

static uint32_t roll(module *m, size_t sides)
{
    return fuzz_roll(&m->m.dice, sides);
}

static void find_instructions(module *m)
{
    size_t end = m->m.size / 4;
    for (uint32_t at = HEADER_WORDS; at < end && m->count < MOST_INSTRUCTIONS;) {
        uint32_t length = spv_length(m->words + at);
        if (length == 0 || length > end - at)
            break;
        m->starts[m->count++] = at;
        at += length;
    }
}

static uint32_t *instruction_at(const module *m, uint32_t number)
{
    return m->words + m->starts[number];
}

static span span_of(const module *m, uint32_t number)
{
    return (span){4 * (size_t)m->starts[number], 4 * (size_t)spv_length(instruction_at(m, number))};
}

static uint32_t near(module *m, uint32_t number)
{
    uint32_t other = number + roll(m, NEARBY) - NEARBY / 2;
    return other < m->count && roll(m, 4) ? other : roll(m, m->count);
}

/* One of an instruction's words that has the role, or null. */
static uint32_t *word_with_role(module *m, uint32_t *instruction, spv_role role)
{
    uint8_t roles[MOST_WORDS];
    uint32_t length = spv_length(instruction);
    if (length < 2 || length > MOST_WORDS || spv_assign_roles(instruction, roles) == SPV_MALFORMED)
        return NULL;
    for (uint32_t i = 0, first = roll(m, length); i < length - 1; i++)
        if (roles[1 + (first + i) % (length - 1)] == role)
            return instruction + 1 + (first + i) % (length - 1);
    return NULL;
}

static uint32_t *definition_of(module *m, uint32_t id)
{
    for (uint32_t i = 0; i < m->count; i++) {
        uint32_t *instruction = instruction_at(m, i), length = spv_length(instruction);
        if ((length > 1 && instruction[1] == id) || (length > 2 && instruction[2] == id)) {
            const uint32_t *result = word_with_role(m, instruction, SPV_RESULT);
            if (result && *result == id)
                return instruction;
        }
    }
    return NULL;
}

/* Both are values of one type, or both are labels, or types of one kind. */
static bool are_alike(module *m, uint32_t *a, uint32_t *b)
{
    bool is_value = word_with_role(m, a, SPV_RESULT_TYPE);
    return is_value ? a[1] == b[1] : spv_opcode(a) == spv_opcode(b);
}

static void change_id(module *m, uint32_t number)
{
    uint32_t *use =
        word_with_role(m, instruction_at(m, number), roll(m, 8) ? SPV_ID : SPV_RESULT_TYPE);
    uint32_t *old = use && roll(m, 8) ? definition_of(m, *use) : NULL;
    for (unsigned attempt = 0; use && attempt < TRIES; attempt++) {
        uint32_t *other = instruction_at(m, near(m, number));
        const uint32_t *result = word_with_role(m, other, SPV_RESULT);
        if (result && *result != *use && (!old || are_alike(m, old, other))) {
            *use = *result;
            return;
        }
    }
}

static void change_literal(module *m, uint32_t number)
{
    static const uint32_t edges[] = {
        0,  1,      2,          3,          4,          8,          16,         31,        32,
        64, 0xffff, 0x3f800000, 0x7f800000, 0x7fc00000, 0x7fffffff, 0x80000000, 0xffffffff};
    uint32_t *literal = word_with_role(m, instruction_at(m, number), SPV_LITERAL);
    if (literal)
        *literal = roll(m, 2) ? edges[roll(m, PH_COUNT_OF(edges))] : *literal + roll(m, 9) - 4;
}

/* Opcodes with the same operands are mostly neighbours. */
static void change_opcode(module *m, uint32_t number)
{
    uint32_t *instruction = instruction_at(m, number);
    uint32_t opcode = roll(m, 4) ? spv_opcode(instruction) + roll(m, 17) - 8 : roll(m, 420);
    instruction[0] = spv_length(instruction) << 16 | (opcode & 0xffff);
}

/* The copy comes first, with an id of its own, which the original may then use. */
static void duplicate(module *m, uint32_t number)
{
    span part = span_of(m, number);
    size_t before = m->m.size;
    replace_span(&m->m, (span){part.start, 0}, part);
    uint32_t *result = word_with_role(m, instruction_at(m, number), SPV_RESULT);
    if (m->m.size == before || !result)
        return;
    *result = m->words[3]++;
    uint32_t *use = word_with_role(m, instruction_at(m, number) + part.length / 4, SPV_ID);
    if (use && roll(m, 2))
        *use = *result;
}

static void change_length(module *m, uint32_t number)
{
    span part = span_of(m, number);
    size_t before = m->m.size;
    span last = {part.start + part.length - 4, 4};
    if (part.length > 4 && roll(m, 2))
        replace_span(&m->m, last, (span){0});
    else
        replace_span(&m->m, (span){last.start + 4, 0}, last);
    *instruction_at(m, number) += (uint32_t)(m->m.size - before) << 14;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    module m = {.m = {data, size, room, {(uint64_t)seed << 32}}, .words = (void *)data};
    find_instructions(&m);
    if (!m.count)
        return LLVMFuzzerMutate(data, size, room);
    uint32_t number = roll(&m, m.count);
    switch (roll(&m, 16)) {
    case 0: return LLVMFuzzerMutate(data, size, room);
    case 1:
    case 2: rearrange(&m.m, span_of(&m, number), span_of(&m, near(&m, number))); break;
    case 3:
    case 4: change_opcode(&m, number); break;
    case 5:
    case 6:
    case 7: change_literal(&m, number); break;
    case 8: duplicate(&m, number); break;
    case 9: change_length(&m, number); break;
    default: change_id(&m, number); break;
    }
    return m.m.size;
}
