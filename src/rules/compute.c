#include "rules/compute.h"

#include "ir/constant.h"
#include "ir/evaluate.h"
#include "ir/float_bits.h"
#include "rules/facts.h"

#include <math.h>

bool ph_literal_bits(const ph_rule_node *literal, unsigned width, uint64_t *bits)
{
    if (literal->code == PH_LITERAL_FLOAT) {
        double number;
        memcpy(&number, &literal->literal, sizeof number);
        *bits = literal->literal ? ph_float_to_bits(number, width) : 0;
        return true;
    }
    *bits = literal->literal & ph_width_mask(width);
    if (literal->code == PH_LITERAL_NEGATIVE)
        return (uint64_t)ph_sign_extend(*bits, width) == literal->literal;
    return *bits == literal->literal;
}

static uint8_t width_of(const ph_match *match, const ph_rule_node *node)
{
    if (node->element_of < match->rule->pattern_end)
        return match->values[node->element_of]->type->width;
    return node->kinds == PH_KIND_BOOL ? 1 : 64;
}

static bool is_power_of_two(uint64_t bits, unsigned width, bool is_float)
{
    if (!is_float)
        return bits && !(bits & (bits - 1));
    int exponent;
    return ph_float_is_normal(bits, width) &&
           fabs(frexp(ph_float_from_bits(bits, width), &exponent)) == 0.5;
}

static bool compute_lane_fact(const ph_match *match, const ph_rule_node *node, const ph_lane *lane,
                              uint64_t *result)
{
    uint64_t bits = lane->bits[0];
    if (node->code == PH_FACT_NORMAL) {
        *result = ph_float_is_normal(bits, lane->widths[0]);
    } else if (node->code == PH_FACT_POW2) {
        uint8_t leader = match->nodes[node->operands[0]].element_of;
        bool is_float =
            leader < match->rule->pattern_end && match->values[leader]->type->kind == PH_TYPE_FLOAT;
        *result = is_power_of_two(bits, lane->widths[0], is_float);
    } else if (bits) {
        *result = (uint64_t)(63 - __builtin_clzll(bits));
    } else {
        return false;
    }
    return true;
}

/* The evaluator trusts its widths, and a rule's types do not say which of two is the greater. */
static bool widths_suit(ph_op op, const ph_lane *lane)
{
    if (op == PH_OP_ZEXT || op == PH_OP_SEXT)
        return lane->result_width > lane->widths[0];
    return op != PH_OP_TRUNC || lane->result_width < lane->widths[0];
}

static bool compute_lanewise(ph_match *match, const ph_rule_node *node, ph_computed *result)
{
    ph_computed operands[PH_MAX_RULE_OPERANDS];
    ph_lane lane = {.flags = match->flags, .result_width = width_of(match, node)};
    result->count = 1;
    result->lanes = result->storage.lanes;
    for (unsigned n = 0; n < node->count; n++) {
        if (!ph_compute(match, node->operands[n], &operands[n]))
            return false;
        if (result->count == 1)
            result->count = operands[n].count;
        else if (operands[n].count != 1 && operands[n].count != result->count)
            return false;
        lane.widths[n] = width_of(match, &match->nodes[node->operands[n]]);
    }
    for (unsigned i = 0; i < result->count; i++) {
        for (unsigned n = 0; n < node->count; n++)
            lane.bits[n] = operands[n].lanes[operands[n].count == 1 ? 0 : i];
        uint64_t *bits = &result->storage.lanes[i];
        if (node->kind == PH_NODE_FACT
                ? !compute_lane_fact(match, node, &lane, bits)
                : !widths_suit(node->code, &lane) || !ph_evaluate_lane(node->code, &lane, bits))
            return false;
    }
    return true;
}

static ph_known_bits known_bits(ph_match *match, ph_value *value)
{
    if (match->known[1].value == value)
        return match->known[1].bits;
    if (match->known[0].value != value) {
        match->known[1] = match->known[0];
        match->known[0].value = value;
        match->known[0].bits = ph_compute_known_bits(value);
    }
    return match->known[0].bits;
}

static bool compute_fact(ph_match *match, const ph_rule_node *node, ph_computed *result)
{
    uint8_t operand = node->operands[0];
    switch (node->code) {
    case PH_FACT_POW2:
    case PH_FACT_LOG2:
    case PH_FACT_NORMAL: return compute_lanewise(match, node, result);
    case PH_FACT_WIDTH: {
        uint64_t width = match->values[operand]->type->width;
        return width <= ph_width_mask(width_of(match, node)) && ph_give_scalar(result, width);
    }
    case PH_FACT_ZEROS:
    case PH_FACT_ONES: {
        ph_known_bits known = known_bits(match, match->values[operand]);
        uint64_t bits = node->code == PH_FACT_ZEROS ? known.zeros : known.ones;
        return ph_give_scalar(result, bits & ph_width_mask(width_of(match, node)));
    }
    default: return ph_compute_path_fact(match, node, result);
    }
}

static bool read_constant(const ph_value *constant, ph_computed *result)
{
    if (constant->op == PH_OP_PATH) {
        result->count = constant->path->length;
        result->indices = constant->path->indices;
        return true;
    }
    result->count = constant->type->lanes;
    result->lanes = constant->lanes;
    return constant->op == PH_OP_CONSTANT;
}

bool ph_compute(ph_match *match, unsigned index, ph_computed *result)
{
    const ph_rule_node *node = &match->nodes[index];
    uint64_t bits;
    switch (node->kind) {
    case PH_NODE_CONSTANT: return read_constant(match->values[index], result);
    case PH_NODE_LITERAL:
        return ph_literal_bits(node, width_of(match, node), &bits) && ph_give_scalar(result, bits);
    case PH_NODE_FACT: return compute_fact(match, node, result);
    default: return compute_lanewise(match, node, result);
    }
}

bool ph_holds(ph_match *match, unsigned index)
{
    const ph_rule_node *node = &match->nodes[index];
    if (node->kind == PH_NODE_OPERATION && node->code == PH_OP_AND)
        return ph_holds(match, node->operands[0]) && ph_holds(match, node->operands[1]);
    if (match->integers) {
        const ph_value *answer = ph_compute_constant(match, index);
        return answer && answer->lanes[0];
    }
    ph_computed truth;
    if (!ph_compute(match, index, &truth))
        return false;
    for (unsigned i = 0; i < truth.count; i++)
        if (!truth.lanes[i])
            return false;
    return true;
}
