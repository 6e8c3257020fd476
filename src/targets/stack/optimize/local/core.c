#include "targets/stack/optimize/local/core.h"

#include "ir/big.h"

/* Each fold keeps its result for good, so folding long numbers could fill the memory. */
enum { MOST_LIMBS = 8 };

sm_core *sm_core_of(sm_optimizer *optimizer)
{
    if (optimizer->core)
        return optimizer->core;
    ph_module *module = ph_new_module(optimizer->context);
    sm_core *core = PH_NEW(&module->arena, sm_core);
    core->module = module;
    core->integers = ph_unbounded_type(module);
    core->windows = ph_new_window_matcher(module, core->integers, optimizer->selection->rule_set,
                                          optimizer->selection->rules);
    for (ph_op op = 0; op < PH_OP_COUNT; op++)
        module->unavailable[op] =
            op != PH_OP_NEG && sm_machine_operator(optimizer->program, op) == SM_OP_COUNT;
    return optimizer->core = core;
}

ph_value *sm_lift_constant(sm_optimizer *optimizer, sm_constant constant)
{
    sm_core *core = sm_core_of(optimizer);
    sm_view view;
    mpz_srcptr number = sm_constant_view(&optimizer->program->constants, constant, &view);
    if (mpz_size(number) > MOST_LIMBS)
        return NULL;
    return ph_integer_constant(core->module, core->integers, number);
}

sm_constant sm_lower_constant(sm_optimizer *optimizer, const ph_value *constant)
{
    mpz_t view;
    return sm_intern_big(optimizer->context, &optimizer->program->constants,
                         ph_integer_of(view, constant));
}

ph_op sm_core_operator(const sm_program *program, sm_op op)
{
    bool floors = program->options.division == SM_FLOOR;
    switch (op) {
    case SM_ADD: return PH_OP_ADD;
    case SM_SUB: return PH_OP_SUB;
    case SM_MUL: return PH_OP_MUL;
    case SM_DIV: return floors ? PH_OP_FLOOR_DIV : PH_OP_SDIV;
    default: return floors ? PH_OP_SMOD : PH_OP_SREM;
    }
}

sm_op sm_machine_operator(const sm_program *program, ph_op op)
{
    for (sm_op own = SM_ADD; own <= SM_MOD; own++)
        if (sm_core_operator(program, own) == op)
            return own;
    return SM_OP_COUNT;
}
