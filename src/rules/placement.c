/* Checks that constants, other values and lists of parts each stand only where they can. */
#include "rules/draft.h"
#include "rules/facts.h"

static bool is_part(const ph_rule_node *node)
{
    return node->kind == PH_NODE_FACT && node->code == PH_FACT_PART;
}

static void check_operand(const ph_draft *draft, uint8_t user, unsigned n)
{
    const ph_rule_node *node = &draft->nodes[user];
    const ph_rule_node *operand = &draft->nodes[node->operands[n]];
    bool is_fact = node->kind == PH_NODE_FACT;
    bool wants_parts = is_fact && draft->signatures[user][2 + n] == 'x';
    bool binds_parts =
        user < draft->rule.pattern_end && node->code == PH_OP_CONSTRUCT && node->count == 1;
    const char *problem = NULL;
    if (operand->kind == PH_NODE_PARTS) {
        if (!wants_parts && !binds_parts)
            problem = "'xs...' stands alone in 'construct', and is read by 'part' and 'within'";
    } else if (wants_parts) {
        problem = "this needs the 'xs' of a 'construct(xs...)'";
    } else if (is_fact && ph_facts[node->code].inspected >> n & 1) {
        if (node->operands[n] >= draft->rule.pattern_end)
            problem = "this needs a name from the pattern, not an expression";
    } else if (node->kind != PH_NODE_INSTRUCTION &&
               (operand->kind == PH_NODE_VARIABLE || operand->kind == PH_NODE_INSTRUCTION ||
                is_part(operand))) {
        problem = "this needs a constant; write '#' before its name in the pattern";
    }
    if (problem)
        ph_fail(draft->context, draft->positions[user], "%s", problem);
}

static void check_roots(const ph_draft *draft)
{
    if (draft->nodes[draft->rule.result].kind == PH_NODE_PARTS)
        ph_fail(draft->context, draft->result_position, "the result cannot be a list of parts");
    if (draft->rule.guard == PH_NO_NODE)
        return;
    const ph_rule_node *guard = &draft->nodes[draft->rule.guard];
    if (is_part(guard) ||
        (draft->rule.guard < draft->rule.pattern_end && guard->kind != PH_NODE_CONSTANT))
        ph_fail(draft->context, draft->guard_position, "the guard is not a constant");
}

void ph_check_placement(const ph_draft *draft)
{
    for (uint8_t i = 0; i < draft->rule.node_count; i++)
        for (unsigned n = 0; n < draft->nodes[i].count; n++)
            check_operand(draft, i, n);
    check_roots(draft);
}
