#include "ir/analysis.h"

void ph_count_uses(ph_function *function)
{
    ph_resolve_all(function);
    uint32_t index = 1;
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        function->parameters[i]->index = index++;
        function->parameters[i]->uses = 0;
    }
    /* In this order only a phi can come before one of its operands. */
    PH_EACH_BLOCK (block, function) {
        PH_EACH_VALUE (value, block) {
            value->index = index++;
            value->uses = 0;
            if (value->op == PH_OP_PHI || ph_op_is(value->op, PH_TRAIT_ANNOTATION))
                continue;
            for (uint32_t i = 0; i < value->count; i++)
                value->operands[i]->uses++;
        }
    }
    PH_EACH_BLOCK (block, function)
        PH_EACH_PHI (phi, block)
            for (uint32_t i = 0; i < phi->count; i++)
                phi->operands[i]->uses++;
    function->value_limit = index;
    function->valid |= PH_USES;
}

void ph_require(ph_function *function, unsigned analyses)
{
    if (analyses & PH_CONSTRUCTS)
        analyses |= PH_DOMINATORS;
    if (analyses)
        analyses |= PH_CFG;
    if (!(function->valid & PH_CFG))
        function->valid &= PH_USES;

    unsigned missing = analyses & ~function->valid;
    if (missing & PH_CFG)
        ph_compute_cfg(function);
    if (missing & PH_DOMINATORS)
        ph_compute_dominators(function);
    if (missing & PH_CONSTRUCTS)
        ph_compute_constructs(function);
    if (missing & PH_USES)
        ph_count_uses(function);
    function->valid |= missing;
}
