#include "targets/teal/optimize/values/rewriter.h"

enum { MOST_NESTING = 48, FARTHEST_COPY = 24 };

/* What is known of a step before it is kept. */
typedef struct {
    teal_stack_use use;
    teal_number *operands[TEAL_MOST_ARGUMENTS];
    teal_number *results;
    teal_facts facts[TEAL_MOST_RESULTS];
    teal_prospect prospect;
} forecast;

static ph_arena *scratch(const teal_rewriter *r)
{
    return &r->graph->scratch;
}

void teal_start_block(teal_rewriter *r, teal_block *block)
{
    r->block = block;
    r->upcoming = block->steps.items;
    r->end = block->steps.count ? r->upcoming + block->steps.count : r->upcoming;
    r->steps.count = r->footprints.count = r->cells.count = r->stack.count = 0;
    r->has_failed = false;
}

static void push_cell(teal_rewriter *r, teal_cell cell)
{
    TEAL_PUSH(scratch(r), r->stack, r->cells.count);
    TEAL_PUSH(scratch(r), r->cells, cell);
}

void teal_push_value(teal_rewriter *r, teal_number *value)
{
    push_cell(r, (teal_cell){.value = value});
}

const teal_step *teal_recent(const teal_rewriter *r, uint32_t back)
{
    static const teal_step nothing = {.op = TEAL_NOTHING};
    return back < r->steps.count ? &r->steps.items[r->steps.count - 1 - back] : &nothing;
}

const teal_cell *teal_recent_operand(const teal_rewriter *r, uint32_t back, unsigned n)
{
    return &r->cells.items[r->footprints.items[r->steps.count - 1 - back].operands[n]];
}

bool teal_may_rewrite(teal_rewriter *r, teal_pass pass, teal_origin source)
{
    if (r->has_failed || !teal_permit(r->graph, pass, source))
        return false;
    r->changed = true;
    return true;
}

void teal_retract(teal_rewriter *r, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        const teal_step *step = &PH_POP(r->steps);
        const teal_footprint *footprint = &PH_POP(r->footprints);
        teal_stack_use use = teal_step_effect(step);
        r->stack.count -= use.gives;
        for (uint32_t n = 0; n < use.takes; n++)
            r->stack.items[r->stack.count++] = footprint->operands[n];
        teal_forget_since(&r->numbering, footprint->lesson_count);
    }
}

static void keep_move(teal_rewriter *r, teal_step step)
{
    step.value = 0;
    TEAL_PUSH(scratch(r), r->steps, step);
    TEAL_PUSH(scratch(r), r->footprints,
              (teal_footprint){.lesson_count = r->numbering.lessons.count});
    if (step.op == TEAL_DIG)
        push_cell(r, (teal_cell){teal_cell_at(r, step.depth)->value, r->steps.count - 1,
                                 r->steps.count, true});
    else
        r->stack.count = teal_apply_move(&step, r->stack.items, r->stack.count);
}

static void foresee(teal_rewriter *r, const teal_step *step, forecast *f)
{
    f->use = teal_step_use(step);
    teal_facts arguments[TEAL_MOST_ARGUMENTS];
    for (uint32_t i = 0; i < f->use.takes && i < TEAL_MOST_ARGUMENTS; i++) {
        f->operands[i] = teal_cell_at(r, f->use.takes - 1 - i)->value;
        arguments[i] = f->operands[i]->facts;
    }
    f->results = teal_number_step(&r->numbering, step, f->operands);
    f->facts[0] = (teal_facts){0};
    f->prospect =
        step->op == TEAL_CALLSUB ? TEAL_MAY_FAIL : teal_infer(r->graph, step, arguments, f->facts);
    /* A value that came out of a slot or a global says nothing about the step that fetched it. */
    if (f->prospect == TEAL_MAY_FAIL && f->results->is_computed && f->results->op == step->op)
        f->prospect = TEAL_SUCCEEDS;
    if (f->use.gives == 1)
        f->facts[0] = teal_both_facts(&f->results->facts, &f->facts[0]);
}

/* The cell of a step's only result, from those of its operands. */
static teal_cell result_cell(const teal_rewriter *r, const teal_step *step, const forecast *f)
{
    teal_cell cell = {f->results, r->steps.count, r->steps.count + 1, teal_is_removable(step)};
    bool is_closed = f->use.gives == 1 && f->use.takes <= TEAL_MOST_OPERANDS &&
                     !teal_step_writes(step) && !teal_is_pushed_template(step);
    for (uint32_t depth = 0; is_closed && depth < f->use.takes; depth++) {
        const teal_cell *operand = teal_cell_at(r, depth);
        is_closed = operand->end && operand->end == cell.start;
        cell.start = operand->start;
        cell.is_free &= operand->is_free;
    }
    return is_closed ? cell : (teal_cell){.value = f->results};
}

static void learn_from_call(teal_rewriter *r, const teal_routine *callee, teal_number *results)
{
    teal_summary *summary = &r->summaries[callee->number];
    bool is_first = !summary->arguments;
    if (is_first)
        summary->arguments = PH_RAW_ARRAY(scratch(r), teal_facts, callee->takes);
    for (uint32_t depth = 0; depth < callee->takes; depth++) {
        const teal_facts *facts = teal_facts_at(r, depth);
        summary->arguments[depth] =
            is_first ? *facts : teal_either_facts(&summary->arguments[depth], facts);
    }
    for (uint32_t i = 0; summary->is_done && summary->results && i < callee->gives; i++)
        teal_learn_facts(&r->numbering, &results[i], summary->results[callee->gives - 1 - i]);
}

static void learn_from(teal_rewriter *r, const teal_step *step, const forecast *f)
{
    teal_numbering *n = &r->numbering;
    if (step->op == TEAL_CALLSUB) {
        learn_from_call(r, step->callee, f->results);
    } else {
        for (uint32_t i = 0; i < f->use.takes; i++)
            teal_learn_facts(n, f->operands[i],
                             teal_facts_of_type(teal_opcodes[step->op].arguments[i]));
        for (uint32_t i = 0; i < f->use.gives; i++)
            teal_learn_facts(n, &f->results[i], f->facts[i]);
    }
    if (step->op == TEAL_ASSERT)
        teal_assume(n, f->operands[0], true);
    if (f->results->op == step->op)
        teal_learn_computed(n, f->results);
    teal_change_memory(n, step, f->operands);
}

static void note_reach(teal_step *step, const teal_facts *slot)
{
    bool is_bounded = teal_is_number_in(slot, 0, UINT8_MAX);
    step->spared.first = is_bounded ? (uint8_t)slot->low : 0;
    step->spared.last = is_bounded ? (uint8_t)(UINT8_MAX - slot->high) : 0;
}

static void keep(teal_rewriter *r, teal_step step, const forecast *f)
{
    step.is_safe = f->prospect == TEAL_SUCCEEDS;
    teal_cell cell = result_cell(r, &step, f);
    step.value = f->use.gives == 1 && !teal_is_push(&step) ? f->results->id : 0;
    if (step.op == TEAL_LOADS || step.op == TEAL_STORES)
        note_reach(&step, &f->operands[0]->facts);
    teal_footprint footprint = {.lesson_count = r->numbering.lessons.count, .takes_numbers = true};
    for (uint32_t i = 0; i < f->use.takes && i < TEAL_MOST_OPERANDS; i++) {
        footprint.operands[i] = r->stack.items[r->stack.count - f->use.takes + i];
        footprint.takes_numbers &= f->operands[i]->facts.kind == TEAL_IS_NUMBER;
    }
    TEAL_PUSH(scratch(r), r->steps, step);
    TEAL_PUSH(scratch(r), r->footprints, footprint);
    learn_from(r, &step, f);
    r->stack.count -= f->use.takes;
    for (uint32_t i = 0; i < f->use.gives; i++) {
        cell.value = &f->results[i];
        push_cell(r, cell);
    }
}

teal_price teal_drop_saves(const teal_rewriter *r, uint32_t depth)
{
    const teal_cell *cell = teal_cell_at(r, depth);
    /* Only the last steps can be taken back here. The rest are left to the dead-code pass. */
    bool is_last = cell->end == r->steps.count;
    if (!cell->is_free || (!is_last && !r->graph->is_on[TEAL_PASS_DEAD_CODE]))
        return (teal_price){-1 - (int32_t)depth, -1 - (int32_t)depth};
    return teal_price_of(r->graph, r->steps.items + cell->start, cell->end - cell->start);
}

void teal_drop(teal_rewriter *r, uint32_t depth, teal_origin source)
{
    if (r->has_failed)
        return;
    const teal_cell *cell = teal_cell_at(r, depth);
    if (depth == 0 && cell->is_free && cell->end == r->steps.count) {
        teal_retract(r, cell->end - cell->start);
        return;
    }
    if (depth)
        keep_move(r, teal_make_move(TEAL_UNCOVER, depth, source));
    keep_move(r, teal_make_step(TEAL_POP, source));
}

static bool fold(teal_rewriter *r, const teal_step *step, const forecast *f)
{
    if (f->use.gives != 1 || f->prospect != TEAL_SUCCEEDS || !teal_is_known(&f->facts[0]) ||
        teal_step_writes(step))
        return false;
    teal_step push = teal_make_push(teal_constant_of(r->graph->program, f->facts), step->source);
    teal_price before = teal_price_of(r->graph, step, 1);
    for (uint32_t depth = 0; depth < f->use.takes; depth++)
        before = teal_add_prices(before, teal_drop_saves(r, depth));
    teal_price after = teal_price_of(r->graph, &push, 1);
    if (!teal_is_better(r->graph, after, before) ||
        !teal_may_rewrite(r, TEAL_PASS_FOLDING, step->source))
        return false;
    for (uint32_t i = 0; i < f->use.takes; i++)
        teal_drop(r, 0, step->source);
    teal_feed(r, push);
    return true;
}

/* A copy of a constant or a field costs no less than a new one, and keeps its original alive. */
static bool fetch_afresh(teal_rewriter *r, const teal_step *step, const teal_number *value)
{
    teal_step fresh = teal_make_step(value->op, step->source);
    const teal_constant *constant = teal_constant_of(r->graph->program, &value->facts);
    if (constant)
        fresh = teal_make_push(constant, step->source);
    else if ((value->op == TEAL_TXN || value->op == TEAL_GLOBAL) && value->is_computed)
        fresh.immediates[0] = (uint8_t)(value->key >> 8);
    else
        return false;
    if (teal_price_of(r->graph, &fresh, 1).bytes > TEAL_DIG_BYTES ||
        !teal_may_rewrite(r, TEAL_PASS_FORWARDING, step->source))
        return false;
    teal_feed(r, fresh);
    return true;
}

/* `store n; load n` is `dup; store n`. */
static bool forward_store(teal_rewriter *r, const teal_step *load)
{
    teal_step store = *teal_recent(r, 0);
    if (store.op != TEAL_STORE || store.slot != load->slot || r->block->routine->is_tight ||
        !teal_slot_set_has(&r->graph->program->kept_slots, load->slot) ||
        !teal_may_rewrite(r, TEAL_PASS_FORWARDING, load->source))
        return false;
    teal_retract(r, 1);
    keep_move(r, teal_make_move(TEAL_DIG, 0, load->source));
    teal_feed(r, store);
    return true;
}

/* Replaces the steps that have just computed a value with a copy of it from the stack. */
static void copy_from_stack(teal_rewriter *r)
{
    const teal_cell *top = teal_cell_at(r, 0);
    teal_origin source = teal_recent(r, 0)->source;
    if (!top->is_free || teal_is_push(teal_recent(r, 0)))
        return;
    for (uint32_t depth = 1; depth < r->stack.count && depth <= FARTHEST_COPY; depth++) {
        if (teal_cell_at(r, depth)->value != top->value)
            continue;
        teal_step dig = teal_make_move(TEAL_DIG, depth - 1, source);
        if (teal_is_better(r->graph, teal_price_of(r->graph, &dig, 1), teal_drop_saves(r, 0)) &&
            teal_may_rewrite(r, TEAL_PASS_REUSE, source)) {
            teal_drop(r, 0, source);
            keep_move(r, dig);
        }
        return;
    }
}

static bool rewrite(teal_rewriter *r, const teal_step *step, const forecast *f)
{
    if (f->prospect == TEAL_FAILS) {
        if (!teal_may_rewrite(r, TEAL_PASS_FOLDING, step->source))
            return false;
        r->has_failed = true;
        r->failure = step->op == TEAL_ASSERT ? step->source : teal_derived(step->source);
        return true;
    }
    if (step->op == TEAL_LOAD)
        return fetch_afresh(r, step, f->results) || forward_store(r, step);
    return f->use.takes + f->use.gives > 0 && !teal_is_push(step) &&
           (fold(r, step, f) || teal_rewrite_condition(r, step) || teal_rewrite_idiom(r, step) ||
            teal_rewrite_by_rules(r, step));
}

static void feed(teal_rewriter *r, teal_step step)
{
    bool may_rewrite = r->nesting < MOST_NESTING;
    if (teal_is_move(&step)) {
        if (!may_rewrite || step.op != TEAL_DIG || step.depth == 0 ||
            !fetch_afresh(r, &step, teal_cell_at(r, step.depth)->value))
            keep_move(r, step);
        return;
    }
    if (may_rewrite && (step.op == TEAL_ASSERT || step.op == TEAL_NOT || step.op == TEAL_AND ||
                        step.op == TEAL_OR || step.op == TEAL_SELECT))
        teal_simplify_truth(r);
    if (r->has_failed)
        return;
    forecast f;
    foresee(r, &step, &f);
    if (may_rewrite && rewrite(r, &step, &f))
        return;
    keep(r, step, &f);
    if (f.use.gives == 1)
        copy_from_stack(r);
}

void teal_feed(teal_rewriter *r, teal_step step)
{
    if (r->has_failed || step.op == TEAL_NOTHING)
        return;
    r->nesting++;
    feed(r, step);
    r->nesting--;
}

void teal_feed_op(teal_rewriter *r, teal_op op, teal_origin source)
{
    teal_feed(r, teal_make_step(op, source));
}
