/* Matches a pattern. Nodes are visited from the root down, so each is bound before its turn. */
#include "rules/match.h"

#include "ir/big.h"
#include "ir/constant.h"
#include "rules/compute.h"

/* Those that are proven together. */
enum { ORDINARY_DOMAINS = PH_DOMAIN_WRAP | PH_DOMAIN_FLOAT | PH_DOMAIN_ANY };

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

static bool is_splat_of(ph_module *module, const ph_value *value, const ph_rule_node *literal)
{
    uint64_t bits;
    if (value->op != PH_OP_CONSTANT || !(kind_of(value->type) & literal->kinds) ||
        !ph_literal_bits(literal, value->type->width, &bits))
        return false;
    for (unsigned i = 0; i < value->type->lanes; i++)
        if (value->lanes[i] != bits)
            return false;
    return !ph_is_big(value->type) || value == ph_literal_constant(module, value->type, literal);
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
                   (node->kind == PH_NODE_LITERAL && !is_splat_of(match->module, value, node))) {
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
    if (count->type->integers == PH_TRAPPING || element->integers == PH_TRAPPING ||
        (ph_is_big(count->type) && !ph_fits_word(count)))
        return false;
    for (unsigned i = 0; i < count->type->lanes; i++)
        if (count->lanes[i] >= ph_bit_width(element))
            return false;
    const ph_type *type = ph_vector_type(match->module, element, count->type->lanes);
    match->values[index] = ph_constant(match->module, type, count->lanes);
    return true;
}

/* Moving a value is the same in every domain. */
static bool only_moves_integers(const ph_match *match)
{
    for (const ph_rule_node *node = match->nodes; node < match->nodes + match->rule->node_count;
         node++) {
        bool is_move =
            node->kind == PH_NODE_INSTRUCTION &&
            (node->code == PH_OP_SELECT || node->code == PH_OP_CHOOSE || node->code == PH_OP_COPY);
        for (unsigned n = 0; n < node->count && !is_move; n++) {
            unsigned leader = match->nodes[node->operands[n]].element_of;
            if (leader >= match->rule->pattern_end
                    ? match->nodes[node->operands[n]].kinds != PH_KIND_BOOL
                    : match->values[leader]->type->kind != PH_TYPE_BOOL)
                return false;
        }
    }
    return true;
}

/* A proof is about one domain at a time, and these have only scalars. */
static bool suits_special_integers(const ph_match *match)
{
    unsigned domain = ph_domain_of(match->integers), domains = match->rule->domains;
    for (unsigned i = 0; i < match->rule->pattern_end; i++) {
        const ph_type *type = match->values[i]->type;
        if (!ph_is_scalar(type) || type->kind == PH_TYPE_FLOAT ||
            (type->kind == PH_TYPE_INT && ph_domain_of(type) != domain))
            return false;
    }
    return domains & domain ||
           (domains & PH_DOMAIN_ANY && (domain == PH_DOMAIN_WRAP || only_moves_integers(match)));
}

static bool match_types(ph_match *match)
{
    unsigned kinds = 0;
    match->integers = NULL;
    for (unsigned i = match->rule->pattern_end; i--;) {
        const ph_rule_node *node = &match->nodes[i];
        const ph_type *type = match->values[i]->type;
        unsigned lanes =
            node->lanes_of == PH_NO_NODE ? 1 : match->values[node->lanes_of]->type->lanes;
        if (type->lanes != lanes || !(kind_of(type) & node->kinds))
            return false;
        const ph_type *element = element_type(match->values[node->element_of]->type);
        if (!ph_same_shape(element_type(type), element) && !convert_count(match, i, element))
            return false;
        kinds |= kind_of(type);
        if (match->values[i]->type->integers != PH_WRAPPING)
            match->integers = match->values[i]->type;
    }
    if (match->integers)
        return suits_special_integers(match);
    return !(kinds & ~ph_domain_kinds(match->rule->domains & ORDINARY_DOMAINS));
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

/* `trap` and `int` are proven apart, if the rule lists them. Otherwise only a proof that depends on
 * no width reaches these integers. */
static bool is_proven_for_special_integers(ph_match *match)
{
    ph_proof_status status = match->rule->proof.status;
    if (status == PH_PROOF_NONE)
        return false;
    if (status == PH_PROOF_ALL_WIDTHS || status == PH_PROOF_STRUCTURAL ||
        status == PH_PROOF_TRUSTED)
        return true;
    if (match->integers->integers != PH_WIDE)
        return match->rule->domains & ph_domain_of(match->integers);
    match->refusal = PH_REFUSED_WIDTH;
    match->unproven_width = match->integers->bits;
    return false;
}

static bool has_proven_widths(ph_match *match)
{
    const ph_proof *proof = &match->rule->proof;
    if (match->integers)
        return is_proven_for_special_integers(match);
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
