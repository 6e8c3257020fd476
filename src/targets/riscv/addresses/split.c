/* Steps pointers without any assumption, in a loop with one index that goes up or down by one.
 *
 * Each round runs until the index would wrap, or until the two sides of the exit test agree in
 * their low halves, whichever is first. The old registers are moved on by the whole round before
 * it starts, and after it the old test says whether there is another. */
#include "targets/riscv/addresses/draft.h"

/* A register that the loop changes by one, once in each iteration. */
typedef struct {
    rv_register reg;
    rv_instruction *step;
} stepper;

typedef struct {
    rv_draft *draft;
    rv_draft_block *latch;
    rv_instruction test;
    /* These may be the same. */
    stepper index, counter;
    rv_register limit;
    /* The addresses read the index after its step. */
    bool reads_stepped;
    /* The first element of a round, and how many it has. */
    rv_register first, length;
    rv_register pointer;
    unsigned shift;
} split;

static bool is_written(const rv_draft *draft, rv_register reg)
{
    return draft->site->lifted.written[draft->root->index] >> reg & 1;
}

static bool find_stepper(const rv_draft *draft, rv_register reg, stepper *out)
{
    const rv_lifted *lifted = &draft->site->lifted;
    *out = (stepper){.reg = reg};
    for (const rv_draft_block *block = draft->blocks; block < draft->blocks + draft->block_count;
         block++)
        for (rv_instruction *at = block->code; at < block->code + block->count; at++) {
            if (!(rv_may_write(at) >> reg & 1))
                continue;
            if (out->step || (at->op != RV_ADDI && at->op != RV_ADDIW) || at->rs1 != reg ||
                (at->immediate != 1 && at->immediate != -1) ||
                !ph_runs_each_iteration(&lifted->forest, draft->root, block->block))
                return false;
            out->step = at;
        }
    return out->step && !(draft->site->flow.reserved >> reg & 1);
}

static bool find_test(split *s)
{
    rv_draft *draft = s->draft;
    for (rv_draft_block *block = draft->blocks; block < draft->blocks + draft->block_count; block++)
        for (int side = 0; side < 2; side++) {
            const ph_block *to = rv_edge_target(draft, block, side);
            if (!to || (to != draft->root->header && rv_is_in(draft, draft->root, to)))
                continue;
            if (s->latch && s->latch != block)
                return false;
            s->latch = block;
        }
    assert(s->latch);
    s->test = s->latch->code[s->latch->count - 1];
    int staying = s->test.op == RV_BNE ? RV_TAKEN : RV_NEXT;
    if ((s->test.op != RV_BNE && s->test.op != RV_BEQ) ||
        rv_edge_target(draft, s->latch, staying) != draft->root->header ||
        rv_is_in(draft, draft->root, rv_edge_target(draft, s->latch, !staying)))
        return false;
    bool is_first = is_written(draft, s->test.rs1);
    s->limit = is_first ? s->test.rs2 : s->test.rs1;
    return !is_written(draft, s->limit) &&
           find_stepper(draft, is_first ? s->test.rs1 : s->test.rs2, &s->counter);
}

static bool is_indexed(const split *s, const rv_instruction *instruction)
{
    const rv_operation *operation = rv_operation_of(instruction);
    return rv_is_pure(instruction) && operation->meaning == PH_OP_ADD &&
           operation->extend == RV_EXTEND_ZERO && instruction->rs2 != RV_ZERO &&
           !is_written(s->draft, instruction->rs2);
}

static bool find_index(split *s)
{
    rv_draft *draft = s->draft;
    for (const rv_draft_block *block = draft->blocks; block < draft->blocks + draft->block_count;
         block++)
        for (const rv_instruction *at = block->code; at < block->code + block->count; at++)
            if (is_indexed(s, at) && find_stepper(draft, at->rs1, &s->index))
                return true;
    return false;
}

/* The step runs in each iteration, so it comes before just the blocks that are after it here. */
static bool are_read_only_as_expected(split *s)
{
    rv_draft *draft = s->draft;
    bool has_stepped = false, has_address = false;
    for (const rv_draft_block *block = draft->blocks; block < draft->blocks + draft->block_count;
         block++)
        for (const rv_instruction *at = block->code; at < block->code + block->count; at++) {
            has_stepped |= at == s->index.step;
            if (at == s->index.step || at == s->counter.step ||
                (block == s->latch && at == block->code + block->count - 1) ||
                !(rv_reads(at) & (RV_BIT(s->index.reg) | RV_BIT(s->counter.reg))))
                continue;
            if (!is_indexed(s, at) || at->rs1 != s->index.reg ||
                (has_address && s->reads_stepped != has_stepped))
                return false;
            s->reads_stepped = has_stepped;
            has_address = true;
        }
    return true;
}

/* Sign-extended words are in the same order as unsigned ones, so `minu` can compare them. */
static void measure_round(split *s, rv_sequence *out)
{
    rv_register length = s->length = rv_new_virtual(s->draft),
                room = s->first = rv_new_virtual(s->draft);
    bool counts_up = s->counter.step->immediate > 0;
    rv_compute(s->draft, out, RV_SUBW, length, counts_up ? s->limit : s->counter.reg,
               counts_up ? s->counter.reg : s->limit, 0);
    rv_compute(s->draft, out, RV_ADDIW, length, length, RV_ZERO, -1);
    rv_compute(s->draft, out, RV_ADDIW, s->first, s->index.reg, RV_ZERO,
               s->reads_stepped ? s->index.step->immediate : 0);
    if (s->index.step->immediate > 0)
        room = rv_compute(s->draft, out, RV_XORI, rv_new_virtual(s->draft), s->first, RV_ZERO, -1);
    rv_compute(s->draft, out, RV_MINU, length, length, room, 0);
    rv_compute(s->draft, out, RV_ADD_UW, length, length, RV_ZERO, 0);
    rv_compute(s->draft, out, RV_ADDI, length, length, RV_ZERO, 1);
}

static void replace_address(split *s, const rv_draft_block *block, rv_instruction *address)
{
    rv_draft_loop *loop = &s->draft->loops[0];
    rv_register pointer = s->pointer = rv_new_virtual(s->draft), old = address->rd;
    s->shift = rv_operation_of(address)->shift;
    rv_compute(s->draft, &loop->on_entry, (rv_op)address->op, pointer, s->first, address->rs2, 0);
    rv_compute(s->draft, &loop->steps, RV_ADDI, pointer, pointer, RV_ZERO,
               s->index.step->immediate * (1 << s->shift));
    rv_change(address, (rv_instruction){.op = RV_ADDI, .rd = old, .rs1 = pointer});
    for (rv_instruction *at = address + 1; at < block->code + block->count; at++) {
        if (rv_is_plain_access(at) && at->rs1 == old) {
            at->rs1 = pointer;
            at->flags |= RV_IS_CHANGED;
        }
        if (rv_may_write(at) >> old & 1)
            break;
    }
}

static void move_on(split *s, rv_sequence *out, const stepper *old)
{
    static const rv_op ops[2][2] = {{RV_SUB, RV_ADD}, {RV_SUBW, RV_ADDW}};
    rv_compute(s->draft, out, ops[old->step->op == RV_ADDIW][old->step->immediate > 0], old->reg,
               old->reg, s->length, 0);
}

static rv_register end_of_round(split *s, rv_sequence *out)
{
    rv_register end = rv_new_virtual(s->draft), length = s->length;
    if (s->index.step->immediate < 0)
        length = rv_compute(s->draft, out, RV_SUB, end, RV_ZERO, length, 0);
    return rv_compute(s->draft, out, rv_scaled_add(s->shift, false), end, length, s->pointer, 0);
}

static void rewrite(split *s)
{
    rv_draft *draft = s->draft;
    rv_sequence *on_entry = &draft->loops[0].on_entry;
    rv_symbol *round = rv_new_label(draft->site->optimizer->program);
    rv_append(draft, on_entry, (rv_instruction){.op = RV_LABEL, .target = round});
    measure_round(s, on_entry);
    for (const rv_draft_block *block = draft->blocks; block < draft->blocks + draft->block_count;
         block++)
        for (rv_instruction *at = block->code; at < block->code + block->count; at++)
            if (is_indexed(s, at) && at->rs1 == s->index.reg)
                replace_address(s, block, at);
    rv_register end = end_of_round(s, on_entry);
    move_on(s, on_entry, &s->index);
    if (s->counter.reg != s->index.reg)
        move_on(s, on_entry, &s->counter);
    rv_delete(s->index.step);
    rv_delete(s->counter.step);

    s->latch->makes_steps = true;
    rv_change(&s->latch->code[s->latch->count - 1],
              (rv_instruction){.op = s->test.op, .rs1 = s->pointer, .rs2 = end});
    rv_append(
        draft, &s->latch->on_edge[s->test.op == RV_BNE ? RV_NEXT : RV_TAKEN],
        (rv_instruction){.op = RV_BNE, .rs1 = s->counter.reg, .rs2 = s->limit, .target = round});
}

void rv_draft_split(rv_draft *draft)
{
    split s = {.draft = draft};
    draft->strategy = RV_PASS_SPLIT_LOOPS;
    if (!find_test(&s) || !find_index(&s) || !are_read_only_as_expected(&s)) {
        rv_fail_draft(draft,
                      "an index may wrap, and it is not a plain counted loop that can be split");
        return;
    }
    rv_weigh_draft(draft, NULL);
    rewrite(&s);
}
