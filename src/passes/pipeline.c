/* The order of the passes. */
#include "passes/call_graph.h"
#include "passes/pass.h"

/* Ordinary code settles in three or four rounds. Each level of a nest of unrolled loops takes one
 * more. */
enum { MOST_ROUNDS = 24 };

static const ph_pass_id round_order[] = {
    PH_PASS_SSA,         PH_PASS_SIMPLIFY,      PH_PASS_DEAD_CODE, PH_PASS_MERGE_BLOCKS,
    PH_PASS_INVARIANCE,  PH_PASS_IF_CONVERSION, PH_PASS_SCCP,      PH_PASS_UNROLL,
    PH_PASS_DEAD_STORES, PH_PASS_DEAD_LANES,
};

/* Goes round until every pass has seen the function as it is. */
static void optimize_function(ph_optimizer *optimizer, ph_function *function)
{
    const size_t length = PH_COUNT_OF(round_order);
    size_t unchanged = 0;
    for (size_t step = 0; unchanged < length && step < MOST_ROUNDS * length; step++)
        unchanged =
            ph_run_pass(optimizer, round_order[step % length], function) ? 0 : unchanged + 1;
}

static bool can_run(const ph_function *function)
{
    return function->entry && (function->is_exported || function->call_count);
}

static void inline_everything(ph_optimizer *optimizer)
{
    ph_function_order order = ph_walk_call_graph(optimizer->module);
    bool *done = PH_NEW_ARRAY(&optimizer->module->scratch, bool, order.count);

    /* What will be copied several times is made small first. The rest is inlined from the top
     * down, so that a long chain of calls is copied once and not once for each link. */
    for (uint32_t i = 0; i < order.count; i++) {
        ph_function *function = order.items[i];
        if (function->is_recursive)
            ph_remark(optimizer->module->context, function->origin,
                      "this function is recursive, so calls to it are not inlined");
        if (function->entry && function->call_count > 1) {
            ph_run_pass(optimizer, PH_PASS_INLINE, function);
            optimize_function(optimizer, function);
            done[i] = true;
        }
    }
    for (uint32_t i = order.count; i--;)
        if (!done[i] && can_run(order.items[i]))
            ph_run_pass(optimizer, PH_PASS_INLINE, order.items[i]);
}

void ph_optimize(ph_module *module, const ph_selection *selection)
{
    ph_optimizer optimizer = ph_start_optimizing(module, selection);
    ph_arena_mark mark = ph_arena_save(&module->scratch);

    ph_run_module_pass(&optimizer, PH_PASS_DEAD_FUNCTIONS);
    if (ph_is_on(&optimizer, PH_PASS_INLINE))
        inline_everything(&optimizer);
    ph_run_module_pass(&optimizer, PH_PASS_PRIVATE_TO_LOCAL);
    for (uint32_t i = 0; i < module->functions.count; i++) {
        ph_function *function = module->functions.items[i];
        if (function->entry) {
            optimize_function(&optimizer, function);
            ph_run_pass(&optimizer, PH_PASS_TIGHTEN_LOOPS, function);
        }
    }
    ph_run_module_pass(&optimizer, PH_PASS_DEAD_FUNCTIONS);
    ph_run_module_pass(&optimizer, PH_PASS_DEAD_GLOBALS);
    ph_arena_restore(&module->scratch, mark);
}
