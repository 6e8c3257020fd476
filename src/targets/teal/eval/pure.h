/* The opcodes whose results depend on their arguments alone: arithmetic, comparisons, byte
 * strings, big numbers and hashes. The evaluator and constant folding share them. */
#ifndef PH_TARGETS_TEAL_EVAL_PURE_H
#define PH_TARGETS_TEAL_EVAL_PURE_H

#include "targets/teal/eval/value.h"

enum { TEAL_MOST_ARGUMENTS = 5, TEAL_MOST_RESULTS = 4 };

typedef enum { TEAL_NOT_FOLDED, TEAL_FOLDED, TEAL_FOLD_FAILS } teal_folding;

/* There are as many arguments and results as the opcode's table has, the deepest first. Nothing is
 * folded if an argument is a template or null. An argument of the wrong type is a failure. */
teal_folding teal_fold(teal_program *program, const teal_instruction *instruction,
                       const teal_constant *const *arguments, const teal_constant **results);

typedef struct {
    const teal_instruction *instruction;
    ph_arena *arena;
    /* Of the types that the opcode takes. */
    const teal_value *arguments;
    teal_value results[TEAL_MOST_RESULTS];
} teal_computation;

/* Returns why it fails, or null. */
typedef const char *teal_computer(teal_computation *c);

/* Null if the opcode is not one of these. */
teal_computer *teal_computer_of(teal_op op);

/* What that chooses from. */
teal_computer teal_compute_arithmetic, teal_compute_wide_arithmetic, teal_compute_string,
    teal_compute_big_number, teal_compute_json;

#endif
