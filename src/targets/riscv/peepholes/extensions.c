/* A `sext.w` or a `zext.w` is only a copy if nothing reads the upper half of its result. */
#include "targets/riscv/analysis/upper_halves.h"
#include "targets/riscv/peepholes/peepholes.h"

static bool has_extension(const rv_code *code)
{
    for (uint32_t i = 0; i < code->count; i++)
        if (rv_is_word_extension(&code->items[i]))
            return true;
    return false;
}

bool rv_drop_unread_extensions(const rv_peepholes *work)
{
    const rv_flow *flow = &work->flow;
    if (!has_extension(&work->function->code))
        return false;
    const rv_registers *read_after =
        rv_solve_backward(flow, rv_upper_halves_read_before, RV_ALL_REGISTERS);
    bool changed = false;
    for (uint32_t n = 0; n < flow->count; n++) {
        rv_registers read = read_after[n];
        for (uint32_t i = flow->blocks[n].end; i-- > flow->blocks[n].first;) {
            rv_instruction *at = &flow->code[i];
            if (rv_is_word_extension(at) && !(read >> at->rd & 1) &&
                rv_permit(work->optimizer, RV_PASS_UNREAD_EXTENSIONS, at->start)) {
                if (at->rd == at->rs1)
                    rv_delete(at);
                else
                    rv_change(at, (rv_instruction){.op = RV_ADDI, .rd = at->rd, .rs1 = at->rs1});
                changed = true;
            }
            read = rv_upper_halves_read_before(at, read, flow->reserved);
        }
    }
    return changed;
}
