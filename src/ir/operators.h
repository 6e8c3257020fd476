/* Operators and what is known about each; the table itself is operators.def. */
#ifndef PH_IR_OPERATORS_H
#define PH_IR_OPERATORS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
#define PH_OPERATOR(id, ...) PH_OP_##id,
#include "ir/operators.def"
#undef PH_OPERATOR
    PH_OP_COUNT
} ph_op;

enum ph_trait {
    PH_TRAIT_PURE = 1 << 0,       /* the result depends on the operands alone */
    PH_TRAIT_UNSAFE = 1 << 1,     /* some operands are undefined behaviour: do not speculate */
    PH_TRAIT_EFFECT = 1 << 2,     /* needed even if its result is not */
    PH_TRAIT_TERMINATOR = 1 << 3, /* ends a block */
    PH_TRAIT_ANNOTATION = 1 << 4,
    PH_TRAIT_LANEWISE = 1 << 5,   /* lane n of the result depends on lane n of the operands */
    PH_TRAIT_COMMUTES = 1 << 6,   /* in its two operands */
    PH_TRAIT_FLOAT_MATH = 1 << 7, /* float permissions apply to it */
    PH_TRAIT_SHIFT = 1 << 8,      /* its second operand is a count of any width */
};

typedef struct {
    const char *name;
    const char *signature;
    uint16_t traits;
    uint8_t weight;
} ph_operator;

extern const ph_operator ph_operators[PH_OP_COUNT];

static inline bool ph_op_is(ph_op op, unsigned traits)
{
    return ph_operators[op].traits & traits;
}

/* Returns PH_OP_COUNT if no operator has the name. */
ph_op ph_find_operator(const char *name, size_t length);

#endif
