#include "rules/forms.h"

#include "rules/operand_key.h"
#include "rules/window.h"

#include <stdlib.h>

static const ph_rule_node *root_of(const ph_rule_set *set, const ph_rule *rule)
{
    return &set->nodes[rule->first_node + rule->pattern_end - 1];
}

static uint32_t count_forms(const ph_rule_set *set, const ph_rule *rule)
{
    uint32_t count = 1;
    for (unsigned i = 0; i < rule->pattern_end; i++)
        count <<= set->nodes[rule->first_node + i].commutes;
    return count;
}

typedef struct {
    uint32_t mask, key;
} key_test;

static void require(key_test *test, uint32_t mask, uint32_t key, unsigned shift)
{
    test->mask |= mask << shift;
    test->key |= key << shift;
}

static bool is_small_literal(const ph_rule_node *node)
{
    double number;
    memcpy(&number, &node->literal, sizeof number);
    return node->kind == PH_NODE_LITERAL &&
           (node->code == PH_LITERAL_FLOAT ? ph_is_small_float(number)
                                           : ph_is_small_integer(node->literal, 64));
}

static key_test test_for(const ph_rule_set *set, ph_rule_form form)
{
    const ph_rule *rule = &set->rules[form.rule];
    const ph_rule_node *root = root_of(set, rule);
    unsigned swap = root->commutes ? form.swaps & 1U : 0;
    key_test test = {0};
    for (unsigned i = 0; i < root->count && i < PH_KEY_OPERANDS; i++) {
        const ph_rule_node *operand = &set->nodes[rule->first_node + root->operands[i ^ swap]];
        if (operand->kind == PH_NODE_INSTRUCTION)
            require(&test, UINT8_MAX, operand->code, 8 * i);
        if (operand->kind == PH_NODE_CONSTANT || operand->kind == PH_NODE_LITERAL)
            require(&test, PH_KEY_CONSTANT_MASK, 0, 8 * i);
        if (is_small_literal(operand))
            require(&test, PH_KEY_IS_SMALL, PH_KEY_IS_SMALL, i);
        if (i && root->operands[i - 1] == root->operands[i])
            require(&test, PH_KEY_SAME_AS_NEXT, PH_KEY_SAME_AS_NEXT, i - 1);
    }
    return test;
}

static void build_key_tests(ph_arena *arena, ph_rule_set *set)
{
    uint32_t count = set->first_form[PH_OP_COUNT];
    uint32_t *masks = PH_NEW_ARRAY(arena, uint32_t, count + PH_KEY_BATCH);
    uint32_t *keys = PH_NEW_ARRAY(arena, uint32_t, count + PH_KEY_BATCH);
    for (uint32_t i = 0; i < count; i++) {
        key_test test = test_for(set, set->forms[i]);
        masks[i] = test.mask;
        keys[i] = test.key;
    }
    set->masks = masks;
    set->keys = keys;
}

/* Sorts by root operator. Then come the rules that leave no instruction, then those that gain
 * most, and the order of loading settles the rest. The low 16 bits are the rule's index. */
static uint64_t rank(const ph_rule_set *set, uint32_t index)
{
    const ph_rule *rule = &set->rules[index];
    return (uint64_t)root_of(set, rule)->code << 40 | (uint64_t)(rule->created > 0) << 32 |
           (uint64_t)(UINT16_MAX - rule->gain) << 16 | index;
}

static int compare_ranks(const void *a, const void *b)
{
    uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

void ph_build_forms(ph_arena *arena, ph_rule_set *set)
{
    uint64_t *ranks = PH_RAW_ARRAY(arena, uint64_t, set->rule_count);
    memset(set->first_form, 0, sizeof set->first_form);
    uint32_t ranked = 0;
    for (uint32_t i = 0; i < set->rule_count; i++) {
        if (ph_is_window_rule(&set->rules[i]))
            continue;
        ranks[ranked++] = rank(set, i);
        set->first_form[root_of(set, &set->rules[i])->code + 1] += count_forms(set, &set->rules[i]);
    }
    qsort(ranks, ranked, sizeof *ranks, compare_ranks);
    for (unsigned op = 0; op < PH_OP_COUNT; op++)
        set->first_form[op + 1] += set->first_form[op];

    ph_rule_form *form = PH_RAW_ARRAY(arena, ph_rule_form, set->first_form[PH_OP_COUNT]);
    set->forms = form;
    for (uint32_t i = 0; i < ranked; i++) {
        uint16_t rule = (uint16_t)ranks[i];
        uint32_t count = count_forms(set, &set->rules[rule]);
        for (uint32_t swaps = 0; swaps < count; swaps++)
            *form++ = (ph_rule_form){rule, (uint16_t)swaps};
    }
    build_key_tests(arena, set);
}
