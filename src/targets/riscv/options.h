/* RISC-V's own command-line options. */
#ifndef PH_TARGETS_RISCV_OPTIONS_H
#define PH_TARGETS_RISCV_OPTIONS_H

#include "targets/riscv/program.h"
#include "targets/target.h"

extern const char rv_options_help[];

uint32_t rv_check_option(ph_context *context, const char *const *words, uint32_t count);
rv_options rv_options_of(ph_context *context, const ph_request *request);

#endif
