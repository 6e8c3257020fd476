/* Whether two runs of one scenario did the same. */
#include "targets/teal/compare/search.h"
#include "targets/teal/transaction_names.h"

#include <inttypes.h>

/* For messages: a number, a string in quotes or hexadecimal. */
static void append_value(ph_context *context, ph_text *text, teal_value value)
{
    if (value.bytes)
        teal_append_literal(context, text, teal_bytes_of(value));
    else
        ph_append(context, text, "%" PRIu64, value.number);
}

/* Ends "WHAT is" with both values, of which null is none. Returns true. */
static bool say_values(teal_search *s, ph_text *text, const teal_value *first,
                       const teal_value *second)
{
    const teal_value *values[] = {first, second};
    for (unsigned i = 0; i < 2; i++) {
        ph_append(s->context, text, i == 0 ? " is " : " in the first and ");
        if (values[i])
            append_value(s->context, text, *values[i]);
        else
            ph_append(s->context, text, "absent");
    }
    ph_append(s->context, text, " in the second");
    return true;
}

static bool counts_differ(teal_search *s, ph_text *text, const char *what, uint64_t a, uint64_t b)
{
    if (a == b)
        return false;
    ph_append(s->context, text, "%s", what);
    return say_values(s, text, &(teal_value){.number = a}, &(teal_value){.number = b});
}

static bool logs_differ(teal_search *s, ph_text *text, const teal_outcome *a, const teal_outcome *b)
{
    for (uint32_t i = 0; i < a->log_count && i < b->log_count; i++) {
        if (!teal_same_value(a->logs[i], b->logs[i])) {
            ph_append(s->context, text, "log %" PRIu32, i);
            return say_values(s, text, &a->logs[i], &b->logs[i]);
        }
    }
    return counts_differ(s, text, "the number of logs", a->log_count, b->log_count);
}

static bool inner_differs(teal_search *s, ph_text *text, const teal_inner *a, const teal_inner *b)
{
    /* Backwards, so that an array's length is known to agree before its elements are compared. */
    for (teal_field_id field = TEAL_TXN_FIELD_COUNT; field-- > 0;) {
        const teal_value *left = a->elements[field], *right = b->elements[field];
        uint64_t count = left ? a->fields[teal_count_field(field)].number : 1;
        if (!left) {
            left = &a->fields[field];
            right = &b->fields[field];
        }
        for (uint64_t i = 0; i < count; i++) {
            if (teal_same_value(left[i], right[i]))
                continue;
            ph_append(s->context, text, "%s of inner transaction %" PRIu32, teal_fields[field].name,
                      a->number);
            return say_values(s, text, &left[i], &right[i]);
        }
    }
    return counts_differ(s, text, "the start of an inner group", a->group_start, b->group_start);
}

static bool inners_differ(teal_search *s, ph_text *text, const teal_outcome *a,
                          const teal_outcome *b)
{
    for (uint32_t i = 0; i < a->inners.count && i < b->inners.count; i++) {
        if (inner_differs(s, text, a->inners.items[i], b->inners.items[i]))
            return true;
    }
    return counts_differ(s, text, "the number of inner transactions", a->inners.count,
                         b->inners.count);
}

static const teal_value *final_value(teal_search *s, const teal_outcome *outcome,
                                     const teal_key *key)
{
    const teal_fact *fact = teal_find_fact(&outcome->writes, key);
    if (!fact)
        fact = teal_learn(&s->scenario, key);
    return fact->is_present ? &fact->value : NULL;
}

/* The rest of the ledger follows from these and the inner transactions. */
static const char *name_of_store(const teal_key *key)
{
    switch (key->kind) {
    case TEAL_FACT_GLOBAL_STATE: return "global state ";
    case TEAL_FACT_LOCAL_STATE: return "local state ";
    case TEAL_FACT_BOX: return "box ";
    default:
        return key->kind == TEAL_FACT_APP && key->id == 0 ? teal_fields[key->field].name : NULL;
    }
}

static bool writes_differ(teal_search *s, ph_text *text, const teal_fact_set *writes)
{
    for (uint32_t i = 0; i < writes->list.count; i++) {
        const teal_key *key = &writes->list.items[i]->key;
        if (!name_of_store(key))
            continue;
        const teal_value *a = final_value(s, s->sides[0].outcome, key),
                         *b = final_value(s, s->sides[1].outcome, key);
        if (a && b ? teal_same_value(*a, *b) : a == b)
            continue;
        ph_append(s->context, text, "%s", name_of_store(key));
        if (key->kind != TEAL_FACT_APP)
            teal_append_literal(s->context, text, key->name);
        return say_values(s, text, a, b);
    }
    return false;
}

static bool slots_differ(teal_search *s, ph_text *text, const teal_outcome *a,
                         const teal_outcome *b)
{
    for (teal_slot slot = 0; slot < TEAL_SLOT_COUNT; slot++) {
        if (teal_slot_set_has(&s->settings.slots, slot) &&
            !teal_same_value(a->scratch[slot], b->scratch[slot])) {
            ph_append(s->context, text, "slot %" PRIu32, slot);
            return say_values(s, text, &a->scratch[slot], &b->scratch[slot]);
        }
    }
    return false;
}

/* The inner transactions are known to agree. A call adds to the budget, so a run may not get as far
 * as one even if it costs less in all. */
static bool second_is_dearer(teal_search *s, ph_text *text, const teal_outcome *a,
                             const teal_outcome *b)
{
    if (b->cost > a->cost)
        return counts_differ(s, text, "the cost", a->cost, b->cost);
    for (uint32_t i = 0; i < a->inners.count; i++) {
        const teal_inner *first = a->inners.items[i], *second = b->inners.items[i];
        if (first->fields[TEAL_FIELD_TXN_TYPE_ENUM].number == TEAL_TYPE_CALL &&
            second->cost_so_far > first->cost_so_far)
            return counts_differ(s, text, "the cost up to an inner call", first->cost_so_far,
                                 second->cost_so_far);
    }
    return false;
}

const char *teal_find_difference(teal_search *s)
{
    const teal_outcome *a = s->sides[0].outcome, *b = s->sides[1].outcome;
    bool is_approved = a->verdict == TEAL_APPROVED;
    if (is_approved != (b->verdict == TEAL_APPROVED))
        return is_approved ? "the first approves and the second does not"
                           : "the second approves and the first does not";
    ph_text text = {0};
    bool differs =
        is_approved && (logs_differ(s, &text, a, b) || inners_differ(s, &text, a, b) ||
                        writes_differ(s, &text, &a->writes) ||
                        writes_differ(s, &text, &b->writes) || slots_differ(s, &text, a, b) ||
                        (s->settings.checks_cost && second_is_dearer(s, &text, a, b)));
    return differs ? text.items : NULL;
}
