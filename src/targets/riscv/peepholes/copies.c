/* Removes a copy by having its readers read the source, or the source be computed in its place. */
#include "targets/riscv/peepholes/peepholes.h"

#define NOWHERE UINT32_MAX

/* The last reader of the copy, if each can read the source instead. */
static uint32_t last_reader(const rv_peepholes *work, uint32_t n, uint32_t i)
{
    const rv_instruction *code = work->flow.code;
    rv_register copy = code[i].rd, source = code[i].rs1;
    for (uint32_t at = i + 1; at < work->flow.blocks[n].end && at <= i + RV_FARTHEST_LOOK; at++) {
        if (rv_reads(&code[at]) >> copy & 1) {
            if (!rv_is_editable(&code[at]))
                break;
            if (code[at].rd == copy || !rv_may_be_read(work, n, at + 1, copy))
                return at;
        }
        if (rv_may_write(&code[at]) & (RV_BIT(copy) | RV_BIT(source)) ||
            rv_shape_of(&code[at]) == RV_SHAPE_CALL)
            break;
    }
    return NOWHERE;
}

static bool forward(const rv_peepholes *work, uint32_t n, uint32_t i)
{
    rv_instruction *code = work->flow.code;
    uint32_t last = last_reader(work, n, i);
    if (last == NOWHERE || !rv_permit(work->optimizer, RV_PASS_COPY_PROPAGATION, code[i].start))
        return false;
    for (uint32_t at = i + 1; at <= last; at++)
        rv_rename_sources(&code[at], code[i].rd, code[i].rs1);
    rv_delete(&code[i]);
    return true;
}

/* What computes the source, if it could write the copy's register instead. */
static uint32_t definition_of_source(const rv_peepholes *work, uint32_t n, uint32_t i)
{
    const rv_instruction *code = work->flow.code;
    rv_register copy = code[i].rd, source = code[i].rs1;
    for (uint32_t at = i; at-- > work->flow.blocks[n].first && at + RV_FARTHEST_LOOK >= i;) {
        rv_registers touched = rv_reads(&code[at]) | rv_may_write(&code[at]);
        if (rv_shape_of(&code[at]) == RV_SHAPE_CALL ||
            (touched >> source & 1 && !rv_is_editable(&code[at])))
            break;
        if (code[at].rd == source)
            return at;
        if (touched >> copy & 1)
            break;
    }
    return NOWHERE;
}

/* Unwinders may be told of a save only just before the register is first written. */
static bool may_be_just_saved(const rv_peepholes *work, uint32_t n, uint32_t i)
{
    const rv_instruction *code = work->flow.code;
    for (uint32_t at = i; RV_CALLEE_SAVED >> code[i].rd & 1 && at-- > work->flow.blocks[n].first;)
        if ((rv_may_be_save(&code[at]) && code[at].rs2 == code[i].rd) ||
            at + 4 * RV_FARTHEST_LOOK < i)
            return true;
    return false;
}

static bool backward(const rv_peepholes *work, uint32_t n, uint32_t i)
{
    rv_instruction *code = work->flow.code;
    if (rv_may_be_read(work, n, i + 1, code[i].rs1) || may_be_just_saved(work, n, i))
        return false;
    uint32_t definition = definition_of_source(work, n, i);
    if (definition == NOWHERE ||
        !rv_permit(work->optimizer, RV_PASS_COPY_PROPAGATION, code[i].start))
        return false;
    code[definition].rd = code[i].rd;
    code[definition].flags |= RV_IS_CHANGED;
    for (uint32_t at = definition + 1; at < i; at++)
        rv_rename_sources(&code[at], code[i].rs1, code[i].rd);
    rv_delete(&code[i]);
    return true;
}

static bool remove_copy(const rv_peepholes *work, uint32_t n, uint32_t i)
{
    rv_instruction *copy = &work->flow.code[i];
    bool is_of_zero = copy->op == RV_LI && copy->immediate == 0;
    if (!(rv_is_move(copy) || is_of_zero) || work->flow.reserved >> copy->rd & 1)
        return false;
    if (copy->rd != copy->rs1)
        return forward(work, n, i) || backward(work, n, i);
    if (!rv_permit(work->optimizer, RV_PASS_COPY_PROPAGATION, copy->start))
        return false;
    rv_delete(copy);
    return true;
}

bool rv_propagate_copies(const rv_peepholes *work)
{
    bool changed = false;
    for (uint32_t n = 0; n < work->flow.count; n++)
        for (uint32_t i = work->flow.blocks[n].first; i < work->flow.blocks[n].end; i++)
            changed |= remove_copy(work, n, i);
    return changed;
}
