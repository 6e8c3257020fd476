#include "ir/operators.h"

#include <string.h>

enum {
    PURE = PH_TRAIT_PURE,
    UNSAFE = PH_TRAIT_UNSAFE,
    EFFECT = PH_TRAIT_EFFECT,
    TERMINATOR = PH_TRAIT_TERMINATOR,
    ANNOTATION = PH_TRAIT_ANNOTATION,
    LANEWISE = PH_TRAIT_LANEWISE,
    COMMUTES = PH_TRAIT_COMMUTES,
    FLOAT_MATH = PH_TRAIT_FLOAT_MATH,
    SHIFT = PH_TRAIT_SHIFT,
};

const ph_operator ph_operators[PH_OP_COUNT] = {
#define PH_OPERATOR(id, name, signature, traits, weight) {name, signature, traits, weight},
#include "ir/operators.def"
#undef PH_OPERATOR
};

ph_op ph_find_operator(const char *name, size_t length)
{
    unsigned op = 0;
    while (op < PH_OP_COUNT && (strlen(ph_operators[op].name) != length ||
                                memcmp(ph_operators[op].name, name, length) != 0))
        op++;
    return (ph_op)op;
}
