#include "passes/call_graph.h"

#include "ir/analysis.h"
#include "passes/pass.h"

typedef enum { UNSEEN, OPEN, DONE } visit_state;

typedef struct {
    ph_function *function;
    uint32_t next_block;
    const ph_value *next_value;
} call_frame;

static ph_function *next_callee(call_frame *frame)
{
    const ph_blocks *blocks = &frame->function->blocks;
    for (const ph_value *value = frame->next_value;; value = value->next) {
        if (!value) {
            if (frame->next_block == blocks->count)
                return NULL;
            value = blocks->items[frame->next_block++]->first;
        }
        ph_prefetch_near(value, 1);
        if (value->op == PH_OP_CALL) {
            frame->next_value = value->next;
            return value->callee;
        }
    }
}

static void visit(ph_function *root, uint8_t *states, call_frame *stack, ph_function_order *order)
{
    uint32_t depth = 0;
    ph_function *next = root;
    do {
        if (!next) {
            ph_function *done = stack[--depth].function;
            states[done->index] = DONE;
            order->items[order->count++] = done;
        } else if (states[next->index] == UNSEEN) {
            if (next->entry)
                ph_require(next, PH_CFG);
            states[next->index] = OPEN;
            stack[depth++] = (call_frame){.function = next};
        } else if (states[next->index] == OPEN) {
            next->is_recursive = true;
        }
        next = depth ? next_callee(&stack[depth - 1]) : NULL;
        if (next)
            next->call_count++;
    } while (depth);
}

ph_function_order ph_walk_call_graph(ph_module *module)
{
    uint32_t count = module->functions.count;
    ph_function_order order = {.items = PH_RAW_ARRAY(&module->scratch, ph_function *, count)};
    uint8_t *states = PH_NEW_ARRAY(&module->scratch, uint8_t, count);
    call_frame *stack = PH_RAW_ARRAY(&module->scratch, call_frame, count);
    for (uint32_t i = 0; i < count; i++)
        module->functions.items[i]->call_count = 0;
    for (uint32_t i = 0; i < count; i++)
        if (module->functions.items[i]->is_exported && states[i] == UNSEEN)
            visit(module->functions.items[i], states, stack, &order);
    return order;
}

bool ph_remove_dead_functions(ph_optimizer *optimizer)
{
    ph_module *module = optimizer->module;
    ph_walk_call_graph(module);
    bool changed = false;
    for (uint32_t i = 0; i < module->functions.count; i++) {
        ph_function *function = module->functions.items[i];
        if (!function->is_removed && !function->is_exported && function->call_count == 0) {
            ph_remove_function(function);
            changed = true;
        }
    }
    return changed;
}

/* Only the target knows all that refers to a global, so it does this as it writes the module. */
bool ph_allow_dead_global_removal(ph_optimizer *optimizer)
{
    optimizer->module->drops_unused_globals = true;
    return false;
}
