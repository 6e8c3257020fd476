#include "ir/induction/parts.h"

/* The work for one nest, and how far one condition may lead to others. */
enum { MOST_STEPS = 20000, DEEPEST = 200 };

ph_assumptions ph_start_assuming(ph_nest *nest, bool may_test, bool uses_known_ranges)
{
    return (ph_assumptions){.nest = nest,
                            .may_test = may_test,
                            .uses_known_ranges = uses_known_ranges,
                            .may_add_checks = may_test,
                            .steps_left = MOST_STEPS};
}

void ph_restore_assumptions(ph_assumptions *assumptions, const ph_assumptions *earlier)
{
    while (assumptions->assumed != earlier->assumed) {
        assumptions->assumed->is_assumed = false;
        assumptions->assumed = assumptions->assumed->assumed_before;
    }
    assumptions->check_count = earlier->check_count;
}

static bool assume_bounded_counters(ph_assumptions *assumptions, const ph_polynomial *polynomial)
{
    const ph_nest *nest = assumptions->nest;
    for (uint32_t i = 0; i < polynomial->count; i++)
        PH_EACH_FACTOR (variable, polynomial->terms[i].monomial) {
            const ph_loop *loop = nest->variables[variable].loop;
            if (loop && !ph_assume(assumptions, ph_trips_of(nest, loop)->is_bounded))
                return false;
        }
    return true;
}

static bool prove(ph_assumptions *assumptions, ph_condition *condition)
{
    if (condition->kind == PH_CONDITION_BOTH)
        return ph_assume(assumptions, condition->parts[0]) &&
               ph_assume(assumptions, condition->parts[1]);
    const ph_polynomial *polynomial = ph_expand_phis(assumptions->nest, condition->polynomial);
    if (!polynomial || ph_has_kind(assumptions->nest, polynomial, PH_VARIABLE_PHI))
        return false;
    condition->polynomial = polynomial;
    return assume_bounded_counters(assumptions, polynomial) && ph_can_fit(assumptions, condition) &&
           (!condition->is_unsigned ||
            ph_prove_not_negative(assumptions, polynomial, condition->block));
}

bool ph_assume(ph_assumptions *assumptions, ph_condition *condition)
{
    if (!condition || condition->is_assumed)
        return true;
    if (condition->kind == PH_CONDITION_NEVER || assumptions->depth == DEEPEST ||
        !assumptions->steps_left)
        return false;
    assumptions->steps_left--;

    const ph_assumptions earlier = {.assumed = assumptions->assumed,
                                    .check_count = assumptions->check_count};
    condition->is_assumed = true;
    condition->assumed_before = assumptions->assumed;
    assumptions->assumed = condition;
    assumptions->depth++;
    bool holds = prove(assumptions, condition);
    assumptions->depth--;
    if (!holds)
        ph_restore_assumptions(assumptions, &earlier);
    return holds;
}

static bool has_input_outside(const ph_nest *nest, const ph_condition *condition,
                              const uint8_t *in_use)
{
    for (uint32_t i = 0; condition->kind == PH_CONDITION_FITS && i < condition->polynomial->count;
         i++)
        PH_EACH_FACTOR (variable, condition->polynomial->terms[i].monomial)
            if (!nest->variables[variable].loop && !in_use[variable])
                return true;
    return false;
}

bool ph_assume_for_free(ph_assumptions *assumptions, ph_condition *condition)
{
    const ph_assumptions earlier = *assumptions;
    assumptions->may_add_checks = false;
    bool holds = ph_assume(assumptions, condition);
    assumptions->may_add_checks = earlier.may_add_checks;
    if (!holds || !assumptions->may_test || assumptions->assumed == earlier.assumed)
        return holds;

    uint8_t in_use[PH_MOST_VARIABLES + 1] = {0};
    ph_mark_inputs_in_use(&earlier, in_use, 1);
    for (const ph_condition *at = assumptions->assumed; holds && at != earlier.assumed;
         at = at->assumed_before)
        holds = !has_input_outside(assumptions->nest, at, in_use);
    if (!holds)
        ph_restore_assumptions(assumptions, &earlier);
    return holds;
}
