/* What the parts of the induction analysis share. */
#ifndef PH_IR_INDUCTION_PARTS_H
#define PH_IR_INDUCTION_PARTS_H

#include "ir/assumptions.h"

#include <assert.h>

enum { PH_NARROW_BITS = 32, PH_SAFE_BITS = 62 };

typedef enum { PH_CONDITION_NEVER, PH_CONDITION_BOTH, PH_CONDITION_FITS } ph_condition_kind;

struct ph_condition {
    uint8_t kind, bits;
    bool is_unsigned, is_assumed;
    struct ph_condition *parts[2];
    const ph_polynomial *polynomial;
    const ph_block *block;
    struct ph_condition *assumed_before;
};

typedef struct ph_known_form {
    ph_form form;
    const ph_nest *nest;
} ph_known_form;

typedef struct ph_nest_loop {
    ph_variable counter;
    uint32_t exit_count;
    ph_trips trips;
    bool has_trips;
} ph_nest_loop;

static inline ph_nest_loop *ph_state_of(const ph_nest *nest, const ph_loop *loop)
{
    assert(loop);
    return &nest->loops[loop->index - nest->root->index];
}

static inline bool ph_is_in_nest(const ph_nest *nest, const ph_value *value)
{
    return value->block && ph_loop_has(nest->forest, nest->root, value->block);
}

/* Returns 0 if there are too many. */
ph_variable ph_new_nest_variable(ph_nest *nest, ph_nest_variable variable);
bool ph_has_kind(const ph_nest *nest, const ph_polynomial *polynomial, ph_variable_kind kind);

/* The form of an instruction, from those that `operand_form` gives for its operands. */
typedef ph_form ph_operand_form(ph_nest *nest, ph_value *operand, const ph_block *block,
                                unsigned depth);
ph_form ph_combine_forms(ph_nest *nest, const ph_value *value, const ph_block *block,
                         ph_operand_form *operand_form, unsigned depth);

/* For a value from outside the nest. */
ph_form ph_input_form(ph_nest *nest, ph_value *value);
/* Like ph_form_in(), but it may hold phis. */
ph_form ph_unfinished_form(ph_nest *nest, ph_value *value, const ph_block *block);
/* Puts their solutions in place of the phis that have one. */
const ph_polynomial *ph_expand_phis(const ph_nest *nest, const ph_polynomial *polynomial);

/* The loop's own phis must be solved. Those of the loops around it need not be. */
ph_trips ph_read_trips(ph_nest *nest, const ph_loop *loop);

/* A variable for `dividend` / `divisor`, which a test can then find to be small and whole. Null
 * unless the one is made of inputs and the other is a small power of two. */
const ph_polynomial *ph_quotient_of(ph_nest *nest, const ph_polynomial *dividend, int64_t divisor);

/* What one outcome of a comparison says: that `polynomial` is not zero, or not negative. */
typedef struct {
    const ph_polynomial *polynomial;
    bool says_not_zero;
    ph_condition *is_valid;
} ph_fact;

ph_fact ph_fact_of_branch(ph_nest *nest, const ph_block *branch, int side);

/* Proves it for each time that `block` runs, and may take on conditions and checks to do so. */
bool ph_prove_not_negative(ph_assumptions *assumptions, const ph_polynomial *polynomial,
                           const ph_block *block);
/* Whether a FITS condition's magnitude is small enough under the narrowest limits. */
bool ph_can_fit(const ph_assumptions *assumptions, const ph_condition *condition);

/* Marks each input and quotient that an assumed condition has. */
void ph_mark_inputs_in_use(const ph_assumptions *assumptions, uint8_t *marks, unsigned mark);

/* Goes back to what a copy of the assumptions had. */
void ph_restore_assumptions(ph_assumptions *assumptions, const ph_assumptions *earlier);

#endif
