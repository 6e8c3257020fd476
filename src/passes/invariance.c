/* In a module with an invariant output, every float instruction starts out PH_EXACT. Once all is
 * inlined, this takes the flag off whatever that output cannot depend on. */
#include "ir/memory.h"
#include "passes/pass.h"

typedef struct {
    bool *feeds_output; /* by value */
    ph_value **pending;
    uint32_t pending_count;
    bool reads_memory;
} slicer;

static void include(slicer *s, ph_value *value)
{
    if (value->block && !s->feeds_output[value->index]) {
        s->feeds_output[value->index] = true;
        s->pending[s->pending_count++] = value;
    }
}

static bool is_seed(const ph_value *value)
{
    if (value->op != PH_OP_STORE)
        return value->op == PH_OP_CALL || ph_op_is(value->op, PH_TRAIT_TERMINATOR) ||
               (value->flags & (PH_WRITES | PH_PINNED));
    const ph_value *root = ph_pointer_root(value->operands[0]);
    return root->op != PH_OP_VARIABLE || (root->flags & PH_EXACT);
}

static void include_all(slicer *s, const ph_function *function, bool every_store)
{
    PH_EACH_BLOCK (block, function)
        PH_EACH_VALUE (value, block)
            if (is_seed(value) || (every_store && value->op == PH_OP_STORE))
                include(s, value);

    while (s->pending_count) {
        const ph_value *value = s->pending[--s->pending_count];
        for (uint32_t i = 0; i < value->count; i++)
            include(s, value->operands[i]);
        s->reads_memory |= value->op == PH_OP_CALL || (value->flags & (PH_READS | PH_WRITES)) ||
                           (value->op == PH_OP_LOAD && !ph_is_repeatable(value));
    }
}

bool ph_narrow_invariance(ph_optimizer *optimizer, ph_function *function)
{
    ph_module *module = optimizer->module;
    if (!module->has_invariant_outputs || !ph_runs_once(function))
        return false;

    slicer s = {.feeds_output = PH_NEW_ARRAY(&module->scratch, bool, function->value_limit),
                .pending = PH_RAW_ARRAY(&module->scratch, ph_value *, function->value_limit)};
    include_all(&s, function, false);
    if (s.reads_memory)
        include_all(&s, function, true);

    bool changed = false;
    PH_EACH_BLOCK (block, function) {
        PH_EACH_VALUE (value, block) {
            if ((value->flags & PH_EXACT) && !s.feeds_output[value->index]) {
                value->flags &= ~(ph_flags)PH_EXACT;
                value->is_settled = false;
                changed = true;
            }
        }
    }
    return changed;
}
