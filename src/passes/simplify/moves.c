#include "ir/constant.h"
#include "passes/simplify/steps.h"

static bool all_undefined(ph_value *const *operands, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (operands[i]->op != PH_OP_UNDEF)
            return false;
    return count > 0;
}

ph_value *ph_fold_move(ph_function *function, ph_value *value)
{
    ph_value **operands = value->operands;
    uint32_t sources = 0;
    switch (value->op) {
    case PH_OP_COPY: return operands[0];
    case PH_OP_SELECT:
    case PH_OP_CHOOSE:
        return operands[1]->op == PH_OP_UNDEF   ? operands[2]
               : operands[2]->op == PH_OP_UNDEF ? operands[1]
                                                : value;
    case PH_OP_INSERT:
    case PH_OP_INSERT_LANE: return operands[1]->op == PH_OP_UNDEF ? operands[0] : value;
    case PH_OP_EXTRACT:
    case PH_OP_RELAYOUT:
    case PH_OP_BITCAST: sources = 1; break;
    case PH_OP_SHUFFLE: sources = 2; break;
    case PH_OP_CONSTRUCT: sources = value->count; break;
    default: break;
    }
    return all_undefined(operands, sources) ? ph_undef(function->module, value->type) : value;
}
