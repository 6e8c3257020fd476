/* What pointers point to, and what instructions do besides giving a result. */
#ifndef PH_IR_MEMORY_H
#define PH_IR_MEMORY_H

#include "ir/function.h"

/* What an address is computed from: a variable, a parameter, or something unknown. */
static inline ph_value *ph_pointer_root(ph_value *pointer)
{
    pointer = ph_resolve(pointer);
    while (pointer->op == PH_OP_ACCESS)
        pointer = ph_resolve(pointer->operands[0]);
    return pointer;
}

static inline ph_memory ph_memory_of_root(const ph_value *root)
{
    return root->op == PH_OP_VARIABLE ? root->memory : root->type->memory;
}

static inline ph_memory ph_memory_of(ph_value *pointer)
{
    return ph_memory_of_root(ph_pointer_root(pointer));
}

static inline bool ph_is_local_variable(const ph_value *value)
{
    return value->op == PH_OP_VARIABLE && value->block;
}

/* Whether arithmetic on integers that do not wrap may fail, as far as its constants show. */
bool ph_may_fail(const ph_value *value);

/* Whether the instruction must stay even if nothing uses its result. */
static inline bool ph_has_effect(const ph_value *value)
{
    return ph_op_is(value->op, PH_TRAIT_EFFECT) ||
           (value->flags & (PH_EFFECT | PH_WRITES | PH_PINNED)) ||
           (value->type->integers != PH_WRAPPING && ph_may_fail(value)) ||
           (value->op == PH_OP_LOAD && ph_memory_of(value->operands[0]) == PH_MEMORY_VOLATILE);
}

/* Whether it gives the same result wherever it is repeated, given its operands. */
bool ph_is_repeatable(const ph_value *value);

/* For two pointers into private memory or buffers. */
bool ph_may_overlap(ph_value *a, ph_value *b);

/* Turns an access into an access into one. Returns whether it did. */
bool ph_combine_access(ph_function *function, ph_value *access);

#endif
