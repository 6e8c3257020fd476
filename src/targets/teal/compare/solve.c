/* Works back from a wanted value to a fact, by guessing at the inverse of each step. A wrong guess
 * costs only a run. */
#include "targets/teal/compare/search.h"
#include "targets/teal/transaction_names.h"

typedef struct {
    teal_search *s;
    const teal_side *side;
    const teal_trace_step *step;
    teal_value present, wanted;
} problem;

static bool want_number(const problem *p, unsigned n, uint64_t number)
{
    return teal_want(p->s, p->side, p->step->arguments[n], teal_number_value(number));
}

/* Which of the first two arguments to change. The one that the run came to know later is less
 * likely to spoil what has gone well. */
static unsigned choose_argument(const problem *p)
{
    const teal_value *in = p->step->arguments;
    if (!in[0].source || !in[1].source)
        return !in[0].source;
    const teal_trace_step *steps = p->side->trace.steps.items;
    return (steps[in[1].source].youngest > steps[in[0].source].youngest) != teal_one_in(p->s, 4);
}

/* The running transaction stays within its group. */
static void fit_group(teal_search *s, const teal_fact *changed)
{
    teal_key size_key = {.kind = TEAL_FACT_GLOBAL, .field = TEAL_FIELD_GLOBAL_GROUP_SIZE};
    teal_key index_key = {.kind = TEAL_FACT_TXN, .field = TEAL_FIELD_TXN_GROUP_INDEX};
    if (changed->key.field != size_key.field)
        return;
    teal_value *index = &teal_learn(&s->scenario, &index_key)->value;
    if (index->number >= changed->value.number)
        index->number = changed->value.number - 1;
}

static bool set_fact(const problem *p)
{
    teal_fact *fact = p->step->fact;
    teal_shape shape = teal_shape_of(&fact->key);
    teal_value wanted = p->wanted;
    if (!wanted.bytes && shape.type == 'i' && wanted.number > shape.most)
        wanted.number = shape.most;
    if (!teal_fits(shape, wanted) || teal_same_value(wanted, p->present))
        return false;
    teal_set_fact(&p->s->scenario.facts, &fact->key, wanted);
    fit_group(p->s, fact);
    return true;
}

static bool solve_type_name(const problem *p)
{
    unsigned type = teal_type_named(teal_bytes_of(p->wanted));
    return want_number(p, 0, type < TEAL_TYPE_COUNT ? type : teal_pick(p->s, TEAL_TYPE_COUNT));
}

/* A big number, as far as it fits. */
static uint64_t magnitude(teal_value value)
{
    if (!value.bytes)
        return value.number;
    size_t size = value.number < 8 ? value.number : 8;
    return teal_load_number(value.bytes + value.number - size, size);
}

/* A number like `model`: if that is a string, of its size where there is room. */
static teal_value in_form_of(const problem *p, teal_value model, uint64_t number)
{
    if (!model.bytes)
        return teal_number_value(number);
    bool fits = model.number >= 8 || number >> 8 * model.number == 0;
    teal_value value;
    size_t size = fits ? model.number : 8;
    teal_store_number(teal_new_bytes(&p->s->scratch, &value, size), size, number);
    return value;
}

static bool want_magnitude(const problem *p, unsigned n, uint64_t number)
{
    teal_value argument = p->step->arguments[n];
    return teal_want(p->s, p->side, argument, in_form_of(p, argument, number));
}

static bool solve_logic(const problem *p)
{
    const teal_value *in = p->step->arguments;
    uint64_t truth = p->wanted.number != 0;
    bool needs_both = truth == (p->step->op == TEAL_AND);
    unsigned first = choose_argument(p);
    bool changed = (in[first].number != 0) != truth && want_number(p, first, truth);
    if ((needs_both || !changed) && (in[!first].number != 0) != truth)
        changed |= want_number(p, !first, truth);
    return changed;
}

static bool want_same_as_other(const problem *p, unsigned n)
{
    const teal_value *in = p->step->arguments;
    bool is_big = p->step->op == TEAL_B_EQ || p->step->op == TEAL_B_NE;
    if (is_big && !teal_one_in(p->s, 4))
        return want_magnitude(p, n, magnitude(in[!n]));
    return teal_want(p->s, p->side, in[n], in[!n]);
}

static bool solve_equality(const problem *p, bool wants_equal)
{
    const teal_value *in = p->step->arguments;
    for (unsigned tries = 0, n = choose_argument(p); tries < 2; tries++, n = !n) {
        if (wants_equal ? want_same_as_other(p, n) : teal_want_other(p->s, p->side, in[n]))
            return true;
    }
    return false;
}

/* For argument `low` < the other, or the opposite. Half the time it goes just to the boundary. */
static bool solve_order(const problem *p, unsigned low, bool wants_less)
{
    for (unsigned tries = 0, n = choose_argument(p); tries < 2; tries++, n = !n) {
        uint64_t other = magnitude(p->step->arguments[!n]);
        bool goes_down = (n == low) == wants_less;
        uint64_t room = goes_down ? other : UINT64_MAX - other;
        if (room < wants_less)
            continue;
        uint64_t gap = wants_less;
        if (teal_one_in(p->s, 2))
            gap += (teal_one_in(p->s, 2) ? teal_pick(p->s, 8) : other / 2) %
                   (room - gap + 1 ? room - gap + 1 : 1);
        if (want_magnitude(p, n, goes_down ? other - gap : other + gap))
            return true;
    }
    return false;
}

/* What argument `n` must be, if the other stays. Returns false if there is no such number. */
static bool invert(teal_op op, unsigned n, uint64_t own, uint64_t other, uint64_t *number)
{
    uint64_t result = *number;
    switch (op) {
    case TEAL_ADD:
    case TEAL_B_ADD: return !__builtin_sub_overflow(result, other, number);
    case TEAL_SUB:
    case TEAL_B_SUB:
        return n == 0 ? !__builtin_add_overflow(result, other, number)
                      : !__builtin_sub_overflow(other, result, number);
    case TEAL_MUL:
    case TEAL_B_MUL:
    case TEAL_MULW:
        *number = other ? result / other + (result % other != 0 && result / other <= own) : 1;
        return true;
    case TEAL_DIV:
    case TEAL_B_DIV:
        if (n == 0)
            return !__builtin_mul_overflow(result, other, number);
        *number = result ? other / result : other + 1;
        return true;
    case TEAL_MOD:
    case TEAL_B_MOD:
        *number = n == 0 && other ? own - own % other + result : result + 1;
        return true;
    case TEAL_BIT_AND: *number = (own & ~other) | result; return true;
    case TEAL_BIT_XOR: *number = result ^ other; return true;
    case TEAL_BIT_NOT: *number = ~result; return true;
    case TEAL_SHL: *number = n == 0 ? result >> other % 64 : result % 64; return true;
    case TEAL_SHR: *number = n == 0 ? result << other % 64 : result == 0 ? 63 : 0; return true;
    case TEAL_SQRT:
    case TEAL_BSQRT: return !__builtin_mul_overflow(result, result, number);
    default: return true;
    }
}

static bool solve_arithmetic(const problem *p)
{
    const teal_value *in = p->step->arguments;
    for (unsigned tries = 0, n = choose_argument(p); tries < 2; tries++, n = !n) {
        uint64_t number = magnitude(p->wanted);
        if (invert(p->step->op, n, magnitude(in[n]), magnitude(in[!n]), &number) &&
            want_magnitude(p, n, number))
            return true;
    }
    return false;
}

/* Wants the first argument with `part` in place of `length` bytes from `start`. */
static bool want_patched(const problem *p, uint64_t start, uint64_t length, teal_value part)
{
    teal_value whole = p->step->arguments[0], patched;
    uint64_t rest = whole.number - start - length;
    uint8_t *bytes = teal_resize_bytes(&p->s->scratch, &patched, whole, start + part.number + rest);
    memcpy(bytes + start, part.bytes, part.number);
    memcpy(bytes + start + part.number, whole.bytes + start + length, rest);
    return teal_want(p->s, p->side, whole, patched);
}

static bool solve_extraction(const problem *p)
{
    const teal_trace_step *step = p->step;
    bool is_dynamic = step->op == TEAL_EXTRACT3 || step->op == TEAL_SUBSTRING3;
    uint64_t start = is_dynamic ? step->arguments[1].number : step->immediates[0];
    bool runs_to_end = start + p->present.number == step->arguments[0].number;
    if (p->wanted.number == p->present.number || (step->op == TEAL_EXTRACT && !step->immediates[1]))
        return want_patched(p, start, p->present.number, p->wanted);
    if (!is_dynamic)
        return false;
    if (runs_to_end && teal_one_in(p->s, 2))
        return want_patched(p, start, p->present.number, p->wanted);
    return want_number(p, 2, p->wanted.number + (step->op == TEAL_SUBSTRING3 ? start : 0)) ||
           (step->op == TEAL_SUBSTRING3 &&
            want_number(p, 1, step->arguments[2].number - p->wanted.number));
}

static bool solve_extracted_number(const problem *p, size_t size)
{
    uint8_t bytes[8];
    uint64_t most = UINT64_MAX >> (64 - 8 * size);
    teal_store_number(bytes, size, p->wanted.number < most ? p->wanted.number : most);
    return want_patched(p, p->step->arguments[1].number, size, teal_bytes_value(bytes, size));
}

static bool solve_bit(const problem *p)
{
    teal_value target = p->step->arguments[0];
    uint64_t index = p->step->arguments[1].number;
    if (!target.bytes)
        return want_number(p, 0, target.number ^ (uint64_t)1 << index);
    uint8_t byte = (uint8_t)(target.bytes[index / 8] ^ 0x80 >> index % 8);
    return want_patched(p, index / 8, 1, teal_bytes_value(&byte, 1));
}

static bool solve_concatenation(const problem *p)
{
    const teal_value *in = p->step->arguments;
    teal_value wanted = p->wanted;
    /* One argument keeps its length. */
    unsigned kept = !choose_argument(p);
    uint64_t kept_size = in[kept].number < wanted.number ? in[kept].number : wanted.number;
    uint64_t split = kept == 0 ? kept_size : wanted.number - kept_size;
    bool changed = teal_want(p->s, p->side, in[0], teal_bytes_value(wanted.bytes, split));
    changed |= teal_want(p->s, p->side, in[1],
                         teal_bytes_value(wanted.bytes + split, wanted.number - split));
    return changed;
}

static bool solve_replacement(const problem *p)
{
    const teal_trace_step *step = p->step;
    bool is_dynamic = step->op == TEAL_REPLACE3;
    uint64_t start = is_dynamic ? step->arguments[1].number : step->immediates[0];
    teal_value part = step->arguments[1 + is_dynamic];
    bool changed =
        start + part.number <= p->wanted.number &&
        teal_want(p->s, p->side, part, teal_bytes_value(p->wanted.bytes + start, part.number));
    changed |= teal_want(p->s, p->side, step->arguments[0], p->wanted);
    return changed;
}

static bool solve_choice(const problem *p)
{
    const teal_value *in = p->step->arguments;
    unsigned chosen = in[2].number != 0;
    bool prefers_other = teal_same_value(in[!chosen], p->wanted) || teal_one_in(p->s, 4);
    return (!prefers_other && teal_want(p->s, p->side, in[chosen], p->wanted)) ||
           want_number(p, 2, !chosen);
}

/* A quotient of 128 bits, taken as that of the lower halves. */
static bool solve_wide_division(const problem *p)
{
    uint64_t number;
    uint64_t divisor = p->step->arguments[p->step->op == TEAL_DIVW ? 2 : 3].number;
    return !__builtin_mul_overflow(p->wanted.number, divisor, &number) && want_number(p, 1, number);
}

static bool solve_computation(const problem *p)
{
    const teal_value *in = p->step->arguments;
    bool truth = p->wanted.number != 0;
    switch (p->step->op) {
    case TEAL_NOT: return want_number(p, 0, !truth);
    case TEAL_AND:
    case TEAL_OR: return solve_logic(p);
    case TEAL_EQ:
    case TEAL_B_EQ: return solve_equality(p, truth);
    case TEAL_NE:
    case TEAL_B_NE: return solve_equality(p, !truth);
    case TEAL_LT:
    case TEAL_B_LT: return solve_order(p, 0, truth);
    case TEAL_GT:
    case TEAL_B_GT: return solve_order(p, 1, truth);
    case TEAL_GE:
    case TEAL_B_GE: return solve_order(p, 0, !truth);
    case TEAL_LE:
    case TEAL_B_LE: return solve_order(p, 1, !truth);
    case TEAL_LEN: return teal_want_length(p->s, p->side, in[0], p->wanted.number);
    case TEAL_BZERO: return want_number(p, 0, p->wanted.number);
    case TEAL_BITLEN:
        return want_magnitude(p, 0, truth ? (uint64_t)1 << (p->wanted.number - 1) % 64 : 0);
    case TEAL_EXTRACT:
    case TEAL_EXTRACT3:
    case TEAL_SUBSTRING:
    case TEAL_SUBSTRING3: return solve_extraction(p);
    case TEAL_GETBYTE: return solve_extracted_number(p, 1);
    case TEAL_EXTRACT_UINT16: return solve_extracted_number(p, 2);
    case TEAL_EXTRACT_UINT32: return solve_extracted_number(p, 4);
    case TEAL_EXTRACT_UINT64: return solve_extracted_number(p, 8);
    case TEAL_GETBIT: return solve_bit(p);
    case TEAL_SETBIT:
    case TEAL_SETBYTE:
        return (teal_one_in(p->s, 2) && want_number(p, 2, !in[2].number)) ||
               teal_want(p->s, p->side, in[0], p->wanted);
    case TEAL_CONCAT: return solve_concatenation(p);
    case TEAL_REPLACE2:
    case TEAL_REPLACE3: return solve_replacement(p);
    case TEAL_DIVW:
    case TEAL_DIVMODW: return solve_wide_division(p);
    default: return solve_arithmetic(p);
    }
}

bool teal_want(teal_search *s, const teal_side *side, teal_value value, teal_value wanted)
{
    if (!value.source || s->fuel == 0 || teal_same_value(value, wanted))
        return false;
    s->fuel--;
    problem p = {s, side, &side->trace.steps.items[value.source], value, wanted};
    if (p.step->kind == TEAL_STEP_FACT)
        return set_fact(&p);
    if (p.step->kind == TEAL_STEP_COMPUTED && p.step->op == TEAL_SELECT)
        return solve_choice(&p);
    if (!teal_same_type(value, wanted))
        return false;
    if (p.step->kind == TEAL_STEP_PRESENCE) {
        p.step->fact->is_present = !value.number;
        return true;
    }
    return p.step->kind == TEAL_STEP_TYPE_NAME ? solve_type_name(&p) : solve_computation(&p);
}

bool teal_want_length(teal_search *s, const teal_side *side, teal_value value, uint64_t length)
{
    if (!value.source || length > TEAL_BOX_LIMIT)
        return false;
    teal_value wanted;
    teal_resize_bytes(&s->scratch, &wanted, value, length);
    return teal_want(s, side, value, wanted);
}

bool teal_want_other(teal_search *s, const teal_side *side, teal_value value)
{
    teal_value wanted = teal_odd_value(s, value.bytes ? TEAL_BYTES : TEAL_UINT);
    if (teal_one_in(s, 4) && teal_want(s, side, value, wanted))
        return true;
    if (!value.bytes)
        return teal_want(s, side, value, teal_number_value(value.number + 1)) ||
               teal_want(s, side, value, teal_number_value(value.number - 1));
    size_t size = value.number ? value.number : 1;
    teal_resize_bytes(&s->scratch, &wanted, value, size)[size - 1]++;
    return teal_want(s, side, value, wanted);
}

bool teal_want_other_type(teal_search *s, const teal_side *side, teal_value value)
{
    static const char one[8] = {[7] = 1};
    return teal_want(s, side, value,
                     value.bytes ? teal_number_value(1) : teal_bytes_value(one, sizeof one));
}
