/* Applies the window rules, the user's among them, to the steps of each block. */
#include "ir/constant.h"
#include "targets/teal/optimize/cost/price.h"
#include "targets/teal/optimize/passes.h"

/* Of a window that may be tried; no rule's can be longer. */
enum { LONGEST = PH_MAX_RULE_NODES };

typedef struct {
    teal_graph *graph;
    teal_rule_engine *engine;
    teal_block *block;
    PH_VECTOR(ph_stack_instruction) code; /* for each step */
    /* Bit n: the value n below the top is a number. */
    uint64_t numbers;
    uint32_t height;
} matcher;

static const struct {
    teal_op opcode;
    ph_stack_op move;
} moves[] = {
    {TEAL_POP, PH_STACK_POP},         {TEAL_DIG, PH_STACK_DIG},   {TEAL_COVER, PH_STACK_COVER},
    {TEAL_UNCOVER, PH_STACK_UNCOVER}, {TEAL_BURY, PH_STACK_BURY},
};

static ph_stack_instruction translate(const teal_rule_engine *engine, const teal_step *step)
{
    ph_stack_instruction out = {.kind = PH_WINDOW_MOVE};
    if (step->op == TEAL_INT && teal_is_literal(step)) {
        out.code = PH_STACK_PUSH;
        out.pushed = ph_splat(engine->module, engine->number_type, step->constant->number);
    } else if (teal_is_dup(step) || teal_is_swap(step)) {
        out.code = teal_is_dup(step) ? PH_STACK_DUP : PH_STACK_SWAP;
    } else if (teal_is_move(step)) {
        for (size_t i = 0; i < PH_COUNT_OF(moves); i++)
            out.code = moves[i].opcode == step->op ? (uint8_t)moves[i].move : out.code;
        out.number = step->op == TEAL_POP ? 0 : (uint8_t)step->depth;
    } else {
        ph_op op = teal_operator_of(step->op);
        out.kind = op == PH_OP_OPAQUE ? PH_WINDOW_OTHER : PH_WINDOW_OPERATOR;
        out.code = (uint8_t)op;
    }
    return out;
}

/* Returns false if TEAL has no such instruction. */
static bool translate_back(teal_graph *graph, const ph_stack_instruction *in, teal_origin source,
                           teal_step *step)
{
    if (in->kind == PH_WINDOW_OPERATOR) {
        *step = teal_make_step(teal_opcode_of(in->code), source);
        return step->op != TEAL_NOTHING;
    }
    if (in->code == PH_STACK_PUSH)
        *step = teal_make_push(teal_uint(graph->program, in->pushed->lanes[0]), source);
    else if (in->code == PH_STACK_DUP)
        *step = teal_make_move(TEAL_DIG, 0, source);
    else if (in->code == PH_STACK_SWAP)
        *step = teal_make_move(TEAL_UNCOVER, 1, source);
    for (size_t i = 0; i < PH_COUNT_OF(moves); i++)
        if (moves[i].move == in->code)
            *step = teal_make_move(moves[i].opcode, in->number, source);
    return true;
}

/* A move other than `dig` makes it forget the types of all that it reaches. */
static void advance(matcher *m, const teal_step *step)
{
    teal_stack_use use = teal_step_use(step);
    m->height += use.gives - use.takes;
    if (step->op == TEAL_DIG) {
        m->numbers = m->numbers << 1 | (step->depth < 64 && m->numbers >> step->depth & 1);
        return;
    }
    m->numbers = use.takes >= 64 ? 0 : m->numbers >> use.takes;
    for (uint32_t n = 0; n < use.gives; n++)
        m->numbers = m->numbers << 1 | teal_gives_number(step, n);
    m->numbers &= ph_width_mask(m->height);
}

static bool may_raise_stack(const teal_step *steps, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (teal_step_use(&steps[i]).gives > teal_step_use(&steps[i]).takes)
            return true;
    return false;
}

/* Returns how many steps it replaced, with `*count` that it puts in `steps`. */
static uint32_t match_at(matcher *m, uint32_t at, teal_step *steps, uint32_t *count)
{
    const teal_step *old = &m->block->steps.items[at];
    ph_window window;
    window.next = 0;
    while (ph_match_window(&m->engine->windows, m->code.items + at, m->code.count - at,
                           (ph_stack_facts){m->height, m->numbers}, &window)) {
        *count = 0;
        while (*count < window.count &&
               translate_back(m->graph, &window.result[*count], old->source, &steps[*count]))
            ++*count;
        if (*count == window.count &&
            !(m->block->routine->is_tight && may_raise_stack(steps, *count)) &&
            teal_is_better(m->graph, teal_price_of(m->graph, steps, *count),
                           teal_price_of(m->graph, old, window.matched)) &&
            ph_permit_rule(m->graph->selection, window.rule, teal_position_of(old->source)))
            return window.matched;
    }
    return 0;
}

static bool apply_to_block(matcher *m, teal_block *block, teal_steps *out)
{
    ph_arena *scratch = &m->graph->scratch;
    m->block = block;
    m->code.count = out->count = 0;
    m->numbers = 0;
    m->height = block->need;
    for (uint32_t at = 0; at < block->steps.count; at++)
        TEAL_PUSH(scratch, m->code, translate(m->engine, &block->steps.items[at]));
    bool changed = false;
    for (uint32_t at = 0; at < m->code.count;) {
        teal_step steps[LONGEST];
        uint32_t count = 0;
        uint32_t matched =
            m->code.items[at].kind == PH_WINDOW_OTHER ? 0 : match_at(m, at, steps, &count);
        changed |= matched > 0;
        if (matched == 0) {
            steps[0] = block->steps.items[at];
            matched = count = 1;
        }
        for (uint32_t i = 0; i < count; i++) {
            advance(m, &steps[i]);
            if (steps[i].op != TEAL_NOTHING)
                TEAL_PUSH(scratch, *out, steps[i]);
        }
        at += matched;
    }
    if (changed)
        teal_splice(m->graph, block, 0, block->steps.count, out->items, out->count);
    return changed;
}

bool teal_apply_windows(teal_graph *graph, teal_rule_engine *rules)
{
    matcher m = {.graph = graph, .engine = rules};
    teal_steps out = {0};
    bool changed = false;
    TEAL_EACH_BLOCK (block, graph)
        if (!block->routine->is_frozen && rules->windows.rules.count)
            changed |= apply_to_block(&m, block, &out);
    return changed;
}
