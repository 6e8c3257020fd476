#include "targets/riscv/peepholes/peepholes.h"

bool rv_may_be_read(const rv_peepholes *work, uint32_t n, uint32_t i, rv_register reg)
{
    const rv_flow *flow = &work->flow;
    if (flow->reserved >> reg & 1)
        return true;
    for (uint32_t at = i; at < flow->blocks[n].end; at++) {
        if (rv_reads(&flow->code[at]) >> reg & 1 || at == i + 2 * RV_FARTHEST_LOOK)
            return true;
        if (rv_kills(&flow->code[at]) >> reg & 1)
            return false;
    }
    return work->live_out[n] >> reg & 1;
}

/* Compilers clear a register on purpose after it has held a stack canary or a secret. */
static bool is_wipe(const rv_instruction *instruction)
{
    return instruction->op == RV_LI && instruction->immediate == 0 &&
           !(instruction->flags & RV_IS_CHANGED);
}

bool rv_remove_dead_code(const rv_peepholes *work)
{
    const rv_flow *flow = &work->flow;
    bool changed = false;
    for (uint32_t n = 0; n < flow->count; n++) {
        rv_registers live = work->live_out[n];
        for (uint32_t i = flow->blocks[n].end; i-- > flow->blocks[n].first;) {
            rv_instruction *instruction = &flow->code[i];
            if (rv_is_needed(instruction, live) || is_wipe(instruction)) {
                live = rv_live_before(instruction, live, flow->reserved);
            } else if (rv_permit(work->optimizer, RV_PASS_DEAD_CODE, instruction->start)) {
                rv_delete(instruction);
                changed = true;
            }
        }
    }
    return changed;
}
