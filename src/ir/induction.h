/* The integers of a loop nest, as polynomials in its inputs and its loops' counters.
 *
 * Such a form is seldom true as it stands, since a narrow index may wrap before it is extended. So
 * each comes with the conditions under which it holds, and assumptions.h turns those into a test
 * to be made on entering the nest. Values have 64 bits, or 32 for a narrow one. */
#ifndef PH_IR_INDUCTION_H
#define PH_IR_INDUCTION_H

#include "ir/loops.h"
#include "ir/polynomial.h"

enum { PH_DEEPEST_NEST = 6, PH_MOST_NESTED_LOOPS = 32, PH_MOST_EXIT_TESTS = 4 };

/* A null condition always holds. */
typedef struct ph_condition ph_condition;

typedef struct {
    /* Null if the value has no form. */
    const ph_polynomial *polynomial;
    /* Under these the value's low 32 bits are the polynomial's, and all 64. */
    ph_condition *is_low_half, *is_whole;
} ph_form;

typedef enum {
    PH_VARIABLE_INPUT,    /* `value`, which is at hand on entering the nest */
    PH_VARIABLE_QUOTIENT, /* `polynomial`, of inputs, shifted right by `shift` with no bit lost */
    PH_VARIABLE_COUNTER,  /* how many iterations `loop` has finished */
    PH_VARIABLE_PHI,      /* `polynomial`, once `loop` is solved; no finished form has one */
} ph_variable_kind;

typedef struct {
    uint8_t kind, shift;
    /* A quotient that has one stands for it, and is only the low half of its polynomial. */
    ph_value *value;
    const ph_loop *loop;
    const ph_polynomial *polynomial;
    /* What is known of `value` without any test, as an unsigned number. */
    uint64_t least, most;
} ph_nest_variable;

/* How long a loop runs. Every iteration that is followed by another passes one of `tests`. */
typedef struct {
    ph_block *tests[PH_MOST_EXIT_TESTS];
    uint32_t test_count;
    /* Given `is_bounded`, the step is positive and a test stays in the loop just if
     * (counter + 1) * step <= span. Null if there is no such test. */
    const ph_polynomial *span, *step;
    ph_condition *is_bounded;
    /* Given this, the step is 1, and a test leaves the loop just when the counter equals the span.
     */
    ph_condition *is_counted;
} ph_trips;

typedef struct ph_nest {
    ph_arena *arena;
    const ph_loop_forest *forest;
    const ph_loop *root;
    ph_value *const *at_hand;
    uint32_t at_hand_count;
    struct ph_known_form *forms;
    /* By a loop's index less the root's. */
    struct ph_nest_loop *loops;
    /* Slot 0 is not used. */
    ph_nest_variable *variables;
    uint32_t variable_count;
    ph_condition *never;
} ph_nest;

/* A table that serves all the nests of a function, one after another. None of them may be freed
 * while it is in use. */
struct ph_known_form *ph_new_form_table(const ph_function *function, ph_arena *arena);

/* `at_hand` are the values that code in front of the nest can read. The root is not irreducible,
 * is entered from one block, and is within PH_DEEPEST_NEST and PH_MOST_NESTED_LOOPS. */
ph_nest *ph_analyze_nest(ph_arena *arena, const ph_loop_forest *forest, const ph_loop *root,
                         struct ph_known_form *table, ph_value *const *at_hand,
                         uint32_t at_hand_count);

/* The form that a value has in a block of the nest. Its counters are those of loops around that. */
ph_form ph_form_in(ph_nest *nest, ph_value *value, const ph_block *block);

const ph_trips *ph_trips_of(const ph_nest *nest, const ph_loop *loop);
ph_variable ph_counter_of(const ph_nest *nest, const ph_loop *loop);
/* The innermost loop whose counter is in the polynomial, or null. */
const ph_loop *ph_varies_in(const ph_nest *nest, const ph_polynomial *polynomial);

bool ph_is_exit_test(const ph_trips *trips, const ph_block *block);

ph_condition *ph_both(ph_nest *nest, ph_condition *a, ph_condition *b);
/* Whenever `block` runs, the polynomial's magnitude is below 2 to the `bits`, which is up to 62.
 * For the second it is not negative either. */
ph_condition *ph_fits_signed(ph_nest *nest, const ph_polynomial *polynomial, unsigned bits,
                             const ph_block *block);
ph_condition *ph_fits_unsigned(ph_nest *nest, const ph_polynomial *polynomial, unsigned bits,
                               const ph_block *block);

#endif
