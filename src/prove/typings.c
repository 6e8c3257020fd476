#include "prove/typings.h"

#include "rules/compute.h"
#include "rules/facts.h"
#include "rules/proof.h"

/* The values of such a class are only moved, so one proof does for every type. */
static bool is_only_moved(const ph_query *query, unsigned leader)
{
    for (unsigned i = 0; i < query->rule->node_count; i++) {
        const ph_rule_node *node = &query->nodes[i];
        if (ph_is_fact(node, PH_FACT_WIDTH) && query->nodes[node->operands[0]].element_of == leader)
            return false;
    }
    return (query->nodes[leader].kinds & PH_KINDS_NUMERIC) == PH_KINDS_NUMERIC;
}

static unsigned kinds_of_class(const ph_query *query, unsigned leader)
{
    if (query->nodes[leader].element_of != leader)
        return 0;
    if (is_only_moved(query, leader))
        return PH_KIND_OTHER;
    unsigned domains = query->domain == PH_DOMAIN_WRAP
                           ? query->rule->domains & ~(unsigned)(PH_DOMAIN_TRAP | PH_DOMAIN_INT)
                           : query->domain;
    return query->nodes[leader].kinds & ph_domain_kinds(domains) & PH_KINDS_NUMERIC;
}

unsigned ph_count_classes(const ph_query *query, enum ph_kind kind)
{
    unsigned count = 0;
    for (unsigned i = 0; i < query->rule->pattern_end; i++)
        count += (kinds_of_class(query, i) & kind) != 0;
    return count;
}

static uint8_t list_sorts(ph_sort *sorts, unsigned kinds, uint64_t int_widths,
                          unsigned float_widths)
{
    uint8_t count = 0;
    for (unsigned step = 0; kinds & PH_KIND_INT && step < 4 + 64; step++) {
        unsigned width = step < 4 ? 8U << step : step - 3;
        if (int_widths & ph_width_bit(width))
            sorts[count++] = (ph_sort){PH_KIND_INT, (uint8_t)width};
        int_widths &= ~ph_width_bit(width);
    }
    for (unsigned width = 16; kinds & PH_KIND_FLOAT && width <= 64; width *= 2)
        if (float_widths & width)
            sorts[count++] = (ph_sort){PH_KIND_FLOAT, (uint8_t)width};
    if (kinds & (PH_KIND_BOOL | PH_KIND_OTHER))
        sorts[count++] = (ph_sort){kinds & (PH_KIND_BOOL | PH_KIND_OTHER), 1};
    return count;
}

void ph_start_typings(ph_typings *typings, const ph_query *query, uint64_t int_widths,
                      unsigned float_widths)
{
    typings->count = 0;
    typings->has_begun = false;
    for (uint8_t i = 0; i < query->rule->pattern_end; i++) {
        if (query->nodes[i].element_of != i)
            continue;
        unsigned n = typings->count++;
        typings->classes[n].leader = i;
        typings->classes[n].at = 0;
        typings->classes[n].count = list_sorts(typings->classes[n].sorts, kinds_of_class(query, i),
                                               int_widths, float_widths);
    }
}

static bool advance(ph_typings *typings)
{
    if (!typings->has_begun) {
        typings->has_begun = true;
        for (unsigned n = 0; n < typings->count; n++)
            if (!typings->classes[n].count)
                return false;
        return true;
    }
    for (unsigned n = 0; n < typings->count; n++) {
        if (++typings->classes[n].at < typings->classes[n].count)
            return true;
        typings->classes[n].at = 0;
    }
    return false;
}

/* The matcher refuses what this does. */
static bool suits_its_sorts(const ph_query *query, unsigned index)
{
    const ph_rule_node *node = &query->nodes[index];
    unsigned to = query->sorts[index].width, from = ph_operand_sort(query, index, 0).width;
    uint64_t bits;
    if (node->kind == PH_NODE_LITERAL)
        return ph_literal_bits(node, to, &bits);
    if (ph_is_fact(node, PH_FACT_WIDTH))
        return from <= ph_width_mask(to);
    switch (ph_has_operator(node) ? node->code : PH_OP_COPY) {
    case PH_OP_ZEXT:
    case PH_OP_SEXT: return to > from;
    case PH_OP_TRUNC: return to < from;
    case PH_OP_FCONVERT: return to != from || node->kind == PH_NODE_OPERATION;
    default: return true;
    }
}

static bool assign_sorts(const ph_typings *typings, ph_query *query)
{
    for (unsigned n = 0; n < typings->count; n++)
        query->sorts[typings->classes[n].leader] =
            typings->classes[n].sorts[typings->classes[n].at];
    for (unsigned i = 0; i < query->rule->node_count; i++) {
        const ph_rule_node *node = &query->nodes[i];
        if (node->element_of < query->rule->pattern_end)
            query->sorts[i] = query->sorts[node->element_of];
        else
            query->sorts[i] = node->kinds == PH_KIND_BOOL ? (ph_sort){PH_KIND_BOOL, 1}
                                                          : (ph_sort){PH_KIND_INT, 64};
    }
    uint64_t live = ph_live_nodes(query);
    for (unsigned i = 0; i < query->rule->node_count; i++)
        if (live & ph_node_bit(i) && !suits_its_sorts(query, i))
            return false;
    return true;
}

bool ph_next_typing(ph_typings *typings, ph_query *query)
{
    while (advance(typings))
        if (assign_sorts(typings, query))
            return true;
    return false;
}
