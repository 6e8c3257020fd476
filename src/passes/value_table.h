/* Value numbering: finds an earlier instruction that computes the same. */
#ifndef PH_PASSES_VALUE_TABLE_H
#define PH_PASSES_VALUE_TABLE_H

#include "ir/function.h"

/* The same operator, operands and flags, wherever the two are. */
bool ph_same_computation(const ph_value *a, const ph_value *b);

/* Values that have been seen, in a walk of `tree_order`. */
typedef struct {
    ph_value **first_users; /* by the index of their latest operand */
    uint32_t value_limit;
    ph_value **slots; /* the others, hashed */
    uint32_t size, count;
    ph_arena *scratch;
} ph_value_table;

ph_value_table ph_new_value_table(ph_function *function);
/* An equal value that dominates this one; or this one, which is then remembered. */
ph_value *ph_number_value(ph_value_table *table, ph_value *value);

#endif
