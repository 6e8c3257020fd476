#include "rules/window_match.h"

#include "ir/evaluate.h"
#include "rules/compute.h"

typedef struct {
    const ph_window_matcher *matcher;
    const ph_rule_node *nodes;
    /* The value of each name that the pattern has met. */
    ph_value *values[PH_MAX_RULE_NODES];
} attempt;

static unsigned length_of(const ph_rule_set *set, const ph_rule *rule)
{
    unsigned length = 0;
    for (unsigned i = 0; i < rule->pattern_end; i++)
        length += ph_is_window_instruction(&set->nodes[rule->first_node + i]);
    return length;
}

ph_window_matcher ph_new_window_matcher(ph_module *module, const ph_type *integers,
                                        const ph_rule_set *set, const bool *enabled)
{
    ph_window_matcher matcher = {.module = module, .integers = integers, .set = set};
    for (const ph_rule *rule = set->rules; rule < set->rules + set->rule_count; rule++) {
        if (!ph_is_window_rule(rule) || !enabled[rule - set->rules] ||
            rule->proof.status == PH_PROOF_NONE ||
            !(rule->domains == PH_DOMAIN_ANY || rule->domains & ph_domain_of(integers)))
            continue;
        PH_PUSH(module->context, matcher.rules, rule);
        if (length_of(set, rule) > matcher.longest)
            matcher.longest = length_of(set, rule);
    }
    return matcher;
}

static bool is_unary(ph_op op)
{
    return op == PH_OP_NEG || op == PH_OP_NOT;
}

/* Null if an expression fails. */
static ph_value *value_of(const attempt *a, unsigned index)
{
    const ph_rule_node *node = &a->nodes[index];
    if (node->kind == PH_NODE_CONSTANT)
        return a->values[index];
    if (node->kind == PH_NODE_LITERAL)
        return ph_literal_constant(a->matcher->module, a->matcher->integers, node);
    ph_value *operands[2] = {value_of(a, node->operands[0]),
                             node->count > 1 ? value_of(a, node->operands[1]) : NULL};
    if (!operands[0] || !operands[node->count - 1])
        return NULL;
    ph_value probe = {
        .op = node->code, .type = a->matcher->integers, .operands = operands, .count = node->count};
    return ph_evaluate(a->matcher->module, &probe);
}

static bool matches(attempt *a, const ph_rule *rule, const ph_rule_node *node,
                    const ph_stack_instruction *instruction)
{
    unsigned kind = node->kind == PH_NODE_STACK ? PH_WINDOW_MOVE : PH_WINDOW_OPERATOR;
    if (instruction->kind != kind || instruction->code != node->code)
        return false;
    if (kind == PH_WINDOW_OPERATOR)
        return true;
    if (node->code != PH_STACK_PUSH)
        return node->code < PH_STACK_DIG || node->literal == instruction->number;

    ph_value *pushed = instruction->pushed;
    if (rule->domains != PH_DOMAIN_ANY &&
        (pushed->op != PH_OP_CONSTANT || pushed->type != a->matcher->integers))
        return false;
    unsigned operand = node->operands[0];
    if (a->nodes[operand].kind == PH_NODE_CONSTANT && !a->values[operand])
        a->values[operand] = pushed;
    return value_of(a, operand) == pushed;
}

/* How far below the top of the stack before them some instructions reach. */
static int reach_of(const ph_stack_instruction *code, unsigned count)
{
    static const struct {
        int needs, growth;
    } moves[PH_STACK_OP_COUNT] = {
        [PH_STACK_PUSH] = {0, 1},    [PH_STACK_POP] = {1, -1}, [PH_STACK_DUP] = {1, 1},
        [PH_STACK_SWAP] = {2, 0},    [PH_STACK_DIG] = {1, 1},  [PH_STACK_COVER] = {1, 0},
        [PH_STACK_UNCOVER] = {1, 0}, [PH_STACK_BURY] = {1, -1}};
    int height = 0, reach = 0;
    for (const ph_stack_instruction *at = code; at < code + count; at++) {
        bool is_move = at->kind == PH_WINDOW_MOVE;
        int needs = is_move ? moves[at->code].needs : 2 - is_unary(at->code);
        if (is_move && at->code >= PH_STACK_DIG)
            needs += at->number;
        reach = needs - height > reach ? needs - height : reach;
        height += is_move ? moves[at->code].growth : 1 - needs;
    }
    return reach;
}

static bool touches_only_integers(const ph_stack_instruction *code, unsigned count,
                                  ph_stack_facts facts)
{
    int reach = reach_of(code, count);
    return facts.integers == UINT64_MAX ||
           (reach < 64 && !(~facts.integers & ph_width_mask((unsigned)reach)));
}

static bool build_result(const attempt *a, const ph_rule *rule, ph_window *window)
{
    window->count = 0;
    for (const ph_rule_node *node = a->nodes + rule->pattern_end;
         node < a->nodes + rule->result_end; node++) {
        if (!ph_is_window_instruction(node))
            continue;
        ph_stack_instruction *out = &window->result[window->count++];
        *out = (ph_stack_instruction){.kind = node->kind == PH_NODE_STACK ? PH_WINDOW_MOVE
                                                                          : PH_WINDOW_OPERATOR,
                                      .code = node->code,
                                      .number = (uint8_t)node->literal};
        if (node->count) {
            out->pushed = value_of(a, node->operands[0]);
            if (!out->pushed)
                return false;
        }
    }
    return true;
}

static bool try_rule(const ph_window_matcher *matcher, const ph_rule *rule,
                     const ph_stack_instruction *code, size_t count, ph_stack_facts facts,
                     ph_window *window)
{
    attempt a;
    a.matcher = matcher;
    a.nodes = matcher->set->nodes + rule->first_node;
    window->matched = 0;
    for (unsigned i = 0; i < rule->pattern_end; i++) {
        a.values[i] = NULL;
        if (ph_is_window_instruction(&a.nodes[i]) &&
            (window->matched == count || !matches(&a, rule, &a.nodes[i], &code[window->matched++])))
            return false;
    }
    if (rule->guard != PH_NO_NODE && facts.least_depth < a.nodes[rule->guard].literal)
        return false;
    window->rule = rule;
    return build_result(&a, rule, window) &&
           (rule->domains == PH_DOMAIN_ANY ||
            (touches_only_integers(code, window->matched, facts) &&
             touches_only_integers(window->result, window->count, facts)));
}

bool ph_match_window(const ph_window_matcher *matcher, const ph_stack_instruction *code,
                     size_t count, ph_stack_facts facts, ph_window *window)
{
    if (!count || code->kind == PH_WINDOW_OTHER)
        return false;
    while (window->next < matcher->rules.count)
        if (try_rule(matcher, matcher->rules.items[window->next++], code, count, facts, window))
            return true;
    return false;
}
