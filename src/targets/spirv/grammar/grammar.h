/* Which words of an instruction are ids.
 *
 * The tables describe operands with one letter each: T result type, R result, i id, l literal word,
 * s string, o the operation of OpSpecConstantOp, and other capitals for enumerations, whose values
 * may bring more operands. What follows ? may be missing, and what follows * repeats. */
#ifndef PH_SPIRV_GRAMMAR_H
#define PH_SPIRV_GRAMMAR_H

#include <stdbool.h>
#include <stdint.h>

enum {
#define SPV_INSTRUCTION(name, opcode, operands) SpvOp##name = (opcode),
#include "targets/spirv/grammar/instructions.def"
#undef SPV_INSTRUCTION
};

enum {
#define SPV_ENUMERANT(kind, name, value, operands) Spv##name = (value),
#include "targets/spirv/grammar/enumerants.def"
#undef SPV_ENUMERANT
};

enum { SPV_MOST_WORDS = 0xffff };

typedef enum {
    SPV_LITERAL,
    SPV_RESULT,
    SPV_RESULT_TYPE,
    SPV_ID,
    SPV_MAYBE_ID, /* the grammar does not say */
} spv_role;

typedef enum { SPV_FAMILIAR, SPV_UNFAMILIAR, SPV_MALFORMED } spv_fit;

static inline uint32_t spv_opcode(const uint32_t *instruction)
{
    return instruction[0] & 0xffff;
}

static inline uint32_t spv_length(const uint32_t *instruction)
{
    return instruction[0] >> 16;
}

/* Gives each word a spv_role. The cases of OpSwitch count as literals, since their width depends
 * on the selector. */
spv_fit spv_assign_roles(const uint32_t *instruction, uint8_t *roles);

/* Without "Op". Null for an unfamiliar opcode. */
const char *spv_opcode_name(uint32_t opcode);

bool spv_is_familiar_extension(const char *name);

#endif
