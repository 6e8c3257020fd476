#include "targets/spirv/grammar/grammar.h"

#include <string.h>

static const char *operands_of_opcode(uint32_t opcode)
{
    switch (opcode) {
#define SPV_INSTRUCTION(name, number, operands)                                                    \
    case number:                                                                                   \
        return operands;
#include "targets/spirv/grammar/instructions.def"
#undef SPV_INSTRUCTION
    default: return NULL;
    }
}

const char *spv_opcode_name(uint32_t opcode)
{
    switch (opcode) {
#define SPV_INSTRUCTION(name, number, operands)                                                    \
    case number:                                                                                   \
        return #name;
#include "targets/spirv/grammar/instructions.def"
#undef SPV_INSTRUCTION
    default: return NULL;
    }
}

static const char *operands_of_enumerant(char kind, uint32_t value)
{
    switch ((uint64_t)kind << 32 | value) {
#define SPV_ENUMERANT(letter, name, number, operands)                                              \
    case (uint64_t)(letter) << 32 | (number):                                                      \
        return operands;
#include "targets/spirv/grammar/enumerants.def"
#undef SPV_ENUMERANT
    default: return NULL;
    }
}

bool spv_is_familiar_extension(const char *name)
{
    /* The first few add nothing to the grammar, so it does not name them. */
    static const char *const names[] = {
        "SPV_KHR_non_semantic_info",     "SPV_AMD_gcn_shader",
        "SPV_AMD_shader_trinary_minmax", "SPV_AMD_gpu_shader_half_float",
        "SPV_AMD_gpu_shader_int16",
#define SPV_EXTENSION(extension) extension,
#include "targets/spirv/grammar/extensions.def"
#undef SPV_EXTENSION
    };
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (strcmp(names[i], name) == 0)
            return true;
    return false;
}

/* One more than the role of each letter that stands for a single word. */
static const uint8_t plain_roles[UINT8_MAX + 1] = {['T'] = SPV_RESULT_TYPE + 1,
                                                   ['R'] = SPV_RESULT + 1,
                                                   ['i'] = SPV_ID + 1,
                                                   ['l'] = SPV_LITERAL + 1};

typedef struct {
    const uint32_t *words;
    uint8_t *roles;
    uint32_t at, length;
} scanner;

static spv_fit scan(scanner *s, const char *operands);

static spv_fit scan_string(scanner *s)
{
    while (s->at < s->length) {
        s->roles[s->at] = SPV_LITERAL;
        if (s->words[s->at++] >> 24 == 0)
            return SPV_FAMILIAR;
    }
    return SPV_MALFORMED;
}

static spv_fit scan_enumeration(scanner *s, char kind)
{
    uint32_t value = s->words[s->at];
    s->roles[s->at++] = SPV_LITERAL;
    if (kind == 'o') {
        const char *operands = operands_of_opcode(value);
        bool is_operation = operands && strncmp(operands, "TR", 2) == 0 && !strchr(operands, 'o');
        return is_operation ? scan(s, operands + 2) : SPV_UNFAMILIAR;
    }
    if (!strchr("AILMO", kind))
        return scan(s, operands_of_enumerant(kind, value));

    spv_fit fit = SPV_FAMILIAR;
    for (; value && fit == SPV_FAMILIAR; value &= value - 1)
        fit = scan(s, operands_of_enumerant(kind, value & (0 - value)));
    return fit;
}

static spv_fit scan(scanner *s, const char *operands)
{
    if (!operands)
        return SPV_UNFAMILIAR;
    const char *repeated = NULL;
    bool may_end = false;
    for (;; operands++) {
        if (!*operands && !(operands = repeated))
            return SPV_FAMILIAR;
        if (*operands == '?' || *operands == '*') {
            repeated = *operands == '*' ? operands : NULL;
            may_end = true;
            continue;
        }
        if (s->at == s->length)
            return may_end ? SPV_FAMILIAR : SPV_MALFORMED;
        may_end &= !repeated;

        spv_fit fit = SPV_FAMILIAR;
        if (plain_roles[(uint8_t)*operands])
            s->roles[s->at++] = plain_roles[(uint8_t)*operands] - 1;
        else
            fit = *operands == 's' ? scan_string(s) : scan_enumeration(s, *operands);
        if (fit != SPV_FAMILIAR)
            return fit;
    }
}

/* The quick way through most instructions. Returns the first word that it leaves to scan(). */
static uint32_t scan_plain_words(const char **operands, uint8_t *roles, uint32_t length)
{
    const char *letter = *operands;
    uint32_t at = 1;
    for (; at < length && plain_roles[(uint8_t)*letter]; letter++)
        roles[at++] = plain_roles[(uint8_t)*letter] - 1;
    if (letter[0] == '*' && plain_roles[(uint8_t)letter[1]] && !letter[2])
        while (at < length)
            roles[at++] = plain_roles[(uint8_t)letter[1]] - 1;
    *operands = letter;
    return at;
}

spv_fit spv_assign_roles(const uint32_t *instruction, uint8_t *roles)
{
    uint32_t length = spv_length(instruction);
    const char *operands = operands_of_opcode(spv_opcode(instruction));
    roles[0] = SPV_LITERAL;
    uint32_t at = operands ? scan_plain_words(&operands, roles, length) : 1;
    if (at == length && operands && (!*operands || *operands == '?' || *operands == '*'))
        return SPV_FAMILIAR;

    scanner s = {instruction, roles, at, length};
    spv_fit fit = scan(&s, operands);
    /* A later revision may add operands to an instruction. */
    if (fit == SPV_FAMILIAR && s.at < s.length)
        fit = SPV_UNFAMILIAR;
    if (s.at < s.length)
        memset(roles + s.at, SPV_MAYBE_ID, s.length - s.at);
    return fit;
}
