/* The optimizer for TEAL. */
#ifndef PH_TARGETS_TEAL_OPTIMIZE_OPTIMIZE_H
#define PH_TARGETS_TEAL_OPTIMIZE_OPTIMIZE_H

#include "passes/own_pass.h"
#include "targets/teal/program.h"

extern const ph_own_pass teal_passes[];

/* A loop or a recursion got dearer, so the total depends on how often it runs. */
#define TEAL_UNBOUNDED_COST UINT64_MAX

/* Replaces the program's code with code that is no larger, or leaves it alone. Returns the most
 * that an approving run may now cost beyond what it did, which is 0 unless bytes come first. */
uint64_t teal_optimize(teal_program *program, const ph_selection *selection);

#endif
