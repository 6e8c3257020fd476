/* Lifts an instruction, with the one that feeds it alone, and folds them by the shared rules. The
 * result is kept if it takes fewer instructions, or is a copy or a constant. */
#include "ir/constant.h"
#include "targets/riscv/analysis/lift.h"
#include "targets/riscv/analysis/upper_halves.h"
#include "targets/riscv/peepholes/peepholes.h"

/* A function of the IR that holds one attempt at a time. */
typedef struct rv_window {
    rv_lifter lifter;
    ph_folder folder;
    ph_arena_mark empty;
    /* The rewrite is reported under this, if any rule took part. */
    const ph_rule *last_rule;
} window;

typedef struct {
    rv_doubts doubts;
    rv_registers constant;
    int64_t numbers[RV_REGISTER_COUNT];
} knowledge;

static bool note_rule(void *user, const ph_rule *rule, const ph_value *value)
{
    (void)value;
    if (rule)
        ((window *)user)->last_rule = rule;
    return true;
}

static window *new_window(rv_optimizer *optimizer)
{
    const ph_selection *selection = optimizer->selection;
    ph_function *function = ph_new_function(optimizer->module, optimizer->module->void_type);
    window *w = PH_NEW(&function->arena, window);
    w->folder = (ph_folder){.function = function,
                            .rules = selection->rule_set,
                            .enabled = selection->rules,
                            .evaluates_constants = selection->passes[PH_PASS_CONSTANT_FOLDING],
                            .permit = note_rule,
                            .user = w};
    w->lifter = rv_start_lifting(function);
    w->lifter.block = ph_new_block(function);
    w->empty = ph_arena_save(&function->arena);
    return w;
}

static void clear(window *w)
{
    ph_arena_restore(&w->lifter.function->arena, w->empty);
    w->lifter.block->first = w->lifter.block->last = NULL;
    w->lifter.values = (rv_values){0};
    w->last_rule = NULL;
}

/* A value that has just what is known of the register, in a form that the rules can see. */
static ph_value *stand_in(rv_lifter *lifter, const knowledge *known, rv_register reg)
{
    ph_module *module = lifter->function->module;
    bool is_signed = rv_is_sign_extended(known->doubts, reg);
    if (known->constant >> reg & 1)
        return ph_splat(module, lifter->whole, (uint64_t)known->numbers[reg]);
    if (is_signed && !rv_is_zero_extended(known->doubts, reg))
        return rv_emit(lifter, PH_OP_SEXT, lifter->whole,
                       rv_emit(lifter, PH_OP_OPAQUE, lifter->half, NULL, NULL), NULL);
    ph_value *value = rv_emit(lifter, PH_OP_OPAQUE, lifter->whole, NULL, NULL);
    if (!rv_is_zero_extended(known->doubts, reg))
        return value;
    return rv_emit(lifter, PH_OP_AND, lifter->whole, value,
                   ph_splat(module, lifter->whole, is_signed ? INT32_MAX : UINT32_MAX));
}

static void hold(window *w, rv_holders *holders, const knowledge *known, rv_registers sources)
{
    w->lifter.folder = NULL;
    RV_EACH_REGISTER (reg, sources & ~RV_BIT(RV_ZERO)) {
        ph_value *value = w->lifter.values.of[reg] = stand_in(&w->lifter, known, (rv_register)reg);
        holders->items[holders->count].value = value;
        holders->items[holders->count++].reg = (rv_register)reg;
    }
    w->lifter.folder = &w->folder;
}

static bool permit(const rv_peepholes *work, ph_position position)
{
    const ph_rule *rule = work->optimizer->window->last_rule;
    return rule ? ph_permit_rule(work->optimizer->selection, rule, position)
                : rv_permit(work->optimizer, RV_PASS_SIMPLIFY, position);
}

static void install(rv_instruction *instruction, rv_instruction selected)
{
    selected.rd = instruction->rd;
    if (rv_is_move(&selected) && selected.rs1 == selected.rd)
        rv_delete(instruction);
    else
        rv_change(instruction, selected);
}

/* Alone, an instruction can fold only through what is known of its operands. */
static bool may_fold_alone(const rv_instruction *instruction, const knowledge *known)
{
    rv_register source = instruction->rs1;
    if (instruction->op == RV_LI)
        return known->constant >> instruction->rd & 1;
    if (rv_is_word_extension(instruction))
        return rv_is_sign_extended(known->doubts, source) ||
               rv_is_zero_extended(known->doubts, source) || known->constant >> source & 1;
    if (rv_shape_of(instruction) == RV_SHAPE_REGISTERS)
        return known->constant & rv_reads(instruction) || source == instruction->rs2;
    return !rv_is_move(instruction) &&
           (known->constant >> source & 1 || instruction->immediate == 0 ||
            instruction->immediate == -1);
}

static bool fold_alone(const rv_peepholes *work, rv_instruction *instruction,
                       const knowledge *known)
{
    window *w = work->optimizer->window;
    rv_holders holders = {0};
    clear(w);
    hold(w, &holders, known, rv_reads(instruction));
    const ph_value *result = rv_lift_result(&w->lifter, instruction);
    rv_instruction selected;
    if (result->op == PH_OP_CONSTANT && known->constant >> instruction->rd & 1 &&
        result->lanes[0] == (uint64_t)known->numbers[instruction->rd])
        selected = (rv_instruction){.op = RV_ADDI, .rs1 = instruction->rd};
    else if (instruction->op == RV_LI ||
             !rv_select(result, &holders, work->function->extensions, &selected))
        return false;
    bool is_plain = selected.op == RV_LI ? rv_fits_immediate(selected.immediate)
                                         : selected.op == RV_ADDI && !selected.immediate;
    if (!is_plain || !permit(work, instruction->start))
        return false;
    install(instruction, selected);
    return true;
}

/* The one instruction that reads what the one at `i` computes. It also gives what is written on
 * the way there. */
static rv_instruction *sole_reader(const rv_peepholes *work, uint32_t n, uint32_t i,
                                   rv_registers *written)
{
    rv_instruction *code = work->flow.code;
    rv_register result = code[i].rd;
    for (uint32_t at = i + 1; at < work->flow.blocks[n].end && at <= i + RV_FARTHEST_LOOK; at++) {
        if (rv_shape_of(&code[at]) == RV_SHAPE_CALL)
            break;
        if (rv_reads(&code[at]) >> result & 1)
            return rv_has_meaning(&code[at]) &&
                           (code[at].rd == result || !rv_may_be_read(work, n, at + 1, result))
                       ? &code[at]
                       : NULL;
        if (code[at].rd == result)
            break;
        *written |= rv_may_write(&code[at]);
    }
    return NULL;
}

static bool adds_a_number(const rv_instruction *instruction)
{
    return (instruction->op == RV_ADDI || instruction->op == RV_ADDIW) && instruction->immediate;
}

static bool fold_pair(const rv_peepholes *work, uint32_t n, uint32_t i, const knowledge *known)
{
    rv_instruction *feeder = &work->flow.code[i];
    rv_registers written = 0;
    rv_instruction *reader =
        work->flow.reserved >> feeder->rd & 1 ? NULL : sole_reader(work, n, i, &written);
    if (!reader || rv_reads(feeder) & written)
        return false;
    rv_registers others = rv_reads(reader) & ~rv_reads(feeder) & ~RV_BIT(feeder->rd);
    /* No instruction has three operands. */
    rv_registers unknown = (rv_reads(feeder) | others) & ~known->constant & ~RV_BIT(RV_ZERO);
    if (__builtin_popcountll(unknown) + (adds_a_number(feeder) != adds_a_number(reader)) > 2)
        return false;
    window *w = work->optimizer->window;
    rv_holders holders = {0};
    clear(w);
    hold(w, &holders, known, rv_reads(feeder) | (others & ~written));
    /* The reader's other source may have changed since what is known was true. */
    hold(w, &holders, &(knowledge){.doubts = RV_EVERY_DOUBT}, others & written);
    w->lifter.values.of[feeder->rd] = rv_lift_result(&w->lifter, feeder);
    const ph_value *result = rv_lift_result(&w->lifter, reader);

    rv_instruction selected;
    if (!rv_select(result, &holders, work->function->extensions, &selected) ||
        !permit(work, reader->start))
        return false;
    rv_delete(feeder);
    install(reader, selected);
    return true;
}

static void learn(knowledge *known, const rv_instruction *instruction, rv_registers reserved)
{
    known->doubts = rv_doubts_after(instruction, known->doubts, reserved);
    known->constant &= rv_shape_of(instruction) == RV_SHAPE_CALL ? 0 : ~rv_may_write(instruction);
    if (instruction->op == RV_LI && instruction->rd != RV_ZERO) {
        known->constant |= RV_BIT(instruction->rd);
        known->numbers[instruction->rd] = instruction->immediate;
    }
}

bool rv_simplify(const rv_peepholes *work)
{
    const rv_flow *flow = &work->flow;
    if (!work->optimizer->window)
        work->optimizer->window = new_window(work->optimizer);
    const rv_doubts *doubts = rv_solve_forward(flow, rv_doubts_after, RV_EVERY_DOUBT);
    bool changed = false;
    knowledge known;
    for (uint32_t n = 0; n < flow->count; n++) {
        known.doubts = n && !flow->blocks[n].predecessor_count ? RV_EVERY_DOUBT : doubts[n];
        known.constant = 0;
        for (uint32_t i = flow->blocks[n].first; i < flow->blocks[n].end; i++) {
            rv_instruction *instruction = &flow->code[i];
            if (rv_has_meaning(instruction) && may_fold_alone(instruction, &known))
                changed |= fold_alone(work, instruction, &known);
            if (rv_has_meaning(instruction) && !rv_is_move(instruction))
                changed |= fold_pair(work, n, i, &known);
            learn(&known, instruction, flow->reserved);
        }
    }
    return changed;
}
