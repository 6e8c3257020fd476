/* A loop's pointers, and the values that are held in registers or derived from them. */
#include "targets/riscv/addresses/plan.h"

#include <limits.h>

/* If the polynomial cannot be used, the draft fails and goes on with a harmless one. */
static const ph_polynomial *checked(rv_plan *plan, const ph_polynomial *polynomial,
                                    const ph_loop *loop)
{
    if (polynomial && rv_is_linear(plan, polynomial))
        return polynomial;
    rv_fail_draft(plan->draft, "its arithmetic is too involved");
    return ph_poly_term(plan->arena, 1, loop ? ph_counter_of(plan->nest, loop) : 0);
}

rv_pointer *rv_add_pointer(rv_plan *plan, const ph_loop *loop, const ph_polynomial *polynomial)
{
    rv_pointer **link = &rv_plan_loop_of(plan, loop)->pointers;
    while (*link)
        link = &(*link)->next;
    polynomial = checked(plan, polynomial, loop);
    *link = PH_NEW(plan->arena, rv_pointer);
    **link = (rv_pointer){polynomial,
                          ph_poly_split(plan->arena, polynomial, ph_counter_of(plan->nest, loop)),
                          rv_new_virtual(plan->draft), NULL};
    return *link;
}

static bool can_scale_by(const rv_plan *plan, int64_t scale)
{
    bool has_zba = plan->draft->site->function->extensions & RV_HAS_ZBA;
    return scale == 1 || scale == -1 || (has_zba && (scale == 2 || scale == 4 || scale == 8));
}

const rv_pointer *rv_pointer_with_step(const rv_plan *plan, const ph_loop *loop,
                                       const ph_polynomial *step, int64_t *scale)
{
    for (const rv_pointer *at = rv_plan_loop_of(plan, loop)->pointers; at; at = at->next)
        if (can_scale_by(plan, *scale = ph_poly_ratio(step, at->line.slope)))
            return at;
    return NULL;
}

const ph_polynomial *rv_pointer_value(const rv_plan *plan, const rv_pointer *pointer,
                                      bool has_stepped)
{
    return has_stepped ? ph_poly_add(plan->arena, pointer->polynomial, 1, pointer->line.slope)
                       : pointer->polynomial;
}

static const rv_held *find_held(const rv_plan *plan, const ph_polynomial *polynomial,
                                const ph_loop *loop)
{
    for (; polynomial && loop && loop != plan->draft->root->parent; loop = loop->parent)
        for (const rv_held *at = rv_plan_loop_of(plan, loop)->held; at; at = at->next)
            if (ph_poly_equal(at->polynomial, polynomial))
                return at;
    return NULL;
}

static bool is_immediate(const ph_polynomial *polynomial)
{
    return polynomial && ph_poly_is_constant(polynomial) &&
           rv_fits_immediate(ph_poly_constant(polynomial));
}

/* The shift, if the polynomial is 2, 4 or 8 times an input that keeps its register in any case. */
static unsigned shift_of_kept_input(rv_plan *plan, const ph_polynomial *polynomial)
{
    if (!polynomial || polynomial->count != 1 || polynomial->terms[0].monomial > PH_MOST_VARIABLES)
        return 0;
    ph_term term = polynomial->terms[0];
    if (!plan->nest->variables[term.monomial].value || term.coefficient < 2 ||
        !can_scale_by(plan, term.coefficient))
        return 0;
    rv_registers kept =
        plan->blocks[0].live_in & ~plan->draft->site->lifted.written[plan->draft->root->index];
    return kept >> rv_register_of(plan, (ph_variable)term.monomial) & 1
               ? (unsigned)__builtin_ctzll((uint64_t)term.coefficient)
               : 0;
}

/* rd = reg + addend, where the addend does not vary in the loop. */
static rv_instruction add_invariant(rv_plan *plan, rv_register rd, rv_register reg,
                                    const ph_polynomial *addend, const ph_loop *loop)
{
    if (is_immediate(addend))
        return (rv_instruction){
            .op = RV_ADDI, .rd = rd, .rs1 = reg, .immediate = ph_poly_constant(addend)};
    unsigned shift = shift_of_kept_input(plan, addend);
    if (shift)
        return (rv_instruction){
            .op = (uint8_t)rv_scaled_add(shift, false),
            .rd = rd,
            .rs1 = rv_hold(plan, ph_poly_term(plan->arena, 1, addend->terms[0].monomial), loop),
            .rs2 = reg};
    const ph_polynomial *negated = ph_poly_scale(plan->arena, addend, -1);
    bool is_negative = addend != NULL;
    for (uint32_t i = 0; is_negative && i < addend->count; i++)
        is_negative =
            addend->terms[i].coefficient < 0 || (!addend->terms[i].monomial && addend->count > 1);
    bool subtracts =
        !find_held(plan, addend, loop) && (is_negative || find_held(plan, negated, loop));
    return (rv_instruction){.op = subtracts ? RV_SUB : RV_ADD,
                            .rd = rd,
                            .rs1 = reg,
                            .rs2 = rv_hold(plan, subtracts ? negated : addend, loop)};
}

enum { NEEDS_NO_REGISTER, IS_IN_A_REGISTER, NEEDS_A_REGISTER };

/* Lower is better. Among those that need a register, what is set up least often is best. */
static unsigned price_of_rest(rv_plan *plan, const ph_polynomial *rest, const ph_loop *loop)
{
    if (is_immediate(rest))
        return NEEDS_NO_REGISTER;
    if (find_held(plan, rest, loop) ||
        find_held(plan, ph_poly_scale(plan->arena, rest, -1), loop) ||
        shift_of_kept_input(plan, rest))
        return IS_IN_A_REGISTER;
    const ph_loop *varying = ph_varies_in(plan->nest, rest);
    return NEEDS_A_REGISTER + rest->count +
           (varying ? (varying->depth - plan->draft->root->depth + 1) * PH_MOST_TERMS : 0);
}

/* scale * pointer + rest */
typedef struct {
    const rv_pointer *pointer;
    int64_t scale;
    const ph_polynomial *rest;
    unsigned price;
} derivation;

static derivation best_derivation(rv_plan *plan, const ph_polynomial *polynomial,
                                  const ph_loop *loop, bool has_stepped)
{
    const ph_polynomial *step =
        ph_poly_split(plan->arena, polynomial, ph_counter_of(plan->nest, loop)).slope;
    derivation best = {.price = UINT_MAX};
    for (const rv_pointer *at = rv_plan_loop_of(plan, loop)->pointers; at; at = at->next) {
        int64_t scale = ph_poly_ratio(step, at->line.slope);
        const ph_polynomial *rest = can_scale_by(plan, scale)
                                        ? ph_poly_add(plan->arena, polynomial, -scale,
                                                      rv_pointer_value(plan, at, has_stepped))
                                        : NULL;
        unsigned price = rest ? price_of_rest(plan, rest, loop) : UINT_MAX;
        if (price < best.price)
            best = (derivation){at, scale, rest, price};
    }
    return best;
}

rv_instruction rv_derive(rv_plan *plan, rv_register rd, const ph_polynomial *polynomial,
                         const ph_loop *stepped)
{
    const ph_loop *loop = ph_varies_in(plan->nest, polynomial);
    derivation d = best_derivation(plan, polynomial, loop, loop == stepped);
    if (!d.pointer) {
        d = (derivation){rv_add_pointer(plan, loop, polynomial), 1, NULL, 0};
        d.rest = ph_poly_add(plan->arena, polynomial, -1,
                             rv_pointer_value(plan, d.pointer, loop == stepped));
    }
    if (d.scale == 1)
        return add_invariant(plan, rd, d.pointer->reg, d.rest, loop);
    rv_register rest = rv_hold(plan, d.rest, loop);
    if (d.scale == -1)
        return (rv_instruction){.op = RV_SUB, .rd = rd, .rs1 = rest, .rs2 = d.pointer->reg};
    return (rv_instruction){
        .op = (uint8_t)rv_scaled_add((unsigned)__builtin_ctzll((uint64_t)d.scale), false),
        .rd = rd,
        .rs1 = d.pointer->reg,
        .rs2 = rest};
}

static rv_register remember(rv_plan *plan, const ph_loop *loop, const ph_polynomial *polynomial,
                            rv_register reg)
{
    rv_held **held = &rv_plan_loop_of(plan, loop)->held;
    *held = PH_COPY_ARRAY(plan->arena, rv_held, (&(rv_held){polynomial, reg, *held}), 1);
    return reg;
}

rv_register rv_hold(rv_plan *plan, const ph_polynomial *polynomial, const ph_loop *loop)
{
    assert(loop);
    polynomial = checked(plan, polynomial, NULL);
    if (!polynomial->count || plan->draft->failure)
        return RV_ZERO;
    const rv_held *known = find_held(plan, polynomial, loop);
    if (known)
        return known->reg;
    /* It is computed on entering the outermost loop in which it does not vary. */
    const ph_loop *varying = ph_varies_in(plan->nest, polynomial);
    while (loop != plan->draft->root && loop->parent && loop->parent != varying)
        loop = loop->parent;
    rv_sequence *on_entry = &rv_draft_loop_of(plan->draft, loop)->on_entry;
    if (!varying) {
        rv_register reg = rv_new_virtual(plan->draft);
        rv_evaluate(plan, on_entry, RV_ON_ENTRY, reg, polynomial);
        return remember(plan, loop, polynomial, reg);
    }
    /* In the outermost loop a step costs what deriving does, and saves the rest's register. */
    if (varying == plan->draft->root &&
        best_derivation(plan, polynomial, varying, false).price >= NEEDS_A_REGISTER)
        rv_add_pointer(plan, varying, polynomial);
    rv_instruction derived = rv_derive(plan, RV_ZERO, polynomial, NULL);
    if (derived.op == RV_ADDI && derived.immediate == 0)
        return remember(plan, loop, polynomial, derived.rs1);
    derived.rd = rv_new_virtual(plan->draft);
    rv_append(plan->draft, on_entry, derived);
    return remember(plan, loop, polynomial, derived.rd);
}

static void start_pointer(rv_plan *plan, const ph_loop *loop, const rv_pointer *pointer)
{
    const ph_polynomial *start = pointer->line.start;
    rv_sequence *on_entry = &rv_draft_loop_of(plan->draft, loop)->on_entry;
    if (ph_varies_in(plan->nest, start))
        rv_append(plan->draft, on_entry, rv_derive(plan, pointer->reg, start, NULL));
    else if (loop == plan->draft->root)
        rv_evaluate(plan, on_entry, RV_ON_ENTRY, pointer->reg, start);
    else
        rv_append(plan->draft, on_entry, add_invariant(plan, pointer->reg, RV_ZERO, start, loop));
}

void rv_finish_pointers(rv_plan *plan, const ph_loop *loop)
{
    const rv_pointer *first = rv_plan_loop_of(plan, loop)->pointers;
    for (const rv_pointer *at = first; at && !plan->draft->failure; at = at->next)
        rv_append(plan->draft, &rv_draft_loop_of(plan->draft, loop)->steps,
                  add_invariant(plan, at->reg, at->reg, at->line.slope, loop));
    for (const rv_pointer *at = first; at && !plan->draft->failure; at = at->next)
        start_pointer(plan, loop, at);
}
