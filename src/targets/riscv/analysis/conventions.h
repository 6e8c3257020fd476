/* Where the functions of a file depart from the plain psABI. */
#ifndef PH_TARGETS_RISCV_ANALYSIS_CONVENTIONS_H
#define PH_TARGETS_RISCV_ANALYSIS_CONVENTIONS_H

#include "targets/riscv/program.h"

/* Sets each function's sets of registers, and what its calls and returns read. */
void rv_settle_conventions(rv_program *program, rv_registers fixed, ph_arena *scratch);

#endif
