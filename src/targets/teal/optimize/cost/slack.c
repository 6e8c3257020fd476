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

static int64_t slack_of_edge(const teal_edge *edge)
{
    return edge->budget - (edge->passage == TEAL_JUMPS);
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
        int64_t so_far = sum(own, slack_of_edge(edge));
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
    graph->has_slack_bounds = false;
    if (teal_for_size(graph))
        return;
    TEAL_EACH_BLOCK (block, graph)
        teal_account_for(graph, block);
    graph->slack = teal_least_slack(graph);
}

/* The least slack found so far of the rest of a path that has a block in it. */
typedef struct {
    int64_t before; /* from the program's start, if the path approves without a retsub */
    int64_t around; /* that, and from the retsub on */
} approach;

static void pass_approach_on(const teal_block *block, approach *approaches)
{
    int64_t own = block->budget - block->cost;
    TEAL_EACH (teal_routine, callee, block->callees) {
        const teal_block *entry = callee->entry;
        own = sum(own, entry->slack_to_retsub);
        if (entry->slack_to_approval == TEAL_ENDLESS_SLACK &&
            entry->slack_to_retsub != TEAL_ENDLESS_SLACK) {
            int64_t *around = &approaches[entry->index].around;
            *around = least(*around, sum(block->slack_bound, -entry->slack_to_retsub));
        }
    }
    approach from = approaches[block->index];
    TEAL_EACH_EDGE (edge, block) {
        int64_t so_far = sum(own, slack_of_edge(edge));
        approach *to = &approaches[edge->target->index];
        *to = (approach){least(to->before, sum(from.before, so_far)),
                         least(to->around, sum(from.around, so_far))};
    }
}

/* One sweep misses some paths, so a block may have less slack than its bound. */
static void find_slack_bounds(teal_graph *graph)
{
    if (teal_least_slack(graph) < 0)
        return;
    ph_arena_mark mark = ph_arena_save(&graph->scratch);
    approach *approaches = PH_RAW_ARRAY(&graph->scratch, approach, graph->blocks.count);
    for (uint32_t i = 0; i < graph->blocks.count; i++)
        approaches[i] = (approach){TEAL_ENDLESS_SLACK, TEAL_ENDLESS_SLACK};
    approaches[graph->main->entry->index].before = 0;
    TEAL_EACH_BLOCK (block, graph) {
        approach own = approaches[block->index];
        block->slack_bound = least(sum(own.before, block->slack_to_approval),
                                   sum(own.around, block->slack_to_retsub));
        pass_approach_on(block, approaches);
    }
    ph_arena_restore(&graph->scratch, mark);
    graph->has_slack_bounds = true;
}

/* A program that reads its budget tops up only as far as it needs, so an earlier saving is of no
 * use later. */
static bool may_have_slack(const teal_graph *graph)
{
    return !graph->reads_budget && graph->slack >= 0 && graph->work_left > 0;
}

bool teal_can_afford(teal_graph *graph)
{
    if (teal_for_size(graph))
        return true;
    if (!may_have_slack(graph) || !teal_do_work(graph, graph->blocks.count))
        return false;
    int64_t slack = teal_least_slack(graph);
    if (slack < least(graph->slack, graph->reserve))
        return false;
    graph->slack = slack;
    return true;
}

bool teal_spend(teal_graph *graph, teal_block *block, int32_t cost)
{
    graph->has_slack_bounds &= cost >= 0;
    if (cost > 0 && graph->has_slack_bounds &&
        block->slack_bound - cost < least(graph->slack, graph->reserve))
        return false;
    block->cost += cost;
    if (cost <= 0 || teal_can_afford(graph))
        return true;
    block->cost -= cost;
    /* Refusals come in crowds, and each would take a sweep of the whole graph. */
    if (!graph->has_slack_bounds && may_have_slack(graph))
        find_slack_bounds(graph);
    return false;
}
