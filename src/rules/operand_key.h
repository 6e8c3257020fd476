/* A word that sums up an instruction's operands, so that one comparison rules out most forms.
 * Each of the low three bytes is an operand's operator. */
#ifndef PH_RULES_OPERAND_KEY_H
#define PH_RULES_OPERAND_KEY_H

#include "ir/value.h"

enum {
    PH_KEY_OPERANDS = 3,
    /* The bits of an operator that are clear in every constant. */
    PH_KEY_CONSTANT_MASK = 0xfc,
    /* Shifted left by n: operand n is the same as the next. */
    PH_KEY_SAME_AS_NEXT = 1 << 24,
};

_Static_assert(PH_OP_PATH == 3, "the constants are the first four operators");

static inline uint32_t ph_operand_key(const ph_value *value)
{
    uint32_t key = 0;
    for (uint32_t i = 0; i < value->count && i < PH_KEY_OPERANDS; i++) {
        key |= (uint32_t)value->operands[i]->op << 8 * i;
        if (i && value->operands[i - 1] == value->operands[i])
            key |= (uint32_t)PH_KEY_SAME_AS_NEXT << (i - 1);
    }
    return key;
}

#endif
