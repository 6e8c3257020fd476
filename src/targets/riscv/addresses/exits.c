/* An old index can die only if no exit test reads it, and nothing after the loop. So tests move to
 * pointers, and what is live on an exit is computed again there. */
#include "targets/riscv/addresses/plan.h"

enum { LONGEST_STEP_BITS = 30, INDEX_BITS = 40, ADDRESS_BITS = 62, LARGEST_SCALE = 1 << 16 };

static bool is_sign_extension(const ph_value *value)
{
    return value->op == PH_OP_SEXT && value->operands[0]->type->width == 32;
}

/* Finds out whether the register can be rebuilt on the edge. */
static void examine(rv_plan *plan, const rv_draft_block *from, struct rv_plan_edge *edge,
                    rv_register reg)
{
    ph_value *value = plan->draft->site->lifted.at_end[from->block->index].of[reg];
    ph_form form = value ? ph_form_in(plan->nest, value, from->block) : (ph_form){0};
    if (!form.polynomial || !ph_varies_in(plan->nest, form.polynomial) ||
        !rv_is_linear(plan, form.polynomial))
        return;
    bool is_whole = ph_assume_for_free(&plan->assumptions, form.is_whole);
    if (!is_whole &&
        !(is_sign_extension(value) && ph_assume_for_free(&plan->assumptions, form.is_low_half)))
        return;
    edge->rebuilds =
        PH_COPY_ARRAY(plan->arena, rv_rebuild,
                      (&(rv_rebuild){form.polynomial, reg, !is_whole, edge->rebuilds}), 1);
    edge->rebuilt |= RV_BIT(reg);
}

static rv_registers live_on_edge(rv_plan *plan, const rv_draft_block *from, int side)
{
    const rv_draft *draft = plan->draft;
    const ph_block *to = rv_edge_target(draft, from, side);
    if (!to)
        return 0;
    rv_registers live = rv_is_in(draft, draft->root, to)
                            ? rv_plan_block_of(plan, rv_draft_block_of(draft, to))->live_in
                            : draft->site->live_in[to->origin];
    const ph_loop *left = rv_loop_left(draft, from, to);
    struct rv_plan_edge *edge = &rv_plan_block_of(plan, from)->edges[side];
    if (left && rv_plan_loop_of(plan, left)->has_work) {
        RV_EACH_REGISTER (reg, live & draft->site->lifted.written[left->index] & ~edge->examined &
                                   ~draft->site->flow.reserved)
            examine(plan, from, edge, (rv_register)reg);
        edge->examined |= live;
    }
    return live & ~edge->rebuilt;
}

static bool update_liveness(rv_plan *plan, const rv_draft_block *block)
{
    rv_plan_block *state = rv_plan_block_of(plan, block);
    rv_registers reserved = plan->draft->site->flow.reserved;
    rv_registers live = live_on_edge(plan, block, RV_TAKEN);
    live |= live_on_edge(plan, block, RV_NEXT) | reserved;
    state->live_out = live;
    for (uint32_t i = block->count; i--;) {
        if (state->addresses[i])
            state->addresses[i]->is_read = live >> block->code[i].rd & 1;
        live = rv_live_before(&block->code[i], live, reserved);
    }
    bool has_grown = live != state->live_in;
    state->live_in = live;
    return has_grown;
}

void rv_find_old_uses(rv_plan *plan)
{
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (uint32_t n = plan->draft->block_count; n--;)
            has_grown |= update_liveness(plan, &plan->draft->blocks[n]);
    }
}

static bool never_stands_still(rv_plan *plan, const ph_loop *loop, const ph_polynomial *step)
{
    step = ph_poly_scale(plan->arena, step, step->terms[step->count - 1].coefficient < 0 ? -1 : 1);
    return ph_assume(&plan->assumptions,
                     ph_fits_unsigned(plan->nest, ph_poly_offset(plan->arena, step, -1),
                                      LONGEST_STEP_BITS, loop->header));
}

/* It goes up to zero, so the test needs no second register. */
static const rv_pointer *add_counter(rv_plan *plan, const ph_loop *loop, const ph_trips *trips)
{
    const ph_polynomial *counted = ph_poly_multiply(
        plan->arena, trips->step, ph_poly_term(plan->arena, 1, ph_counter_of(plan->nest, loop)));
    return rv_add_pointer(
        plan, loop,
        ph_poly_offset(plan->arena, ph_poly_add(plan->arena, counted, -1, trips->span), -1));
}

static const rv_pointer *pointer_to_count_with(rv_plan *plan, const ph_loop *loop,
                                               const ph_trips *trips)
{
    for (int wants_constant = 1; wants_constant >= 0; wants_constant--)
        for (const rv_pointer *at = rv_plan_loop_of(plan, loop)->pointers; at; at = at->next)
            if (ph_poly_is_constant(at->line.slope) == wants_constant &&
                never_stands_still(plan, loop, at->line.slope))
                return at;
    return add_counter(plan, loop, trips);
}

/* A branch that is taken to stay in the loop. */
static rv_instruction test_for_end(rv_plan *plan, const rv_draft_block *block,
                                   const ph_trips *trips)
{
    const rv_pointer *pointer = pointer_to_count_with(plan, block->loop, trips);
    const ph_polynomial *end =
        ph_poly_substitute(plan->arena, rv_pointer_value(plan, pointer, block->makes_steps),
                           ph_counter_of(plan->nest, block->loop), trips->span);
    return (rv_instruction){
        .op = RV_BNE, .rs1 = pointer->reg, .rs2 = rv_hold(plan, end, block->loop)};
}

/* The loop goes on while (counter + 1) * step <= span, and the pointer moves `scale` times as far
 * as that does. Returns false unless both sides of the comparison are far from overflow. */
static bool test_order(rv_plan *plan, const rv_draft_block *block, const ph_trips *trips,
                       const rv_pointer *pointer, rv_instruction *out)
{
    int64_t scale = ph_poly_ratio(pointer->line.slope, trips->step);
    if (!scale || scale > LARGEST_SCALE || scale < -LARGEST_SCALE)
        return false;
    const ph_polynomial *span =
        block->makes_steps ? trips->span : ph_poly_add(plan->arena, trips->span, -1, trips->step);
    const ph_polynomial *limit = ph_poly_add(plan->arena, pointer->line.start, scale, span);
    bool is_strict = limit && ph_poly_constant(limit) == -scale;
    limit = ph_poly_offset(plan->arena, limit, is_strict ? scale : 0);
    ph_condition *is_far =
        ph_both(plan->nest, ph_fits_signed(plan->nest, limit, ADDRESS_BITS, block->block),
                ph_fits_signed(plan->nest, rv_pointer_value(plan, pointer, block->makes_steps),
                               ADDRESS_BITS, block->block));
    if (!ph_assume(&plan->assumptions, is_far))
        return false;
    rv_register other = rv_hold(plan, limit, block->loop);
    bool is_pointer_first = (scale > 0) == is_strict;
    *out = (rv_instruction){.op = is_strict ? RV_BLT : RV_BGE,
                            .rs1 = is_pointer_first ? pointer->reg : other,
                            .rs2 = is_pointer_first ? other : pointer->reg};
    return true;
}

static void rewrite_test(rv_plan *plan, const rv_draft_block *block, const ph_trips *trips)
{
    rv_instruction *branch = &block->code[block->count - 1], test = *branch;
    const rv_plan_loop *loop = rv_plan_loop_of(plan, block->loop);
    if (loop->is_counted) {
        test = test_for_end(plan, block, trips);
    } else {
        const rv_pointer *pointer = loop->pointers;
        while (pointer && !test_order(plan, block, trips, pointer, &test))
            pointer = pointer->next;
        if (!pointer &&
            !test_order(plan, block, trips, add_counter(plan, block->loop, trips), &test))
            rv_fail_draft(plan->draft, "its exit test cannot be moved to a pointer");
    }
    if (!rv_is_in(plan->draft, block->loop, rv_edge_target(plan->draft, block, RV_TAKEN)))
        test.op = (uint8_t)rv_opposite_branch((rv_op)test.op);
    rv_change(branch, test);
}

/* An index is its pointer, less the base, shifted right. */
static bool rebuild_by_shifting(rv_plan *plan, const rv_draft_block *from, rv_sequence *out,
                                rv_register rd, const ph_polynomial *polynomial)
{
    const ph_loop *loop = ph_varies_in(plan->nest, polynomial);
    const ph_polynomial *step =
        ph_poly_split(plan->arena, polynomial, ph_counter_of(plan->nest, loop)).slope;
    if (rv_pointer_with_step(plan, loop, step, &(int64_t){0}))
        return false;
    for (const rv_pointer *at = rv_plan_loop_of(plan, loop)->pointers; at; at = at->next) {
        int64_t scale = ph_poly_ratio(at->line.slope, step), size = scale < 0 ? -scale : scale;
        if (!size || size & (size - 1) || size > LARGEST_SCALE ||
            !ph_assume_for_free(&plan->assumptions,
                                ph_fits_signed(plan->nest, polynomial, INDEX_BITS, from->block)))
            continue;
        const ph_polynomial *value =
            rv_pointer_value(plan, at, loop == from->loop && from->makes_steps);
        rv_register base = rv_hold(plan, ph_poly_add(plan->arena, value, -scale, polynomial), loop);
        rv_compute(plan->draft, out, RV_SUB, rd, scale > 0 ? at->reg : base,
                   scale > 0 ? base : at->reg, 0);
        rv_compute(plan->draft, out, RV_SRAI, rd, rd, RV_ZERO, __builtin_ctzll((uint64_t)size));
        return true;
    }
    return false;
}

static void rebuild(rv_plan *plan, rv_draft_block *from, int side, const rv_rebuild *wanted)
{
    const ph_trips *trips = ph_trips_of(plan->nest, from->loop);
    const ph_polynomial *polynomial = wanted->polynomial;
    rv_sequence *out = &from->on_edge[side];
    if (rv_plan_loop_of(plan, from->loop)->is_counted && ph_is_exit_test(trips, from->block))
        polynomial = ph_poly_substitute(plan->arena, polynomial,
                                        ph_counter_of(plan->nest, from->loop), trips->span);
    if (!polynomial || !rv_is_linear(plan, polynomial))
        polynomial = wanted->polynomial;

    if (!ph_varies_in(plan->nest, polynomial))
        rv_evaluate(plan, out, RV_ON_EXIT, wanted->reg, polynomial);
    else if (!rebuild_by_shifting(plan, from, out, wanted->reg, polynomial))
        rv_append(plan->draft, out,
                  rv_derive(plan, wanted->reg, polynomial, from->makes_steps ? from->loop : NULL));
    if (wanted->needs_extending)
        rv_compute(plan->draft, out, RV_ADDIW, wanted->reg, wanted->reg, RV_ZERO, 0);
}

void rv_rewrite_exits(rv_plan *plan, const ph_loop *loop)
{
    const ph_trips *trips = ph_trips_of(plan->nest, loop);
    for (uint32_t n = 0; rv_plan_loop_of(plan, loop)->moves_test && n < trips->test_count; n++)
        rewrite_test(plan, rv_draft_block_of(plan->draft, trips->tests[n]), trips);
    for (uint32_t place = loop->first; place < loop->end; place++) {
        rv_draft_block *block = &plan->draft->blocks[place - plan->draft->root->first];
        const rv_plan_block *state = rv_plan_block_of(plan, block);
        for (int side = 0; side < 2 && block->loop == loop; side++)
            for (const rv_rebuild *at = state->edges[side].rebuilds; at; at = at->next)
                if (!(state->live_out >> at->reg & 1))
                    rebuild(plan, block, side, at);
    }
}
