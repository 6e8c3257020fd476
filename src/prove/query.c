#include "prove/query.h"

#include "rules/facts.h"

#include <stdarg.h>
#include <stdio.h>

const char *ph_format(const ph_query *query, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = PH_RAW_ARRAY(query->arena, char, size);
    va_start(arguments, format);
    (void)vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

uint64_t ph_live_nodes(const ph_query *query)
{
    const ph_rule *rule = query->rule;
    uint64_t live = ph_node_bit(rule->pattern_end - 1U) | ph_node_bit(rule->result) |
                    (rule->guard == PH_NO_NODE ? 0 : ph_node_bit(rule->guard));
    for (unsigned i = rule->node_count; i--;)
        for (unsigned n = 0; live & ph_node_bit(i) && n < query->nodes[i].count; n++)
            live |= ph_node_bit(query->nodes[i].operands[n]);
    return live;
}

bool ph_uses_operators(const ph_query *query, ph_op first, ph_op last)
{
    for (unsigned i = 0; i < query->rule->node_count; i++)
        if (ph_has_operator(&query->nodes[i]) && query->nodes[i].code >= first &&
            query->nodes[i].code <= last)
            return true;
    return false;
}

bool ph_uses_fact(const ph_query *query, unsigned fact)
{
    for (unsigned i = 0; i < query->rule->node_count; i++)
        if (ph_is_fact(&query->nodes[i], fact))
            return true;
    return false;
}

const char *ph_sort_name(const ph_query *query, ph_sort sort)
{
    if (sort.kind == PH_KIND_BOOL)
        return "Bool";
    if (sort.kind == PH_KIND_FLOAT)
        return query->floats == PH_AS_REALS ? "Real" : ph_format(query, "Float%u", sort.width);
    if (sort.kind == PH_KIND_INT && query->integers == PH_AS_BIT_VECTORS)
        return ph_format(query, "(_ BitVec %u)", sort.width);
    return "Int";
}

const char *ph_uninterpreted(ph_query *query, unsigned node, const char *name, ph_sort result)
{
    const char *sorts = "", *operands = "";
    name = ph_format(query, "some_%s_%u", name, result.width);
    for (unsigned n = 0; n < query->nodes[node].count; n++) {
        ph_sort sort = ph_operand_sort(query, node, n);
        name = ph_format(query, "%s_%u_%u", name, sort.kind, sort.width);
        sorts = ph_format(query, "%s %s", sorts, ph_sort_name(query, sort));
        operands = ph_format(query, "%s $%c", operands, 'a' + n);
    }
    const char *declaration =
        ph_format(query, "(declare-fun %s (%s) %s)\n", name, sorts, ph_sort_name(query, result));
    if (!query->script.count || !strstr(query->script.items, declaration))
        PH_EMIT(query, "%s", declaration);
    query->is_approximate = true;
    return ph_format(query, "(%s%s)", name, operands);
}

const char *ph_node_operator_name(const ph_rule_node *node)
{
    return node->kind == PH_NODE_FACT ? ph_facts[node->code].name : ph_operators[node->code].name;
}
