/* Shorter ways to work on byte strings, and opcodes that take a constant as an immediate. The rule
 * language has no byte strings, so these are tested rather than proven. */
#include "targets/teal/optimize/values/rewriter.h"

/* `op` is what the rewrite needs the version to have, or TEAL_NOTHING. */
static bool may_use(teal_rewriter *r, teal_op op, const teal_step *step)
{
    return teal_has_op(r->graph->program, op) &&
           teal_may_rewrite(r, TEAL_PASS_SIMPLIFY, step->source);
}

/* Whether the value is a number that fits an immediate, and dropping it saves its push. */
static bool is_immediate(const teal_rewriter *r, uint32_t depth)
{
    const teal_facts *facts = teal_facts_at(r, depth);
    return teal_is_number_in(facts, 0, UINT8_MAX) && teal_is_known(facts) &&
           teal_drop_saves(r, depth).cost > 0;
}

static uint8_t immediate_at(const teal_rewriter *r, uint32_t depth)
{
    return (uint8_t)teal_facts_at(r, depth)->low;
}

static void feed_with(teal_rewriter *r, teal_op op, uint32_t first, uint32_t second,
                      const teal_step *from)
{
    teal_step step = teal_make_step(op, from->source);
    step.immediates[0] = (uint8_t)first;
    step.immediates[1] = (uint8_t)second;
    teal_feed(r, step);
}

static teal_op reader_of(uint64_t length)
{
    switch (length) {
    case 1: return TEAL_GETBYTE;
    case 2: return TEAL_EXTRACT_UINT16;
    case 4: return TEAL_EXTRACT_UINT32;
    case 8: return TEAL_EXTRACT_UINT64;
    default: return TEAL_NOTHING;
    }
}

static bool rewrite_btoi(teal_rewriter *r, const teal_step *step)
{
    teal_step last = *teal_recent(r, 0);
    if (last.op == TEAL_ITOB && last.is_safe && may_use(r, TEAL_NOTHING, step)) {
        teal_retract(r, 1);
        return true;
    }
    teal_op reader = reader_of(last.immediates[1]);
    if (last.op == TEAL_EXTRACT && reader != TEAL_NOTHING && !r->block->routine->is_tight &&
        may_use(r, reader, step)) {
        teal_retract(r, 1);
        teal_feed(r, teal_make_push(teal_uint(r->graph->program, last.immediates[0]), last.source));
        teal_feed_op(r, reader, step->source);
        return true;
    }
    const teal_step *length = teal_recent(r, 1);
    if (last.op != TEAL_EXTRACT3 || length->op != TEAL_INT || !teal_is_literal(length))
        return false;
    reader = reader_of(length->constant->number);
    if (reader == TEAL_NOTHING || !may_use(r, reader, step))
        return false;
    teal_retract(r, 2);
    teal_feed_op(r, reader, step->source);
    return true;
}

/* `extract3` with a length of 0 is the empty string, where `extract` would take all the rest. */
static bool rewrite_range(teal_rewriter *r, const teal_step *step)
{
    if (!is_immediate(r, 0) || !is_immediate(r, 1))
        return false;
    uint8_t start = immediate_at(r, 1);
    uint8_t second = immediate_at(r, 0);
    teal_op op = step->op == TEAL_EXTRACT3 ? TEAL_EXTRACT : TEAL_SUBSTRING;
    if ((op == TEAL_EXTRACT ? second == 0 : second < start) || !may_use(r, op, step))
        return false;
    teal_drop(r, 0, step->source);
    teal_drop(r, 0, step->source);
    feed_with(r, op, start, second, step);
    return true;
}

/* A substring that ends at the string's own length. */
static bool rewrite_suffix(teal_rewriter *r, const teal_step *step)
{
    if (teal_recent(r, 0)->op != TEAL_LEN || !is_immediate(r, 1))
        return false;
    const teal_cell *measured = teal_recent_operand(r, 0, 0);
    uint8_t start = immediate_at(r, 1);
    if (measured->value != teal_cell_at(r, 2)->value || !measured->is_free ||
        !may_use(r, TEAL_EXTRACT, step))
        return false;
    teal_retract(r, 1);
    teal_drop(r, 0, step->source);
    teal_drop(r, 0, step->source);
    feed_with(r, TEAL_EXTRACT, start, 0, step);
    return true;
}

/* Two extracts are one if the second checks no less of the string than the first did. */
static bool rewrite_extract(teal_rewriter *r, const teal_step *step)
{
    const teal_facts *string = teal_facts_at(r, 0);
    uint32_t start = step->immediates[0];
    uint32_t length = step->immediates[1];
    if (start == 0 && string->kind == TEAL_IS_STRING &&
        (length == 0 || (string->low == length && string->high == length)))
        return may_use(r, TEAL_NOTHING, step);

    const teal_step *inner = teal_recent(r, 0);
    if (inner->op != TEAL_EXTRACT || inner->immediates[0] + start > UINT8_MAX)
        return false;
    uint32_t inner_length = inner->immediates[1];
    if (inner_length) {
        if (start >= inner_length)
            return false;
        length = length ? length : inner_length - start;
        if (start + length > inner_length || (start + length < inner_length && !inner->is_safe))
            return false;
    }
    start += inner->immediates[0];
    if (!may_use(r, TEAL_EXTRACT, step))
        return false;
    teal_retract(r, 1);
    feed_with(r, TEAL_EXTRACT, start, length, step);
    return true;
}

/* A read at a constant place in the rest of a string. */
static bool rewrite_read(teal_rewriter *r, const teal_step *step)
{
    const teal_step *rest = teal_recent(r, 1);
    if (rest->op != TEAL_EXTRACT || rest->immediates[1] != 0 || teal_recent(r, 0)->op != TEAL_INT ||
        !is_immediate(r, 0))
        return false;
    uint64_t place = (uint64_t)rest->immediates[0] + immediate_at(r, 0);
    if (!may_use(r, step->op, step))
        return false;
    teal_retract(r, 2);
    teal_feed(r, teal_make_push(teal_uint(r->graph->program, place), step->source));
    teal_feed(r, *step);
    return true;
}

static bool is_empty(const teal_facts *facts)
{
    return facts->kind == TEAL_IS_STRING && facts->high == 0;
}

/* Appending two constants in turn is appending one. */
static bool join_appended(teal_rewriter *r, const teal_step *step)
{
    const teal_step *first = teal_recent(r, 2);
    const teal_step *second = teal_recent(r, 0);
    if (first->op != TEAL_BYTE || teal_recent(r, 1)->op != TEAL_CONCAT || second->op != TEAL_BYTE)
        return false;
    const teal_constant *parts[] = {first->constant, second->constant};
    const teal_constant *joined[TEAL_MOST_RESULTS];
    teal_instruction concat = teal_instruction_of(step);
    if (teal_fold(r->graph->program, &concat, parts, joined) != TEAL_FOLDED ||
        teal_push_bytes(r->graph, joined[0]) > teal_price_of(r->graph, first, 3).bytes ||
        !may_use(r, TEAL_CONCAT, step))
        return false;
    teal_step push = teal_make_push(joined[0], first->source);
    teal_retract(r, 3);
    teal_feed(r, push);
    teal_feed(r, *step);
    return true;
}

static bool rewrite_concat(teal_rewriter *r, const teal_step *step)
{
    for (uint32_t depth = 0; depth < 2; depth++) {
        const teal_facts *other = teal_facts_at(r, 1 - depth);
        if (is_empty(teal_facts_at(r, depth)) && other->kind == TEAL_IS_STRING &&
            other->high <= TEAL_STRING_LIMIT && teal_drop_saves(r, depth).cost > 0 &&
            may_use(r, TEAL_SWAP, step)) {
            teal_drop(r, depth, step->source);
            return true;
        }
    }
    return join_appended(r, step);
}

/* An opcode that takes a number from the stack, and its twin that has it as an immediate. */
static const struct {
    teal_op from, to;
    uint8_t depth; /* of the number */
    uint8_t place; /* among the immediates */
} twins[] = {
    {TEAL_REPLACE3, TEAL_REPLACE2, 1, 0}, {TEAL_LOADS, TEAL_LOAD, 0, 0},
    {TEAL_STORES, TEAL_STORE, 1, 0},      {TEAL_TXNAS, TEAL_TXNA, 0, 1},
    {TEAL_GTXNS, TEAL_GTXN, 0, 0},        {TEAL_GTXNSA, TEAL_GTXNA, 0, 0},
    {TEAL_GTXNAS, TEAL_GTXNA, 0, 2},      {TEAL_GTXNSAS, TEAL_GTXNSA, 0, 1},
    {TEAL_ITXNAS, TEAL_ITXNA, 0, 1},      {TEAL_ARGS, TEAL_ARG, 0, 0},
};

static bool use_twin(teal_rewriter *r, const teal_step *step)
{
    size_t n = 0;
    while (n < PH_COUNT_OF(twins) && twins[n].from != step->op)
        n++;
    if (n == PH_COUNT_OF(twins) || !is_immediate(r, twins[n].depth) ||
        !may_use(r, twins[n].to, step))
        return false;
    teal_step twin = teal_make_step(twins[n].to, step->source);
    uint8_t number = immediate_at(r, twins[n].depth);
    if (twin.op == TEAL_LOAD || twin.op == TEAL_STORE) {
        twin.slot = number;
    } else {
        for (unsigned to = 0, from = 0; to < PH_COUNT_OF(twin.immediates); to++)
            twin.immediates[to] = to == twins[n].place ? number : step->immediates[from++];
    }
    teal_drop(r, twins[n].depth, step->source);
    teal_feed(r, twin);
    return true;
}

/* Only a step of the block itself is followed by the upcoming ones. */
static bool comes_next(const teal_rewriter *r, const teal_op *ops, size_t count)
{
    if (r->nesting != 1 || (size_t)(r->end - r->upcoming) < count)
        return false;
    for (size_t i = 0; i < count; i++)
        if (ops[i] == TEAL_SWAP ? !teal_is_swap(&r->upcoming[i]) : r->upcoming[i].op != ops[i])
            return false;
    return true;
}

/* Whether a number that is known to be 0 lies at that depth, and is free to drop. */
static bool is_spare_zero(const teal_rewriter *r, uint32_t depth)
{
    return is_immediate(r, depth) && immediate_at(r, depth) == 0;
}

/* A division of two words by one, with a check that the quotient fits one. */
static bool rewrite_wide_division(teal_rewriter *r, const teal_step *step)
{
    static const teal_op check[] = {TEAL_POP, TEAL_POP, TEAL_SWAP, TEAL_NOT, TEAL_ASSERT};
    if (!comes_next(r, check, PH_COUNT_OF(check)) || !is_spare_zero(r, 1) ||
        !may_use(r, TEAL_DIVW, step))
        return false;
    r->upcoming += PH_COUNT_OF(check);
    teal_step divide = teal_make_step(TEAL_DIVW, step->source);
    divide.source = r->upcoming[-1].source;
    teal_drop(r, 1, step->source);
    teal_feed(r, divide);
    return true;
}

/* A read of the running application's global, without regard to whether it exists. */
static bool rewrite_own_global(teal_rewriter *r, const teal_step *step)
{
    static const teal_op pop[] = {TEAL_POP};
    if (!comes_next(r, pop, 1) || !is_spare_zero(r, 1) || !may_use(r, TEAL_SWAP, step))
        return false;
    r->upcoming++;
    teal_drop(r, 1, step->source);
    teal_feed_op(r, TEAL_APP_GLOBAL_GET, step->source);
    return true;
}

bool teal_rewrite_idiom(teal_rewriter *r, const teal_step *step)
{
    switch (step->op) {
    case TEAL_BTOI: return rewrite_btoi(r, step);
    case TEAL_EXTRACT: return rewrite_extract(r, step);
    case TEAL_EXTRACT3: return rewrite_range(r, step);
    case TEAL_SUBSTRING3: return rewrite_range(r, step) || rewrite_suffix(r, step);
    case TEAL_GETBYTE:
    case TEAL_EXTRACT_UINT16:
    case TEAL_EXTRACT_UINT32:
    case TEAL_EXTRACT_UINT64: return rewrite_read(r, step);
    case TEAL_CONCAT: return rewrite_concat(r, step);
    case TEAL_DIVMODW: return rewrite_wide_division(r, step);
    case TEAL_APP_GLOBAL_GET_EX: return rewrite_own_global(r, step);
    default: return use_twin(r, step);
    }
}
