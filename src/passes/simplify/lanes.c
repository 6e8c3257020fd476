/* Finds where each lane of a vector comes from, and builds it in one step from there. */
#include "ir/constant.h"
#include "passes/simplify/steps.h"

enum { DEEPEST_TRACE = 8 };

/* What is known of one lane. With neither a scalar nor a vector it is undefined. */
typedef struct {
    ph_value *scalar; /* an existing scalar that equals it */
    ph_value *vector; /* a vector that has it, at `lane` */
    uint32_t lane;
} source;

static source from_scalar(ph_value *scalar)
{
    if (scalar->op == PH_OP_UNDEF)
        return (source){0};
    if (ph_is_open(scalar, PH_OP_EXTRACT) && ph_is_vector(scalar->operands[0]->type) &&
        scalar->operands[1]->path->length == 1)
        return (source){scalar, scalar->operands[0], scalar->operands[1]->path->indices[0]};
    return (source){.scalar = scalar};
}

static source from_vector(ph_value *vector, uint32_t lane)
{
    return vector->op == PH_OP_UNDEF ? (source){0} : (source){.vector = vector, .lane = lane};
}

static bool moves_lanes(const ph_value *vector)
{
    return ph_is_open(vector, PH_OP_CONSTRUCT) || ph_is_open(vector, PH_OP_SHUFFLE) ||
           (ph_is_open(vector, PH_OP_INSERT) && vector->operands[2]->path->length == 1);
}

/* One step back through an instruction for which moves_lanes() holds. */
static source step_back(const ph_value *vector, uint32_t lane)
{
    ph_value *const *part = vector->operands;
    if (vector->op == PH_OP_INSERT)
        return part[2]->path->indices[0] == lane ? from_scalar(part[1])
                                                 : from_vector(part[0], lane);
    if (vector->op == PH_OP_SHUFFLE)
        lane = part[2]->path->indices[lane];
    if (lane == PH_NO_LANE)
        return (source){0};
    for (; lane >= (*part)->type->lanes; part++)
        lane -= (*part)->type->lanes;
    return ph_is_vector((*part)->type) ? from_vector(*part, lane) : from_scalar(*part);
}

static source trace(ph_module *module, const ph_value *vector, uint32_t lane, unsigned depth)
{
    source found = step_back(vector, lane);
    for (; depth && found.vector && moves_lanes(found.vector); depth--) {
        source next = step_back(found.vector, found.lane);
        if (!next.scalar && next.vector)
            next.scalar = found.scalar;
        found = next;
    }
    if (found.vector && found.vector->op == PH_OP_CONSTANT)
        return (source){.scalar = ph_constant_part(module, found.vector, found.lane)};
    return found;
}

static bool is_undefined(source lane)
{
    return !lane.scalar && !lane.vector;
}

static bool is_constant(source lane)
{
    return lane.scalar && lane.scalar->op == PH_OP_CONSTANT;
}

/* The vector of which the lanes from `first` on are the whole, in order; or null. */
static ph_value *whole_vector_at(const source *lanes, uint32_t first, uint32_t count)
{
    ph_value *vector = NULL;
    for (uint32_t i = first; i < count && !vector; i++)
        if (!is_undefined(lanes[i]) && !(vector = lanes[i].vector))
            return NULL;
    if (!vector || first + vector->type->lanes > count)
        return NULL;
    bool is_used = false;
    for (uint32_t i = 0; i < vector->type->lanes; i++) {
        source lane = lanes[first + i];
        if (!is_undefined(lane) && (lane.vector != vector || lane.lane != i))
            return NULL;
        is_used |= lane.vector == vector;
    }
    return is_used ? vector : NULL;
}

static ph_value *constant_lanes(ph_module *module, const ph_type *type, const source *lanes)
{
    uint64_t bits[PH_MAX_LANES];
    for (uint32_t i = 0; i < type->lanes; i++)
        bits[i] = is_constant(lanes[i]) ? lanes[i].scalar->lanes[0] : 0;
    return ph_constant(module, type, bits);
}

static ph_value *existing_value(ph_module *module, const ph_type *type, const source *lanes)
{
    ph_value *whole = whole_vector_at(lanes, 0, type->lanes);
    if (whole && whole->type->lanes == type->lanes)
        return whole;
    bool has_constant = false;
    for (uint32_t i = 0; i < type->lanes; i++) {
        if (!is_constant(lanes[i]) && !is_undefined(lanes[i]))
            return NULL;
        has_constant |= is_constant(lanes[i]);
    }
    return has_constant ? constant_lanes(module, type, lanes) : ph_undef(module, type);
}

typedef struct {
    ph_op op;
    ph_value *operands[PH_MAX_LANES];
    uint32_t count;
    uint32_t extracts; /* how many operands are only there to take a lane out of a vector */
} recipe;

static bool plan_construct(ph_module *module, const ph_type *type, const source *lanes,
                           recipe *plan)
{
    plan->op = PH_OP_CONSTRUCT;
    plan->count = plan->extracts = 0;
    for (uint32_t i = 0; i < type->lanes;) {
        ph_value *part = whole_vector_at(lanes, i, type->lanes);
        if (!part) {
            part = is_undefined(lanes[i]) ? ph_undef(module, type->element) : lanes[i].scalar;
            plan->extracts += lanes[i].vector != NULL;
        }
        if (!part)
            return false;
        plan->operands[plan->count++] = part;
        i += part->type->lanes;
    }
    return true;
}

static bool plan_shuffle(ph_module *module, const ph_type *type, const source *lanes, recipe *plan)
{
    ph_value *vectors[2] = {NULL, NULL};
    ph_value *constants = NULL;
    uint32_t mask[PH_MAX_LANES] = {0};
    for (uint32_t i = 0; i < type->lanes; i++) {
        source lane = lanes[i];
        if (is_constant(lane)) {
            constants = constants ? constants : constant_lanes(module, type, lanes);
            lane = from_vector(constants, i);
        }
        if (is_undefined(lane))
            continue;
        bool is_second = vectors[0] && vectors[0] != lane.vector;
        if (!lane.vector || (vectors[is_second] && vectors[is_second] != lane.vector))
            return false;
        vectors[is_second] = lane.vector;
        mask[i] = lane.lane + (is_second ? vectors[0]->type->lanes : 0);
    }
    plan->op = PH_OP_SHUFFLE;
    plan->count = 3;
    plan->operands[0] = vectors[0];
    plan->operands[1] = vectors[1] ? vectors[1] : vectors[0];
    plan->operands[2] = ph_path_value(module, mask, type->lanes);
    return true;
}

static bool plan_vector(ph_module *module, const ph_type *type, const source *lanes, recipe *plan)
{
    bool can_construct = plan_construct(module, type, lanes, plan);
    return (can_construct && plan->extracts == 0) || plan_shuffle(module, type, lanes, plan) ||
           can_construct;
}

/* Whether some operand is an instruction that only moves lanes, and that the plan does without. */
static bool bypasses_something(const ph_value *value, const recipe *plan)
{
    for (uint32_t i = 0; i < value->count; i++) {
        const ph_value *operand = value->operands[i];
        bool is_kept = !operand->block;
        for (uint32_t n = 0; n < plan->count; n++)
            is_kept |= plan->operands[n] == operand;
        if (!is_kept)
            return true;
    }
    return false;
}

static ph_value *combine_lanes(ph_function *function, ph_value *value, bool *rewritten)
{
    ph_module *module = function->module;
    /* Looking further back may find too many sources, so then settle for less. */
    static const unsigned depths[] = {DEEPEST_TRACE, 1, 0};
    for (size_t attempt = 0; attempt < PH_COUNT_OF(depths); attempt++) {
        source lanes[PH_MAX_LANES];
        for (uint32_t i = 0; i < value->type->lanes; i++)
            lanes[i] = trace(module, value, i, depths[attempt]);
        ph_value *existing = existing_value(module, value->type, lanes);
        if (existing)
            return existing;

        recipe plan;
        if (!plan_vector(module, value->type, lanes, &plan))
            continue;
        if (bypasses_something(value, &plan)) {
            ph_rewrite(function, value, plan.op, plan.operands, plan.count);
            *rewritten = true;
        }
        break;
    }
    return value;
}

static bool extracts_part(const ph_value *part, const ph_value *first, uint32_t index)
{
    if (!ph_is_open(part, PH_OP_EXTRACT) || part->operands[0] != first->operands[0])
        return false;
    const ph_path *path = part->operands[1]->path;
    const ph_path *first_path = first->operands[1]->path;
    return path->length && path->length == first_path->length &&
           path->indices[path->length - 1] == index &&
           memcmp(path->indices, first_path->indices, (path->length - 1) * sizeof(uint32_t)) == 0;
}

/* A construct of all the parts of something, in order, is that thing. */
static ph_value *reassemble(ph_function *function, ph_value *construct, bool *rewritten)
{
    if (construct->count == 0 || construct->count != construct->type->count)
        return construct;
    const ph_value *first = construct->operands[0];
    for (uint32_t i = 0; i < construct->count; i++)
        if (!extracts_part(construct->operands[i], first, i))
            return construct;

    ph_value *outer = first->operands[0];
    const ph_path *path = first->operands[1]->path;
    if (!ph_same_shape(ph_path_type(outer->type, path->indices, path->length - 1), construct->type))
        return construct;
    if (path->length == 1)
        return outer;
    ph_value *prefix = ph_path_value(function->module, path->indices, path->length - 1);
    ph_rewrite(function, construct, PH_OP_EXTRACT, (ph_value *[]){outer, prefix}, 2);
    *rewritten = true;
    return construct;
}

ph_value *ph_combine_parts(ph_function *function, ph_value *value, bool *rewritten)
{
    if (value->op == PH_OP_CONSTRUCT) {
        ph_value *result = reassemble(function, value, rewritten);
        if (result != value || *rewritten)
            return result;
    }
    return ph_is_vector(value->type) && moves_lanes(value)
               ? combine_lanes(function, value, rewritten)
               : value;
}
