/* Copies instructions and blocks, within a function or into another. */
#ifndef PH_IR_COPY_H
#define PH_IR_COPY_H

#include "ir/function.h"

typedef struct {
    ph_function *into;
    /* The copy of each value and block, by the original's index; null stands for itself. An
     * instruction that already has an entry is not copied. */
    ph_value **values;
    ph_block **blocks;
    uint32_t value_limit;
    /* Nothing is put in place of a parameter or a phi. */
    bool is_verbatim;
    /* When inlining: where the call was. */
    const ph_location *call_site;
    const ph_location *last_original, *last_inlined;
} ph_copier;

/* The tables come from the module's scratch arena. */
ph_copier ph_start_copying(const ph_function *from, ph_function *into);

static inline ph_value *ph_copy_of(const ph_copier *copier, ph_value *value)
{
    value = ph_resolve(value);
    ph_value *copy = value->index < copier->value_limit ? copier->values[value->index] : NULL;
    return copy ? copy : value;
}

/* The copy is in no block. A phi's operands are left to ph_copy_blocks(). */
ph_value *ph_copy_value(ph_copier *copier, const ph_value *value);

/* The blocks must be in reverse postorder. */
void ph_copy_blocks(ph_copier *copier, ph_block *const *blocks, uint32_t count);

/* Moves the function to new memory, in order and without what has been removed from it. Only the
 * function itself keeps its address. Needs PH_CFG, and drops every analysis. */
void ph_compact(ph_function *function);

/* Another instruction with the same operands, in no block. It must not be a phi. */
ph_value *ph_duplicate(ph_function *function, const ph_value *value);

#endif
