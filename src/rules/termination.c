/* Write a value out as a tree, and add up the weights of its operators. A rule that lowers that
 * sum, and repeats no subtree more often than it was there, cannot be applied for ever. */
#include "rules/draft.h"
#include "rules/facts.h"

#include <string.h>

typedef struct {
    unsigned weight;
    unsigned occurrences[PH_MAX_RULE_NODES];
} measure;

static measure measure_tree(const ph_draft *draft, unsigned root)
{
    measure tree = {0};
    tree.occurrences[root] = 1;
    for (unsigned i = root + 1; i--;) {
        const ph_rule_node *node = &draft->nodes[i];
        unsigned times = tree.occurrences[i];
        if (node->kind == PH_NODE_INSTRUCTION) {
            tree.weight += times * ph_operators[node->code].weight;
            for (unsigned n = 0; n < node->count; n++)
                tree.occurrences[node->operands[n]] += times;
        } else if (node->kind == PH_NODE_FACT && node->code == PH_FACT_PART) {
            tree.occurrences[node->operands[0]] += times;
        }
    }
    return tree;
}

static _Noreturn void fail_on_repeated_name(const ph_draft *draft, unsigned node)
{
    const char *name = draft->text + draft->nodes[node].text_offset;
    ph_fail(draft->context, draft->rule.position,
            "rule '%s' may loop: its result uses '%.*s' more often than its pattern does",
            draft->name, (int)strcspn(name, " ,)."), name);
}

void ph_check_termination(ph_draft *draft)
{
    ph_rule *rule = &draft->rule;
    measure before = measure_tree(draft, rule->pattern_end - 1U);
    measure after = measure_tree(draft, rule->result);
    if (after.weight >= before.weight)
        ph_fail(draft->context, draft->rule.position,
                "rule '%s' may loop: its result weighs %u, which is not below its pattern's %u",
                draft->name, after.weight, before.weight);
    rule->gain = (uint16_t)(before.weight - after.weight);

    for (unsigned i = 0; i < rule->pattern_end; i++) {
        ph_node_kind kind = draft->nodes[i].kind;
        if ((kind == PH_NODE_VARIABLE || kind == PH_NODE_PARTS) &&
            after.occurrences[i] > before.occurrences[i])
            fail_on_repeated_name(draft, i);
        if (after.occurrences[i])
            rule->kept |= ph_node_bit(i);
    }
    for (unsigned i = rule->pattern_end; i < rule->result_end; i++)
        if (draft->nodes[i].kind == PH_NODE_INSTRUCTION && ++rule->created > PH_MAX_CREATED)
            ph_fail(draft->context, draft->positions[i], "a result may have at most %d operators",
                    PH_MAX_CREATED);
}
