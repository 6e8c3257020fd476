/* Optimizes the stack machine's code. */
#ifndef PH_TARGETS_STACK_OPTIMIZE_OPTIMIZE_H
#define PH_TARGETS_STACK_OPTIMIZE_OPTIMIZE_H

#include "passes/own_pass.h"
#include "targets/stack/program.h"

typedef enum {
    /* The fewest instructions. */
    SM_FOR_COMPILING,
    /* The same, but a large program gets only what is quick to do. */
    SM_FOR_RUNNING,
    /* Only what the program's own language can say in no more steps and bytes. */
    SM_FOR_WRITING,
} sm_goal;

extern const ph_own_pass sm_passes[];

/* Whether any rule or pass that applies to these languages is on. */
bool sm_selects_anything(const ph_selection *selection);

void sm_optimize(sm_program *program, const ph_selection *selection, sm_goal goal);

#endif
