/* Gives numbers to all that the printer names. They depend only on the order of mention, and not on
 * the order of creation, so equal modules print alike. */
#ifndef PH_IR_TEXT_NUMBERING_H
#define PH_IR_TEXT_NUMBERING_H

#include "ir/function.h"

#define PH_UNNUMBERED UINT32_MAX

/* Things of one kind, numbered from 0. */
typedef struct {
    PH_VECTOR(const void *) in_order;
    ph_table numbers;
} ph_series;

typedef struct {
    ph_context *context;
    ph_arena arena;
    /* In these two, parts come before the whole. A pointee is not a part. */
    ph_series types, globals;
    ph_series functions, details;
    ph_series values, blocks; /* of one function */
} ph_numbering;

ph_numbering ph_start_numbering(const ph_module *module);
void ph_release_numbering(ph_numbering *numbering);

/* Numbers the types and globals that a value needs, or all the values of a function. */
void ph_number_mentions(ph_numbering *numbering, const ph_value *value);
void ph_number_function_mentions(ph_numbering *numbering, const ph_function *function);
/* Starts `values` and `blocks` afresh. The entry block comes first. */
void ph_number_body(ph_numbering *numbering, const ph_function *function);

/* Gives the thing the next number, unless it has one. */
uint32_t ph_assign_number(ph_numbering *numbering, ph_series *series, const void *thing);
uint32_t ph_number_of(const ph_series *series, const void *thing);

/* Like ph_resolve(), but changes nothing, and gives null for null or for a cycle. */
const ph_value *ph_peek_replacement(const ph_value *value);

#endif
