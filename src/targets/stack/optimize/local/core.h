/* The bridge to the core's IR, on which the rules work. */
#ifndef PH_TARGETS_STACK_OPTIMIZE_LOCAL_CORE_H
#define PH_TARGETS_STACK_OPTIMIZE_LOCAL_CORE_H

#include "rules/window_match.h"
#include "targets/stack/optimize/optimizer.h"

typedef struct sm_core {
    ph_module *module;
    const ph_type *integers;
    ph_window_matcher windows;
    /* Where expressions are built. */
    ph_function *function;
} sm_core;

sm_core *sm_core_of(sm_optimizer *optimizer);

/* Null if the constant is too long to fold. */
ph_value *sm_lift_constant(sm_optimizer *optimizer, sm_constant constant);
sm_constant sm_lower_constant(sm_optimizer *optimizer, const ph_value *constant);

/* For SM_ADD to SM_MOD. */
ph_op sm_core_operator(const sm_program *program, sm_op op);
/* SM_OP_COUNT if the machine lacks it. */
sm_op sm_machine_operator(const sm_program *program, ph_op op);

#endif
