/* Finds which lanes of each value are read, and cuts off what only feeds the others. */
#include "ir/constant.h"
#include "passes/pass.h"

typedef uint16_t lane_mask;
enum { ALL_LANES = UINT16_MAX };
_Static_assert(PH_MAX_LANES <= 16, "a mask has a bit for each lane");

typedef struct {
    lane_mask *read; /* by value */
    bool *is_pending;
    ph_values pending;
} lane_marker;

/* Whether it needs of its operands only what goes into the lanes that are read of it. */
static bool passes_lanes_on(const ph_value *value)
{
    if (value->flags & (PH_SEALED | PH_NO_SIGNED_WRAP | PH_NO_UNSIGNED_WRAP))
        return false;
    switch (value->op) {
    case PH_OP_EXTRACT:
        return ph_is_vector(value->operands[0]->type) && value->operands[1]->path->length == 1;
    case PH_OP_INSERT: return ph_is_vector(value->type) && value->operands[2]->path->length == 1;
    case PH_OP_CONSTRUCT:
    case PH_OP_SHUFFLE:
    case PH_OP_CHOOSE:
    case PH_OP_PHI: return ph_is_numeric(value->type);
    default: return ph_op_is(value->op, PH_TRAIT_LANEWISE) && !ph_op_is(value->op, PH_TRAIT_UNSAFE);
    }
}

static unsigned shuffled_lanes(const ph_value *shuffle, unsigned read, uint32_t operand)
{
    uint32_t first = operand ? shuffle->operands[0]->type->lanes : 0;
    unsigned lanes = 0;
    for (uint32_t i = 0; i < shuffle->type->lanes; i++) {
        uint32_t lane = shuffle->operands[2]->path->indices[i] - first;
        if ((read >> i & 1) && lane < shuffle->operands[operand]->type->lanes)
            lanes |= 1U << lane;
    }
    return lanes;
}

static unsigned lanes_of_operand(const ph_value *value, unsigned read, uint32_t operand)
{
    switch (value->op) {
    case PH_OP_EXTRACT: return read ? 1U << value->operands[1]->path->indices[0] : 0;
    case PH_OP_SHUFFLE: return shuffled_lanes(value, read, operand);
    case PH_OP_INSERT: {
        uint32_t lane = value->operands[2]->path->indices[0];
        return operand ? read >> lane & 1 : read & ~(1U << lane);
    }
    case PH_OP_CONSTRUCT:
        for (uint32_t i = 0; i < operand; i++)
            read >>= value->operands[i]->type->lanes;
        return read;
    default: return ph_is_vector(value->operands[operand]->type) ? read : read != 0;
    }
}

static lane_mask read_of_operand(const lane_marker *m, const ph_value *value, uint32_t operand)
{
    unsigned lanes = lanes_of_operand(value, m->read[value->index], operand);
    return (lane_mask)(lanes & ((1U << value->operands[operand]->type->lanes) - 1));
}

static void mark_operands(lane_marker *m, ph_context *context, const ph_value *value)
{
    /* A scalar that is read needs all of its operands, unless it comes out of a vector. */
    bool is_simple =
        !ph_is_vector(value->type) && m->read[value->index] && value->op != PH_OP_EXTRACT;
    bool passes_on = !is_simple && passes_lanes_on(value);
    for (uint32_t i = 0; i < value->count; i++) {
        ph_value *operand = value->operands[i];
        if (!operand->block)
            continue;
        lane_mask lanes = passes_on ? read_of_operand(m, value, i) : ALL_LANES;
        if (!(lanes & ~m->read[operand->index]))
            continue;
        m->read[operand->index] |= lanes;
        if (!m->is_pending[operand->index]) {
            m->is_pending[operand->index] = true;
            PH_PUSH(context, m->pending, operand);
        }
    }
}

static bool cut_unread(const lane_marker *m, ph_function *function, ph_value *value)
{
    if (!passes_lanes_on(value) || !m->read[value->index])
        return false;
    if (value->op == PH_OP_INSERT && !read_of_operand(m, value, 1)) {
        ph_replace(function, value, ph_resolve(value->operands[0]));
        return true;
    }
    bool changed = false;
    for (uint32_t i = 0; i < value->count; i++) {
        ph_value *operand = value->operands[i];
        if (!operand->index || read_of_operand(m, value, i))
            continue;
        /* Another use of a shuffle's other operand is free, and an undef is not. */
        ph_value *stand_in = value->op == PH_OP_SHUFFLE && read_of_operand(m, value, 1 - i) &&
                                     ph_same_shape(operand->type, value->operands[1 - i]->type)
                                 ? value->operands[1 - i]
                                 : ph_undef(function->module, operand->type);
        if (stand_in != operand) {
            ph_set_operand(value, i, stand_in);
            changed = true;
        }
    }
    return changed;
}

bool ph_remove_dead_lanes(ph_optimizer *optimizer, ph_function *function)
{
    ph_module *module = optimizer->module;
    lane_marker m = {.read = PH_NEW_ARRAY(&module->scratch, lane_mask, function->value_limit),
                     .is_pending = PH_RAW_ARRAY(&module->scratch, bool, function->value_limit)};
    /* One sweep backwards sees every use first, except those that a back edge carries. */
    memset(m.is_pending, true, function->value_limit);
    for (uint32_t i = function->blocks.count; i--;) {
        PH_EACH_VALUE_REVERSE (value, function->blocks.items[i]) {
            m.is_pending[value->index] = false;
            if (!ph_op_is(value->op, PH_TRAIT_ANNOTATION))
                mark_operands(&m, module->context, value);
        }
    }
    while (m.pending.count) {
        const ph_value *value = PH_POP(m.pending);
        m.is_pending[value->index] = false;
        mark_operands(&m, module->context, value);
    }
    PH_RELEASE(module->context, m.pending);

    bool changed = false;
    PH_EACH_BLOCK (block, function)
        PH_EACH_VALUE_SAFE (value, block)
            if (ph_is_vector(value->type))
                changed |= cut_unread(&m, function, value);
    return changed;
}
