#include "targets/teal/optimize/values/rule_engine.h"

static const struct {
    teal_op opcode;
    ph_op op;
} counterparts[] = {
    {TEAL_ADD, PH_OP_ADD},   {TEAL_SUB, PH_OP_SUB},     {TEAL_MUL, PH_OP_MUL},
    {TEAL_DIV, PH_OP_UDIV},  {TEAL_MOD, PH_OP_UREM},    {TEAL_BIT_AND, PH_OP_AND},
    {TEAL_BIT_OR, PH_OP_OR}, {TEAL_BIT_XOR, PH_OP_XOR}, {TEAL_BIT_NOT, PH_OP_NOT},
    {TEAL_SHL, PH_OP_SHL},   {TEAL_SHR, PH_OP_LSHR},    {TEAL_EQ, PH_OP_EQ},
    {TEAL_NE, PH_OP_NE},     {TEAL_LT, PH_OP_ULT},      {TEAL_LE, PH_OP_ULE},
};

ph_op teal_operator_of(teal_op op)
{
    for (size_t i = 0; i < PH_COUNT_OF(counterparts); i++)
        if (counterparts[i].opcode == op)
            return counterparts[i].op;
    return PH_OP_OPAQUE;
}

teal_op teal_opcode_of(ph_op op)
{
    for (size_t i = 0; i < PH_COUNT_OF(counterparts); i++)
        if (counterparts[i].op == op)
            return counterparts[i].opcode;
    return TEAL_NOTHING;
}

teal_rule_engine teal_new_rule_engine(ph_context *context, const ph_selection *selection)
{
    ph_module *module = ph_new_module(context);
    for (ph_op op = 0; op < PH_OP_COUNT; op++)
        module->unavailable[op] = teal_opcode_of(op) == TEAL_NOTHING && op != PH_OP_SELECT;
    const ph_type *numbers = ph_trap_type(module);
    return (teal_rule_engine){
        .module = module,
        .number_type = numbers,
        .windows = ph_new_window_matcher(module, numbers, selection->rule_set, selection->rules),
    };
}
