/* What to want next: another branch, a way past a failure, or a failure. */
#include "targets/teal/compare/search.h"

bool teal_take_way(teal_search *s, const teal_side *side, const teal_decision *decision,
                   uint32_t way)
{
    const teal_instruction *instruction = &side->code->items[decision->at];
    teal_value condition = decision->condition;
    if (instruction->op != TEAL_MATCH)
        return teal_want(s, side, condition, teal_number_value(way));
    if (way == instruction->count)
        return teal_want_other(s, side, condition);
    return teal_want(s, side, condition, decision->cases[way]) ||
           teal_want(s, side, decision->cases[way], condition);
}

/* A loop is best left in one of its first rounds. */
static const teal_decision *early_visit(teal_search *s, const teal_side *side,
                                        const teal_decision *decision)
{
    uint32_t skipped = teal_pick(s, 4);
    for (const teal_decision *other = side->trace.decisions.items; other < decision; other++) {
        if (other->at == decision->at && skipped-- == 0)
            return other;
    }
    return decision;
}

/* Changes one of the last branches, preferring the very last. */
static bool turn_back(teal_search *s, const teal_side *side)
{
    const teal_trace *trace = &side->trace;
    for (uint32_t i = trace->decisions.count; i-- > 0 && s->fuel > 0;) {
        const teal_decision *decision = &trace->decisions.items[i];
        uint32_t count = teal_way_count(&side->code->items[decision->at]);
        if (!decision->condition.source || count < 2)
            continue;
        uint32_t way = (decision->way + 1 + teal_pick(s, count - 1)) % count;
        if (!teal_way_of(side, decision->at, way)->is_hopeful || (i > 0 && teal_one_in(s, 5)))
            continue;
        if (side->outcome->verdict == TEAL_OUT_OF_BUDGET || teal_one_in(s, 4))
            decision = early_visit(s, side, decision);
        s->fuel--;
        if (teal_take_way(s, side, decision, way))
            return true;
    }
    return false;
}

static bool want_number(teal_search *s, const teal_side *side, teal_value value, uint64_t number)
{
    return teal_want(s, side, value, teal_number_value(number));
}

/* A loop may be reading on through it, so a string sometimes grows by more than it must. */
static bool fit_length(teal_search *s, const teal_side *side, teal_value string, uint64_t length)
{
    bool overshoots = length > string.number && string.number > 0 && teal_one_in(s, 3);
    return (overshoots && teal_want_length(s, side, string, 4 * length)) ||
           teal_want_length(s, side, string, length);
}

/* For a string that ends before `start` plus `length`. */
static bool repair_range(teal_search *s, const teal_side *side, teal_value string, teal_value start,
                         teal_value length)
{
    enum { MODEST = 300 };
    bool is_modest = start.number < MODEST && length.number < MODEST;
    uint64_t end = start.number + length.number;
    if (is_modest && !teal_one_in(s, 4) && fit_length(s, side, string, end))
        return true;
    if (length.number > start.number && want_number(s, side, length, teal_pick(s, 3)))
        return true;
    return want_number(s, side, start, teal_pick(s, 3)) || want_number(s, side, length, 0) ||
           teal_want_length(s, side, string, end);
}

static bool repair_string(teal_search *s, const teal_side *side,
                          const teal_instruction *instruction)
{
    const teal_value *in = side->trace.last_arguments;
    teal_value first = teal_number_value(instruction->immediates[0]),
               second = teal_number_value(instruction->immediates[1]);
    teal_value none = {0};
    switch (instruction->op) {
    case TEAL_EXTRACT: return repair_range(s, side, in[0], first, second);
    case TEAL_SUBSTRING: return repair_range(s, side, in[0], second, none);
    case TEAL_EXTRACT3: return repair_range(s, side, in[0], in[1], in[2]);
    case TEAL_SUBSTRING3:
        if (in[1].number <= in[2].number)
            return repair_range(s, side, in[0], in[2], none);
        return (teal_one_in(s, 2) && want_number(s, side, in[1], in[2].number)) ||
               want_number(s, side, in[2], in[1].number + teal_pick(s, 3));
    case TEAL_GETBYTE:
    case TEAL_SETBYTE: return repair_range(s, side, in[0], in[1], teal_number_value(1));
    case TEAL_EXTRACT_UINT16: return repair_range(s, side, in[0], in[1], teal_number_value(2));
    case TEAL_EXTRACT_UINT32: return repair_range(s, side, in[0], in[1], teal_number_value(4));
    case TEAL_EXTRACT_UINT64: return repair_range(s, side, in[0], in[1], teal_number_value(8));
    case TEAL_REPLACE2: return repair_range(s, side, in[0], first, teal_number_value(in[1].number));
    case TEAL_REPLACE3: return repair_range(s, side, in[0], in[1], teal_number_value(in[2].number));
    case TEAL_GETBIT:
    case TEAL_SETBIT:
        return teal_one_in(s, 2) && in[0].bytes &&
               teal_want_length(s, side, in[0], in[1].number / 8 + 1);
    case TEAL_ED25519VERIFY:
    case TEAL_ED25519VERIFY_BARE:
        return teal_want_length(s, side, in[1], 64) || teal_want_length(s, side, in[2], 32);
    default: return false;
    }
}

/* Where nothing more is known, small and plain arguments are the likeliest to pass. */
static bool tame_argument(teal_search *s, const teal_side *side)
{
    unsigned first = teal_pick(s, TEAL_STEP_ARGUMENTS);
    for (unsigned i = 0; i < TEAL_STEP_ARGUMENTS; i++) {
        teal_value argument = side->trace.last_arguments[(first + i) % TEAL_STEP_ARGUMENTS];
        uint8_t bytes[8] = {[7] = (uint8_t)(1 + teal_pick(s, 8))};
        if (teal_want(s, side, argument,
                      argument.bytes ? teal_bytes_value(bytes, sizeof bytes)
                                     : teal_number_value(bytes[7] - 1U)))
            return true;
    }
    return false;
}

static bool repair_arguments(teal_search *s, const teal_side *side,
                             const teal_instruction *instruction)
{
    const teal_value *in = side->trace.last_arguments;
    unsigned n = teal_pick(s, 2);
    switch (instruction->op) {
    case TEAL_EQ:
    case TEAL_NE: return teal_want(s, side, in[n], in[!n]) || teal_want(s, side, in[!n], in[n]);
    case TEAL_SUB:
        if ((n == 0 || !in[1].source) &&
            want_number(s, side, in[0], in[1].number + teal_pick(s, 3)))
            return true;
        return want_number(s, side, in[1], in[0].number / 2) || tame_argument(s, side);
    case TEAL_DIV:
    case TEAL_MOD: return want_number(s, side, in[1], 1 + teal_pick(s, 4));
    default: return repair_string(s, side, instruction) || tame_argument(s, side);
    }
}

static bool follow_hint(teal_search *s, const teal_side *side, teal_hint hint)
{
    switch (hint.kind) {
    case TEAL_HINT_VALUE: return teal_want(s, side, hint.culprit, hint.wanted);
    case TEAL_HINT_LENGTH: return fit_length(s, side, hint.culprit, hint.wanted.number);
    case TEAL_HINT_TYPE: return teal_want_other_type(s, side, hint.culprit);
    default: return false;
    }
}

bool teal_repair(teal_search *s, const teal_side *side)
{
    uint32_t at = side->outcome->stopped_at;
    if (side->outcome->verdict == TEAL_REJECTED && !teal_one_in(s, 64)) {
        if (follow_hint(s, side, side->trace.hint))
            return true;
        if (at < side->code->count && repair_arguments(s, side, &side->code->items[at]))
            return true;
    }
    return turn_back(s, side);
}

/* Cycles through the ways in which an argument may upset its instruction. */
static bool disturb(teal_search *s, const teal_side *side, teal_value value, teal_value other,
                    uint32_t turn)
{
    enum { KINDS = 8 };
    uint32_t kind = turn % KINDS;
    if (kind == 0)
        return teal_want(s, side, value, other) || teal_want_other(s, side, value);
    if (kind == 1 && teal_want_other_type(s, side, value))
        return true;
    if (kind == 1 || kind == KINDS - 1)
        return teal_want(s, side, value, teal_odd_value(s, value.bytes ? TEAL_BYTES : TEAL_UINT));
    const uint64_t numbers[] = {other.number + 1, other.number - 1, 0, UINT64_MAX,
                                value.number + 1};
    const uint64_t lengths[] = {value.number + 1, value.number - 1, 0, TEAL_BIG_NUMBER_LIMIT + 1,
                                TEAL_STRING_LIMIT};
    return value.bytes ? teal_want_length(s, side, value, lengths[kind - 2])
                       : want_number(s, side, value, numbers[kind - 2]);
}

/* Makes it the key or the value of another fact, in case a program takes the two to differ. */
static bool make_alias(teal_search *s, const teal_side *side, teal_value value)
{
    const teal_fact_set *facts = &s->scenario.facts;
    for (uint32_t i = 0, first = teal_pick(s, facts->list.count); i < facts->list.count; i++) {
        const teal_fact *other = facts->list.items[(first + i) % facts->list.count];
        ph_bytes name = other->key.name.size ? other->key.name : other->key.account;
        teal_value alias = name.size ? teal_bytes_value(name.data, name.size) : other->value;
        if ((name.size || teal_one_in(s, 4)) && teal_same_type(alias, value) &&
            teal_want(s, side, value, alias))
            return true;
    }
    return false;
}

/* Makes it a slot that either program names, in case one takes that to be out of reach. */
static bool aim_at_slot(teal_search *s, const teal_side *side, teal_value index)
{
    const teal_code *code = s->sides[teal_pick(s, 2)].code;
    uint32_t slot = teal_pick(s, TEAL_SLOT_COUNT), choices = 1;
    for (uint32_t i = 0; i < code->count; i++) {
        const teal_instruction *access = &code->items[i];
        if ((access->op == TEAL_LOAD || access->op == TEAL_STORE) &&
            access->slot < TEAL_SLOT_COUNT && teal_one_in(s, ++choices))
            slot = access->slot;
    }
    return want_number(s, side, index, slot);
}

/* One of the steps whose instructions have been probed least. */
static uint32_t least_probed_step(teal_search *s, const teal_side *side)
{
    const teal_trace_step *steps = side->trace.steps.items;
    uint32_t chosen = 1, ties = 0;
    for (uint32_t i = 1; i < side->trace.steps.count; i++) {
        uint32_t probes = side->probes[steps[i].at], least = side->probes[steps[chosen].at];
        ties = probes < least ? 0 : ties;
        if (probes <= least && teal_one_in(s, ++ties))
            chosen = i;
    }
    return chosen;
}

bool teal_probe(teal_search *s, const teal_side *side)
{
    if (side->trace.steps.count < 2)
        return false;
    uint32_t index = least_probed_step(s, side);
    const teal_trace_step *step = &side->trace.steps.items[index];
    uint32_t turn = side->probes[step->at]++;
    if (step->kind == TEAL_STEP_PRESENCE ||
        (step->fact && teal_shape_of(&step->fact->key).may_be_absent && teal_one_in(s, 4))) {
        step->fact->is_present = !step->fact->is_present;
        return true;
    }
    if (step->fact) {
        teal_value value = step->fact->is_present ? step->fact->value : teal_number_value(0);
        value.source = index;
        if (teal_one_in(s, 3) && make_alias(s, side, value))
            return true;
        return disturb(s, side, value, value, teal_pick(s, UINT32_MAX));
    }
    if (step->kind == TEAL_STEP_SLOT)
        return aim_at_slot(s, side, step->arguments[0]);
    unsigned n = teal_pick(s, TEAL_STEP_ARGUMENTS);
    while (!step->arguments[n].source)
        n = (n + 1) % TEAL_STEP_ARGUMENTS;
    return disturb(s, side, step->arguments[n], step->arguments[!n], turn);
}
