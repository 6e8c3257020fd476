#include "prove/decide.h"

#include "prove/composites.h"
#include "prove/meanings.h"
#include "prove/windows.h"
#include "rules/facts.h"

typedef struct {
    ph_solver_id solver;
    unsigned effort; /* 0 for no attempt */
} attempt;

typedef struct {
    const char *z3_tactic;
    attempt attempts[2];
} method;

static bool divides(const ph_query *query)
{
    return ph_uses_operators(query, PH_OP_UDIV, PH_OP_SMOD);
}

static unsigned widest_float(const ph_query *query)
{
    unsigned widest = 0;
    for (unsigned i = 0; i < query->rule->node_count; i++)
        if (query->sorts[i].kind == PH_KIND_FLOAT && query->sorts[i].width > widest)
            widest = query->sorts[i].width;
    return widest;
}

/* Chosen by measurement. A model that cannot refute gets little effort, since a width follows. */
static method method_for(const ph_query *query, ph_topic topic)
{
    static const char polynomials[] = "(then (using-params simplify :som true) smt)";
    if (ph_is_window_rule(query->rule))
        return (method){"(then simplify smt)", {{PH_Z3, 4}, {PH_CVC5, 4}}};
    if (ph_is_composite_rule(query))
        return (method){"smt", {{PH_CVC5, 4}, {PH_Z3, 4}}};
    if (query->integers == PH_AS_RING)
        return (method){polynomials, {{PH_Z3, 1}}};
    if (query->integers == PH_AS_RESIDUES)
        return (method){"smt", {{PH_CVC5, 1}, {PH_Z3, divides(query) ? 8 : 1}}};
    if (query->integers == PH_AS_UNBOUNDED)
        return (method){polynomials, {{PH_CVC5, 1}, {PH_Z3, 8}}};
    if (query->floats == PH_AS_REALS)
        return (method){"default", {{PH_Z3, 4}, {PH_CVC5, 4}}};
    if (topic != PH_ASK_DIFFERS && ph_uses_operators(query, PH_OP_FADD, PH_OP_ATANH))
        return (method){"default", {{PH_Z3, 10}, {PH_CVC5, 20}}};
    if (query->floats == PH_AS_SIGNS)
        return (method){"default", {{PH_Z3, 2}, {PH_CVC5, 4}}};
    /* Z3 finds counterexamples among halves far sooner, and cvc5 proofs about wider floats. */
    if (widest_float(query) == 16)
        return (method){"default", {{PH_Z3, 10}, {PH_CVC5, 20}}};
    if (ph_uses_operators(query, PH_OP_FCONVERT, PH_OP_FMOD) ||
        ph_uses_operators(query, PH_OP_FSIGN, PH_OP_FRACT))
        return (method){"default", {{PH_CVC5, 20}, {PH_Z3, 10}}};
    if (ph_uses_operators(query, PH_OP_FNEG, PH_OP_ATANH))
        return (method){"default", {{PH_Z3, 2}, {PH_CVC5, 20}}};
    return (method){"(if is-qfbv qfbv smt)", {{PH_Z3, 10}, {PH_CVC5, 5}}};
}

static ph_answer ask(ph_inquiry *inquiry, ph_topic topic)
{
    method how = method_for(&inquiry->query, topic);
    ph_solver *solvers = inquiry->prover->solvers;
    for (size_t i = 0; i < PH_COUNT_OF(how.attempts) && how.attempts[i].effort; i++) {
        inquiry->solver = &solvers[how.attempts[i].solver];
        ph_answer answer = ph_ask_solver(
            inquiry->solver, (ph_question){inquiry->query.script.items, how.z3_tactic,
                                           how.attempts[i].effort * inquiry->patience,
                                           inquiry->query.integers != PH_AS_BIT_VECTORS});
        if (answer != PH_UNKNOWN)
            return answer;
    }
    if (solvers[PH_Z3].is_missing && solvers[PH_CVC5].is_missing)
        ph_fail(inquiry->prover->arena.context, PH_NO_POSITION,
                "cannot prove rules: neither z3 nor cvc5 is on the PATH; install them, or pass "
                "--trust-rules to use --rules without a proof");
    return PH_UNKNOWN;
}

static bool encode(ph_query *query, ph_topic topic)
{
    if (ph_is_window_rule(query->rule)) {
        bool is_encoded = ph_encode_windows(query);
        if (is_encoded && topic == PH_ASK_DIFFERS)
            ph_assert_window_difference(query);
        return is_encoded;
    }
    bool is_composite = ph_is_composite_rule(query);
    if (!(is_composite ? ph_encode_composites : ph_encode_nodes)(query))
        return false;
    if (topic == PH_ASK_DIFFERS)
        (is_composite ? ph_assert_composite_difference : ph_assert_difference)(query);
    else if (topic == PH_ASK_DIFFERS_ON_SPECIALS)
        ph_assert_special_difference(query);
    return true;
}

/* `assumption` is asserted too. */
static ph_answer decide_case(ph_inquiry *inquiry, ph_topic topic, const char *assumption)
{
    ph_arena_mark mark = ph_arena_save(inquiry->query.arena);
    inquiry->query.obstacle = NULL;
    bool is_encoded = encode(&inquiry->query, topic);
    PH_EMIT(&inquiry->query, "(assert %s)\n", assumption);
    ph_answer answer = is_encoded ? ask(inquiry, topic) : PH_UNKNOWN;
    ph_arena_restore(inquiry->query.arena, mark);
    return answer;
}

/* Much that is hard with a name left open is trivial with each of a few values in its place. */
typedef enum { BY_TRUTH, BY_EXPONENT, BY_COUNT } split;

/* The constant that the guard says is a power of two, if there is one. */
static unsigned power_of_two(const ph_query *query, unsigned condition)
{
    const ph_rule_node *node = &query->nodes[condition];
    if (node->kind == PH_NODE_OPERATION && node->code == PH_OP_AND) {
        unsigned found = power_of_two(query, node->operands[0]);
        return found != PH_NO_NODE ? found : power_of_two(query, node->operands[1]);
    }
    bool is_one = ph_is_fact(node, PH_FACT_POW2) && node->operands[0] < query->rule->pattern_end &&
                  query->sorts[node->operands[0]].kind == PH_KIND_INT;
    return is_one ? node->operands[0] : PH_NO_NODE;
}

/* The name that a select of constants in the pattern has as its condition, if there is one. */
static unsigned condition_of_select(const ph_query *query)
{
    for (const ph_rule_node *node = query->nodes; node < query->nodes + query->rule->pattern_end;
         node++)
        if (node->kind == PH_NODE_INSTRUCTION && node->code == PH_OP_SELECT &&
            query->nodes[node->operands[0]].kind == PH_NODE_VARIABLE &&
            query->nodes[node->operands[1]].kind == PH_NODE_CONSTANT)
            return node->operands[0];
    return PH_NO_NODE;
}

/* The constant count of a shift of a shift, if the pattern has one wide enough to be hard. */
static unsigned inner_shift_count(const ph_query *query)
{
    unsigned count = PH_NO_NODE;
    for (unsigned i = 0; i < query->rule->pattern_end; i++) {
        const ph_rule_node *node = &query->nodes[i];
        if (node->kind != PH_NODE_INSTRUCTION || !ph_op_is(node->code, PH_TRAIT_SHIFT) ||
            query->nodes[node->operands[1]].kind != PH_NODE_CONSTANT || query->sorts[i].width <= 16)
            continue;
        if (count != PH_NO_NODE)
            return count;
        count = node->operands[1];
    }
    return PH_NO_NODE;
}

static ph_answer decide_by_cases(ph_inquiry *inquiry, unsigned node, split how)
{
    ph_query *query = &inquiry->query;
    unsigned width = query->sorts[node].width;
    ph_answer answer = PH_UNSAT;
    query->pinned = ph_node_bit(node);
    for (unsigned n = 0; answer == PH_UNSAT && n < (how == BY_TRUTH ? 2 : width); n++) {
        query->pins[node] = how == BY_EXPONENT ? (uint64_t)1 << n : n;
        answer = decide_case(inquiry, PH_ASK_DIFFERS, "true");
    }
    query->pinned = 0;
    if (how != BY_COUNT || answer != PH_UNSAT)
        return answer;
    return decide_case(
        inquiry, PH_ASK_DIFFERS,
        ph_format(query, "(bvuge v%u %s)", node, ph_bit_vector(query, width, width)));
}

/* Finding factors whose product does not overflow is hard work, unless one tries 1 first. */
static bool applies_to_ones(ph_inquiry *inquiry)
{
    ph_query *query = &inquiry->query;
    for (unsigned i = 0; i < query->rule->pattern_end; i++) {
        if (query->nodes[i].kind == PH_NODE_CONSTANT && query->sorts[i].kind == PH_KIND_INT) {
            query->pinned |= ph_node_bit(i);
            query->pins[i] = 1;
        }
    }
    bool applies = decide_case(inquiry, PH_ASK_APPLIES, "true") == PH_SAT;
    query->pinned = 0;
    return applies;
}

/* A counterexample is looked for again among shallow stacks, which are easier to read. */
static ph_answer decide_window(ph_inquiry *inquiry, ph_topic topic)
{
    enum { DEEPEST_REACH = PH_MAX_STACK_NUMBER + PH_MAX_RULE_NODES };
    ph_answer answer = decide_case(inquiry, topic, "true");
    if (answer != PH_SAT || topic != PH_ASK_DIFFERS)
        return answer;
    for (unsigned bound = 1; bound <= 2 * DEEPEST_REACH; bound *= 2)
        if (decide_case(inquiry, topic, ph_format(&inquiry->query, "(< depth %u)", bound)) ==
            PH_SAT)
            return PH_SAT;
    return PH_UNKNOWN;
}

/* A model of the short form may break the guard at an entry that it did not ask about. */
static ph_answer decide_composite(ph_inquiry *inquiry, ph_topic topic)
{
    ph_query *query = &inquiry->query;
    ph_answer answer = decide_case(inquiry, topic, "true");
    if (answer != PH_SAT || topic != PH_ASK_DIFFERS || !ph_speaks_of_masks(query))
        return answer;
    query->spells_out_masks = true;
    answer = decide_case(inquiry, topic, "true");
    query->spells_out_masks = false;
    return answer;
}

ph_answer ph_decide(ph_inquiry *inquiry, ph_topic topic)
{
    const ph_query *query = &inquiry->query;
    if (ph_is_window_rule(query->rule))
        return decide_window(inquiry, topic);
    if (ph_is_composite_rule(query))
        return decide_composite(inquiry, topic);
    if (topic == PH_ASK_APPLIES && query->domain == PH_DOMAIN_TRAP && applies_to_ones(inquiry))
        return PH_SAT;
    if (topic != PH_ASK_DIFFERS)
        return decide_case(inquiry, topic, "true");
    unsigned node = condition_of_select(query);
    if (node != PH_NO_NODE)
        return decide_by_cases(inquiry, node, BY_TRUTH);
    if (query->integers != PH_AS_BIT_VECTORS)
        return decide_case(inquiry, topic, "true");
    node = query->rule->guard == PH_NO_NODE ? PH_NO_NODE : power_of_two(query, query->rule->guard);
    if (node != PH_NO_NODE)
        return decide_by_cases(inquiry, node, BY_EXPONENT);
    node = inner_shift_count(query);
    return node != PH_NO_NODE ? decide_by_cases(inquiry, node, BY_COUNT)
                              : decide_case(inquiry, topic, "true");
}
