/* Operators that move bits and parts without looking at them. */
#include "ir/evaluate/evaluators.h"
#include "ir/float_bits.h"
#include "ir/module.h"
#include "ir/typing.h"

#include <math.h>

enum {
    /* Each insert copies the aggregate, so filling a long one would take quadratic time. */
    MOST_PARTS_TO_INSERT_INTO = 64,
    /* Constants share their parts, so one may be far larger than the input that defined it. */
    MOST_PARTS_TO_RELAYOUT = 4096,
    DEEPEST_RELAYOUT = 32,
};

ph_value *ph_constant_pair(ph_module *module, const ph_type *type, const uint64_t *first,
                           const uint64_t *second)
{
    ph_value *members[2];
    members[0] = ph_constant(module, type->members[0], first);
    members[1] = ph_constant(module, type->members[1], second);
    return ph_aggregate(module, type->shape, members);
}

static ph_value *construct(ph_module *module, const ph_value *value)
{
    if (ph_is_aggregate(value->type))
        return ph_aggregate(module, value->type->shape, value->operands);
    uint64_t lanes[PH_MAX_LANES];
    unsigned count = 0;
    for (uint32_t i = 0; i < value->count; i++)
        for (unsigned n = 0; n < value->operands[i]->type->lanes; n++)
            lanes[count++] = value->operands[i]->lanes[n];
    return ph_constant(module, value->type, lanes);
}

static ph_value *extract(ph_module *module, ph_value *whole, const ph_path *path)
{
    for (uint32_t i = 0; i < path->length; i++)
        whole = ph_constant_part(module, whole, path->indices[i]);
    return whole;
}

/* Returns null if there is no such part. */
static ph_value *with_part(ph_module *module, const ph_value *whole, uint64_t index, ph_value *part)
{
    const ph_type *type = whole->type;
    if (index >= type->count || type->count > MOST_PARTS_TO_INSERT_INTO)
        return NULL;
    if (ph_is_vector(type)) {
        uint64_t lanes[PH_MAX_LANES];
        memcpy(lanes, whole->lanes, type->lanes * sizeof *lanes);
        lanes[index] = part->lanes[0];
        return ph_constant(module, type, lanes);
    }
    ph_value *parts[MOST_PARTS_TO_INSERT_INTO];
    for (uint32_t i = 0; i < type->count; i++)
        parts[i] = i == index ? part : ph_constant_part(module, whole, i);
    return ph_aggregate(module, type, parts);
}

static ph_value *insert(ph_module *module, ph_value *whole, ph_value *part, const ph_path *path)
{
    if (path->length == 1)
        return with_part(module, whole, path->indices[0], part);

    ph_arena_mark mark = ph_arena_save(&module->scratch);
    ph_value **around = PH_RAW_ARRAY(&module->scratch, ph_value *, path->length);
    for (uint32_t i = 0; i < path->length; i++)
        around[i] = i ? ph_constant_part(module, around[i - 1], path->indices[i - 1]) : whole;
    for (uint32_t i = path->length; part && i-- > 0;)
        part = with_part(module, around[i], path->indices[i], part);
    ph_arena_restore(&module->scratch, mark);
    return part;
}

static ph_value *shuffle(ph_module *module, const ph_value *value)
{
    const ph_value *a = value->operands[0], *b = value->operands[1];
    const ph_path *mask = value->operands[2]->path;
    uint64_t lanes[PH_MAX_LANES];
    for (uint32_t i = 0; i < mask->length; i++) {
        uint32_t source = mask->indices[i];
        if (source == PH_NO_LANE)
            return NULL;
        lanes[i] = source < a->type->lanes ? a->lanes[source] : b->lanes[source - a->type->lanes];
    }
    return ph_constant(module, value->type, lanes);
}

static ph_value *relayout(ph_module *module, ph_value *constant, const ph_type *type,
                          unsigned depth, uint32_t *budget)
{
    if (ph_same_shape(constant->type, type))
        return constant;
    if (constant->op == PH_OP_NULL)
        return ph_zero(module, type->shape);
    if (depth == DEEPEST_RELAYOUT || type->count > *budget)
        return NULL;
    *budget -= type->count;

    ph_arena_mark mark = ph_arena_save(&module->scratch);
    ph_value **parts = PH_RAW_ARRAY(&module->scratch, ph_value *, type->count);
    bool complete = true;
    for (uint32_t i = 0; complete && i < type->count; i++) {
        parts[i] =
            relayout(module, constant->operands[i], ph_part_type(type, i), depth + 1, budget);
        complete = parts[i] != NULL;
    }
    ph_value *result = complete ? ph_aggregate(module, type->shape, parts) : NULL;
    ph_arena_restore(&module->scratch, mark);
    return result;
}

static ph_value *bitcast(ph_module *module, const ph_value *constant, const ph_type *type)
{
    unsigned from = constant->type->width, to = type->width;
    uint64_t lanes[PH_MAX_LANES] = {0};
    /* Each step reaches the next lane boundary of either type. */
    for (unsigned bit = 0; bit < to * type->lanes;) {
        lanes[bit / to] |= constant->lanes[bit / from] >> bit % from << bit % to;
        unsigned from_left = from - bit % from, to_left = to - bit % to;
        bit += from_left < to_left ? from_left : to_left;
    }
    return ph_constant(module, type, lanes);
}

static ph_value *pack_double(ph_module *module, const ph_value *value)
{
    ph_value *result = bitcast(module, value->operands[0], value->type);
    /* GLSL leaves the result unspecified if it would be infinite or NaN. */
    return isfinite(ph_float_from_bits(result->lanes[0], 64)) ? result : NULL;
}

static ph_value *transpose(ph_module *module, const ph_value *matrix, const ph_type *type)
{
    ph_value *columns[PH_MAX_COLUMNS];
    for (uint32_t c = 0; c < type->count; c++) {
        uint64_t lanes[PH_MAX_COLUMNS];
        for (uint32_t r = 0; r < matrix->type->count; r++)
            lanes[r] = ph_constant_part(module, matrix, r)->lanes[c];
        columns[c] = ph_constant(module, type->element, lanes);
    }
    return ph_aggregate(module, type->shape, columns);
}

ph_value *ph_evaluate_move(ph_module *module, const ph_value *value)
{
    ph_value *const *x = value->operands;
    switch (value->op) {
    case PH_OP_COPY: return x[0];
    case PH_OP_CHOOSE: return x[0]->lanes[0] ? x[1] : x[2];
    case PH_OP_CONSTRUCT: return construct(module, value);
    case PH_OP_EXTRACT: return extract(module, x[0], x[1]->path);
    case PH_OP_INSERT: return insert(module, x[0], x[1], x[2]->path);
    case PH_OP_SHUFFLE: return shuffle(module, value);
    case PH_OP_EXTRACT_LANE:
        return x[1]->lanes[0] < x[0]->type->lanes
                   ? ph_constant_part(module, x[0], (uint32_t)x[1]->lanes[0])
                   : NULL;
    case PH_OP_INSERT_LANE: return with_part(module, x[0], x[2]->lanes[0], x[1]);
    case PH_OP_RELAYOUT:
        return relayout(module, x[0], value->type, 0, &(uint32_t){MOST_PARTS_TO_RELAYOUT});
    case PH_OP_BITCAST:
    case PH_OP_UNPACK_DOUBLE: return bitcast(module, x[0], value->type);
    case PH_OP_PACK_DOUBLE: return pack_double(module, value);
    case PH_OP_TRANSPOSE: return transpose(module, x[0], value->type);
    default: return NULL;
    }
}
