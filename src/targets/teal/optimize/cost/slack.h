/* The promise that no approving path gets dearer.
 *
 * A path's slack is what the input spent on it less what it costs now. A rewrite that saves bytes
 * but adds cost may be made as long as the least slack of all approving paths does not go below 0.
 * Paths that fail may cost anything. A path to an inner call counts as one that approves, since the
 * call adds to the budget: a saving after it comes too late. */
#ifndef PH_TARGETS_TEAL_OPTIMIZE_COST_SLACK_H
#define PH_TARGETS_TEAL_OPTIMIZE_COST_SLACK_H

#include "targets/teal/optimize/cost/price.h"

/* Positive if no path approves, and negative if going round a loop loses slack. */
#define TEAL_ENDLESS_SLACK (INT64_MAX / 4)

/* Lays out and prices the graph, which must be in order. */
void teal_open_accounts(teal_graph *graph);
/* Notes the block's cost and callees. */
void teal_account_for(teal_graph *graph, teal_block *block);
/* From the blocks' noted costs. */
int64_t teal_least_slack(teal_graph *graph);

/* Asked after raising noted costs or lowering budgets, which the caller undoes if it says no. It
 * holds back enough for the constant blocks. */
bool teal_can_afford(teal_graph *graph);
/* Adds to the block's noted cost, if that can be afforded. */
bool teal_spend(teal_graph *graph, teal_block *block, int32_t cost);

#endif
