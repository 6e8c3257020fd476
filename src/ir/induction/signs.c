/* Proves that a polynomial is not negative. No variable is: the entry test, or what is known of it,
 * sees to that for each one in an assumed condition. */
#include "ir/induction/parts.h"

enum { MOST_DOMINATORS = 12, SMALL_BOUND = 255 };

typedef struct {
    ph_assumptions *assumptions;
    ph_nest *nest;
    const ph_block *block;
    bool may_use_branch, may_add_check;
} attempt;

static bool holds(attempt at, const ph_polynomial *polynomial);

static bool has_no_negative_term(const ph_polynomial *polynomial)
{
    for (uint32_t i = 0; polynomial && i < polynomial->count; i++)
        if (polynomial->terms[i].coefficient < 0)
            return false;
    return polynomial != NULL;
}

static int64_t least_of(const ph_assumptions *assumptions, ph_variable variable)
{
    uint64_t known = assumptions->nest->variables[variable].least;
    int64_t least = known <= INT32_MAX ? (int64_t)known : 0;
    for (uint32_t i = 0; i < assumptions->check_count; i++) {
        const ph_polynomial *check = assumptions->checks[i];
        if (check->count == 2 && check->terms[1].monomial == variable &&
            check->terms[1].coefficient == 1 && -ph_poly_constant(check) > least)
            least = -ph_poly_constant(check);
    }
    return least;
}

/* Counts each variable from its least value, so that n * n - n becomes n * n + n if n is not 0. */
static bool is_plainly_true(attempt at, const ph_polynomial *polynomial)
{
    ph_arena *arena = at.nest->arena;
    for (uint32_t i = 1; polynomial && i < at.nest->variable_count; i++) {
        if (has_no_negative_term(polynomial))
            return true;
        ph_variable variable = (ph_variable)i;
        int64_t least = at.nest->variables[i].loop ? 0 : least_of(at.assumptions, variable);
        if (least && ph_poly_has(polynomial, variable))
            polynomial =
                ph_poly_substitute(arena, polynomial, variable,
                                   ph_poly_offset(arena, ph_poly_term(arena, 1, variable), least));
    }
    return has_no_negative_term(polynomial);
}

/* Such as 1 - n. A test for it would nearly always fail. */
static bool is_seldom_true(const ph_polynomial *polynomial)
{
    for (uint32_t i = 0; i < polynomial->count; i++)
        if (polynomial->terms[i].coefficient > (polynomial->terms[i].monomial ? 0 : SMALL_BOUND))
            return false;
    return true;
}

static bool add_check(attempt at, const ph_polynomial *polynomial)
{
    ph_assumptions *assumptions = at.assumptions;
    if (is_seldom_true(polynomial) || assumptions->check_count == PH_MOST_ENTRY_CHECKS)
        return false;
    const ph_term *terms = polynomial->terms;
    if (polynomial->count == 2 && !terms[0].monomial && terms[0].coefficient < 0) {
        /* 4 * n - 1 says no more than n - 1. */
        int64_t least = (-terms[0].coefficient - 1) / terms[1].coefficient + 1;
        polynomial = ph_poly_offset(at.nest->arena,
                                    ph_poly_term(at.nest->arena, 1, terms[1].monomial), -least);
    }
    /* The test computes it in 64 bits. */
    if (!ph_assume(assumptions, ph_fits_signed(at.nest, polynomial, PH_SAFE_BITS, at.block)))
        return false;
    assumptions->checks[assumptions->check_count++] = polynomial;
    return true;
}

static bool holds_on_entry(attempt at, const ph_polynomial *polynomial)
{
    if (is_plainly_true(at, polynomial))
        return true;
    for (uint32_t i = 0; i < at.assumptions->check_count; i++)
        if (is_plainly_true(at,
                            ph_poly_add(at.nest->arena, polynomial, -1, at.assumptions->checks[i])))
            return true;
    return at.may_add_check && add_check(at, polynomial);
}

/* What comes after the test does not run in the last iteration. */
static const ph_polynomial *span_at(attempt at, const ph_loop *loop)
{
    const ph_trips *trips = ph_trips_of(at.nest, loop);
    bool is_after = ph_loop_has(at.nest->forest, loop, at.block) && at.block != loop->header &&
                    ph_side_entered(trips->tests[0], at.block) >= 0;
    return is_after ? ph_poly_add(at.nest->arena, trips->span, -1, trips->step) : trips->span;
}

/* A positive multiple of the line's value where the counter is span / step, or further on. */
static const ph_polynomial *far_end(attempt at, ph_line line, const ph_loop *loop)
{
    ph_arena *arena = at.nest->arena;
    const ph_polynomial *step = ph_trips_of(at.nest, loop)->step;
    const ph_polynomial *slope = ph_poly_divide(arena, line.slope, step);
    if (slope)
        line.slope = slope;
    else if (ph_poly_is_constant(step))
        line.start = ph_poly_multiply(arena, line.start, step);
    return ph_poly_add(arena, line.start, 1,
                       ph_poly_multiply(arena, line.slope, span_at(at, loop)));
}

/* A line is not negative between two places where it is not. */
static bool holds_in_loop(attempt at, const ph_polynomial *polynomial, const ph_loop *loop)
{
    ph_variable counter = ph_counter_of(at.nest, loop);
    ph_line line = ph_poly_split(at.nest->arena, polynomial, counter);
    if (!line.slope || !holds(at, line.start))
        return false;
    if (has_no_negative_term(line.slope))
        return true;
    return !ph_poly_has(line.slope, counter) &&
           ph_assume(at.assumptions, ph_trips_of(at.nest, loop)->is_bounded) &&
           holds(at, far_end(at, line, loop));
}

/* Takes away as much of something not negative as cancels its counter, so that (i - 1) * n follows
 * from i - 1. */
static const ph_polynomial *less_multiple(attempt at, const ph_polynomial *polynomial,
                                          const ph_polynomial *known)
{
    ph_arena *arena = at.nest->arena;
    const ph_loop *loop = known ? ph_varies_in(at.nest, known) : NULL;
    if (loop) {
        ph_variable counter = ph_counter_of(at.nest, loop);
        const ph_polynomial *factor =
            ph_poly_divide(arena, ph_poly_split(arena, polynomial, counter).slope,
                           ph_poly_split(arena, known, counter).slope);
        if (has_no_negative_term(factor) && factor->count)
            known = ph_poly_multiply(arena, known, factor);
    }
    return ph_poly_add(arena, polynomial, -1, known);
}

static bool follows_from(attempt at, const ph_polynomial *polynomial, ph_fact fact)
{
    ph_arena *arena = at.nest->arena;
    if (!fact.says_not_zero)
        return holds(at, less_multiple(at, polynomial, fact.polynomial));
    for (int sign = -1; sign <= 1; sign += 2) {
        const ph_polynomial *positive = ph_poly_scale(arena, fact.polynomial, sign);
        if (holds(at, less_multiple(at, polynomial, ph_poly_offset(arena, positive, -1))) &&
            holds(at, positive))
            return true;
    }
    return false;
}

/* A comparison may be of numbers that are often negative, so it is not worth a check. */
static bool assume_without_checks(attempt at, ph_fact fact)
{
    ph_condition *is_small = ph_fits_signed(at.nest, fact.polynomial, PH_SAFE_BITS, at.block);
    bool could_add_checks = at.assumptions->may_add_checks;
    at.assumptions->may_add_checks = false;
    bool is_assumed = ph_assume(at.assumptions, ph_both(at.nest, fact.is_valid, is_small));
    at.assumptions->may_add_checks = could_add_checks;
    return is_assumed;
}

static bool follows_from_branch(attempt at, const ph_polynomial *polynomial)
{
    const ph_loop_forest *forest = at.nest->forest;
    at.may_use_branch = at.may_add_check = false;
    const ph_block *above = at.block->dominator;
    for (unsigned n = 0; n < MOST_DOMINATORS && ph_loop_has(forest, at.nest->root, above);
         above = above->dominator, n++) {
        int side = ph_side_entered(above, at.block);
        if (side < 0 || !ph_loop_has(forest, ph_loop_of(forest, above), at.block))
            continue;
        ph_fact fact = ph_fact_of_branch(at.nest, above, side);
        if (fact.polynomial && !ph_has_kind(at.nest, fact.polynomial, PH_VARIABLE_PHI) &&
            follows_from(at, polynomial, fact) && assume_without_checks(at, fact))
            return true;
    }
    return false;
}

static bool holds(attempt at, const ph_polynomial *polynomial)
{
    if (!polynomial || !at.assumptions->steps_left)
        return false;
    at.assumptions->steps_left--;
    if (has_no_negative_term(polynomial))
        return true;
    const ph_assumptions earlier = *at.assumptions;
    const ph_loop *loop = ph_varies_in(at.nest, polynomial);
    if (loop ? holds_in_loop(at, polynomial, loop) : holds_on_entry(at, polynomial))
        return true;
    ph_restore_assumptions(at.assumptions, &earlier);
    return at.may_use_branch && follows_from_branch(at, polynomial);
}

bool ph_prove_not_negative(ph_assumptions *assumptions, const ph_polynomial *polynomial,
                           const ph_block *block)
{
    attempt at = {assumptions, assumptions->nest, block, .may_use_branch = true};
    if (holds(at, polynomial))
        return true;
    at.may_add_check = true;
    return assumptions->may_add_checks && holds(at, polynomial);
}
