/* The interpreter of compiled code, for any processor. */
#ifndef PH_TARGETS_STACK_ENGINE_PORTABLE_H
#define PH_TARGETS_STACK_ENGINE_PORTABLE_H

#include "targets/stack/engine/code.h"

typedef struct sm_portable_order sm_portable_order;

/* The orders in a denser form, which lives in the code's arena. */
const sm_portable_order *sm_prepare_portable(sm_compiled *compiled);

/* Runs from order `start` on the frame, and returns the order that left. */
uint32_t sm_run_portably(const sm_compiled *compiled, const sm_portable_order *code,
                         uint32_t start);

#endif
