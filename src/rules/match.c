/* Matches a pattern. Nodes are visited from the root down, so each is bound before its turn. */
#include "rules/match.h"

#include "ir/constant.h"
#include "rules/compute.h"

/* The domains that the IR has types for. */
enum { IR_DOMAINS = PH_DOMAIN_WRAP | PH_DOMAIN_FLOAT | PH_DOMAIN_ANY };

static unsigned kind_of(const ph_type *type)
{
    switch (type->kind) {
    case PH_TYPE_BOOL: return PH_KIND_BOOL;
    case PH_TYPE_INT: return PH_KIND_INT;
    case PH_TYPE_FLOAT: return PH_KIND_FLOAT;
    case PH_TYPE_PATH: return PH_KIND_PATH;
    default: return PH_KIND_OTHER;
    }
}

static bool is_splat_of(const ph_value *value, const ph_rule_node *literal)
{
    uint64_t bits;
    if (value->op != PH_OP_CONSTANT || !(kind_of(value->type) & literal->kinds) ||
        !ph_literal_bits(literal, value->type->width, &bits))
        return false;
    for (unsigned i = 0; i < value->type->lanes; i++)
        if (value->lanes[i] != bits)
            return false;
    return true;
}

static bool bind_operands(ph_match *match, const ph_rule_node *node, ph_value *value, unsigned swap,
                          uint64_t *bound)
{
    if (match->nodes[node->operands[0]].kind == PH_NODE_PARTS) {
        match->values[node->operands[0]] = value;
        return true;
    }
    if (value->count != node->count)
        return false;
    for (unsigned n = 0; n < node->count; n++) {
        unsigned index = node->operands[n];
        ph_value *operand = value->operands[n ^ swap];
        if (*bound & ph_node_bit(index) && match->values[index] != operand)
            return false;
        *bound |= ph_node_bit(index);
        match->values[index] = operand;
    }
    return true;
}

static bool match_structure(ph_match *match, unsigned swaps)
{
    uint64_t bound = 0;
    for (unsigned i = match->rule->pattern_end; i--;) {
        const ph_rule_node *node = &match->nodes[i];
        ph_value *value = match->values[i];
        if (node->kind == PH_NODE_INSTRUCTION) {
            if (!ph_is_open(value, node->code) ||
                !bind_operands(match, node, value, swaps & node->commutes, &bound))
                return false;
            swaps >>= node->commutes;
        } else if ((node->kind == PH_NODE_CONSTANT && !ph_is_constant(value)) ||
                   (node->kind == PH_NODE_LITERAL && !is_splat_of(value, node))) {
            return false;
        }
    }
    return true;
}

static const ph_type *element_type(const ph_type *type)
{
    return ph_is_vector(type) ? type->element : type;
}

/* Gives a constant shift count the width of what it shifts. */
static bool convert_count(ph_match *match, unsigned index, const ph_type *element)
{
    const ph_value *count = match->values[index];
    const ph_rule_node *node = &match->nodes[index];
    /* A negative literal is another number at another width. */
    if (!node->is_count || count->op != PH_OP_CONSTANT ||
        (node->kind == PH_NODE_LITERAL && node->code == PH_LITERAL_NEGATIVE))
        return false;
    for (unsigned i = 0; i < count->type->lanes; i++)
        if (count->lanes[i] >= element->width)
            return false;
    const ph_type *type = ph_vector_type(match->module, element, count->type->lanes);
    match->values[index] = ph_constant(match->module, type, count->lanes);
    return true;
}

static bool match_types(ph_match *match)
{
    unsigned allowed = ph_domain_kinds(match->rule->domains & IR_DOMAINS);
    for (unsigned i = match->rule->pattern_end; i--;) {
        const ph_rule_node *node = &match->nodes[i];
        const ph_type *type = match->values[i]->type;
        unsigned lanes =
            node->lanes_of == PH_NO_NODE ? 1 : match->values[node->lanes_of]->type->lanes;
        if (type->lanes != lanes || !(kind_of(type) & node->kinds & allowed))
            return false;
        const ph_type *element = element_type(match->values[node->element_of]->type);
        if (!ph_same_shape(element_type(type), element) && !convert_count(match, i, element))
            return false;
    }
    return true;
}

static ph_flags combine_flags(const ph_match *match)
{
    ph_flags common = PH_PERMISSIONS | PH_RELAXED, restrictions = 0;
    bool has_float_math = false;
    for (unsigned i = 0; i < match->rule->pattern_end; i++) {
        if (match->nodes[i].kind != PH_NODE_INSTRUCTION)
            continue;
        const ph_value *value = match->values[i];
        bool is_float_math = ph_op_is(value->op, PH_TRAIT_FLOAT_MATH);
        has_float_math |= is_float_math;
        common &= is_float_math ? value->flags : value->flags | PH_PERMISSIONS;
        restrictions |= value->flags & PH_RESTRICTIONS;
    }
    return (has_float_math ? common : common & PH_RELAXED) | restrictions;
}

static bool has_permissions(ph_match *match)
{
    ph_flags usable = match->flags & PH_EXACT ? match->flags & PH_EXACT_PERMISSIONS : match->flags;
    match->missing_permissions = match->rule->needs & ~usable;
    if (match->missing_permissions)
        match->refusal = PH_REFUSED_PERMISSION;
    return !match->missing_permissions;
}

static bool has_proven_widths(ph_match *match)
{
    const ph_proof *proof = &match->rule->proof;
    if (proof->int_widths == UINT64_MAX && proof->float_widths == PH_ALL_FLOAT_WIDTHS)
        return true;
    if (proof->status == PH_PROOF_NONE)
        return false;
    for (unsigned i = 0; i < match->rule->pattern_end; i++) {
        const ph_type *type = match->values[i]->type;
        if ((type->kind == PH_TYPE_INT && !(proof->int_widths >> (type->width - 1) & 1)) ||
            (type->kind == PH_TYPE_FLOAT && !(proof->float_widths & type->width))) {
            match->refusal = PH_REFUSED_WIDTH;
            match->unproven_width = type->width;
            return false;
        }
    }
    return true;
}

/* The matched instructions that nothing will use afterwards, counting the root. */
static unsigned count_freed(const ph_match *match)
{
    uint64_t freed = ph_node_bit(match->rule->pattern_end - 1U);
    for (unsigned i = match->rule->pattern_end; i--;) {
        const ph_rule_node *node = &match->nodes[i];
        for (unsigned n = 0; freed & ph_node_bit(i) && n < node->count; n++) {
            unsigned operand = node->operands[n];
            if (match->nodes[operand].kind == PH_NODE_INSTRUCTION &&
                match->values[operand]->uses == 1)
                freed |= ph_node_bit(operand) & ~match->rule->kept;
        }
    }
    return (unsigned)__builtin_popcountll(freed);
}

static bool adds_no_instruction(const ph_match *match)
{
    return match->rule->created <= 1 ||
           (!(match->flags & PH_EXACT) && count_freed(match) >= match->rule->created);
}

bool ph_match_form(ph_match *match, const ph_rule_set *set, const ph_rule_form *form,
                   ph_value *root)
{
    const ph_rule *rule = &set->rules[form->rule];
    match->rule = rule;
    match->refusal = PH_NOT_REFUSED;
    match->nodes = &set->nodes[rule->first_node];
    match->values[rule->pattern_end - 1] = root;
    if (!match_structure(match, form->swaps) || !match_types(match))
        return false;
    match->flags = combine_flags(match);
    return adds_no_instruction(match) &&
           (rule->guard == PH_NO_NODE || ph_holds(match, rule->guard)) && has_permissions(match) &&
           has_proven_widths(match);
}
