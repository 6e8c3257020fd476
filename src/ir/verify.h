/* Checks what the passes assume about a function. */
#ifndef PH_IR_VERIFY_H
#define PH_IR_VERIFY_H

#include "ir/function.h"

typedef struct {
    const char *message; /* null if all is well */
    ph_position position;
} ph_problem;

/* Each block is phis, instructions and a terminator that fits its successors, and definitions
 * dominate their uses. With `check_types`, each instruction is well typed too. */
ph_problem ph_verify_values(ph_function *function, bool check_types);

/* Constructs nest as ph_construct says. The function must have passed ph_verify_values(). */
ph_problem ph_verify_structure(ph_function *function);

#endif
