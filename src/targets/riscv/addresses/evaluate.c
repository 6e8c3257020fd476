/* Instructions for a polynomial in a nest's inputs. */
#include "targets/riscv/addresses/plan.h"

enum { FOR_PRODUCTS, FOR_MULTIPLES, FOR_SUMS };

typedef struct {
    rv_plan *plan;
    rv_sequence *out;
    rv_moment moment;
    rv_register rd;
    /* Where the sum so far is. */
    rv_register sum;
} evaluation;

rv_register rv_register_of(rv_plan *plan, ph_variable variable)
{
    const ph_value *value = plan->nest->variables[variable].value;
    RV_EACH_REGISTER (reg, value ? plan->at_hand : 0)
        if (plan->on_entry->of[reg] == value)
            return (rv_register)reg;
    if (!plan->quotients[variable])
        plan->quotients[variable] = rv_new_virtual(plan->draft);
    return plan->quotients[variable];
}

static rv_register emit(const evaluation *e, rv_op op, rv_register rd, rv_register rs1,
                        rv_register rs2, int64_t immediate)
{
    return rv_compute(e->plan->draft, e->out, op, rd, rs1, rs2, immediate);
}

static rv_register temporary(const evaluation *e, int purpose)
{
    rv_register *reg = &e->plan->temporaries[e->moment == RV_ON_EXIT][purpose];
    if (!*reg)
        *reg = rv_new_virtual(e->plan->draft);
    return *reg;
}

/* By an exit, the old code may have written over an input. */
static rv_register factor_register(const evaluation *e, ph_monomial variable)
{
    rv_plan *plan = e->plan;
    return e->moment == RV_ON_EXIT
               ? rv_hold(plan, ph_poly_term(plan->arena, 1, variable), plan->draft->root)
               : rv_register_of(plan, (ph_variable)variable);
}

static rv_register product_of(const evaluation *e, ph_monomial monomial)
{
    rv_register product = factor_register(e, monomial & 0xff);
    PH_EACH_FACTOR (variable, monomial >> 8)
        product = emit(e, RV_MUL, e->sum ? temporary(e, FOR_PRODUCTS) : e->rd, product,
                       factor_register(e, variable), 0);
    return product;
}

static rv_register multiple_of(const evaluation *e, rv_register reg, int64_t factor)
{
    if (factor == 1)
        return reg;
    rv_register rd = e->sum ? temporary(e, FOR_MULTIPLES) : e->rd;
    if (!(factor & (factor - 1)))
        return emit(e, RV_SLLI, rd, reg, RV_ZERO, __builtin_ctzll((uint64_t)factor));
    return emit(e, RV_MUL, rd, reg,
                emit(e, RV_LI, temporary(e, FOR_MULTIPLES), RV_ZERO, RV_ZERO, factor), 0);
}

static void add_term(evaluation *e, ph_term term)
{
    int64_t size = term.coefficient < 0 ? -term.coefficient : term.coefficient;
    rv_register reg = product_of(e, term.monomial);
    bool has_zba = e->plan->draft->site->function->extensions & RV_HAS_ZBA;
    if (e->sum && has_zba &&
        (term.coefficient == 2 || term.coefficient == 4 || term.coefficient == 8)) {
        e->sum = emit(e, rv_scaled_add((unsigned)__builtin_ctzll((uint64_t)size), false), e->rd,
                      reg, e->sum, 0);
        return;
    }
    reg = multiple_of(e, reg, size);
    e->sum = term.coefficient < 0 ? emit(e, RV_SUB, e->rd, e->sum, reg, 0)
             : e->sum             ? emit(e, RV_ADD, e->rd, e->sum, reg, 0)
                                  : reg;
}

static void add_constant(evaluation *e, int64_t constant)
{
    if (!e->sum)
        emit(e, RV_LI, e->rd, RV_ZERO, RV_ZERO, constant);
    else if (!rv_fits_immediate(constant))
        emit(e, RV_ADD, e->rd, e->sum,
             emit(e, RV_LI, temporary(e, FOR_MULTIPLES), RV_ZERO, RV_ZERO, constant), 0);
    else if (constant || e->sum != e->rd)
        emit(e, RV_ADDI, e->rd, e->sum, RV_ZERO, constant);
}

/* About how many instructions it takes to add it to something. */
static unsigned cost_of_adding(const ph_polynomial *polynomial)
{
    unsigned cost = 0;
    for (uint32_t i = 0; i < polynomial->count; i++) {
        ph_term term = polynomial->terms[i];
        bool is_plain = term.coefficient >= -1 && term.coefficient <= 8 &&
                        !(term.coefficient > 0 && term.coefficient & (term.coefficient - 1));
        cost += 1U + (term.monomial && !is_plain) + (term.monomial > PH_MOST_VARIABLES);
    }
    return cost;
}

/* Starts from a value that has been computed already, if that leaves less to do. */
static const ph_polynomial *start_from_held(evaluation *e, const ph_polynomial *polynomial)
{
    const ph_polynomial *best = polynomial;
    unsigned least = cost_of_adding(polynomial);
    for (const rv_held *at = e->plan->loops[0].held; at && least > 1; at = at->next) {
        const ph_polynomial *rest = ph_poly_add(e->plan->arena, polynomial, -1, at->polynomial);
        if (rest && cost_of_adding(rest) + 1 < least) {
            least = cost_of_adding(rest) + 1;
            best = rest;
            e->sum = at->reg;
        }
    }
    return best;
}

/* The sum is best started from a term that needs no instruction, and worst from a negative one. */
static int rank_of(ph_term term)
{
    return term.coefficient == 1 ? 0 : term.coefficient > 0 ? 1 : 2;
}

void rv_evaluate(rv_plan *plan, rv_sequence *out, rv_moment moment, rv_register rd,
                 const ph_polynomial *polynomial)
{
    evaluation e = {plan, out, moment, rd, RV_ZERO};
    /* Written only at the end, `rd` can be the register of an input that dies there. */
    if (moment == RV_ON_ENTRY) {
        e.rd = temporary(&e, FOR_SUMS);
        polynomial = start_from_held(&e, polynomial);
    }
    for (int rank = 0; rank < 3; rank++)
        for (uint32_t i = 0; i < polynomial->count; i++)
            if (polynomial->terms[i].monomial && rank_of(polynomial->terms[i]) == rank)
                add_term(&e, polynomial->terms[i]);
    add_constant(&e, ph_poly_constant(polynomial));
    out->last->instruction.rd = rd;
}
