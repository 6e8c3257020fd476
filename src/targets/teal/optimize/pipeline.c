/* The order of the passes. */
#include "targets/teal/optimize/cost/price.h"
#include "targets/teal/optimize/emit/emit.h"
#include "targets/teal/optimize/graph/analyses.h"
#include "targets/teal/optimize/optimize.h"
#include "targets/teal/optimize/passes.h"

enum { LEAST_ROUNDS = 3, MOST_ROUNDS = 5, MOST_SHARING_ROUNDS = 40 };

typedef struct {
    teal_graph *graph;
    teal_rule_engine *rules;
    unsigned round;
    /* Whether the last survey still holds. */
    bool is_surveyed;
    /* Routines may share blocks, so only their order can be found. */
    bool is_late;
} pipeline;

/* What a pass is timed as, and the memory that it started with. */
typedef struct {
    teal_pass pass;
    uint64_t start;
    ph_arena_mark mark;
} running_pass;

static running_pass start(pipeline *p, teal_pass pass)
{
    running_pass running = {pass, ph_own_start(p->graph->selection),
                            ph_arena_save(&p->graph->scratch)};
    if (!p->is_surveyed)
        (p->is_late ? teal_order : teal_survey)(p->graph);
    p->is_surveyed = true;
    return running;
}

static bool finish(pipeline *p, running_pass running, bool changed)
{
    teal_graph *graph = p->graph;
    ph_arena_restore(&graph->scratch, running.mark);
    ph_own_finish(graph->selection, &teal_passes[running.pass], running.start, changed);
    p->is_surveyed &= !changed;
    return changed;
}

/* For a function that does the work of several passes, and looks at their flags itself. */
static bool run_always(pipeline *p, teal_pass pass, teal_graph_pass *function)
{
    running_pass running = start(p, pass);
    return finish(p, running, function(p->graph));
}

static bool run(pipeline *p, teal_pass pass, teal_graph_pass *function)
{
    return p->graph->is_on[pass] && run_always(p, pass, function);
}

static bool simplify(pipeline *p)
{
    running_pass running = start(p, TEAL_PASS_SIMPLIFY);
    teal_price_constants(p->graph);
    return finish(p, running, teal_simplify(p->graph, p->rules, p->round % 2));
}

static bool apply_windows(pipeline *p)
{
    running_pass running = start(p, TEAL_PASS_SIMPLIFY);
    return finish(p, running, teal_apply_windows(p->graph, p->rules));
}

static bool clean_branches(pipeline *p)
{
    return run_always(p, TEAL_PASS_THREADING, teal_clean_branches);
}

static bool improve_values(pipeline *p)
{
    bool changed = simplify(p);
    /* Not in the first rounds, since a value that waits on the stack is in the way of the other
     * passes. */
    if (p->round >= LEAST_ROUNDS - 1)
        changed |= run(p, TEAL_PASS_REUSE, teal_reuse_values);
    changed |= run_always(p, TEAL_PASS_SLOTS, teal_optimize_slots);
    changed |= run(p, TEAL_PASS_DEAD_CODE, teal_remove_dead_values);
    if (p->round == 0 || p->round == LEAST_ROUNDS - 1)
        changed |= apply_windows(p);
    return run(p, TEAL_PASS_SCHEDULE, teal_schedule) || changed;
}

static bool improve_flow(pipeline *p)
{
    bool changed = clean_branches(p);
    changed |= run(p, TEAL_PASS_DISPATCH, teal_choose_dispatch);
    changed |= run(p, TEAL_PASS_ASSERTS, teal_fuse_asserts);
    changed |= run(p, TEAL_PASS_COMMON_CODE, teal_merge_routines);
    changed |= run(p, TEAL_PASS_INLINE, teal_inline_short_routines);
    if (run(p, TEAL_PASS_ARGUMENTS, teal_move_arguments)) {
        run(p, TEAL_PASS_DEAD_CODE, teal_remove_dead_values);
        changed = true;
    }
    changed |= run(p, TEAL_PASS_INLINE, teal_inline_single_calls);
    changed |= clean_branches(p);
    return run(p, TEAL_PASS_COMMON_CODE, teal_hoist_heads) || changed;
}

static void merge_tails(pipeline *p)
{
    for (unsigned round = 0;
         round < MOST_SHARING_ROUNDS && run(p, TEAL_PASS_TAILS, teal_merge_tails); round++)
        run(p, TEAL_PASS_THREADING, teal_skip_empty_blocks);
}

static void share_code(pipeline *p)
{
    if (teal_has_op(p->graph->program, TEAL_B))
        merge_tails(p);
    if (!teal_has_op(p->graph->program, TEAL_CALLSUB))
        return;
    unsigned round = 0;
    while (round < MOST_SHARING_ROUNDS && run(p, TEAL_PASS_OUTLINE, teal_outline))
        round++;
    if (round > 0)
        run(p, TEAL_PASS_INLINE, teal_inline_short_routines);
    if (run(p, TEAL_PASS_TAILS, teal_make_tail_calls) || round > 0) {
        run(p, TEAL_PASS_THREADING, teal_skip_empty_blocks);
        merge_tails(p);
    }
}

static void prepare(teal_graph *graph)
{
    if (graph->strategy.leaves_stack_alone) {
        teal_freeze_routines(graph);
        return;
    }
    teal_find_signatures(graph);
    if (!teal_stack_fits(graph))
        teal_give_up(graph, (teal_origin){0}, "the stack may overflow");
    teal_remove_frames(graph);
    teal_find_tight_routines(graph);
    /* Version 1 can approve only by running off its end. */
    graph->main->is_tidy = graph->strategy.is_cautious || !teal_has_op(graph->program, TEAL_RETURN);
}

void teal_run_passes(teal_graph *graph, teal_rule_engine *rules)
{
    pipeline p = {graph, rules, 0, false, false};
    prepare(graph);
    clean_branches(&p);
    improve_values(&p);
    for (bool changed = true; ++p.round < LEAST_ROUNDS || (changed && p.round < MOST_ROUNDS);) {
        changed = improve_flow(&p);
        changed |= improve_values(&p);
    }
    clean_branches(&p);
    run(&p, TEAL_PASS_CONSTANTS, teal_shorten_constants);
    if (!graph->strategy.leaves_stack_alone) {
        if (!teal_stack_fits(graph))
            teal_give_up(graph, (teal_origin){0}, "the stack would overflow");
        teal_find_open_ends(graph);
    }
    teal_fuse_graph(graph);
    teal_price_constants(graph);
    p.is_late = true;
    share_code(&p);
}
