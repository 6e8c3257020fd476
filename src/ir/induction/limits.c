/* Bounds the magnitudes of polynomials, and finds how large the inputs may be. */
#include "base/saturating.h"
#include "ir/induction/parts.h"

/* A nest whose inputs would have to be narrower than the first is not worth a test. There are few
 * limits above the common one, since the test needs a shift for each. */
enum { NARROWEST = 8, WIDEST_COMMON = 31, WIDE = 28, POINTER = 60 };

typedef struct {
    const ph_assumptions *assumptions;
    /* By variable. If it is null, each has `common`. */
    const uint8_t *limits;
    unsigned common;
} setting;

static uint64_t sum_of_sign(const setting *s, const ph_polynomial *polynomial, int sign);

static uint64_t known_most(const ph_assumptions *assumptions, ph_monomial variable)
{
    return assumptions->uses_known_ranges ? assumptions->nest->variables[variable].most
                                          : UINT64_MAX;
}

static uint64_t most_of_input(const setting *s, ph_monomial variable)
{
    uint64_t known = known_most(s->assumptions, variable);
    if (!s->assumptions->may_test)
        return known;
    uint64_t tested = ph_width_mask(s->limits ? s->limits[variable] : s->common);
    return tested < known ? tested : known;
}

/* The most that a polynomial can be, times `sign`, or 0 if that is negative. */
static uint64_t extreme(const setting *s, const ph_polynomial *polynomial, int sign)
{
    uint64_t sum = sum_of_sign(s, polynomial, sign);
    int64_t against = -sign * ph_poly_constant(polynomial);
    if (sum == UINT64_MAX || against <= 0)
        return sum;
    return sum > (uint64_t)against ? sum - (uint64_t)against : 0;
}

/* A counter times its own step is at most the span, so that step is taken out of `rest`. */
static uint64_t most_of_counter(const setting *s, const ph_loop *loop, ph_monomial *rest)
{
    const ph_trips *trips = ph_trips_of(s->assumptions->nest, loop);
    uint64_t most = trips->span ? extreme(s, trips->span, 1) : UINT64_MAX;
    if (most == UINT64_MAX)
        return most;
    if (ph_poly_is_constant(trips->step))
        return most / (uint64_t)trips->step->terms[0].coefficient;
    ph_variable step = ph_poly_as_variable(trips->step);
    if (step)
        ph_monomial_remove(rest, step);
    return most;
}

static uint64_t most_of_monomial(const setting *s, ph_monomial monomial)
{
    const ph_nest_variable *variables = s->assumptions->nest->variables;
    uint64_t most = 1;
    /* Counters are the lowest variables, so they are in the highest bytes. */
    while (monomial) {
        unsigned shift = (31 - (unsigned)__builtin_clz(monomial)) / 8 * 8;
        ph_monomial variable = monomial >> shift;
        monomial -= variable << shift;
        const ph_loop *loop = variables[variable].loop;
        most = ph_saturating_product(most, loop ? most_of_counter(s, loop, &monomial)
                                                : most_of_input(s, variable));
    }
    return most;
}

static uint64_t sum_of_sign(const setting *s, const ph_polynomial *polynomial, int sign)
{
    uint64_t sum = 0;
    for (uint32_t i = 0; i < polynomial->count; i++) {
        int64_t coefficient = sign * polynomial->terms[i].coefficient;
        if (coefficient < 0)
            continue;
        uint64_t term = ph_saturating_product((uint64_t)coefficient,
                                              most_of_monomial(s, polynomial->terms[i].monomial));
        if (__builtin_add_overflow(sum, term, &sum))
            return UINT64_MAX;
    }
    return sum;
}

/* Both ends are bounded even if it is not negative, since that shows each variable to be small. */
static bool fits(const setting *s, const ph_condition *condition)
{
    return !(extreme(s, condition->polynomial, 1) >> condition->bits) &&
           !(extreme(s, condition->polynomial, -1) >>
             (condition->is_unsigned ? PH_SAFE_BITS : condition->bits));
}

bool ph_can_fit(const ph_assumptions *assumptions, const ph_condition *condition)
{
    return fits(&(setting){.assumptions = assumptions, .common = NARROWEST}, condition);
}

static bool all_fit(const setting *s)
{
    for (const ph_condition *at = s->assumptions->assumed; at; at = at->assumed_before)
        if (at->kind == PH_CONDITION_FITS && !fits(s, at))
            return false;
    return true;
}

/* Most conditions fit at whatever the earlier ones have left, and need no search. */
static unsigned widest_common_limit(const ph_assumptions *assumptions)
{
    setting s = {.assumptions = assumptions, .common = WIDEST_COMMON};
    for (const ph_condition *at = assumptions->assumed; at; at = at->assumed_before) {
        if (at->kind != PH_CONDITION_FITS || fits(&s, at))
            continue;
        unsigned fitting = NARROWEST, too_wide = s.common;
        while (too_wide - fitting > 1) {
            s.common = (fitting + too_wide) / 2;
            *(fits(&s, at) ? &fitting : &too_wide) = s.common;
        }
        s.common = fitting;
    }
    return s.common;
}

void ph_mark_inputs_in_use(const ph_assumptions *assumptions, uint8_t *marks, unsigned mark)
{
    for (const ph_condition *at = assumptions->assumed; at; at = at->assumed_before)
        for (uint32_t i = 0; at->kind == PH_CONDITION_FITS && i < at->polynomial->count; i++)
            PH_EACH_FACTOR (variable, at->polynomial->terms[i].monomial)
                if (!assumptions->nest->variables[variable].loop)
                    marks[variable] = (uint8_t)mark;
}

static bool widen(const ph_assumptions *assumptions, uint8_t *limits, uint32_t variable,
                  uint8_t limit)
{
    uint8_t before = limits[variable];
    limits[variable] = limit;
    bool is_possible = all_fit(&(setting){.assumptions = assumptions, .limits = limits});
    if (!is_possible)
        limits[variable] = before;
    return is_possible;
}

const uint8_t *ph_choose_limits(const ph_assumptions *assumptions)
{
    const ph_nest *nest = assumptions->nest;
    uint8_t *limits = PH_NEW_ARRAY(nest->arena, uint8_t, PH_MOST_VARIABLES + 1);
    if (!assumptions->may_test)
        return limits;
    unsigned common = widest_common_limit(assumptions);
    ph_mark_inputs_in_use(assumptions, limits, common);
    for (uint32_t i = 1; i < nest->variable_count; i++) {
        if (!limits[i] || !(known_most(assumptions, i) >> common))
            continue;
        bool may_be_wider = common >= WIDE - 4 || widen(assumptions, limits, i, WIDE);
        if (may_be_wider)
            widen(assumptions, limits, i, POINTER);
    }
    for (uint32_t i = 1; i < nest->variable_count; i++)
        if (!(known_most(assumptions, i) >> limits[i]))
            limits[i] = 0;
    return limits;
}
