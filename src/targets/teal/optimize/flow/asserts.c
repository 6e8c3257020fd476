/* A branch with one side that only fails is an assert. */
#include "targets/teal/optimize/cost/slack.h"
#include "targets/teal/optimize/passes.h"

static bool is_free_to_negate(const teal_graph *graph, const teal_block *block)
{
    const teal_step *last = teal_last_step(block);
    return graph->is_on[TEAL_PASS_SIMPLIFY] && !block->routine->is_frozen && last &&
           teal_negation_of(last->op) != TEAL_NOTHING;
}

static bool fuse(teal_graph *graph, teal_block *block, bool fails_if_true)
{
    const teal_block *failure = block->edges[fails_if_true].target;
    teal_edge onward = block->edges[!fails_if_true];
    if (!teal_only_fails(failure))
        return false;
    if (onward.passage == TEAL_TAKEN) {
        /* It would need a jump as well. */
        if (onward.target->predecessors.count > 1 &&
            (onward.target->edge_count ||
             teal_price_of_block(graph, onward.target).bytes >= TEAL_JUMP_BYTES))
            return false;
        onward.passage = onward.target->predecessors.count > 1 ? TEAL_JUMPS : TEAL_FALLS;
    }
    if (fails_if_true && !is_free_to_negate(graph, block) && !teal_spend(graph, block, 1)) {
        teal_missed(graph, TEAL_PASS_ASSERTS, block->exit_source, "a path would get dearer");
        return false;
    }
    if (!teal_permit(graph, TEAL_PASS_ASSERTS, block->exit_source))
        return false;
    if (fails_if_true)
        teal_append_step(graph, block, teal_make_step(TEAL_NOT, block->exit_source));
    teal_step check = teal_make_step(TEAL_ASSERT, block->exit_source);
    check.source =
        teal_comment_of(failure->exit_source) ? failure->exit_source : block->exit_source;
    teal_append_step(graph, block, check);
    teal_set_goto(graph, block, onward);
    return true;
}

bool teal_fuse_asserts(teal_graph *graph)
{
    bool has_any = false;
    TEAL_EACH_BLOCK (block, graph)
        has_any |= block->exit == TEAL_EXIT_BRANCH && (teal_only_fails(block->edges[0].target) ||
                                                       teal_only_fails(block->edges[1].target));
    if (!has_any || !teal_has_op(graph->program, TEAL_ASSERT))
        return false;
    teal_open_accounts(graph);
    bool changed = false;
    TEAL_EACH_BLOCK (block, graph)
        if (block->exit == TEAL_EXIT_BRANCH)
            changed |= fuse(graph, block, false) || fuse(graph, block, true);
    return changed;
}
