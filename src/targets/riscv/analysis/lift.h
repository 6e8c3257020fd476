/* Instructions as the core's IR, for analysis and folding. Nothing is lowered from it. */
#ifndef PH_TARGETS_RISCV_ANALYSIS_LIFT_H
#define PH_TARGETS_RISCV_ANALYSIS_LIFT_H

#include "ir/loops.h"
#include "rules/fold.h"
#include "targets/riscv/analysis/flow.h"

/* Null where nothing is known. */
typedef struct {
    ph_value *of[RV_REGISTER_COUNT];
} rv_values;

typedef struct {
    ph_function *function;
    ph_block *block;
    /* If it is not null, each value is folded as it is made. */
    ph_folder *folder;
    const ph_type *whole, *half;
    ph_value *zero;
    rv_values values;
} rv_lifter;

rv_lifter rv_start_lifting(ph_function *function);
ph_value *rv_emit(rv_lifter *lifter, ph_op op, const ph_type *type, ph_value *a, ph_value *b);
ph_value *rv_value_in(rv_lifter *lifter, rv_register reg);
/* What the instruction leaves in `rd`. The caller puts it there. */
ph_value *rv_lift_result(rv_lifter *lifter, const rv_instruction *instruction);
/* Whether a branch's `meaning` is true. */
ph_value *rv_lift_comparison(rv_lifter *lifter, const rv_instruction *branch);

/* A value's origin is the place in the code of the instruction that made it, and a block's is its
 * place in the flow. */
typedef struct {
    ph_function *function;
    ph_loop_forest forest;
    /* By a block of the flow. One that cannot be reached is null. */
    ph_block **blocks;
    /* By a block's index: the values of all that is live at its end, and perhaps more. */
    rv_values *at_end;
    /* By an instruction: what it leaves in `rd`, and the base of a load or a store. */
    ph_value **results, **bases;
    /* By a loop's index: the registers that may change in it. */
    rv_registers *written;
} rv_lifted;

rv_lifted rv_lift(ph_module *module, const rv_flow *flow, const rv_registers *live_in);

void rv_lift_for_counting(ph_module *module, const rv_flow *flow);
void rv_name_opaque(char *out, size_t out_size, const ph_value *value);

#endif
