/* Guards and constant expressions over integers that trap, are unbounded or are wider than a word.
 * Each step goes through the evaluator, so it is undefined wherever the instruction would fail. */
#include "ir/big.h"
#include "ir/constant.h"
#include "ir/evaluate.h"
#include "ir/typing.h"
#include "rules/compute.h"
#include "rules/facts.h"

ph_value *ph_literal_constant(ph_module *module, const ph_type *type, const ph_rule_node *literal)
{
    uint64_t bits;
    if (literal->code == PH_LITERAL_FLOAT || !ph_literal_bits(literal, type->width, &bits))
        return NULL;
    if (literal->code == PH_LITERAL_NEGATIVE || !ph_is_big(type))
        return ph_splat(module, type, bits);
    mp_limb_t limb = bits;
    mpz_t view;
    return ph_integer_constant(module, type, mpz_roinit_n(view, &limb, 1));
}

static const ph_type *type_of(const ph_match *match, const ph_rule_node *node)
{
    ph_module *module = match->module;
    if (node->element_of < match->rule->pattern_end)
        return match->values[node->element_of]->type;
    if (node->kinds == PH_KIND_BOOL)
        return module->bool_type;
    return match->integers->integers == PH_WIDE ? ph_scalar_type(module, PH_TYPE_INT, 64, false)
                                                : match->integers;
}

static ph_value *compute_fact(ph_match *match, const ph_rule_node *node)
{
    const ph_type *type = type_of(match, node);
    if (node->code == PH_FACT_ZEROS || node->code == PH_FACT_ONES) {
        ph_known_bits known = ph_compute_known_bits(match->values[node->operands[0]]);
        return ph_splat(match->module, type, node->code == PH_FACT_ONES ? known.ones : known.zeros);
    }
    uint64_t answer;
    if (node->code == PH_FACT_WIDTH) {
        answer = ph_bit_width(match->values[node->operands[0]]->type);
    } else {
        const ph_value *operand = ph_compute_constant(match, node->operands[0]);
        if (!operand || (node->code != PH_FACT_POW2 && node->code != PH_FACT_LOG2))
            return NULL;
        mpz_t view;
        mpz_srcptr number = ph_integer_of(view, operand);
        if (node->code == PH_FACT_LOG2 && mpz_sgn(number) <= 0)
            return NULL;
        answer =
            node->code == PH_FACT_POW2 ? mpz_popcount(number) == 1 : mpz_sizeinbase(number, 2) - 1;
    }
    return answer <= ph_width_mask(type->width) ? ph_splat(match->module, type, answer) : NULL;
}

static ph_value *compute_operation(ph_match *match, const ph_rule_node *node)
{
    ph_value *operands[PH_MAX_RULE_OPERANDS];
    for (unsigned n = 0; n < node->count; n++) {
        operands[n] = ph_compute_constant(match, node->operands[n]);
        if (!operands[n])
            return NULL;
    }
    ph_value probe = {
        .op = node->code, .type = type_of(match, node), .operands = operands, .count = node->count};
    return ph_is_well_typed(&probe) ? ph_evaluate(match->module, &probe) : NULL;
}

ph_value *ph_compute_constant(ph_match *match, unsigned index)
{
    const ph_rule_node *node = &match->nodes[index];
    switch (node->kind) {
    case PH_NODE_CONSTANT:
        return ph_is_scalar(match->values[index]->type) ? match->values[index] : NULL;
    case PH_NODE_LITERAL: return ph_literal_constant(match->module, type_of(match, node), node);
    case PH_NODE_FACT: return compute_fact(match, node);
    default: return compute_operation(match, node);
    }
}
