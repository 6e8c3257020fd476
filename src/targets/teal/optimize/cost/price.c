#include "targets/teal/optimize/cost/price.h"

#include "targets/teal/optimize/emit/pools.h"

void teal_price_constants(teal_graph *graph)
{
    uint32_t count = graph->program->constants.count;
    graph->constant_prices = PH_NEW_ARRAY(&graph->arena, uint16_t, count);
    graph->priced_constants = count;
    graph->reserve = 0;
    uint32_t *uses = teal_count_constants(graph);
    for (teal_type type = TEAL_UINT; type <= TEAL_BYTES; type++) {
        teal_pool pool = teal_choose_pool(graph, type, uses);
        for (uint32_t i = 0; i < pool.count; i++)
            graph->constant_prices[pool.entries[i]->index] = i < TEAL_SHORT_REFERENCES ? 1 : 2;
        graph->reserve += pool.count > 0;
    }
}

int32_t teal_push_bytes(const teal_graph *graph, const teal_constant *constant)
{
    if (constant->index < graph->priced_constants && graph->constant_prices[constant->index])
        return graph->constant_prices[constant->index];
    return 1 + (int32_t)teal_constant_size(constant);
}

static uint32_t run_length(const teal_graph *graph, const teal_step *steps, uint32_t count)
{
    uint32_t length = 1;
    while (teal_has_op(graph->program, TEAL_POPN) && length < count && length < UINT8_MAX &&
           steps[length].op == steps->op && (steps->op == TEAL_POP || steps[length].depth == 0))
        length++;
    return length;
}

uint32_t teal_fuse_steps(const teal_graph *graph, const teal_step *steps, uint32_t count,
                         teal_step *fused)
{
    *fused = *steps;
    if (steps->op == TEAL_POP || teal_is_dup(steps)) {
        uint32_t length = run_length(graph, steps, count);
        if (steps->op == TEAL_POP)
            fused->op = length > 1 ? TEAL_POPN : TEAL_POP;
        else
            fused->op = length > 1 ? TEAL_DUPN : TEAL_DUP;
        fused->immediates[0] = length > 1 ? (uint8_t)length : 0;
        return length;
    }
    if (teal_is_swap(steps))
        fused->op = TEAL_SWAP;
    if (count > 1 && steps->op == TEAL_DIG && steps->depth == 1 && steps[1].op == TEAL_DIG &&
        steps[1].depth == 1) {
        fused->op = TEAL_DUP2;
        return 2;
    }
    return 1;
}

static teal_price price_of_fused(const teal_graph *graph, const teal_step *step)
{
    if (step->op == TEAL_NOTHING)
        return (teal_price){0};
    if (teal_is_push(step))
        return (teal_price){teal_push_bytes(graph, step->constant), 1};
    if (!teal_has_op(graph->program, step->op) || (teal_has_depth(step) && step->depth > UINT8_MAX))
        return (teal_price){TEAL_UNWRITABLE, 1};
    const teal_opcode *opcode = &teal_opcodes[step->op];
    unsigned version = graph->program->version;
    int32_t cost =
        opcode->cost == 1 ? 1 : teal_cost_of(step->op, step->immediates[0], version).base;
    if (opcode->immediates[0] == '\0')
        return (teal_price){1, cost};
    if (step->op == TEAL_CALLSUB)
        return (teal_price){TEAL_JUMP_BYTES, cost};
    /* Most immediates take a byte each. */
    if (!teal_is_pushed_template(step) && !((opcode->reads | opcode->writes) & TEAL_STATE_POOLS) &&
        step->op != TEAL_ARG)
        return (teal_price){opcode->immediates[1] ? 1 + (int32_t)strlen(opcode->immediates) : 2,
                            cost};
    teal_instruction instruction = teal_instruction_of(step);
    return (teal_price){(int32_t)teal_size_of(&instruction, version), cost};
}

teal_price teal_price_of(const teal_graph *graph, const teal_step *steps, uint32_t count)
{
    teal_price price = {0};
    for (uint32_t at = 0; at < count;) {
        teal_step fused;
        const teal_step *step = &steps[at];
        if (step->is_grouped && at > 0 && step[-1].op == step->op)
            price.cost--;
        if (teal_is_move(step) && (step->op == TEAL_POP || step->depth <= 1)) {
            at += teal_fuse_steps(graph, step, count - at, &fused);
            step = &fused;
        } else {
            at++;
        }
        price = teal_add_prices(price, price_of_fused(graph, step));
    }
    return price;
}

teal_price teal_price_of_exit(const teal_block *block)
{
    switch (block->exit) {
    case TEAL_EXIT_GOTO:
    case TEAL_EXIT_NEVER: return (teal_price){0};
    case TEAL_EXIT_BRANCH: return (teal_price){TEAL_JUMP_BYTES, 1};
    case TEAL_EXIT_SWITCH:
    case TEAL_EXIT_MATCH: return (teal_price){2 * (int32_t)block->edge_count, 1};
    default: return block->ends_open ? (teal_price){0} : (teal_price){1, 1};
    }
}

teal_price teal_price_of_block(const teal_graph *graph, const teal_block *block)
{
    return teal_add_prices(teal_price_of(graph, block->steps.items, block->steps.count),
                           teal_price_of_exit(block));
}
