/* Sorts a rule's nodes into classes of one element type, and classes of one lane count. */
#include "rules/draft.h"

#include <string.h>

/* An extra member of the lane classes: whatever joins it is a scalar. */
enum { SCALAR = PH_MAX_RULE_NODES };

typedef struct {
    ph_draft *draft;
    /* Union-find forests. */
    uint8_t elements[PH_MAX_RULE_NODES], lanes[PH_MAX_RULE_NODES + 1];
    uint8_t kinds[PH_MAX_RULE_NODES]; /* of each element class, at its root */
    ph_position position;             /* of what is being typed */
} inference;

static uint8_t class_of(const uint8_t *forest, uint8_t node)
{
    while (forest[node] != node)
        node = forest[node];
    return node;
}

static const char *describe(unsigned kinds)
{
    switch (kinds) {
    case PH_KIND_BOOL: return "a boolean";
    case PH_KIND_INT:
    case PH_KIND_INT | PH_KIND_BOOL: return "an integer";
    case PH_KIND_FLOAT: return "a float";
    case PH_KIND_PATH: return "a path";
    default: return kinds & PH_KIND_OTHER ? "a value" : "a number";
    }
}

static unsigned kinds_of(const inference *types, uint8_t node)
{
    return types->kinds[class_of(types->elements, node)];
}

static void narrow(inference *types, uint8_t node, unsigned kinds)
{
    unsigned known = kinds_of(types, node);
    if (!(known & kinds))
        ph_fail(types->draft->context, types->position, "%s is used where %s is needed",
                describe(known), describe(kinds));
    types->kinds[class_of(types->elements, node)] = (uint8_t)(known & kinds);
}

static void unite_elements(inference *types, uint8_t model, uint8_t node)
{
    narrow(types, node, kinds_of(types, model));
    types->elements[class_of(types->elements, model)] = class_of(types->elements, node);
}

static void unite_lanes(inference *types, uint8_t model, uint8_t node)
{
    types->lanes[class_of(types->lanes, model)] = class_of(types->lanes, node);
}

static bool is_upper_case(char letter)
{
    return letter >= 'A' && letter <= 'Z';
}

static char lower_case(char letter)
{
    return (char)(is_upper_case(letter) ? letter - 'A' + 'a' : letter);
}

static unsigned letter_kinds(char letter)
{
    switch (lower_case(letter)) {
    case 'i':
    case 'j':
    case 'k': return PH_KIND_INT;
    case 'f':
    case 'g': return PH_KIND_FLOAT;
    case 'b': return PH_KIND_BOOL;
    case 'l': return PH_KIND_BOOL | PH_KIND_INT;
    case 'a': return PH_KIND_INT | PH_KIND_FLOAT;
    case 'n': return PH_KINDS_NUMERIC;
    case 'p': return PH_KIND_PATH;
    default: return PH_KINDS_VALUE;
    }
}

static bool is_shift(const ph_rule_node *node)
{
    return (node->kind == PH_NODE_INSTRUCTION || node->kind == PH_NODE_OPERATION) &&
           ph_op_is(node->code, PH_TRAIT_SHIFT);
}

/* Slot 0 is the result, and the operands follow. */
static char slot_letter(const ph_draft *draft, uint8_t index, unsigned slot)
{
    const char *signature = draft->signatures[index];
    if (!slot || is_shift(&draft->nodes[index]))
        return signature[0];
    size_t listed = strcspn(signature + 2, "*");
    return signature[1 + (slot < listed ? slot : listed)];
}

static bool has_common_lanes(char letter)
{
    return !is_upper_case(letter) && !strchr("tp?x", letter);
}

/* Lane counts are left alone inside expressions, where scalars are broadcast. */
static void apply_signature(inference *types, uint8_t index)
{
    const ph_rule_node *node = &types->draft->nodes[index];
    bool has_lanes = node->kind == PH_NODE_INSTRUCTION;
    uint8_t members[PH_MAX_RULE_OPERANDS + 1] = {index};
    memcpy(members + 1, node->operands, sizeof node->operands);

    for (unsigned slot = 0; slot <= node->count; slot++) {
        char letter = slot_letter(types->draft, index, slot);
        narrow(types, members[slot], letter_kinds(letter));
        if (has_lanes && is_upper_case(letter))
            unite_lanes(types, SCALAR, members[slot]);
        for (unsigned earlier = 0; earlier < slot && letter != '?'; earlier++) {
            char other = slot_letter(types->draft, index, earlier);
            if (lower_case(letter) == lower_case(other))
                unite_elements(types, members[earlier], members[slot]);
            if (has_lanes && ((letter == 't' && other == 't') ||
                              (has_common_lanes(letter) && has_common_lanes(other))))
                unite_lanes(types, members[earlier], members[slot]);
        }
    }
}

static void gather_constraints(inference *types)
{
    const ph_draft *draft = types->draft;
    for (uint8_t i = 0; i < draft->rule.node_count; i++) {
        const ph_rule_node *node = &draft->nodes[i];
        types->position = draft->positions[i];
        if (node->kind == PH_NODE_LITERAL)
            narrow(types, i, node->kinds);
        else if (node->kind == PH_NODE_COMPUTED)
            unite_elements(types, node->operands[0], i);
        else if (node->count)
            apply_signature(types, i);
    }
    uint8_t root = (uint8_t)(draft->rule.pattern_end - 1);
    types->position = draft->result_position;
    unite_elements(types, root, draft->rule.result);
    unite_lanes(types, root, draft->rule.result);
    if (draft->rule.guard != PH_NO_NODE) {
        types->position = draft->guard_position;
        narrow(types, draft->rule.guard, PH_KIND_BOOL);
    }
}

/* Logic on conditions does not count as computing: it is the same in every domain. */
static bool only_moves_values(const inference *types, const ph_rule_node *node)
{
    return (node->code >= PH_OP_COPY && node->code <= PH_OP_TRANSPOSE) ||
           kinds_of(types, node->operands[0]) == PH_KIND_BOOL;
}

static void apply_domains(inference *types)
{
    const ph_draft *draft = types->draft;
    unsigned allowed = ph_domain_kinds(draft->rule.domains);
    for (uint8_t i = 0; i < draft->rule.result_end; i++) {
        const ph_rule_node *node = &draft->nodes[i];
        bool is_instruction = node->kind == PH_NODE_INSTRUCTION;
        if (i >= draft->rule.pattern_end && !is_instruction)
            continue;
        if (is_instruction && draft->rule.domains == PH_DOMAIN_ANY &&
            !only_moves_values(types, node))
            ph_fail(draft->context, draft->positions[i],
                    "'%s' does more than move values, so the rule needs 'for' and its domains",
                    ph_operators[node->code].name);
        if (!(kinds_of(types, i) & allowed))
            ph_fail(draft->context, draft->positions[i],
                    "this is %s, which is in none of the rule's domains",
                    describe(kinds_of(types, i)));
        narrow(types, i, allowed);
    }
}

/* The member of the pattern that is nearest its root, which is the first to be matched. */
static uint8_t leader(const ph_rule *rule, const uint8_t *forest, uint8_t node)
{
    uint8_t root = class_of(forest, node);
    for (uint8_t i = rule->pattern_end; i--;)
        if (class_of(forest, i) == root)
            return i;
    return root;
}

static void record_classes(const inference *types)
{
    ph_draft *draft = types->draft;
    for (uint8_t i = 0; i < draft->rule.node_count; i++) {
        ph_rule_node *node = &draft->nodes[i];
        bool is_scalar = class_of(types->lanes, i) == class_of(types->lanes, SCALAR);
        node->kinds = (uint8_t)kinds_of(types, i);
        node->element_of = leader(&draft->rule, types->elements, i);
        node->lanes_of = is_scalar ? PH_NO_NODE : leader(&draft->rule, types->lanes, i);
        if (node->kind == PH_NODE_VARIABLE && node->kinds == PH_KIND_PATH)
            node->kind = PH_NODE_CONSTANT;
    }
}

static void mark_shift_counts(ph_draft *draft)
{
    uint64_t counts = 0, others = 0;
    for (unsigned i = 0; i < draft->rule.pattern_end; i++) {
        const ph_rule_node *node = &draft->nodes[i];
        for (unsigned n = 0; n < node->count; n++)
            *(n == 1 && is_shift(node) ? &counts : &others) |= ph_node_bit(node->operands[n]);
    }
    for (unsigned i = 0; i < draft->rule.pattern_end; i++)
        draft->nodes[i].is_count = counts & ~others & ph_node_bit(i);
}

static ph_op float_counterpart(ph_op op)
{
    switch (op) {
    case PH_OP_ADD: return PH_OP_FADD;
    case PH_OP_SUB: return PH_OP_FSUB;
    case PH_OP_MUL: return PH_OP_FMUL;
    case PH_OP_NEG: return PH_OP_FNEG;
    case PH_OP_EQ: return PH_OP_FOEQ;
    case PH_OP_NE: return PH_OP_FUNE;
    default: return op;
    }
}

static void resolve_infix(ph_draft *draft, unsigned index)
{
    ph_rule_node *node = &draft->nodes[index];
    if (node->kind != PH_NODE_OPERATION ||
        draft->signatures[index] == ph_operators[node->code].signature)
        return;
    unsigned kinds = draft->nodes[node->operands[0]].kinds;
    if (kinds == PH_KIND_FLOAT)
        node->code = (uint8_t)float_counterpart(node->code);
    else if (kinds & PH_KIND_FLOAT)
        ph_fail(draft->context, draft->positions[index],
                "nothing tells whether this is on integers or on floats");
    else if (node->code == PH_OP_FDIV)
        ph_fail(draft->context, draft->positions[index], "'/' is for floats; use udiv or sdiv");
}

/* In expressions, integers that nothing gives a width have 64 bits. */
static void check_type_is_known(const ph_draft *draft, unsigned index)
{
    const ph_rule_node *node = &draft->nodes[index];
    uint8_t pattern_end = draft->rule.pattern_end;
    bool is_instruction = node->kind == PH_NODE_INSTRUCTION;
    bool has_element = node->element_of < pattern_end || node->kinds == PH_KIND_BOOL ||
                       node->kinds == PH_KIND_PATH;
    bool has_lanes = node->lanes_of < pattern_end || node->lanes_of == PH_NO_NODE;
    bool needs_element =
        is_instruction || node->kind == PH_NODE_COMPUTED || !(node->kinds & PH_KIND_INT);
    if ((needs_element && !has_element) || (is_instruction && !has_lanes))
        ph_fail(draft->context, draft->positions[index],
                "nothing in the pattern gives this a type");
}

void ph_infer_types(ph_draft *draft)
{
    inference types = {.draft = draft, .lanes[SCALAR] = SCALAR};
    for (uint8_t i = 0; i < draft->rule.node_count; i++) {
        types.elements[i] = types.lanes[i] = i;
        types.kinds[i] = PH_KINDS_VALUE | PH_KIND_PATH;
    }
    gather_constraints(&types);
    apply_domains(&types);
    record_classes(&types);
    mark_shift_counts(draft);
    for (uint8_t i = 0; i < draft->rule.node_count; i++) {
        resolve_infix(draft, i);
        check_type_is_known(draft, i);
    }
}
