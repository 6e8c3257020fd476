/* Encodes a rule that works lane by lane. One lane stands for all. */
#include "prove/meanings.h"
#include "rules/compute.h"
#include "rules/facts.h"

static const char *const logic[PH_OP_COUNT] = {
    [PH_OP_AND] = "(and $a $b)", [PH_OP_OR] = "(or $a $b)", [PH_OP_XOR] = "(xor $a $b)",
    [PH_OP_NOT] = "(not $a)",    [PH_OP_EQ] = "(= $a $b)",  [PH_OP_NE] = "(xor $a $b)",
};

static unsigned root_of(const ph_query *query)
{
    return query->rule->pattern_end - 1U;
}

static bool is_ieee(const ph_query *query, ph_sort sort)
{
    return sort.kind == PH_KIND_FLOAT && query->floats != PH_AS_REALS;
}

static bool is_float_math(const ph_rule_node *node)
{
    return ph_has_operator(node) && ph_op_is(node->code, PH_TRAIT_FLOAT_MATH);
}

static bool is_float_instruction(const ph_rule_node *node)
{
    return node->kind == PH_NODE_INSTRUCTION && is_float_math(node);
}

static bool is_selection(const ph_rule_node *node)
{
    return ph_has_operator(node) && (node->code == PH_OP_SELECT || node->code == PH_OP_CHOOSE);
}

static const char *constant(const ph_query *query, uint64_t bits, ph_sort sort)
{
    if (sort.kind == PH_KIND_BOOL)
        return bits ? "true" : "false";
    if (sort.kind == PH_KIND_FLOAT)
        return (is_ieee(query, sort) ? ph_float : ph_real)(query, bits, sort.width);
    return ph_bit_vector(query, bits, sort.width);
}

static ph_meaning of_literal(const ph_query *query, unsigned node)
{
    ph_sort sort = query->sorts[node];
    if (sort.kind == PH_KIND_INT && query->integers != PH_AS_BIT_VECTORS)
        return ph_integer_literal(query, &query->nodes[node]);
    uint64_t bits;
    bool fits = ph_literal_bits(&query->nodes[node], sort.width, &bits);
    return (ph_meaning){.value = constant(query, bits, sort), .axiom = fits ? NULL : "false"};
}

static ph_meaning of_booleans(const ph_rule_node *node)
{
    if (ph_is_fact(node, PH_FACT_ZEROS))
        return (ph_meaning){.value = "$r", .axiom = "(=> $r (not $a))"};
    if (ph_is_fact(node, PH_FACT_ONES))
        return (ph_meaning){.value = "$r", .axiom = "(=> $r $a)"};
    return (ph_meaning){.value = ph_has_operator(node) ? logic[node->code] : NULL};
}

static ph_meaning of_operator(ph_query *query, unsigned node)
{
    const ph_rule_node *self = &query->nodes[node];
    if (is_selection(self))
        return (ph_meaning){.value = "(ite $a $b $c)"};
    if (self->kind == PH_NODE_COMPUTED || (ph_has_operator(self) && self->code == PH_OP_COPY))
        return (ph_meaning){.value = "$a"};
    unsigned kind =
        ph_is_fact(self, PH_FACT_WIDTH) ? PH_KIND_INT : ph_operand_sort(query, node, 0).kind;
    if (kind == PH_KIND_FLOAT || is_float_math(self))
        return (query->floats == PH_AS_REALS ? ph_real_meaning : ph_float_meaning)(query, node);
    if (kind == PH_KIND_BOOL)
        return of_booleans(self);
    return (query->integers == PH_AS_BIT_VECTORS ? ph_bit_vector_meaning
                                                 : ph_integer_meaning)(query, node);
}

/* A fact gives the same answer each time it is asked about one name. */
static unsigned first_asking(const ph_query *query, unsigned node)
{
    const ph_rule_node *self = &query->nodes[node];
    uint64_t live = ph_live_nodes(query);
    unsigned first = 0;
    while (!(live & ph_node_bit(first)) || !ph_is_fact(&query->nodes[first], self->code) ||
           query->nodes[first].operands[0] != self->operands[0])
        first++;
    return first;
}

/* A value of "$r" is left open. */
static ph_meaning meaning_of(ph_query *query, unsigned node)
{
    const ph_rule_node *self = &query->nodes[node];
    if (query->pinned & ph_node_bit(node))
        return (ph_meaning){.value = constant(query, query->pins[node], query->sorts[node])};
    if (self->kind == PH_NODE_LITERAL)
        return of_literal(query, node);
    if (!self->count)
        return (ph_meaning){.value = "$r"};
    if ((ph_is_fact(self, PH_FACT_ZEROS) || ph_is_fact(self, PH_FACT_ONES)) &&
        first_asking(query, node) != node)
        return (ph_meaning){.value = ph_format(query, "v%u", first_asking(query, node))};
    ph_meaning meaning = of_operator(query, node);
    if (query->domain == PH_DOMAIN_TRAP && ph_has_operator(self) &&
        ph_op_is(self->code, PH_TRAIT_SHIFT)) {
        meaning.fails = meaning.undefined;
        meaning.undefined = NULL;
    }
    return meaning;
}

/* Where a device has a choice, the rule must hold however each instruction chooses. Only the root
 * may choose to suit: like the result, if that has its operator. An expression chooses as the
 * evaluator does, which is `false`. */
static const char *choice_of(const ph_query *query, unsigned node, char letter)
{
    const ph_rule_node *self = &query->nodes[node], *result = &query->nodes[query->rule->result];
    if (self->kind != PH_NODE_INSTRUCTION)
        return "false";
    if (node != root_of(query))
        return ph_format(query, "%c%u", letter, node);
    if (result->kind == PH_NODE_INSTRUCTION && result->code == self->code)
        return ph_format(query, "%c%u", letter, query->rule->result);
    /* Not fusing is far less work for the solver. */
    return self->code == PH_OP_FMA ? "true" : "false";
}

static const char *operand_term(const ph_query *query, unsigned node, unsigned n)
{
    unsigned operand = query->nodes[node].operands[n];
    if (is_float_instruction(&query->nodes[node]) && is_ieee(query, query->sorts[operand]))
        return ph_format(query, "(operand%u v%u)", query->sorts[operand].width, operand);
    return ph_format(query, "v%u", operand);
}

static const char *placeholder(const ph_query *query, unsigned node, char letter)
{
    unsigned width = ph_operand_sort(query, node, 0).width;
    switch (letter) {
    case 'r': return ph_format(query, "r%u", node);
    case 'k':
    case 'l': return choice_of(query, node, letter);
    case 'w': return ph_format(query, "%u", width);
    case 'W': return ph_bit_vector(query, width, width);
    case '0': return ph_bit_vector(query, 0, width);
    case '1': return ph_bit_vector(query, 1, width);
    case 'm': return ph_bit_vector(query, UINT64_MAX, width);
    case 's': return ph_bit_vector(query, ph_width_mask(width) / 2 + 1, width);
    default: return operand_term(query, node, (unsigned)(letter - 'a'));
    }
}

static void emit_term(ph_query *query, unsigned node, const char *term)
{
    for (const char *mark; (mark = strchr(term, '$')); term = mark + 2)
        PH_EMIT(query, "%.*s%s", (int)(mark - term), term, placeholder(query, node, mark[1]));
    PH_EMIT(query, "%s", term);
}

static void define(ph_query *query, char letter, unsigned node, const char *sort, const char *term)
{
    PH_EMIT(query, "(define-fun %c%u () %s ", letter, node, sort);
    emit_term(query, node, term ? term : "false");
    PH_EMIT(query, ")\n");
}

static void assume(ph_query *query, unsigned node, const char *term)
{
    emit_term(query, node, ph_format(query, "(assert %s)\n", term));
}

/* Whether a test holds for any float operand. With `by_width`, its name ends in the width. */
static const char *any_float_operand(const ph_query *query, unsigned node, const char *test,
                                     bool by_width)
{
    const char *terms = "false";
    for (unsigned n = 0; n < query->nodes[node].count; n++) {
        ph_sort sort = ph_operand_sort(query, node, n);
        const char *suffix = by_width ? ph_format(query, "%u", sort.width) : "";
        if (is_ieee(query, sort))
            terms = ph_format(query, "(or %s (%s%s $%c))", terms, test, suffix, 'a' + n);
    }
    return terms;
}

static const char *any_float(const ph_query *query, unsigned node, const char *test, bool by_width)
{
    const char *operands = any_float_operand(query, node, test, by_width);
    ph_sort sort = query->sorts[node];
    const char *suffix = by_width ? ph_format(query, "%u", sort.width) : "";
    return is_ieee(query, sort) ? ph_format(query, "(or %s (%s%s $r))", operands, test, suffix)
                                : operands;
}

/* Poison spreads to all that depends on it. */
static const char *poison_of(const ph_query *query, unsigned node, const char *own)
{
    const ph_rule_node *self = &query->nodes[node];
    if (is_selection(self))
        return ph_format(query, "(or p%u (ite $a p%u p%u))", self->operands[0], self->operands[1],
                         self->operands[2]);
    const char *terms = own ? ph_format(query, "(and strict_remainders %s)", own) : "false";
    for (unsigned n = 0; n < self->count; n++)
        terms = ph_format(query, "(or %s p%u)", terms, self->operands[n]);
    if (!is_float_math(self))
        return terms;
    return ph_format(query, "(or %s (and nnan %s) (and ninf %s))", terms,
                     any_float(query, node, "fp.isNaN", false),
                     any_float(query, node, "fp.isInfinite", false));
}

/* The evaluator refuses what a device might flush, an overflow, and a division by zero. */
static void assume_float_is_folded(ph_query *query, unsigned node)
{
    const ph_rule_node *self = &query->nodes[node];
    const char *has_nan = any_float_operand(query, node, "fp.isNaN", false);
    assume(query, node,
           ph_format(query, "(or %s (not %s))", has_nan, any_float(query, node, "at_risk", true)));
    if (!is_ieee(query, query->sorts[node]))
        return;
    assume(query, node,
           ph_format(query, "(or %s %s (not (or (fp.isNaN $r) (fp.isInfinite $r))))", has_nan,
                     any_float_operand(query, node, "fp.isInfinite", false)));
    if (self->code == PH_OP_FDIV)
        assume(query, node, "(not (fp.isZero $b))");
}

/* If any part of an expression is undefined, the rule does not fire. */
static void finish_expression(ph_query *query, unsigned node, ph_meaning meaning)
{
    const char *troubles[] = {meaning.undefined, meaning.fails, meaning.poison};
    for (size_t i = 0; i < PH_COUNT_OF(troubles); i++)
        if (troubles[i])
            assume(query, node, ph_format(query, "(not %s)", troubles[i]));
    if (is_float_math(&query->nodes[node]))
        assume_float_is_folded(query, node);
    define(query, 'v', node, ph_sort_name(query, query->sorts[node]), "$r");
    for (const char *letter = "ufp"; *letter; letter++)
        define(query, *letter, node, "Bool", NULL);
}

/* An undefined result is any value at all, but unlike poison it excuses nothing that follows. */
static void finish_instruction(ph_query *query, unsigned node, ph_meaning meaning)
{
    ph_sort sort = query->sorts[node];
    const char *value = "$r";
    if (is_float_math(&query->nodes[node]) && is_ieee(query, sort))
        value = ph_format(query, "(flushed%u $r)", sort.width);
    define(query, 'u', node, "Bool", meaning.undefined);
    define(query, 'f', node, "Bool", meaning.fails);
    define(query, 'p', node, "Bool", poison_of(query, node, meaning.poison));
    if (meaning.undefined) {
        PH_EMIT(query, "(declare-const any%u %s)\n", node, ph_sort_name(query, sort));
        value = ph_format(query, "(ite u%u any%u %s)", node, node, value);
    }
    define(query, 'v', node, ph_sort_name(query, sort), value);
}

static bool encode_node(ph_query *query, unsigned node)
{
    const ph_rule_node *self = &query->nodes[node];
    ph_meaning meaning = meaning_of(query, node);
    if (!meaning.value) {
        query->obstacle = self->count ? ph_node_operator_name(self) : "an infinite literal";
        return false;
    }
    const char *sort = ph_sort_name(query, query->sorts[node]);
    if (strcmp(meaning.value, "$r") == 0)
        PH_EMIT(query, "(declare-const r%u %s)\n", node, sort);
    else
        define(query, 'r', node, sort, meaning.value);
    if (meaning.axiom)
        assume(query, node, meaning.axiom);
    if (self->kind == PH_NODE_INSTRUCTION)
        finish_instruction(query, node, meaning);
    else
        finish_expression(query, node, meaning);
    if (query->integers == PH_AS_RESIDUES && query->sorts[node].kind == PH_KIND_INT)
        PH_EMIT(query, "(assert (and (<= 0 v%u) (< v%u modulus)))\n", node, node);
    return true;
}

/* New instructions get all the permissions of the old, and not only those that the rule needs. */
static void begin(ph_query *query)
{
    ph_flags needs = query->rule->needs;
    PH_EMIT(query, "(declare-const strict_remainders Bool)(declare-const flushes_operands Bool)\n");
    PH_EMIT(query,
            needs & PH_NNAN ? "(define-fun nnan () Bool true)" : "(declare-const nnan Bool)");
    PH_EMIT(query,
            needs & PH_NINF ? "(define-fun ninf () Bool true)" : "(declare-const ninf Bool)");
    if (query->integers != PH_AS_BIT_VECTORS)
        ph_begin_integers(query);
    unsigned begun = 0;
    for (unsigned i = 0; i < query->rule->node_count; i++) {
        if (is_float_instruction(&query->nodes[i]))
            PH_EMIT(query, "(declare-const k%u Bool)(declare-const l%u Bool)\n", i, i);
        if (is_ieee(query, query->sorts[i]) && !(begun & query->sorts[i].width)) {
            begun |= query->sorts[i].width;
            ph_begin_floats(query, query->sorts[i].width);
        }
    }
}

static void define_failure(ph_query *query, const char *name, uint64_t nodes)
{
    PH_EMIT(query, "(define-fun %s () Bool (or false false", name);
    for (unsigned i = 0; i < query->rule->result_end; i++)
        if (nodes & ph_node_bit(i) && query->nodes[i].kind == PH_NODE_INSTRUCTION)
            PH_EMIT(query, " f%u", i);
    PH_EMIT(query, "))\n");
}

static uint64_t instructions_under(const ph_query *query, unsigned top)
{
    uint64_t nodes = ph_node_bit(top);
    for (unsigned i = top + 1; i--;)
        if (nodes & ph_node_bit(i) && query->nodes[i].kind == PH_NODE_INSTRUCTION)
            for (unsigned n = 0; n < query->nodes[i].count; n++)
                nodes |= ph_node_bit(query->nodes[i].operands[n]);
    return nodes;
}

bool ph_encode_nodes(ph_query *query)
{
    query->script.count = 0;
    query->is_approximate = false;
    begin(query);
    uint64_t live = ph_live_nodes(query);
    for (unsigned i = 0; i < query->rule->node_count; i++)
        if (live & ph_node_bit(i) && !encode_node(query, i))
            return false;
    if (query->rule->guard != PH_NO_NODE)
        PH_EMIT(query, "(assert v%u)\n", query->rule->guard);
    define_failure(query, "left_fails", instructions_under(query, root_of(query)));
    define_failure(query, "right_fails", instructions_under(query, query->rule->result));
    return true;
}

/* `where` narrows the inputs on which the values are compared. */
static const char *difference(const ph_query *query, const char *where)
{
    unsigned left = root_of(query), right = query->rule->result;
    const char *same = ph_format(query, "(= v%u v%u)", left, right);
    if (query->rule->needs & PH_NSZ && is_float_math(&query->nodes[left]) &&
        is_ieee(query, query->sorts[left]))
        same = ph_format(query, "(or %s (and (fp.isZero v%u) (fp.isZero v%u)))", same, left, right);
    /* Undefined behaviour may go, but a failure must stay. */
    return ph_format(
        query,
        "(ite left_fails %s (or right_fails (and (not (or u%u p%u)) (or p%u (and %s (not %s))))))",
        query->domain == PH_DOMAIN_WRAP ? "false" : "(not right_fails)", left, left, right, where,
        same);
}

void ph_assert_difference(ph_query *query)
{
    PH_EMIT(query, "(assert %s)\n", difference(query, "true"));
}

/* Whether a test holds for each float constant and literal of the pattern, or for each other name.
 */
static const char *all_floats(const ph_query *query, bool constants, const char *test)
{
    const char *terms = "true";
    for (unsigned i = 0; i < query->rule->pattern_end; i++) {
        const ph_rule_node *node = &query->nodes[i];
        if (query->sorts[i].kind == PH_KIND_FLOAT && !node->count &&
            (node->kind != PH_NODE_VARIABLE) == constants)
            terms = ph_format(query, "(and %s (%s%u v%u))", terms, test, query->sorts[i].width, i);
    }
    return terms;
}

/* Arithmetic on 0, 1, 2, infinity and NaN gives one of the first and last two for reasons that have
 * nothing to do with rounding. With other constants a sum may round to zero, so the rest are only
 * 0, infinity and NaN, and a zero counts only beside another. And a result that had to be flushed
 * must still be. */
void ph_assert_special_difference(ph_query *query)
{
    const char *where = "true", *both = "false", *unflushed = "false";
    unsigned left = root_of(query), right = query->rule->result, width = query->sorts[left].width;
    if (query->sorts[left].kind == PH_KIND_FLOAT) {
        where = ph_format(query, "(or (special%u v%u) (special%u v%u))", width, left, width, right);
        both = ph_format(query, "(and (special%u v%u) (special%u v%u))", width, left, width, right);
        if (is_float_math(&query->nodes[left]) && !is_float_instruction(&query->nodes[right]))
            unflushed = ph_format(query, "(at_risk%u v%u)", width, right);
    }
    const char *inputs =
        ph_format(query, "(ite %s %s (and %s (=> %s %s)))", all_floats(query, true, "plain"),
                  all_floats(query, false, "plain"), all_floats(query, false, "special"),
                  all_floats(query, false, "is_finite"), both);
    PH_EMIT(query, "(assert (or %s (and %s %s)))\n", unflushed, inputs, difference(query, where));
}
