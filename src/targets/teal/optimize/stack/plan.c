/* Orders the steps from the last to the first, so that an operand is computed where it is wanted.
 * A step that may fail can move as freely as any other: within a run, each is reached unless one
 * of the others has failed. */
#include "targets/teal/optimize/stack/scheduler.h"

typedef struct {
    teal_graph *graph;
    teal_plan *plan;
    const teal_dataflow *flow;
    teal_plan_style style;
    /* The nodes from here on are placed. */
    uint32_t end;
} planner;

/* Operands that will be on the stack by the time that some other is computed. */
typedef struct {
    bool has_any;
    /* Nodes before this may be needed for them. */
    uint32_t end;
} underlay;

static void place_node(planner *p, uint32_t index, teal_action_kind kind, underlay under);

static void add_action(planner *p, teal_action action)
{
    TEAL_PUSH(&p->graph->scratch, p->plan->actions, action);
}

static void skip_placed(planner *p)
{
    while (p->end && p->plan->is_placed.items[p->end - 1])
        p->end--;
}

static void place_statements(planner *p, uint32_t first, underlay under)
{
    for (skip_placed(p); p->end > first; skip_placed(p))
        place_node(p, p->end - 1, TEAL_RUN_STATEMENT, under);
}

static bool can_run_here(planner *p, uint32_t index)
{
    const teal_node *nodes = p->flow->nodes.items;
    if (nodes[index].result_count != 1 ||
        p->flow->values.items[nodes[index].first_result].uses != 1)
        return false;
    skip_placed(p);
    if (!p->style.sinks || nodes[index].sees_budget)
        return index + 1 == p->end;
    bool may_be_held = nodes[index].touches_state || p->flow->sees_budget;
    for (uint32_t later = index + 1; may_be_held && later < p->end; later++)
        if (!p->plan->is_placed.items[later] && nodes[later].touches_state &&
            teal_steps_conflict(nodes[index].step, nodes[later].step))
            return false;
    return true;
}

/* `user` is how many actions come after the step that takes the operand, counting that step. */
static void place_operand(planner *p, uint32_t value, teal_action_kind fetch, uint32_t user,
                          underlay under)
{
    uint32_t index = p->flow->values.items[value].node;
    if (index != TEAL_NO_NODE && p->flow->nodes.items[index].is_repeated) {
        add_action(p, (teal_action){TEAL_RUN_OPERAND, index, false});
        return;
    }
    if (index != TEAL_NO_NODE && can_run_here(p, index)) {
        place_node(p, index, TEAL_RUN_OPERAND, under);
        return;
    }
    uint32_t *last_use = &p->plan->last_uses.items[value];
    bool is_last_use = *last_use == 0;
    if (is_last_use)
        *last_use = p->plan->actions.count + 1;
    add_action(p, (teal_action){fetch, value, *last_use > user});
    if (p->style.nests && is_last_use && under.has_any && index != TEAL_NO_NODE &&
        index >= under.end)
        place_statements(p, index, under);
}

static underlay with_operand(const planner *p, underlay under, uint32_t value)
{
    uint32_t index = p->flow->values.items[value].node;
    under.has_any = true;
    if (index != TEAL_NO_NODE && !p->flow->nodes.items[index].is_repeated && index >= under.end)
        under.end = index + 1;
    return under;
}

static void place_operands(planner *p, const uint32_t *values, uint32_t count,
                           teal_action_kind fetch, underlay under)
{
    enum { MOST_NESTED = 32 };
    uint32_t user = p->plan->actions.count;
    for (uint32_t n = count; n--;) {
        /* With very many beneath it, nothing is nested, which spares looking at them all. */
        underlay own = n > MOST_NESTED ? (underlay){true, TEAL_NO_NODE} : under;
        for (uint32_t i = 0; p->style.nests && n <= MOST_NESTED && i < n; i++)
            own = with_operand(p, own, values[i]);
        place_operand(p, values[n], fetch, user, own);
    }
}

static void place_node(planner *p, uint32_t index, teal_action_kind kind, underlay under)
{
    const teal_node *node = &p->flow->nodes.items[index];
    p->plan->is_placed.items[index] = true;
    add_action(p, (teal_action){kind, index, false});
    if (node->operand_count)
        place_operands(p, p->flow->operands.items + node->first_operand, node->operand_count,
                       TEAL_FETCH_OPERAND, under);
}

void teal_make_plan(teal_graph *graph, teal_plan *plan, const teal_dataflow *flow,
                    teal_plan_style style)
{
    plan->actions.count = plan->is_placed.count = plan->last_uses.count = 0;
    for (uint32_t i = 0; i < flow->nodes.count; i++)
        TEAL_PUSH(&graph->scratch, plan->is_placed,
                  flow->nodes.items[i].is_dead || flow->nodes.items[i].is_repeated);
    for (uint32_t i = 0; i < flow->values.count; i++)
        TEAL_PUSH(&graph->scratch, plan->last_uses, 0);
    planner p = {graph, plan, flow, style, flow->nodes.count};
    place_operands(&p, flow->outputs.items, flow->outputs.count, TEAL_FETCH_OUTPUT, (underlay){0});
    place_statements(&p, 0, (underlay){0});
}
