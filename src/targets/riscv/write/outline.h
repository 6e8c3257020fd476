/* A program's functions and blocks, for reports. */
#ifndef PH_TARGETS_RISCV_WRITE_OUTLINE_H
#define PH_TARGETS_RISCV_WRITE_OUTLINE_H

#include "targets/riscv/program.h"
#include "targets/target.h"

ph_outline rv_outline_of(rv_program *program);

#endif
