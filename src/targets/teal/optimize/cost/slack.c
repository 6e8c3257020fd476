#include "targets/teal/optimize/cost/slack.h"

#include "targets/teal/optimize/emit/emit.h"

#include <assert.h>

/* A sweep follows each path as far as a back edge, and a least path takes few of those. */
enum { MOST_SWEEPS = 16 };

static int64_t sum(int64_t a, int64_t b)
{
    if (a == TEAL_ENDLESS_SLACK || b == TEAL_ENDLESS_SLACK)
        return TEAL_ENDLESS_SLACK;
    /* A deep tree of calls can double a total at each level. */
    int64_t total = a + b;
    if (total >= TEAL_ENDLESS_SLACK)
        return TEAL_ENDLESS_SLACK - 1;
    return total < -TEAL_ENDLESS_SLACK ? -TEAL_ENDLESS_SLACK : total;
}

static int64_t least(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

/* Returns whether either of the block's figures fell. */
static bool lower_slack(teal_block *block)
{
    int64_t own = block->budget - block->cost;
    int64_t to_approval = TEAL_ENDLESS_SLACK;
    TEAL_EACH (teal_routine, callee, block->callees) {
        to_approval = least(to_approval, sum(own, callee->entry->slack_to_approval));
        own = sum(own, callee->entry->slack_to_retsub);
    }
    int64_t to_retsub = block->exit == TEAL_EXIT_RETSUB ? own : TEAL_ENDLESS_SLACK;
    /* A run must get as far as a top-up on the budget that it has, just as it must to its end. */
    if (block->exit == TEAL_EXIT_RETURN || (block->steps.count && PH_LAST(block->steps).tops_up))
        to_approval = least(to_approval, own);
    TEAL_EACH_EDGE (edge, block) {
        int64_t so_far = sum(own, edge->budget - (edge->passage == TEAL_JUMPS));
        to_retsub = least(to_retsub, sum(so_far, edge->target->slack_to_retsub));
        to_approval = least(to_approval, sum(so_far, edge->target->slack_to_approval));
    }
    bool fell = to_retsub < block->slack_to_retsub || to_approval < block->slack_to_approval;
    block->slack_to_retsub = to_retsub;
    block->slack_to_approval = to_approval;
    return fell;
}

int64_t teal_least_slack(teal_graph *graph)
{
    TEAL_EACH_BLOCK (block, graph)
        block->slack_to_retsub = block->slack_to_approval = TEAL_ENDLESS_SLACK;
    for (unsigned sweep = 0; sweep < MOST_SWEEPS; sweep++) {
        bool fell = false;
        for (uint32_t i = graph->blocks.count; i--;)
            fell |= lower_slack(graph->blocks.items[i]);
        if (!fell)
            return graph->main->entry->slack_to_approval;
    }
    return -TEAL_ENDLESS_SLACK;
}

void teal_account_for(teal_graph *graph, teal_block *block)
{
    block->cost = teal_price_of_block(graph, block).cost;
    block->callees.count = 0;
    TEAL_EACH_STEP (step, block) {
        assert(step == teal_last_step(block) || !teal_is_checkpoint(step));
        if (step->op == TEAL_CALLSUB)
            TEAL_PUSH(&graph->arena, block->callees, step->callee);
    }
}

void teal_open_accounts(teal_graph *graph)
{
    teal_lay_out_blocks(graph);
    if (teal_for_size(graph))
        return;
    TEAL_EACH_BLOCK (block, graph)
        teal_account_for(graph, block);
    graph->slack = teal_least_slack(graph);
}

bool teal_can_afford(teal_graph *graph)
{
    if (teal_for_size(graph))
        return true;
    /* Such a program tops up only as far as it needs, so an earlier saving is of no use later. */
    if (graph->reads_budget || graph->slack < 0 || !teal_do_work(graph, graph->blocks.count))
        return false;
    int64_t slack = teal_least_slack(graph);
    if (slack < least(graph->slack, graph->reserve))
        return false;
    graph->slack = slack;
    return true;
}

bool teal_spend(teal_graph *graph, teal_block *block, int32_t cost)
{
    block->cost += cost;
    if (cost <= 0 || teal_can_afford(graph))
        return true;
    block->cost -= cost;
    return false;
}
