/* The passes. Each needs a fresh teal_survey(), and returns whether it changed anything. */
#ifndef PH_TARGETS_TEAL_OPTIMIZE_PASSES_H
#define PH_TARGETS_TEAL_OPTIMIZE_PASSES_H

#include "targets/teal/optimize/values/rule_engine.h"

typedef bool teal_graph_pass(teal_graph *graph);

/* values/ */
bool teal_simplify(teal_graph *graph, teal_rule_engine *rules, bool passes_arguments);
bool teal_apply_windows(teal_graph *graph, teal_rule_engine *rules);

/* stack/. These trust what teal_simplify() noted on the steps, so no code may have been merged,
 * inlined or moved to another block since it ran. */
teal_graph_pass teal_remove_dead_values, teal_optimize_slots, teal_reuse_values, teal_schedule;

/* flow/ */
teal_graph_pass teal_clean_branches, teal_fuse_asserts, teal_choose_dispatch, teal_hoist_heads,
    teal_merge_routines, teal_inline_single_calls, teal_inline_short_routines, teal_move_arguments;

/* size/. From here on routines may share blocks, and steps may be any instruction. */
teal_graph_pass teal_merge_tails, teal_outline, teal_make_tail_calls, teal_shorten_constants;
/* The part of teal_clean_branches() that is still safe then. */
teal_graph_pass teal_skip_empty_blocks;

/* Runs them all, on a graph that has just been lifted. */
void teal_run_passes(teal_graph *graph, teal_rule_engine *rules);

#endif
