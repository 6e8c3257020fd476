/* Works out a rule's result before anything is changed, so that a refusal leaves no trace. */
#include "ir/constant.h"
#include "ir/float_bits.h"
#include "ir/typing.h"
#include "rules/compute.h"
#include "rules/facts.h"

#include <math.h>

/* Stands in for an instruction that does not exist yet. */
typedef struct {
    ph_value value;
    ph_value *operands[PH_MAX_RULE_OPERANDS];
} stand_in;

static const ph_type *type_with_lanes(const ph_match *match, const ph_rule_node *node,
                                      unsigned lanes)
{
    const ph_type *model = node->element_of < match->rule->pattern_end
                               ? match->values[node->element_of]->type
                               : match->module->bool_type;
    if (model->lanes == lanes || !ph_is_numeric(model))
        return model;
    return ph_vector_type(match->module, model->element, lanes);
}

static unsigned lanes_or(const ph_match *match, const ph_rule_node *node, unsigned if_unknown)
{
    if (node->lanes_of < match->rule->pattern_end)
        return match->values[node->lanes_of]->type->lanes;
    return node->lanes_of == PH_NO_NODE ? 1 : if_unknown;
}

const ph_type *ph_result_type(const ph_match *match, unsigned index)
{
    const ph_rule_node *node = &match->nodes[index];
    return type_with_lanes(match, node, lanes_or(match, node, 1));
}

static bool fits_relaxed_precision(const ph_type *type, uint64_t bits)
{
    if (type->kind == PH_TYPE_FLOAT) {
        double magnitude = fabs(ph_float_from_bits(bits, type->width));
        return magnitude == 0 || (magnitude >= 0x1p-14 && magnitude <= 0x1p14);
    }
    int64_t number = ph_sign_extend(bits, type->width);
    return type->is_signed ? number >= INT16_MIN && number <= INT16_MAX : bits <= UINT16_MAX;
}

static ph_value *make_constant(ph_match *match, const ph_rule_node *node)
{
    uint8_t expression = node->operands[0];
    if (match->nodes[expression].kind == PH_NODE_CONSTANT &&
        match->values[expression]->op != PH_OP_CONSTANT)
        return match->values[expression];
    if (match->integers)
        return ph_compute_constant(match, expression);
    ph_computed computed;
    if (!ph_compute(match, expression, &computed))
        return NULL;
    if (node->kinds == PH_KIND_PATH)
        return ph_path_value(match->module, computed.indices, computed.count);

    const ph_type *type = type_with_lanes(match, node, lanes_or(match, node, computed.count));
    if (computed.count != 1 && computed.count != type->lanes)
        return NULL;
    for (unsigned i = 0; match->flags & PH_RELAXED && i < computed.count; i++)
        if (!fits_relaxed_precision(type, computed.lanes[i]))
            match->flags &= ~(ph_flags)PH_RELAXED;
    return computed.count == 1 ? ph_splat(match->module, type, computed.lanes[0])
                               : ph_constant(match->module, type, computed.lanes);
}

static bool can_choose(const ph_module *module, const ph_type *type)
{
    return !type->unmergeable && (module->can_choose_aggregates || !ph_is_aggregate(type));
}

static ph_value *try_instruction(const ph_match *match, unsigned index, stand_in *instruction)
{
    const ph_rule_node *node = &match->nodes[index];
    const ph_type *type = ph_result_type(match, index);
    if (match->module->unavailable[node->code] ||
        (node->code == PH_OP_CHOOSE && !can_choose(match->module, type)))
        return NULL;
    for (unsigned n = 0; n < node->count; n++)
        instruction->operands[n] = match->values[node->operands[n]];
    instruction->value = (ph_value){
        .op = node->code, .type = type, .operands = instruction->operands, .count = node->count};
    return ph_is_well_typed(&instruction->value) ? &instruction->value : NULL;
}

/* An existing value cannot be given the root's mark, and a resource's index must not lose it. */
static bool can_stand_for_root(const ph_match *match, const ph_value *value)
{
    const ph_value *root = ph_match_root(match);
    return ph_same_shape(value->type, root->type) &&
           (ph_is_constant(value) || !(root->flags & ~value->flags & PH_NONUNIFORM));
}

static bool shifts_out_16_bits(const ph_value *value)
{
    const ph_value *count = ph_op_is(value->op, PH_TRAIT_SHIFT) ? value->operands[1] : NULL;
    for (unsigned i = 0; count && count->op == PH_OP_CONSTANT && i < count->type->lanes; i++)
        if (count->lanes[i] >= 16)
            return true;
    return false;
}

/* The root keeps its type, but any other instruction takes an operand's, whose sign would say how
 * its 16 bits are extended. */
static bool may_be_relaxed(const ph_match *match, unsigned index)
{
    const ph_value *value = match->values[index];
    bool has_new_sign = index != match->rule->result && value->type->kind == PH_TYPE_INT &&
                        value->type->is_signed != ph_match_root(match)->type->is_signed;
    return !has_new_sign && !shifts_out_16_bits(value);
}

static bool find_values(ph_match *match, stand_in *instructions)
{
    for (unsigned i = match->rule->pattern_end; i < match->rule->result_end; i++) {
        const ph_rule_node *node = &match->nodes[i];
        if (node->kind == PH_NODE_INSTRUCTION)
            match->values[i] = try_instruction(match, i, instructions++);
        else if (node->kind == PH_NODE_COMPUTED)
            match->values[i] = make_constant(match, node);
        else if (node->kind == PH_NODE_FACT && node->code == PH_FACT_PART)
            match->values[i] = ph_compute_part(match, node);
        else
            continue;
        if (!match->values[i])
            return false;
        if ((match->flags & PH_RELAXED) && node->kind == PH_NODE_INSTRUCTION &&
            !may_be_relaxed(match, i))
            match->flags &= ~(ph_flags)PH_RELAXED;
    }
    return true;
}

bool ph_plan_result(ph_match *match)
{
    const ph_rule *rule = match->rule;
    stand_in instructions[PH_MAX_CREATED];
    bool possible = find_values(match, instructions) &&
                    (rule->created || can_stand_for_root(match, match->values[rule->result]));
    for (unsigned i = rule->pattern_end; i < rule->result_end; i++)
        if (match->nodes[i].kind == PH_NODE_INSTRUCTION)
            match->values[i] = NULL;
    return possible;
}
