#include "targets/stack/engine/compile.h"

#include "targets/stack/engine/boundary.h"
#include "targets/stack/engine/lift/lift.h"
#include "targets/stack/engine/lower/lower.h"
#include "targets/stack/engine/optimize/optimize.h"

static bool has_met_bigs(const sm_compiled *compiled)
{
    return compiled->machine->bigs.were_used || compiled->profile->has_wide_sites;
}

bool sm_is_valid(const sm_compiled *compiled)
{
    return sm_covers(compiled->assumptions.heap_values, compiled->profile->stored) &&
           (compiled->assumptions.expects_bigs || !has_met_bigs(compiled));
}

static sm_assumptions choose_assumptions(const sm_compiled *compiled, const sm_survey *survey,
                                         ph_arena *scratch)
{
    bool expects_bigs = has_met_bigs(compiled);
    return (sm_assumptions){
        .cells = sm_choose_cells(survey, scratch),
        .heap_values = sm_covers(SM_NARROW, compiled->profile->stored) ? SM_NARROW
                       : expects_bigs                                  ? SM_ANY_NUMBER
                                                                       : SM_ANY_SMALL,
        .expects_bigs = expects_bigs,
        .counts_steps = compiled->machine->environment->max_steps != SM_NO_STEP_LIMIT};
}

static void optimize(sm_region *region, const sm_compiled *compiled, const sm_survey *survey)
{
    sm_find_live_terms(region, false);
    if (!sm_may(survey, SM_PASS_RANGES, survey->members.items[0])) {
        sm_assume_no_ranges(region);
        return;
    }
    const sm_tree *first = region->trees.items[0];
    sm_range start[SM_MOST_PARAMETERS];
    for (uint32_t n = 0; n < sm_parameter_count(region, first); n++)
        start[n] = sm_parameter(region, first, n)
                       ? sm_starting_range(compiled, sm_inlined_depth(first->calls), n)
                       : SM_ANY_NUMBER;
    sm_apply_ranges(region, start);
    sm_find_live_terms(region, true);
}

void sm_compile(sm_compiled *compiled, sm_survey *survey, ph_context *scratch)
{
    enum { INLINING_CUT = 8 };
    ph_arena arena = ph_arena_create(scratch);
    sm_region region;
    for (;;) {
        compiled->assumptions = choose_assumptions(compiled, survey, &arena);
        region = (sm_region){.context = scratch,
                             .arena = &arena,
                             .machine = compiled->machine,
                             .assumptions = compiled->assumptions,
                             .variable_count = SM_FIRST_CELL + compiled->assumptions.cells.count};
        if (sm_lift_region(&region, survey, &compiled->arena))
            break;
        survey->inline_limit /= INLINING_CUT;
        sm_take_survey(survey, survey->members.items[0]);
    }
    optimize(&region, compiled, survey);
    sm_lower_region(&region, compiled);
}
