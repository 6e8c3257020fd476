/* The test in front of a nest. It sends whatever the assumptions do not cover to the original. */
#include "targets/riscv/addresses/plan.h"

typedef struct {
    rv_plan *plan;
    const uint8_t *limits;
    rv_register temporary;
} guard;

static rv_register temporary(guard *g)
{
    if (!g->temporary)
        g->temporary = rv_new_virtual(g->plan->draft);
    return g->temporary;
}

static rv_register emit(guard *g, rv_op op, rv_register rs1, rv_register rs2, int64_t immediate)
{
    rv_draft *draft = g->plan->draft;
    return rv_compute(draft, &draft->guard, op, temporary(g), rs1, rs2, immediate);
}

static void fall_back_if(const guard *g, rv_op branch, rv_register rs1, rv_register rs2)
{
    rv_draft *draft = g->plan->draft;
    if (!draft->fallback) {
        draft->fallback = rv_new_label(draft->site->optimizer->program);
        draft->fallback->is_fallback = true;
    }
    rv_append(
        draft, &draft->guard,
        (rv_instruction){.op = (uint8_t)branch,
                         .flags = RV_LEAVES,
                         .rs1 = rs1,
                         .rs2 = rs2,
                         .immediate = (int64_t)draft->site->live_in[draft->root->header->origin],
                         .target = draft->fallback});
}

static bool is_in_use(const guard *g, ph_variable variable)
{
    for (uint32_t i = 0; i < g->plan->assumptions.check_count; i++)
        if (ph_poly_has(g->plan->assumptions.checks[i], variable))
            return true;
    return g->limits[variable] || g->plan->quotients[variable];
}

static void compute_quotients(guard *g, bool tests_remainders)
{
    rv_draft *draft = g->plan->draft;
    for (uint32_t i = 1; i < g->plan->nest->variable_count; i++) {
        const ph_nest_variable *quotient = &g->plan->nest->variables[i];
        if (quotient->kind != PH_VARIABLE_QUOTIENT || !is_in_use(g, (ph_variable)i))
            continue;
        rv_register reg = rv_register_of(g->plan, (ph_variable)i);
        rv_evaluate(g->plan, &draft->guard, RV_IN_GUARD, reg, quotient->polynomial);
        if (quotient->value)
            rv_compute(draft, &draft->guard, RV_ADDIW, reg, reg, RV_ZERO, 0);
        if (!quotient->shift)
            continue;
        if (tests_remainders)
            fall_back_if(g, RV_BNE, emit(g, RV_ANDI, reg, RV_ZERO, (1 << quotient->shift) - 1),
                         RV_ZERO);
        rv_compute(draft, &draft->guard, RV_SRLI, reg, reg, RV_ZERO, quotient->shift);
    }
}

void rv_compute_quotients(rv_plan *plan, const uint8_t *limits)
{
    compute_quotients(&(guard){plan, limits, RV_ZERO}, false);
}

static unsigned widest_below(const guard *g, unsigned above)
{
    unsigned widest = 0;
    for (uint32_t i = 1; i < g->plan->nest->variable_count; i++)
        if (g->limits[i] < above && g->limits[i] > widest)
            widest = g->limits[i];
    return widest;
}

/* One branch serves for all: the widest are merged, and shifted down to the next limit. */
static void test_sizes(guard *g)
{
    rv_register merged = RV_ZERO;
    for (unsigned limit = widest_below(g, 64), next; limit; limit = next) {
        for (uint32_t i = 1; i < g->plan->nest->variable_count; i++) {
            if (g->limits[i] != limit)
                continue;
            rv_register reg = rv_register_of(g->plan, (ph_variable)i);
            merged = merged ? emit(g, RV_OR, merged, reg, 0) : reg;
        }
        next = widest_below(g, limit);
        merged = emit(g, RV_SRLI, merged, RV_ZERO, limit - next);
    }
    if (merged)
        fall_back_if(g, RV_BNE, merged, RV_ZERO);
}

static void test_not_negative(guard *g, const ph_polynomial *check)
{
    const ph_term *terms = check->terms;
    /* x - y and x - 1 need only a branch. */
    bool is_difference = check->count == 2 && terms[1].monomial <= PH_MOST_VARIABLES &&
                         terms[0].coefficient == -terms[1].coefficient &&
                         (terms[0].monomial || terms[0].coefficient < 0);
    if (!is_difference) {
        rv_evaluate(g->plan, &g->plan->draft->guard, RV_IN_GUARD, temporary(g), check);
        fall_back_if(g, RV_BLT, g->temporary, RV_ZERO);
    } else if (!terms[0].monomial) {
        fall_back_if(g, RV_BEQ, rv_register_of(g->plan, (ph_variable)terms[1].monomial), RV_ZERO);
    } else {
        rv_register added =
            rv_register_of(g->plan, (ph_variable)terms[terms[0].coefficient < 0].monomial);
        fall_back_if(
            g, RV_BLT, added,
            rv_register_of(g->plan, (ph_variable)terms[terms[0].coefficient > 0].monomial));
    }
}

static bool has_stricter(const ph_assumptions *assumptions, const ph_polynomial *check)
{
    for (uint32_t i = 0; i < assumptions->check_count; i++) {
        int64_t slack = 0;
        if (ph_poly_distance(check, assumptions->checks[i], &slack) && slack > 0)
            return true;
    }
    return false;
}

void rv_write_guard(rv_plan *plan)
{
    if (plan->draft->failure)
        return;
    guard g = {plan, ph_choose_limits(&plan->assumptions), RV_ZERO};
    compute_quotients(&g, true);
    test_sizes(&g);
    for (uint32_t i = 0; i < plan->assumptions.check_count; i++)
        if (!has_stricter(&plan->assumptions, plan->assumptions.checks[i]))
            test_not_negative(&g, plan->assumptions.checks[i]);
    if (!plan->draft->fallback)
        plan->draft->strategy = RV_PASS_PROVE_NO_WRAP;
    if (!plan->draft->site->optimizer->is_on[plan->draft->strategy])
        rv_fail_draft(plan->draft, "prove-no-wrap is off");
}
