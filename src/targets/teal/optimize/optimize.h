/* The optimizer for TEAL. optimize.c tries a few strategies and judges each result, and pipeline.c
 * orders the passes of one try. Read graph/graph.h first.
 *
 *   graph/   the program as routines, blocks and steps; lifting it; its analyses
 *   cost/    prices in bytes and cost, and the accounts that keep every path from getting dearer
 *   values/  passes that use what is known of values: folding, rules, idioms
 *   stack/   passes on where values are kept: slots, copies, dead values, the scheduler
 *   flow/    passes on branches and calls
 *   size/    the last passes, which may trade cost for bytes
 *   emit/    the order of the blocks, the constant blocks, and instructions again
 */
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
