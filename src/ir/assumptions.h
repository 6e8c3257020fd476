/* Proves the conditions of a nest's forms, or reduces them to a test on the nest's inputs.
 *
 * The test says that some inputs are small, and that a few polynomials in them are not negative.
 * Upper bounds then follow by arithmetic on intervals, and lower ones by putting the first and the
 * last value in place of each counter. A proof may rest on conditions that rest on it in turn:
 * each of those is about something that ran earlier, so all hold by induction on the run. */
#ifndef PH_IR_ASSUMPTIONS_H
#define PH_IR_ASSUMPTIONS_H

#include "ir/induction.h"

enum { PH_MOST_ENTRY_CHECKS = 6 };

typedef struct {
    ph_nest *nest;
    /* Whether there may be a test, and whether what is known of the inputs may spare one. */
    bool may_test, uses_known_ranges;

    /* The conditions that have been taken on, the latest first. */
    ph_condition *assumed;
    /* Polynomials that the test must find not to be negative, once it has found the inputs small.
     */
    const ph_polynomial *checks[PH_MOST_ENTRY_CHECKS];
    uint32_t check_count;

    bool may_add_checks;
    uint32_t depth, steps_left;
} ph_assumptions;

ph_assumptions ph_start_assuming(ph_nest *nest, bool may_test, bool uses_known_ranges);
/* Takes the condition on if it can. Otherwise nothing changes. */
bool ph_assume(ph_assumptions *assumptions, ph_condition *condition);
/* The same, unless the test would have to look at more inputs or make more checks. */
bool ph_assume_for_free(ph_assumptions *assumptions, ph_condition *condition);

/* By variable: the test must find it below 2 to this power, as an unsigned number, unless that
 * is 0. The limits are about as wide as the assumptions allow. */
const uint8_t *ph_choose_limits(const ph_assumptions *assumptions);

#endif
