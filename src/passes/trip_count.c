#include "passes/trip_count.h"

#include "ir/cfg_edit.h"
#include "ir/constant.h"
#include "ir/evaluate.h"

enum { LARGEST_SLICE = 32, MOST_OPERANDS = 4 };

/* The instructions that the test depends on, each after its operands but for the header's phis. */
typedef struct {
    const ph_simple_loop *loop;
    ph_value *values[LARGEST_SLICE];
    ph_value *now[LARGEST_SLICE];
    unsigned count;
    bool needs_outer_loop;
} slice;

static ph_value *value_now(const slice *s, ph_value *value)
{
    value = ph_resolve(value);
    for (unsigned i = 0; i < s->count; i++)
        if (s->values[i] == value)
            return s->now[i];
    return ph_is_constant(value) ? value : NULL;
}

static bool is_unrolled_around(const ph_block *outer, const ph_block *inner)
{
    return outer->header.hint == PH_HINT_UNROLL && outer->header.merge &&
           outer->index < inner->index && inner->index < outer->header.merge->index;
}

static bool add_to_slice(slice *s, ph_value *value, unsigned depth)
{
    value = ph_resolve(value);
    for (unsigned i = 0; i < s->count; i++)
        if (s->values[i] == value)
            return true;
    if (ph_is_constant(value))
        return true;

    if (value->op == PH_OP_PHI && is_unrolled_around(value->block, s->loop->header)) {
        s->needs_outer_loop = true;
        return true;
    }
    if (value->op != PH_OP_PHI || value->block != s->loop->header) {
        if (!ph_op_is(value->op, PH_TRAIT_PURE) || (value->flags & PH_SEALED) ||
            value->count > MOST_OPERANDS || depth == LARGEST_SLICE)
            return false;
        for (uint32_t i = 0; i < value->count; i++)
            if (!add_to_slice(s, value->operands[i], depth + 1))
                return false;
    }
    if (s->count == LARGEST_SLICE)
        return false;
    s->values[s->count++] = value;
    return true;
}

/* What cannot be evaluated is null, which matters only if the test comes to need it. */
static void evaluate_trip(ph_module *module, slice *s)
{
    for (unsigned i = 0; i < s->count; i++) {
        if (s->values[i]->op == PH_OP_PHI)
            continue;
        ph_value *operands[MOST_OPERANDS];
        ph_value probe = *s->values[i];
        bool is_known = true;
        for (uint32_t n = 0; n < probe.count; n++) {
            operands[n] = value_now(s, probe.operands[n]);
            is_known &= operands[n] != NULL;
        }
        probe.operands = operands;
        s->now[i] = is_known ? ph_evaluate(module, &probe) : NULL;
    }
}

static void enter_header(slice *s, const ph_block *from)
{
    ph_value *next[LARGEST_SLICE];
    for (unsigned i = 0; i < s->count; i++)
        next[i] = s->values[i]->op == PH_OP_PHI
                      ? value_now(s, ph_phi_value_from(s->values[i], from))
                      : NULL;
    memcpy(s->now, next, s->count * sizeof(ph_value *));
}

ph_trip_result ph_count_trips(ph_module *module, const ph_simple_loop *loop, uint32_t limit,
                              uint32_t *trips)
{
    slice s = {.loop = loop};
    ph_value *condition = loop->test->last->operands[0];
    bool is_closed = add_to_slice(&s, condition, 0);
    for (unsigned i = 0; is_closed && i < s.count; i++)
        if (s.values[i]->op == PH_OP_PHI)
            is_closed = add_to_slice(&s, ph_phi_value_from(s.values[i], loop->latch), 0) &&
                        add_to_slice(&s, ph_phi_value_from(s.values[i], loop->entry), 0);
    if (!is_closed || s.needs_outer_loop)
        return is_closed ? PH_TRIPS_LATER : PH_TRIPS_UNKNOWN;

    for (*trips = 0; *trips <= limit; ++*trips) {
        enter_header(&s, *trips ? loop->latch : loop->entry);
        evaluate_trip(module, &s);
        const ph_value *outcome = value_now(&s, condition);
        if (!outcome)
            return PH_TRIPS_UNKNOWN;
        if (loop->test->successors[outcome->lanes[0] ? 0 : 1] == loop->header->header.merge)
            return PH_TRIPS_KNOWN;
    }
    return PH_TRIPS_TOO_MANY;
}
