/* A word that sums up an instruction's operands, so that one comparison rules out most forms.
 * Each of the low three bytes is an operand's operator. */
#ifndef PH_RULES_OPERAND_KEY_H
#define PH_RULES_OPERAND_KEY_H

#include "ir/float_bits.h"
#include "ir/value.h"

enum {
    PH_KEY_OPERANDS = 3,
    /* The bits of an operator that are clear in every constant. */
    PH_KEY_CONSTANT_MASK = 0xfc,
    /* Shifted left by n: operand n is the same as the next. */
    PH_KEY_SAME_AS_NEXT = 1 << 24,
    /* Shifted left by n: operand n starts with 0, 1 or -1, as nearly every literal does. */
    PH_KEY_IS_SMALL = 1 << 26,
};

_Static_assert(PH_OP_PATH == 3, "the constants are the first four operators");

static inline bool ph_is_small_float(double number)
{
    return number == 0 || number == 1 || number == -1;
}

static inline bool ph_is_small_integer(uint64_t bits, unsigned width)
{
    return bits <= 1 || bits == ph_width_mask(width);
}

static inline bool ph_starts_small(const ph_value *constant)
{
    const ph_type *type = constant->type;
    return type->kind == PH_TYPE_FLOAT
               ? ph_is_small_float(ph_float_from_bits(constant->lanes[0], type->width))
               : ph_is_small_integer(constant->lanes[0], type->width);
}

static inline uint32_t ph_operand_key(const ph_value *value)
{
    uint32_t key = 0;
    for (uint32_t i = 0; i < value->count && i < PH_KEY_OPERANDS; i++) {
        key |= (uint32_t)value->operands[i]->op << 8 * i;
        if (value->operands[i]->op == PH_OP_CONSTANT && ph_starts_small(value->operands[i]))
            key |= (uint32_t)PH_KEY_IS_SMALL << i;
        if (i && value->operands[i - 1] == value->operands[i])
            key |= (uint32_t)PH_KEY_SAME_AS_NEXT << (i - 1);
    }
    return key;
}

#endif
