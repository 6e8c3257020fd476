/* The RISC-V target's own passes, and what they work with. */
#ifndef PH_TARGETS_RISCV_PASSES_H
#define PH_TARGETS_RISCV_PASSES_H

#include "passes/own_pass.h"
#include "targets/riscv/program.h"

typedef enum {
    RV_PASS_STEP_POINTERS,
    RV_PASS_PROVE_NO_WRAP,
    RV_PASS_GUARD_NESTS,
    RV_PASS_GUARD_LOOPS,
    RV_PASS_SPLIT_LOOPS,
    RV_PASS_SIMPLIFY,
    RV_PASS_UNREAD_EXTENSIONS,
    RV_PASS_COPY_PROPAGATION,
    RV_PASS_DEAD_CODE,
    RV_PASS_THREAD_JUMPS,
    RV_PASS_COUNT
} rv_pass;

extern const ph_own_pass rv_passes[RV_PASS_COUNT + 1];

typedef struct {
    rv_program *program;
    const ph_selection *selection;
    ph_module *module;
    /* Given back after each function. */
    ph_arena scratch;
    bool is_on[RV_PASS_COUNT];
    /* Kept from one function to the next. */
    struct rv_window *window;
    rv_code draft;
} rv_optimizer;

/* Asks just before a rewrite. */
static inline bool rv_permit(const rv_optimizer *optimizer, rv_pass pass, ph_position position)
{
    return ph_permit_own(optimizer->selection, &rv_passes[pass], position);
}

void rv_optimize(rv_program *program, const ph_selection *selection, rv_registers fixed);
/* Says what would be left alone, and why. */
void rv_remark_on_obstacles(const rv_program *program);

/* These return whether they changed the function. */
bool rv_step_pointers(rv_optimizer *optimizer, rv_function *function);
/* With no optimizer, the code is a draft, and the rewrites are not reported. */
bool rv_thread_jumps(const rv_optimizer *optimizer, ph_arena *scratch, rv_code *code);

#endif
