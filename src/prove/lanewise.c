#include "prove/lanewise.h"

#include "prove/typings.h"
#include "prove/verdict.h"
#include "rules/facts.h"
#include "rules/proof.h"

/* The widths of a rule's integer classes are tried in all combinations, so these limit the work. */
enum { MOST_CLASSES_TO_SWEEP = 2, MOST_CLASSES = 5 };
/* A proof for all widths is checked at one that is cheap, in the model that assumes the least. */
enum { CROSS_CHECK_WIDTH = 4 };

typedef struct {
    ph_inquiry *inquiry;
    /* The integers need no more proof in the domain at hand. */
    bool holds_at_all_widths;
    bool needed_reals, needed_magnitudes, has_lost_widths;
} job;

/* Each bit of the node depends on that bit of the inputs alone, and in the same way. */
static bool is_bitwise(const ph_query *query, unsigned index)
{
    const ph_rule_node *node = &query->nodes[index];
    if (node->kind == PH_NODE_LITERAL)
        return !node->literal || (node->code == PH_LITERAL_NEGATIVE && node->literal == UINT64_MAX);
    if ((ph_has_operator(node) && (node->code < PH_OP_AND || node->code > PH_OP_NOT)) ||
        (node->kind == PH_NODE_FACT && node->code != PH_FACT_ZEROS && node->code != PH_FACT_ONES))
        return false;
    for (unsigned n = 0; n < node->count; n++)
        if (!is_bitwise(query, node->operands[n]))
            return false;
    return true;
}

/* It says the same of each bit. */
static bool is_bitwise_condition(const ph_query *query, unsigned index)
{
    const ph_rule_node *node = &query->nodes[index];
    if (node->kind != PH_NODE_OPERATION || (node->code != PH_OP_AND && node->code != PH_OP_EQ))
        return false;
    bool (*test)(const ph_query *, unsigned) =
        node->code == PH_OP_AND ? is_bitwise_condition : is_bitwise;
    return test(query, node->operands[0]) && test(query, node->operands[1]);
}

static bool is_bitwise_rule(const ph_query *query)
{
    const ph_rule *rule = query->rule;
    return is_bitwise(query, rule->pattern_end - 1U) && is_bitwise(query, rule->result) &&
           (rule->guard == PH_NO_NODE || is_bitwise_condition(query, rule->guard));
}

/* Whether the present sorts are booleans and one class of integers, which one modulus describes. */
static bool has_one_width(const ph_query *query)
{
    unsigned leader = PH_NO_NODE;
    for (unsigned i = 0; i < query->rule->node_count; i++) {
        const ph_rule_node *node = &query->nodes[i];
        if (query->sorts[i].kind == PH_KIND_BOOL)
            continue;
        leader = leader == PH_NO_NODE ? node->element_of : leader;
        if (query->sorts[i].kind != PH_KIND_INT || node->element_of != leader ||
            (ph_is_fact(node, PH_FACT_WIDTH) && ph_operand_sort(query, i, 0).kind != PH_KIND_INT))
            return false;
    }
    return leader < query->rule->pattern_end;
}

static bool holds_in_model(job *j, ph_integer_model model)
{
    ph_query *query = &j->inquiry->query;
    query->integers = model;
    bool holds = ph_decide(j->inquiry, PH_ASK_DIFFERS) == PH_UNSAT;
    query->integers = PH_AS_BIT_VECTORS;
    return holds;
}

static bool holds_at_all_widths(job *j)
{
    ph_query *query = &j->inquiry->query;
    ph_typings typings;
    ph_start_typings(&typings, query, ph_width_bit(64), 0);
    if (ph_count_classes(query, PH_KIND_INT) != 1 || ph_count_classes(query, PH_KIND_FLOAT) ||
        !ph_next_typing(&typings, query) || !has_one_width(query))
        return false;
    if (is_bitwise_rule(query))
        return holds_in_model(j, PH_AS_BIT_VECTORS);
    return (query->domain == PH_DOMAIN_WRAP && holds_in_model(j, PH_AS_RING)) ||
           holds_in_model(j, PH_AS_RESIDUES);
}

/* An identity of real numbers must also respect zeros, infinities, NaN and flushing. Those behave
 * alike in every format, so they are checked in the narrowest, unless the rule asks which it is. */
static ph_answer decide_over_reals(job *j)
{
    ph_query *query = &j->inquiry->query;
    query->floats = PH_AS_REALS;
    ph_answer answer = ph_decide(j->inquiry, PH_ASK_DIFFERS);
    if (ph_is_refutation(j->inquiry, answer))
        return answer;
    /* Only rounding can meet a guard such as `c + 1.0 == c`, so the reals say nothing of it. */
    if (answer == PH_UNSAT && query->rule->guard != PH_NO_NODE &&
        ph_decide(j->inquiry, PH_ASK_APPLIES) == PH_UNSAT)
        answer = PH_UNKNOWN;
    query->floats = PH_AS_IEEE;
    if (answer != PH_UNSAT)
        return ph_decide(j->inquiry, PH_ASK_DIFFERS);
    if (j->needed_reals && !ph_uses_fact(query, PH_FACT_WIDTH))
        return answer;
    answer = ph_decide(j->inquiry, PH_ASK_DIFFERS_ON_SPECIALS);
    j->needed_reals = answer == PH_UNSAT;
    return answer;
}

static ph_answer decide_typing(job *j)
{
    ph_query *query = &j->inquiry->query;
    query->floats = PH_AS_IEEE;
    if (query->rule->needs & (PH_REASSOC | PH_ARCP | PH_CONTRACT))
        return decide_over_reals(j);
    if (!j->needed_magnitudes && (ph_uses_operators(query, PH_OP_FADD, PH_OP_FDIV) ||
                                  ph_uses_operators(query, PH_OP_MIX, PH_OP_FMA))) {
        query->floats = PH_AS_SIGNS;
        ph_answer answer = ph_decide(j->inquiry, PH_ASK_DIFFERS);
        query->floats = PH_AS_IEEE;
        if (answer == PH_UNSAT)
            return answer;
        j->needed_magnitudes = true;
    }
    return ph_decide(j->inquiry, PH_ASK_DIFFERS);
}

/* The widths that the pattern has at present, as a set. */
static uint64_t widths_in_use(const ph_query *query, enum ph_kind kind)
{
    uint64_t widths = 0;
    for (unsigned i = 0; i < query->rule->pattern_end; i++)
        if (query->sorts[i].kind == kind)
            widths |= ph_width_bit(query->sorts[i].width);
    return widths;
}

static unsigned widest(uint64_t widths)
{
    return 64 - (unsigned)__builtin_clzll(widths);
}

/* Gives up a width so that the present typing cannot occur, or returns false if the rule is to be
 * refused. It may be false only at 1 and at uncommon widths, and undecided only above the first. */
static bool narrow(job *j, ph_answer answer, bool has_held)
{
    const ph_query *query = &j->inquiry->query;
    ph_proof *proof = &j->inquiry->verdict.proof;
    uint64_t ints = widths_in_use(query, PH_KIND_INT), floats = widths_in_use(query, PH_KIND_FLOAT);
    uint64_t odd = ints & ~(PH_COMMON_WIDTHS - 1);
    if (query->domain != PH_DOMAIN_WRAP || !has_held ||
        (!odd && ph_is_refutation(j->inquiry, answer)))
        return false;
    if (ph_is_refutation(j->inquiry, answer)) {
        j->inquiry->verdict.false_widths |= odd & -odd;
        proof->int_widths &= ~(odd & -odd);
    } else if (floats && !odd) {
        proof->float_widths &= (uint8_t)(widest(floats) - 1);
    } else if (ints) {
        /* Wider ones would take as long to fail. Common ones have had their turn. */
        uint64_t wider = ~ph_width_mask(widest(odd ? odd : ints) - 1);
        proof->int_widths &= ~(odd ? (wider & ~PH_COMMON_WIDTHS) | (wider & -wider) : wider);
    }
    j->has_lost_widths = true;
    return ints || floats;
}

static bool is_still_wanted(const job *j)
{
    const ph_query *query = &j->inquiry->query;
    const ph_proof *proof = &j->inquiry->verdict.proof;
    return query->domain != PH_DOMAIN_WRAP ||
           !(widths_in_use(query, PH_KIND_INT) & ~proof->int_widths ||
             widths_in_use(query, PH_KIND_FLOAT) & ~ph_float_width_set(proof->float_widths));
}

/* Whether the rule only compares, picks and negates floats of one type. A counterexample then has
 * a few values whose order and classes are all that matter, and halves have enough of each. */
static bool only_orders_floats(const ph_query *query)
{
    for (const ph_rule_node *node = query->nodes; node < query->nodes + query->rule->node_count;
         node++) {
        bool computes = ph_has_operator(node) && ph_op_is(node->code, PH_TRAIT_FLOAT_MATH) &&
                        !(node->code >= PH_OP_FNEG && node->code <= PH_OP_FABS) &&
                        !(node->code >= PH_OP_FMIN && node->code <= PH_OP_NCLAMP);
        bool is_nonzero =
            node->kind == PH_NODE_LITERAL && node->code == PH_LITERAL_FLOAT && node->literal << 1;
        if (computes || is_nonzero || (node->kind == PH_NODE_FACT && node->code != PH_FACT_NORMAL))
            return false;
    }
    return ph_count_classes(query, PH_KIND_FLOAT) == 1 && !ph_count_classes(query, PH_KIND_INT);
}

static void prove_typings(job *j, uint64_t int_widths)
{
    ph_query *query = &j->inquiry->query;
    ph_typings typings;
    ph_start_typings(&typings, query, int_widths,
                     only_orders_floats(query) ? 16 : j->inquiry->verdict.proof.float_widths);
    bool has_held = false;
    while (j->inquiry->verdict.outcome == PH_PROVEN && ph_next_typing(&typings, query)) {
        if (!is_still_wanted(j))
            continue;
        ph_answer answer = decide_typing(j);
        if (answer != PH_UNSAT && (j->holds_at_all_widths || !narrow(j, answer, has_held)))
            ph_settle(j->inquiry, answer);
        has_held |= answer == PH_UNSAT;
    }
}

static void check_it_applies(job *j, uint64_t int_widths)
{
    ph_query *query = &j->inquiry->query;
    ph_typings typings;
    ph_start_typings(&typings, query, int_widths, j->inquiry->verdict.proof.float_widths);
    query->floats = PH_AS_IEEE;
    bool has_conditions = query->rule->guard != PH_NO_NODE;
    for (unsigned i = 0; i < query->rule->node_count; i++)
        has_conditions |=
            query->nodes[i].kind == PH_NODE_OPERATION || query->nodes[i].kind == PH_NODE_FACT;
    ph_answer best = PH_UNSAT;
    while (best != PH_SAT && ph_next_typing(&typings, query)) {
        ph_answer answer = has_conditions ? ph_decide(j->inquiry, PH_ASK_APPLIES) : PH_SAT;
        best = answer == PH_UNSAT ? best : answer;
    }
    if (best == PH_UNSAT && j->has_lost_widths)
        ph_leave_undecided(j->inquiry, "no width is left at which it would fire");
    else
        ph_conclude_applicability(j->inquiry, best);
}

static void prove_domain(job *j, enum ph_domain domain, uint64_t int_widths)
{
    ph_query *query = &j->inquiry->query;
    ph_proof *proof = &j->inquiry->verdict.proof;
    query->domain = domain;
    query->floats = PH_AS_IEEE;
    query->integers = domain == PH_DOMAIN_INT ? PH_AS_UNBOUNDED : PH_AS_BIT_VECTORS;
    j->holds_at_all_widths = domain != PH_DOMAIN_INT && holds_at_all_widths(j);
    unsigned classes = ph_count_classes(query, PH_KIND_INT);
    if (classes + ph_count_classes(query, PH_KIND_FLOAT) > MOST_CLASSES) {
        ph_leave_undecided(
            j->inquiry, ph_format(query, "it has more than %d types whose widths are independent",
                                  MOST_CLASSES));
        return;
    }
    if (classes > MOST_CLASSES_TO_SWEEP || ph_count_classes(query, PH_KIND_FLOAT))
        int_widths &= PH_COMMON_WIDTHS;
    if (domain == PH_DOMAIN_WRAP)
        proof->int_widths = classes && !j->holds_at_all_widths ? int_widths : UINT64_MAX;
    prove_typings(j, j->holds_at_all_widths ? ph_width_bit(CROSS_CHECK_WIDTH) : int_widths);
    if (j->inquiry->verdict.outcome == PH_PROVEN)
        check_it_applies(j, domain == PH_DOMAIN_WRAP ? int_widths & proof->int_widths : int_widths);
}

static ph_proof_status status_of_ordinary_domains(const job *j)
{
    const ph_query *query = &j->inquiry->query;
    if (j->needed_reals)
        return PH_PROOF_REAL;
    if (ph_count_classes(query, PH_KIND_FLOAT))
        return PH_PROOF_IEEE;
    if (ph_count_classes(query, PH_KIND_INT))
        return j->holds_at_all_widths ? PH_PROOF_ALL_WIDTHS : PH_PROOF_SOME_WIDTHS;
    return ph_count_classes(query, PH_KIND_OTHER) ? PH_PROOF_STRUCTURAL : PH_PROOF_ALL_WIDTHS;
}

void ph_prove_lanewise(ph_inquiry *inquiry, uint64_t int_widths)
{
    job j = {.inquiry = inquiry};
    unsigned domains = inquiry->query.rule->domains;
    ph_proof *proof = &inquiry->verdict.proof;
    proof->status = domains & PH_DOMAIN_INT ? PH_PROOF_ALL_WIDTHS : PH_PROOF_SOME_WIDTHS;
    proof->int_widths = domains & PH_DOMAIN_INT ? UINT64_MAX : ph_width_bit(64);
    if (domains & (PH_DOMAIN_WRAP | PH_DOMAIN_FLOAT | PH_DOMAIN_ANY)) {
        prove_domain(&j, PH_DOMAIN_WRAP, int_widths);
        proof->status = (uint8_t)status_of_ordinary_domains(&j);
    }
    if (domains & PH_DOMAIN_TRAP && inquiry->verdict.outcome == PH_PROVEN)
        prove_domain(&j, PH_DOMAIN_TRAP, ph_width_bit(64));
    if (domains & PH_DOMAIN_INT && inquiry->verdict.outcome == PH_PROVEN)
        prove_domain(&j, PH_DOMAIN_INT, ph_width_bit(64));
}
