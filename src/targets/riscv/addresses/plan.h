/* Rewrites a nest's addresses and exit tests from their polynomials.
 *
 * Each loop gets a pointer for each step that it needs. Any other value with that step is the
 * pointer plus something that the loop does not change, which is asked of the loop around it in
 * the same way. So the set-up of an inner loop is itself stepped, and only the outermost is
 * computed from the inputs. */
#ifndef PH_TARGETS_RISCV_ADDRESSES_PLAN_H
#define PH_TARGETS_RISCV_ADDRESSES_PLAN_H

#include "ir/assumptions.h"
#include "targets/riscv/addresses/draft.h"

typedef struct rv_pointer {
    /* Its value until the loop's steps are made. */
    const ph_polynomial *polynomial;
    ph_line line;
    rv_register reg;
    struct rv_pointer *next;
} rv_pointer;

typedef struct rv_held {
    const ph_polynomial *polynomial;
    rv_register reg;
    struct rv_held *next;
} rv_held;

/* An instruction that reaches memory through the polynomial, or else computes it. */
typedef struct rv_address {
    rv_instruction *instruction;
    const rv_draft_block *block;
    const ph_polynomial *polynomial;
    /* For an access: its old base, and what computes that in the same loop, if anything does. */
    rv_register old_base;
    struct rv_address *definition;
    /* For a computation: whether its result is still read, and whether a group has counted it. */
    bool is_read, is_counted;
    struct rv_address *next;
} rv_address;

typedef struct {
    rv_address *addresses;
    rv_pointer *pointers;
    /* What its entry code has computed. */
    rv_held *held;
    /* Some address varies in it. Its exit test then moves to a pointer, if that can be done. */
    bool has_work, moves_test, is_counted;
} rv_plan_loop;

/* A register that the old code would have set by the time it took an edge. */
typedef struct rv_rebuild {
    const ph_polynomial *polynomial;
    rv_register reg;
    bool needs_extending;
    struct rv_rebuild *next;
} rv_rebuild;

typedef struct {
    rv_registers live_in, live_out;
    /* By RV_TAKEN and RV_NEXT. */
    struct rv_plan_edge {
        rv_registers examined, rebuilt;
        rv_rebuild *rebuilds;
    } edges[2];
    /* By an instruction's place in the block. */
    rv_address **addresses;
} rv_plan_block;

typedef struct {
    rv_draft *draft;
    ph_arena *arena;
    ph_nest *nest;
    ph_assumptions assumptions;
    /* The registers that the code in front of the nest may read, and their values. */
    rv_registers at_hand;
    const rv_values *on_entry;
    /* In step with the draft's. */
    rv_plan_loop *loops;
    rv_plan_block *blocks;
    /* By variable; 0 until it is asked for. */
    rv_register quotients[PH_MOST_VARIABLES + 1];
    /* For the code in front of the nest, and for that on its exits. */
    rv_register temporaries[2][3];
} rv_plan;

static inline rv_plan_loop *rv_plan_loop_of(const rv_plan *plan, const ph_loop *loop)
{
    assert(loop);
    return &plan->loops[loop->index - plan->draft->root->index];
}

static inline rv_plan_block *rv_plan_block_of(const rv_plan *plan, const rv_draft_block *block)
{
    return &plan->blocks[block - plan->draft->blocks];
}

/* plan.c. A part is planned while the nest around it is, which then has its guard. */
rv_plan *rv_start_plan(rv_draft *draft, bool is_part);
void rv_rewrite_nest(rv_plan *plan);
/* Whether no counter is multiplied by itself. */
bool rv_is_linear(const rv_plan *plan, const ph_polynomial *polynomial);

/* addresses.c. The first takes the old operands away from what it finds, and returns whether any
 * has an unsigned index. The last gives them new ones. */
bool rv_find_addresses(rv_plan *plan);
void rv_choose_pointers(rv_plan *plan, const ph_loop *loop);
void rv_rewrite_addresses(rv_plan *plan, const ph_loop *loop);

/* exits.c. The first finds what of the old code is still read, and what an exit must rebuild so
 * that the rest can die. */
void rv_find_old_uses(rv_plan *plan);
void rv_rewrite_exits(rv_plan *plan, const ph_loop *loop);

/* pointers.c */
rv_pointer *rv_add_pointer(rv_plan *plan, const ph_loop *loop, const ph_polynomial *polynomial);
/* A pointer of the loop that one instruction can scale to this step, or null. */
const rv_pointer *rv_pointer_with_step(const rv_plan *plan, const ph_loop *loop,
                                       const ph_polynomial *step, int64_t *scale);
const ph_polynomial *rv_pointer_value(const rv_plan *plan, const rv_pointer *pointer,
                                      bool has_stepped);
/* One instruction for a polynomial that varies in some loop. `stepped` is null, or a loop whose
 * steps have been made. */
rv_instruction rv_derive(rv_plan *plan, rv_register rd, const ph_polynomial *polynomial,
                         const ph_loop *stepped);
/* A register that has this value all through a loop in which it does not vary. */
rv_register rv_hold(rv_plan *plan, const ph_polynomial *polynomial, const ph_loop *loop);
/* Starts and steps the loop's pointers, once nothing more will be asked of it. */
void rv_finish_pointers(rv_plan *plan, const ph_loop *loop);

/* evaluate.c: polynomials in the nest's inputs alone. */
typedef enum { RV_IN_GUARD, RV_ON_ENTRY, RV_ON_EXIT } rv_moment;

void rv_evaluate(rv_plan *plan, rv_sequence *out, rv_moment moment, rv_register rd,
                 const ph_polynomial *polynomial);
/* Where an input or a quotient is, in front of the nest. */
rv_register rv_register_of(rv_plan *plan, ph_variable variable);

/* guard.c. The second is for a part, whose tests the whole nest makes: it only computes. */
void rv_write_guard(rv_plan *plan);
void rv_compute_quotients(rv_plan *plan, const uint8_t *limits);

#endif
