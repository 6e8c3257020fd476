/* The facts about paths and shuffle masks. */
#include "ir/constant.h"
#include "rules/compute.h"
#include "rules/facts.h"

/* Returns the indices for the caller to fill in, or null if there would be too many. */
static uint32_t *start_path(ph_computed *result, uint32_t length)
{
    result->count = length;
    result->indices = result->storage.indices;
    return length <= PH_MAX_COMPUTED_PATH ? result->storage.indices : NULL;
}

static bool concatenate(ph_computed *result, const uint32_t *head, uint32_t head_length,
                        const ph_computed *tail, uint32_t skipped)
{
    uint32_t *indices = start_path(result, head_length + tail->count - skipped);
    if (!indices)
        return false;
    for (uint32_t i = 0; i < head_length; i++)
        *indices++ = head[i];
    for (uint32_t i = skipped; i < tail->count; i++)
        *indices++ = tail->indices[i];
    return true;
}

static bool are_disjoint(const ph_computed *a, const ph_computed *b)
{
    for (uint32_t i = 0; i < a->count && i < b->count; i++)
        if (a->indices[i] != b->indices[i])
            return true;
    return false;
}

static bool is_prefix(const ph_computed *start, const ph_computed *whole)
{
    return start->count <= whole->count && !are_disjoint(start, whole);
}

/* Finds the operand of a construct that a path leads into. For a part that is a vector inside a
 * vector, `lane` is the place within it; otherwise it is PH_NO_LANE. */
static ph_value *find_part(const ph_value *construct, const ph_computed *path, uint32_t *lane)
{
    *lane = PH_NO_LANE;
    if (!path->count)
        return NULL;
    uint32_t index = path->indices[0];
    if (!ph_is_vector(construct->type))
        return index < construct->count ? construct->operands[index] : NULL;
    for (uint32_t i = 0; i < construct->count; i++) {
        ph_value *part = construct->operands[i];
        if (index < part->type->lanes) {
            *lane = ph_is_vector(part->type) ? index : PH_NO_LANE;
            return part;
        }
        index -= part->type->lanes;
    }
    return NULL;
}

ph_value *ph_compute_part(ph_match *match, const ph_rule_node *node)
{
    ph_computed path;
    uint32_t lane;
    if (!ph_compute(match, node->operands[1], &path))
        return NULL;
    return find_part(match->values[node->operands[0]], &path, &lane);
}

static bool path_within_part(const ph_value *construct, const ph_computed *path,
                             ph_computed *result)
{
    uint32_t lane;
    return find_part(construct, path, &lane) &&
           concatenate(result, &lane, lane != PH_NO_LANE, path, 1);
}

static bool path_of_index(const ph_computed *number, ph_computed *result)
{
    if (number->count != 1 || number->lanes[0] >= PH_NO_LANE)
        return false;
    start_path(result, 1)[0] = (uint32_t)number->lanes[0];
    return true;
}

static bool is_identity(const ph_computed *mask)
{
    for (uint32_t i = 0; i < mask->count; i++)
        if (mask->indices[i] != i)
            return false;
    return true;
}

static bool compose(const ph_computed *mask, const ph_computed *picks, ph_computed *result)
{
    uint32_t *indices = start_path(result, picks->count);
    for (uint32_t i = 0; indices && i < picks->count; i++) {
        if (picks->indices[i] >= mask->count)
            return false;
        indices[i] = mask->indices[picks->indices[i]];
    }
    return indices != NULL;
}

static bool all_below(const ph_computed *mask, uint32_t lanes)
{
    for (uint32_t i = 0; i < mask->count; i++)
        if (mask->indices[i] >= lanes)
            return false;
    return true;
}

static bool count_beyond(const ph_computed *mask, uint32_t lanes, ph_computed *result)
{
    uint32_t *indices = start_path(result, mask->count);
    for (uint32_t i = 0; indices && i < mask->count; i++) {
        if (mask->indices[i] < lanes || mask->indices[i] == PH_NO_LANE)
            return false;
        indices[i] = mask->indices[i] - lanes;
    }
    return indices != NULL;
}

static bool blend(const ph_computed *conditions, ph_computed *result)
{
    uint32_t *indices = start_path(result, conditions->count);
    for (uint32_t i = 0; indices && i < conditions->count; i++)
        indices[i] = conditions->lanes[i] ? i : conditions->count + i;
    return indices != NULL;
}

bool ph_compute_path_fact(ph_match *match, const ph_rule_node *node, ph_computed *result)
{
    ph_computed operands[2];
    const ph_computed *first = &operands[0], *second = &operands[1];
    const ph_value *inspected = ph_match_root(match);
    operands[0].count = operands[1].count = 0;
    operands[0].indices = operands[1].indices = NULL;
    for (unsigned n = 0; n < node->count; n++) {
        if (ph_facts[node->code].inspected >> n & 1)
            inspected = match->values[node->operands[n]];
        else if (!ph_compute(match, node->operands[n], &operands[n]))
            return false;
    }
    switch (node->code) {
    case PH_FACT_EMPTY: return ph_give_scalar(result, first->count == 0);
    case PH_FACT_DISJOINT: return ph_give_scalar(result, are_disjoint(first, second));
    case PH_FACT_PREFIX: return ph_give_scalar(result, is_prefix(first, second));
    case PH_FACT_JOIN: return concatenate(result, first->indices, first->count, second, 0);
    case PH_FACT_SUFFIX:
        return is_prefix(second, first) && concatenate(result, NULL, 0, first, second->count);
    case PH_FACT_INDEX: return path_of_index(first, result);
    case PH_FACT_WITHIN: return path_within_part(inspected, second, result);
    case PH_FACT_IDENTITY: return ph_give_scalar(result, is_identity(first));
    case PH_FACT_COMPOSE: return compose(first, second, result);
    case PH_FACT_BELOW: return ph_give_scalar(result, all_below(first, inspected->type->lanes));
    case PH_FACT_BEYOND: return count_beyond(first, inspected->type->lanes, result);
    case PH_FACT_BLEND: return blend(first, result);
    default: return false;
    }
}
