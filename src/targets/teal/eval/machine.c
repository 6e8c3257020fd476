/* Failures, the ledger and the trace. */
#include "targets/teal/eval/machine.h"

#include "base/saturating.h"

void teal_stop(teal_machine *m, teal_verdict verdict, const char *reason)
{
    if (teal_has_stopped(m))
        return;
    m->outcome.verdict = verdict;
    m->outcome.reason = reason;
    m->outcome.stopped_at = m->at;
}

void teal_reject(teal_machine *m, const char *reason)
{
    teal_stop(m, TEAL_REJECTED, reason);
}

bool teal_require(teal_machine *m, bool holds, const char *reason, teal_hint hint)
{
    if (holds)
        return true;
    if (m->settings.trace && !teal_has_stopped(m))
        m->settings.trace->hint = hint;
    teal_reject(m, reason);
    return false;
}

bool teal_require_true(teal_machine *m, teal_value flag, const char *reason)
{
    return teal_require(m, flag.number != 0, reason, teal_hint_number(flag, 1));
}

bool teal_require_below(teal_machine *m, teal_value index, teal_value count, const char *reason)
{
    enum { LONGEST_LIKELY_LIST = 8 };
    bool blames_index = index.source && (!count.source || index.number >= LONGEST_LIKELY_LIST);
    return teal_require(m, index.number < count.number, reason,
                        blames_index ? teal_hint_number(index, count.number - (count.number > 0))
                                     : teal_hint_number(count, index.number + 1));
}

bool teal_require_length(teal_machine *m, teal_value string, uint64_t least, uint64_t most,
                         const char *reason)
{
    teal_hint hint = {TEAL_HINT_LENGTH, string,
                      teal_number_value(string.number < least ? least : most)};
    return teal_require(m, string.number >= least && string.number <= most, reason, hint);
}

bool teal_require_id(teal_machine *m, teal_value id)
{
    return teal_require(m, id.number >= TEAL_LOWEST_ID, "an id is 256 or more", teal_hint_id(id));
}

void teal_charge_memory(teal_machine *m, uint64_t size)
{
    m->memory_used += size;
    if (m->memory_used > TEAL_MEMORY_LIMIT)
        teal_stop(m, TEAL_CANNOT_RUN, "the run has made more than 256 MiB of strings");
}

teal_value teal_derive(teal_machine *m, teal_trace_step step, teal_value result)
{
    teal_trace *trace = m->settings.trace;
    result.source = 0;
    if (!trace)
        return result;
    bool is_dependent = step.fact != NULL;
    step.youngest = step.fact ? step.fact->order : 0;
    for (unsigned i = 0; i < TEAL_STEP_ARGUMENTS; i++) {
        uint32_t source = step.arguments[i].source;
        is_dependent |= source != 0;
        if (source && trace->steps.items[source].youngest > step.youngest)
            step.youngest = trace->steps.items[source].youngest;
    }
    if (is_dependent) {
        step.at = m->at;
        result.source = trace->steps.count;
        PH_PUSH(m->arena.context, trace->steps, step);
    }
    return result;
}

teal_value teal_get(teal_machine *m, teal_key key)
{
    const teal_fact *write = teal_find_fact(&m->outcome.writes, &key);
    if (write)
        return write->is_present ? write->value : teal_number_value(0);
    teal_fact *fact = teal_learn(m->scenario, &key);
    return teal_derive(m, (teal_trace_step){.kind = TEAL_STEP_FACT, .fact = fact},
                       fact->is_present ? fact->value : teal_number_value(0));
}

teal_value teal_exists(teal_machine *m, teal_key key)
{
    const teal_fact *write = teal_find_fact(&m->outcome.writes, &key);
    if (write)
        return teal_number_value(write->is_present);
    teal_fact *fact = teal_learn(m->scenario, &key);
    return teal_derive(m, (teal_trace_step){.kind = TEAL_STEP_PRESENCE, .fact = fact},
                       teal_number_value(fact->is_present));
}

static teal_fact *write_for(teal_machine *m, const teal_key *key)
{
    teal_fact *write = teal_find_fact(&m->outcome.writes, key);
    return write ? write : teal_add_fact(&m->outcome.writes, key);
}

void teal_put(teal_machine *m, teal_key key, teal_value value)
{
    teal_fact *write = write_for(m, &key);
    write->value = value;
    write->is_present = true;
}

void teal_delete(teal_machine *m, teal_key key)
{
    write_for(m, &key)->is_present = false;
}

void teal_adjust(teal_machine *m, teal_key key, uint64_t more, uint64_t less)
{
    teal_value before = teal_get(m, key);
    uint64_t sum = ph_saturating_sum(before.number, more);
    teal_trace_step step = {
        .kind = TEAL_STEP_COMPUTED,
        .op = more >= less ? TEAL_ADD : TEAL_SUB,
        .arguments = {before, teal_number_value(more >= less ? more - less : less - more)}};
    teal_put(m, key, teal_derive(m, step, teal_number_value(sum < less ? 0 : sum - less)));
}

bool teal_is_change(teal_scenario *scenario, const teal_fact *write)
{
    if (write->key.kind >= TEAL_FACT_ACCOUNT_ACCESS)
        return false;
    const teal_fact *before = teal_learn(scenario, &write->key);
    if (!before->is_present || !write->is_present || !teal_shape_of(&write->key).type)
        return before->is_present != write->is_present;
    return !teal_same_value(before->value, write->value);
}
