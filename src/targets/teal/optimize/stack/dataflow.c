#include "targets/teal/optimize/stack/scheduler.h"

static void add_values(teal_graph *graph, teal_dataflow *flow, uint32_t node, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        TEAL_PUSH(&graph->scratch, flow->outputs, flow->values.count);
        TEAL_PUSH(&graph->scratch, flow->values, (teal_flow_value){.node = node});
    }
}

/* `outputs` is the stack meanwhile. */
static void add_step(teal_graph *graph, teal_dataflow *flow, const teal_step *step)
{
    if (teal_is_move(step)) {
        TEAL_RESERVE(&graph->scratch, flow->outputs, 1);
        flow->outputs.count = teal_apply_move(step, flow->outputs.items, flow->outputs.count);
        return;
    }
    teal_stack_use use = teal_step_use(step);
    teal_node node = {step,
                      flow->operands.count,
                      use.takes,
                      flow->values.count,
                      use.gives,
                      .touches_state = teal_step_reads(step) || teal_step_writes(step),
                      .sees_budget =
                          teal_step_writes(step) & (TEAL_STATE_BUDGET | TEAL_STATE_INNER)};
    flow->sees_budget |= node.sees_budget;
    flow->outputs.count -= use.takes;
    for (uint32_t i = 0; i < use.takes; i++)
        TEAL_PUSH(&graph->scratch, flow->operands, flow->outputs.items[flow->outputs.count + i]);
    add_values(graph, flow, flow->nodes.count, use.gives);
    TEAL_PUSH(&graph->scratch, flow->nodes, node);
}

static void count_uses(const teal_graph *graph, teal_dataflow *flow)
{
    teal_flow_value *values = flow->values.items;
    for (uint32_t i = 0; i < flow->outputs.count; i++)
        values[flow->outputs.items[i]].uses++;
    for (uint32_t n = flow->nodes.count; n--;) {
        teal_node *node = &flow->nodes.items[n];
        uint32_t uses = 0;
        for (uint32_t i = 0; i < node->result_count; i++)
            uses += values[node->first_result + i].uses;
        bool is_removable = teal_is_removable(node->step);
        node->is_dead = uses == 0 && is_removable;
        node->is_repeated =
            is_removable && node->operand_count == 0 && node->result_count == 1 &&
            !node->touches_state &&
            (uses <= 1 || teal_price_of(graph, node->step, 1).bytes <= TEAL_DIG_BYTES);
        for (uint32_t i = 0; !node->is_dead && i < node->operand_count; i++)
            values[flow->operands.items[node->first_operand + i]].uses++;
    }
}

void teal_find_dataflow(teal_graph *graph, teal_dataflow *flow, const teal_step *steps,
                        uint32_t count, uint32_t need)
{
    flow->nodes.count = flow->values.count = flow->operands.count = flow->outputs.count = 0;
    flow->input_count = 0;
    flow->sees_budget = false;
    for (uint32_t i = count; i--;)
        flow->input_count = teal_need_before(&steps[i], flow->input_count);
    add_values(graph, flow, TEAL_NO_NODE, flow->input_count);
    for (uint32_t i = 0; i < count; i++)
        add_step(graph, flow, &steps[i]);

    flow->may_leave_values = need <= flow->outputs.count;
    if (need < flow->outputs.count) {
        memmove(flow->outputs.items, flow->outputs.items + flow->outputs.count - need,
                need * sizeof *flow->outputs.items);
        flow->outputs.count = need;
    }
    count_uses(graph, flow);
}
