/* Where the functions of a file depart from the plain psABI. */
#ifndef PH_TARGETS_RISCV_ANALYSIS_CONVENTIONS_H
#define PH_TARGETS_RISCV_ANALYSIS_CONVENTIONS_H

#include "targets/riscv/program.h"

/* Sets each function's `reserved` and `spared`, and what its calls and returns read. */
void rv_settle_conventions(rv_program *program, rv_registers fixed, ph_arena *scratch);

/* Whether it may be a callee-saved register going to its place in the frame, or coming back. */
static inline bool rv_is_frame_access(const rv_instruction *instruction, rv_op op)
{
    return instruction->op == op && instruction->rs1 == RV_SP;
}

/* Every loop has such a branch. */
bool rv_has_backward_branch(const rv_code *code);

#endif
