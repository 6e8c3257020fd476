/* A program as `pinhole stats` counts it. Each function is one straight line, in which a block's
 * results are used by an effect and the next block starts from unknown values. */
#include "targets/riscv/analysis/lift.h"

#include <stdio.h>

void rv_name_opaque(char *out, size_t out_size, const ph_value *value)
{
    const rv_operation *operation = value->detail;
    (void)snprintf(out, out_size, "%s",
                   !operation             ? "live-out"
                   : *operation->mnemonic ? operation->mnemonic
                                          : "other");
}

static ph_value *add_effect(rv_lifter *lifter, const rv_operation *operation, const ph_type *type,
                            rv_registers read)
{
    ph_value *operands[RV_REGISTER_COUNT];
    uint32_t count = 0;
    RV_EACH_REGISTER (reg, read)
        if (lifter->values.of[reg])
            operands[count++] = lifter->values.of[reg];
    ph_value *effect = ph_new_value(lifter->function, PH_OP_OPAQUE, type, operands, count);
    effect->flags = PH_EFFECT;
    effect->detail = operation;
    ph_append_value(lifter->block, effect);
    return effect;
}

static void lift_instruction(rv_lifter *lifter, const rv_instruction *instruction)
{
    RV_EACH_REGISTER (reg, (RV_BIT(instruction->rs1) | RV_BIT(instruction->rs2)) & ~RV_BIT(RV_ZERO))
        if (!lifter->values.of[reg])
            lifter->values.of[reg] =
                ph_new_global(lifter->function->module, PH_OP_SYMBOL, lifter->whole);
    ph_value *result = rv_has_meaning(instruction)
                           ? rv_lift_result(lifter, instruction)
                           : add_effect(lifter, rv_operation_of(instruction), lifter->whole,
                                        rv_reads(instruction));
    RV_EACH_REGISTER (reg, rv_may_write(instruction))
        lifter->values.of[reg] = reg == instruction->rd ? result : NULL;
}

void rv_lift_for_counting(ph_module *module, const rv_flow *flow)
{
    const rv_registers *live_out = rv_find_liveness(flow);
    ph_function *function = ph_new_function(module, module->void_type);
    rv_lifter lifter = rv_start_lifting(function);
    function->is_exported = true;
    function->entry = lifter.block = ph_new_block(function);
    for (uint32_t n = 0; n < flow->count; n++) {
        rv_registers written = 0;
        lifter.values = (rv_values){0};
        for (uint32_t i = flow->blocks[n].first; i < flow->blocks[n].end; i++) {
            if (flow->code[i].op != RV_LABEL)
                lift_instruction(&lifter, &flow->code[i]);
            written |= rv_is_pure(&flow->code[i]) ? RV_BIT(flow->code[i].rd) : 0;
        }
        if (live_out[n] & written)
            add_effect(&lifter, NULL, module->void_type, live_out[n] & written);
    }
    rv_emit(&lifter, PH_OP_RETURN, module->void_type, NULL, NULL);
}
