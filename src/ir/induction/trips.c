/* Reads how long a loop runs from its exit tests. */
#include "ir/analysis.h"
#include "ir/induction/parts.h"

enum { LONGEST_STEP_BITS = 30, LONGEST_COUNT_BITS = 32, LARGEST_DIVISOR = 1024 };

ph_fact ph_fact_of_branch(ph_nest *nest, const ph_block *branch, int side)
{
    const ph_value *test = branch->last->operands[0];
    bool is_strict = test->op == PH_OP_ULT || test->op == PH_OP_SLT;
    bool is_unsigned = test->op == PH_OP_ULT || test->op == PH_OP_ULE;
    bool is_order = is_strict || is_unsigned || test->op == PH_OP_SLE;
    if ((!is_order && test->op != (side ? PH_OP_EQ : PH_OP_NE)) ||
        test->operands[0]->type->width != 64)
        return (ph_fact){0};

    ph_form less = ph_unfinished_form(nest, test->operands[side], branch);
    ph_form more = less.polynomial ? ph_unfinished_form(nest, test->operands[!side], branch) : less;
    ph_fact fact = {.polynomial = ph_expand_phis(
                        nest, ph_poly_add(nest->arena, more.polynomial, -1, less.polynomial)),
                    .says_not_zero = !is_order};
    if (!fact.polynomial)
        return fact;
    fact.is_valid = ph_both(nest, less.is_whole, more.is_whole);
    if (!is_order)
        return fact;
    for (int n = 0; n < 2; n++) {
        ph_condition *is_ordered = (is_unsigned ? ph_fits_unsigned : ph_fits_signed)(
            nest, (n ? less : more).polynomial, PH_SAFE_BITS, branch);
        fact.is_valid = ph_both(nest, fact.is_valid, is_ordered);
    }
    if (is_strict == (side == 0))
        fact.polynomial = ph_poly_offset(nest->arena, fact.polynomial, -1);
    return fact;
}

static bool is_made_of_inputs(const ph_nest *nest, const ph_polynomial *polynomial)
{
    return !ph_poly_is_constant(polynomial) && !ph_varies_in(nest, polynomial) &&
           !ph_has_kind(nest, polynomial, PH_VARIABLE_QUOTIENT);
}

const ph_polynomial *ph_quotient_of(ph_nest *nest, const ph_polynomial *dividend, int64_t divisor)
{
    if (!dividend || !is_made_of_inputs(nest, dividend) || divisor & (divisor - 1) ||
        divisor > LARGEST_DIVISOR)
        return NULL;
    ph_nest_variable wanted = {.kind = PH_VARIABLE_QUOTIENT,
                               .shift = (uint8_t)__builtin_ctzll((uint64_t)divisor),
                               .polynomial = dividend,
                               .most = UINT64_MAX};
    for (uint32_t i = 1; i < nest->variable_count; i++) {
        const ph_nest_variable *known = &nest->variables[i];
        if (known->kind == wanted.kind && !known->value && known->shift == wanted.shift &&
            ph_poly_equal(known->polynomial, dividend))
            return ph_poly_term(nest->arena, 1, i);
    }
    ph_variable variable = ph_new_nest_variable(nest, wanted);
    return variable ? ph_poly_term(nest->arena, 1, variable) : NULL;
}

/* Leaves a whole number of steps out of the quotient, which saves the test an addition. */
static const ph_polynomial *steps_in(ph_nest *nest, const ph_polynomial *span, int64_t step)
{
    int64_t steps = ph_poly_constant(span) / step;
    const ph_polynomial *rest = ph_poly_offset(nest->arena, span, -steps * step);
    return ph_poly_offset(nest->arena, ph_quotient_of(nest, rest, step), steps);
}

static bool is_sign_extended(const ph_value *value)
{
    return (value->op == PH_OP_PHI ? value->operands[value->count - 1] : value)->op == PH_OP_SEXT;
}

/* The distance between two pointers is small though neither is, so it has to be tested itself. */
static bool may_be_between_pointers(const ph_block *test, const ph_polynomial *span)
{
    const ph_value *comparison = test->last->operands[0];
    if (is_sign_extended(comparison->operands[0]) || is_sign_extended(comparison->operands[1]))
        return false;
    for (uint32_t i = 0; i < span->count; i++)
        if (span->terms[i].monomial && span->terms[i].coefficient == -1)
            return true;
    return false;
}

static ph_condition *is_positive(ph_nest *nest, const ph_polynomial *step, const ph_block *header)
{
    return ph_fits_unsigned(nest, ph_poly_offset(nest->arena, step, -1), LONGEST_STEP_BITS, header);
}

/* The loop goes on until distance - counter * step is zero. */
static void count_until_equal(ph_nest *nest, const ph_loop *loop, const ph_polynomial *distance,
                              ph_trips *trips)
{
    ph_arena *arena = nest->arena;
    const ph_polynomial *step = trips->step;
    if (step->terms[step->count - 1].coefficient < 0) {
        step = ph_poly_scale(arena, step, -1);
        distance = ph_poly_scale(arena, distance, -1);
    }
    const ph_polynomial *span = ph_poly_divide(arena, distance, step);
    if (ph_poly_is_constant(step) &&
        (!span || may_be_between_pointers(trips->tests[0], distance))) {
        const ph_polynomial *steps = steps_in(nest, distance, step->terms[0].coefficient);
        span = steps ? steps : span;
    }
    ph_condition *is_reached =
        ph_both(nest, is_positive(nest, step, loop->header),
                ph_fits_unsigned(nest, span, LONGEST_COUNT_BITS, loop->header));
    trips->span = span;
    trips->step = ph_poly_term(arena, 1, 0);
    trips->is_counted = trips->is_bounded = ph_both(nest, trips->is_bounded, is_reached);
}

/* The loop goes on while distance - counter * step is not negative. */
static void count_while_ordered(ph_nest *nest, const ph_loop *loop, const ph_polynomial *distance,
                                ph_trips *trips)
{
    const ph_polynomial *span = ph_poly_add(nest->arena, distance, 1, trips->step);
    if (span && may_be_between_pointers(trips->tests[0], span)) {
        const ph_polynomial *steps = steps_in(nest, span, 1);
        span = steps ? steps : span;
    }
    ph_condition *is_reached = ph_both(nest, is_positive(nest, trips->step, loop->header),
                                       ph_fits_signed(nest, span, PH_SAFE_BITS, loop->header));
    trips->span = span;
    trips->is_bounded = ph_both(nest, trips->is_bounded, is_reached);
    if (ph_poly_is_constant(trips->step) && ph_poly_constant(trips->step) == 1)
        trips->is_counted = ph_both(nest, trips->is_bounded,
                                    ph_fits_unsigned(nest, span, LONGEST_COUNT_BITS, loop->header));
}

static ph_trips unknown_trips(const ph_nest *nest)
{
    return (ph_trips){.is_bounded = nest->never, .is_counted = nest->never};
}

static ph_trips read_test(ph_nest *nest, const ph_loop *loop, ph_block *block)
{
    if (block->last->op != PH_OP_BRANCH || ph_loop_of(nest->forest, block) != loop)
        return unknown_trips(nest);
    int staying = !ph_loop_has(nest->forest, loop, block->successors[0]);
    if (ph_loop_has(nest->forest, loop, block->successors[!staying]))
        return unknown_trips(nest);

    ph_fact fact = ph_fact_of_branch(nest, block, staying);
    ph_line line = ph_poly_split(nest->arena, fact.polynomial, ph_counter_of(nest, loop));
    if (!line.slope || !line.slope->count || ph_varies_in(nest, line.start) == loop ||
        ph_varies_in(nest, line.slope) == loop)
        return unknown_trips(nest);
    ph_trips trips = {.tests = {block},
                      .test_count = 1,
                      .step = ph_poly_scale(nest->arena, line.slope, -1),
                      .is_bounded = fact.is_valid,
                      .is_counted = nest->never};
    (fact.says_not_zero ? count_until_equal : count_while_ordered)(nest, loop, line.start, &trips);
    return trips.is_bounded == nest->never ? unknown_trips(nest) : trips;
}

/* The last test before a back edge, since an early exit may well say nothing about most runs. */
static ph_trips read_test_above(ph_nest *nest, const ph_loop *loop, ph_block *latch)
{
    for (ph_block *block = latch;; block = block->dominator) {
        ph_trips trips = read_test(nest, loop, block);
        if (trips.span || block == loop->header)
            return trips;
    }
}

bool ph_is_exit_test(const ph_trips *trips, const ph_block *block)
{
    for (uint32_t i = 0; i < trips->test_count; i++)
        if (trips->tests[i] == block)
            return true;
    return false;
}

/* Compilers copy a test into each of several ends of a body. */
static bool add_like_test(ph_nest *nest, ph_trips *all, const ph_trips *one)
{
    if (!one->span || !ph_poly_equal(all->span, one->span) || !ph_poly_equal(all->step, one->step))
        return false;
    if (ph_is_exit_test(all, one->tests[0]))
        return true;
    if (all->test_count == PH_MOST_EXIT_TESTS)
        return false;
    all->tests[all->test_count++] = one->tests[0];
    all->is_bounded = ph_both(nest, all->is_bounded, one->is_bounded);
    all->is_counted = ph_both(nest, all->is_counted, one->is_counted);
    return true;
}

ph_trips ph_read_trips(ph_nest *nest, const ph_loop *loop)
{
    ph_trips all = unknown_trips(nest);
    for (uint32_t n = 0; n < loop->header->predecessor_count; n++) {
        ph_block *latch = loop->header->predecessors[n];
        if (!ph_loop_has(nest->forest, loop, latch) ||
            (all.span && ph_dominates(all.tests[0], latch)))
            continue;
        ph_trips one = read_test_above(nest, loop, latch);
        if (!all.span && one.span)
            all = one;
        else if (!all.span || !add_like_test(nest, &all, &one))
            return unknown_trips(nest);
    }
    return all;
}
