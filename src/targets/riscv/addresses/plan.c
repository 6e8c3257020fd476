#include "targets/riscv/addresses/plan.h"

bool rv_is_linear(const rv_plan *plan, const ph_polynomial *polynomial)
{
    for (uint32_t n = 0; n < polynomial->count; n++) {
        ph_monomial previous = 0;
        PH_EACH_FACTOR (variable, polynomial->terms[n].monomial) {
            if (variable == previous && plan->nest->variables[variable].loop)
                return false;
            previous = variable;
        }
    }
    return true;
}

/* A dead register may have been taken by the draft of an earlier nest, unless the block in front
 * of this one has just used it. */
static rv_registers registers_at_hand(const rv_draft *draft)
{
    const rv_site *site = draft->site;
    rv_registers at_hand = site->live_in[draft->root->header->origin];
    const ph_loop *around = ph_loop_of(&site->lifted.forest, draft->entrance);
    if (around && !rv_is_in(draft, around, draft->root->header))
        return at_hand;
    const rv_block *block = &site->flow.blocks[draft->entrance->origin];
    rv_registers live = site->live_out[draft->entrance->origin], written_later = 0;
    for (uint32_t i = block->end; i-- > block->first;) {
        live = rv_live_before(&site->flow.code[i], live, site->flow.reserved);
        written_later |= rv_may_write(&site->flow.code[i]);
        at_hand |= live & ~written_later;
    }
    return at_hand;
}

static void weigh(const rv_plan *plan)
{
    uint32_t trips[PH_MOST_NESTED_LOOPS] = {0};
    for (uint32_t n = 0; n < plan->draft->loop_count; n++) {
        const ph_trips *known =
            ph_trips_of(plan->nest, plan->nest->forest->loops[plan->draft->root->index + n]);
        if (!known->span || !ph_poly_is_constant(known->span) || !ph_poly_is_constant(known->step))
            continue;
        int64_t last = ph_poly_constant(known->span) / known->step->terms[0].coefficient;
        trips[n] = last >= 0 && last < INT32_MAX ? (uint32_t)last + 1 : 0;
    }
    rv_weigh_draft(plan->draft, trips);
}

rv_plan *rv_start_plan(rv_draft *draft, bool is_part)
{
    const rv_site *site = draft->site;
    const bool *is_on = site->optimizer->is_on;
    rv_plan *plan = PH_NEW(site->arena, rv_plan);
    plan->draft = draft;
    plan->arena = site->arena;
    plan->loops = PH_NEW_ARRAY(site->arena, rv_plan_loop, draft->loop_count);
    plan->blocks = PH_NEW_ARRAY(site->arena, rv_plan_block, draft->block_count);
    plan->on_entry = &site->lifted.at_end[draft->entrance->index];
    plan->at_hand = registers_at_hand(draft);
    ph_value *values[RV_REGISTER_COUNT];
    uint32_t count = 0;
    RV_EACH_REGISTER (reg, plan->at_hand)
        if (plan->on_entry->of[reg])
            values[count++] = plan->on_entry->of[reg];
    plan->nest = ph_analyze_nest(plan->arena, &site->lifted.forest, draft->root,
                                 site->forms[is_part], values, count);
    draft->strategy =
        is_part || draft->root->first_child ? RV_PASS_GUARD_NESTS : RV_PASS_GUARD_LOOPS;
    plan->assumptions =
        ph_start_assuming(plan->nest, is_on[draft->strategy], is_on[RV_PASS_PROVE_NO_WRAP]);
    weigh(plan);
    return plan;
}

static bool only_goes_round(const rv_draft *draft, const rv_draft_block *block, const ph_block *to)
{
    const ph_block *taken = rv_edge_target(draft, block, RV_TAKEN),
                   *next = rv_edge_target(draft, block, RV_NEXT);
    return (taken == to && !rv_is_in(draft, block->loop, next)) ||
           (next == to && !rv_is_in(draft, block->loop, taken));
}

/* Steps go before the last branch of an iteration. gcc often follows that with copies and a jump,
 * which the steps must not keep alive. */
static void place_steps(const rv_plan *plan)
{
    rv_draft *draft = plan->draft;
    for (rv_draft_block *block = draft->blocks; block < draft->blocks + draft->block_count;
         block++) {
        if (!only_goes_round(draft, block, block->loop->header))
            continue;
        bool is_bare = block->block->successor_count == 1 && block->block->predecessor_count == 1;
        for (uint32_t i = 0; i < block->count; i++)
            is_bare &= !rv_plan_block_of(plan, block)->addresses[i];
        rv_draft_block *before =
            is_bare ? rv_draft_block_of(draft, block->block->predecessors[0]) : NULL;
        block->follows_steps =
            before && before->loop == block->loop && only_goes_round(draft, before, block->block);
        (block->follows_steps ? before : block)->makes_steps = true;
    }
}

static void take_over_tests(rv_plan *plan, const ph_loop *loop)
{
    rv_plan_loop *state = rv_plan_loop_of(plan, loop);
    const ph_trips *trips = ph_trips_of(plan->nest, loop);
    state->is_counted = state->has_work && ph_assume(&plan->assumptions, trips->is_counted);
    state->moves_test =
        state->is_counted || (state->has_work && ph_assume(&plan->assumptions, trips->is_bounded));
    for (uint32_t n = 0; state->moves_test && n < trips->test_count; n++) {
        rv_draft_block *block = rv_draft_block_of(plan->draft, trips->tests[n]);
        block->code[block->count - 1].rs1 = block->code[block->count - 1].rs2 = RV_ZERO;
    }
}

void rv_rewrite_nest(rv_plan *plan)
{
    ph_loop *const *loops = plan->nest->forest->loops + plan->draft->root->index;
    uint32_t count = plan->draft->loop_count;
    if (!rv_find_addresses(plan)) {
        rv_fail_draft(plan->draft, plan->assumptions.may_test
                                       ? "no index steps evenly within bounds that can be tested"
                                       : "an index may wrap, and guards are off");
        return;
    }
    place_steps(plan);
    for (uint32_t n = 0; n < count; n++)
        take_over_tests(plan, loops[n]);
    rv_find_old_uses(plan);
    for (uint32_t n = 0; n < count; n++)
        rv_choose_pointers(plan, loops[n]);
    /* From the inside out, since each loop asks for values of those around it. */
    for (uint32_t n = count; n-- && !plan->draft->failure;) {
        rv_rewrite_addresses(plan, loops[n]);
        rv_rewrite_exits(plan, loops[n]);
        rv_finish_pointers(plan, loops[n]);
    }
}

void rv_draft_pointers(rv_draft *draft)
{
    rv_plan *plan = rv_start_plan(draft, false);
    rv_rewrite_nest(plan);
    rv_write_guard(plan);
}
