/* Which questions make up a proof, and what their answers add up to. */
#include "prove/composites.h"
#include "prove/counterexample.h"
#include "prove/decide.h"
#include "prove/typings.h"
#include "prove/windows.h"
#include "rules/facts.h"
#include "rules/proof.h"

/* The widths of a rule's integer classes are tried in all combinations, so these limit the work. */
enum { MOST_CLASSES_TO_SWEEP = 2, MOST_CLASSES = 5 };
/* A proof for all widths is checked at one that is cheap, in the model that assumes the least. */
enum { CROSS_CHECK_WIDTH = 4 };

typedef struct {
    ph_inquiry inquiry;
    ph_verdict verdict;
    /* The integers need no more proof in the domain at hand. */
    bool holds_at_all_widths;
    bool needed_reals, needed_magnitudes, has_lost_widths;
} job;

#define EXPLAIN(j, ...)                                                                            \
    ph_append((j)->inquiry.prover->arena.context, &(j)->inquiry.prover->explanation, __VA_ARGS__)

static const char *domain_name(const ph_query *query)
{
    if (query->domain != PH_DOMAIN_WRAP)
        return query->domain == PH_DOMAIN_TRAP ? " for trap" : " for int";
    return query->floats == PH_AS_REALS ? " for real numbers" : "";
}

static void explain_types(job *j)
{
    const ph_query *query = &j->inquiry.query;
    const char *separator = " for ";
    EXPLAIN(j, "%s", domain_name(query));
    for (unsigned i = 0; !*domain_name(query) && i < query->rule->pattern_end; i++) {
        ph_sort sort = query->sorts[i];
        if (query->nodes[i].element_of == i && sort.kind & (PH_KIND_INT | PH_KIND_FLOAT)) {
            EXPLAIN(j, "%s%u-bit %s", separator, sort.width,
                    sort.kind == PH_KIND_INT ? "integers" : "floats");
            separator = " and ";
        }
    }
}

static void refute(job *j)
{
    ph_inquiry *inquiry = &j->inquiry;
    j->verdict.outcome = PH_REFUTED;
    EXPLAIN(j, "is wrong");
    explain_types(j);
    EXPLAIN(j, "\n");
    ph_text *text = &inquiry->prover->explanation;
    if (ph_is_window_rule(inquiry->query.rule))
        ph_describe_window_counterexample(&inquiry->query, inquiry->solver, text);
    else if (ph_is_composite_rule(&inquiry->query))
        ph_describe_composite_counterexample(&inquiry->query, inquiry->solver, text);
    else
        ph_describe_counterexample(&inquiry->query, inquiry->solver, text);
}

static void give_up(job *j, ph_answer answer)
{
    const ph_query *query = &j->inquiry.query;
    j->verdict.outcome = PH_UNDECIDED;
    EXPLAIN(j, "could not be proven");
    explain_types(j);
    if (query->obstacle) {
        EXPLAIN(j, ": the prover has no meaning for '%s' there\n", query->obstacle);
        return;
    }
    EXPLAIN(j, answer == PH_SAT ? ": it rests on arithmetic that the prover does not model\n"
                                : ": no solver decided it within its limits\n");
    for (ph_solver_id id = 0; id < PH_SOLVER_COUNT; id++) {
        const ph_solver *solver = &j->inquiry.prover->solvers[id];
        if (solver->is_missing)
            EXPLAIN(j, "  %s is not on the PATH\n", ph_solver_name(id));
        else if (*solver->complaint)
            EXPLAIN(j, "  %s said: %s\n", ph_solver_name(id), solver->complaint);
    }
}

static bool is_refutation(const job *j, ph_answer answer)
{
    return answer == PH_SAT && !j->inquiry.query.is_approximate;
}

static void settle(job *j, ph_answer answer)
{
    if (is_refutation(j, answer))
        refute(j);
    else if (answer != PH_UNSAT)
        give_up(j, answer);
}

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
    ph_query *query = &j->inquiry.query;
    query->integers = model;
    bool holds = ph_decide(&j->inquiry, PH_ASK_DIFFERS) == PH_UNSAT;
    query->integers = PH_AS_BIT_VECTORS;
    return holds;
}

static bool holds_at_all_widths(job *j)
{
    ph_query *query = &j->inquiry.query;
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
    ph_query *query = &j->inquiry.query;
    query->floats = PH_AS_REALS;
    ph_answer answer = ph_decide(&j->inquiry, PH_ASK_DIFFERS);
    if (is_refutation(j, answer))
        return answer;
    /* Only rounding can meet a guard such as `c + 1.0 == c`, so the reals say nothing of it. */
    if (answer == PH_UNSAT && query->rule->guard != PH_NO_NODE &&
        ph_decide(&j->inquiry, PH_ASK_APPLIES) == PH_UNSAT)
        answer = PH_UNKNOWN;
    query->floats = PH_AS_IEEE;
    if (answer != PH_UNSAT)
        return ph_decide(&j->inquiry, PH_ASK_DIFFERS);
    if (j->needed_reals && !ph_uses_fact(query, PH_FACT_WIDTH))
        return answer;
    answer = ph_decide(&j->inquiry, PH_ASK_DIFFERS_ON_SPECIALS);
    j->needed_reals = answer == PH_UNSAT;
    return answer;
}

static ph_answer decide_typing(job *j)
{
    ph_query *query = &j->inquiry.query;
    query->floats = PH_AS_IEEE;
    if (query->rule->needs & (PH_REASSOC | PH_ARCP | PH_CONTRACT))
        return decide_over_reals(j);
    if (!j->needed_magnitudes && (ph_uses_operators(query, PH_OP_FADD, PH_OP_FDIV) ||
                                  ph_uses_operators(query, PH_OP_MIX, PH_OP_FMA))) {
        query->floats = PH_AS_SIGNS;
        ph_answer answer = ph_decide(&j->inquiry, PH_ASK_DIFFERS);
        query->floats = PH_AS_IEEE;
        if (answer == PH_UNSAT)
            return answer;
        j->needed_magnitudes = true;
    }
    return ph_decide(&j->inquiry, PH_ASK_DIFFERS);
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
    const ph_query *query = &j->inquiry.query;
    ph_proof *proof = &j->verdict.proof;
    uint64_t ints = widths_in_use(query, PH_KIND_INT), floats = widths_in_use(query, PH_KIND_FLOAT);
    uint64_t odd = ints & ~(PH_COMMON_WIDTHS - 1);
    if (query->domain != PH_DOMAIN_WRAP || !has_held || (!odd && is_refutation(j, answer)))
        return false;
    if (is_refutation(j, answer)) {
        j->verdict.false_widths |= odd & -odd;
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
    const ph_query *query = &j->inquiry.query;
    const ph_proof *proof = &j->verdict.proof;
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
    ph_query *query = &j->inquiry.query;
    ph_typings typings;
    ph_start_typings(&typings, query, int_widths,
                     only_orders_floats(query) ? 16 : j->verdict.proof.float_widths);
    bool has_held = false;
    while (j->verdict.outcome == PH_PROVEN && ph_next_typing(&typings, query)) {
        if (!is_still_wanted(j))
            continue;
        ph_answer answer = decide_typing(j);
        if (answer != PH_UNSAT && (j->holds_at_all_widths || !narrow(j, answer, has_held)))
            settle(j, answer);
        has_held |= answer == PH_UNSAT;
    }
}

static void conclude_applicability(job *j, ph_answer answer)
{
    if (answer == PH_UNKNOWN) {
        give_up(j, answer);
    } else if (answer == PH_UNSAT && j->has_lost_widths) {
        j->verdict.outcome = PH_UNDECIDED;
        EXPLAIN(j, "could not be proven at any width where it would fire\n");
    } else if (answer == PH_UNSAT) {
        j->verdict.outcome = PH_NEVER_APPLIES;
        EXPLAIN(j, "can never fire%s: no types and constants meet its conditions\n",
                domain_name(&j->inquiry.query));
    }
}

/* A guard that cannot be met would make any rule true. */
static void check_it_applies(job *j, uint64_t int_widths)
{
    ph_query *query = &j->inquiry.query;
    ph_typings typings;
    ph_start_typings(&typings, query, int_widths, j->verdict.proof.float_widths);
    query->floats = PH_AS_IEEE;
    bool has_conditions = query->rule->guard != PH_NO_NODE;
    for (unsigned i = 0; i < query->rule->node_count; i++)
        has_conditions |=
            query->nodes[i].kind == PH_NODE_OPERATION || query->nodes[i].kind == PH_NODE_FACT;
    ph_answer best = PH_UNSAT;
    while (best != PH_SAT && ph_next_typing(&typings, query)) {
        ph_answer answer = has_conditions ? ph_decide(&j->inquiry, PH_ASK_APPLIES) : PH_SAT;
        best = answer == PH_UNSAT ? best : answer;
    }
    conclude_applicability(j, best);
}

static void prove_domain(job *j, enum ph_domain domain, uint64_t int_widths)
{
    ph_query *query = &j->inquiry.query;
    ph_proof *proof = &j->verdict.proof;
    query->domain = domain;
    query->floats = PH_AS_IEEE;
    query->integers = domain == PH_DOMAIN_INT ? PH_AS_UNBOUNDED : PH_AS_BIT_VECTORS;
    j->holds_at_all_widths = domain != PH_DOMAIN_INT && holds_at_all_widths(j);
    unsigned classes = ph_count_classes(query, PH_KIND_INT);
    if (classes + ph_count_classes(query, PH_KIND_FLOAT) > MOST_CLASSES) {
        j->verdict.outcome = PH_UNDECIDED;
        EXPLAIN(j, "could not be proven: it has more than %d types whose widths are independent\n",
                MOST_CLASSES);
        return;
    }
    if (classes > MOST_CLASSES_TO_SWEEP || ph_count_classes(query, PH_KIND_FLOAT))
        int_widths &= PH_COMMON_WIDTHS;
    if (domain == PH_DOMAIN_WRAP)
        proof->int_widths = classes && !j->holds_at_all_widths ? int_widths : UINT64_MAX;
    prove_typings(j, j->holds_at_all_widths ? ph_width_bit(CROSS_CHECK_WIDTH) : int_widths);
    if (j->verdict.outcome == PH_PROVEN)
        check_it_applies(j, domain == PH_DOMAIN_WRAP ? int_widths & proof->int_widths : int_widths);
}

static ph_proof_status status_in_the_ir(const job *j)
{
    const ph_query *query = &j->inquiry.query;
    if (j->needed_reals)
        return PH_PROOF_REAL;
    if (ph_count_classes(query, PH_KIND_FLOAT))
        return PH_PROOF_IEEE;
    if (ph_count_classes(query, PH_KIND_INT))
        return j->holds_at_all_widths ? PH_PROOF_ALL_WIDTHS : PH_PROOF_SOME_WIDTHS;
    return ph_count_classes(query, PH_KIND_OTHER) ? PH_PROOF_STRUCTURAL : PH_PROOF_ALL_WIDTHS;
}

static void prove_lanewise(job *j, uint64_t int_widths)
{
    unsigned domains = j->inquiry.query.rule->domains;
    ph_proof *proof = &j->verdict.proof;
    proof->status = domains & PH_DOMAIN_INT ? PH_PROOF_ALL_WIDTHS : PH_PROOF_SOME_WIDTHS;
    proof->int_widths = domains & PH_DOMAIN_INT ? UINT64_MAX : ph_width_bit(64);
    if (domains & (PH_DOMAIN_WRAP | PH_DOMAIN_FLOAT | PH_DOMAIN_ANY)) {
        prove_domain(j, PH_DOMAIN_WRAP, int_widths);
        proof->status = (uint8_t)status_in_the_ir(j);
    }
    if (domains & PH_DOMAIN_TRAP && j->verdict.outcome == PH_PROVEN)
        prove_domain(j, PH_DOMAIN_TRAP, ph_width_bit(64));
    if (domains & PH_DOMAIN_INT && j->verdict.outcome == PH_PROVEN)
        prove_domain(j, PH_DOMAIN_INT, ph_width_bit(64));
}

static void prove_composite(job *j)
{
    j->verdict.proof = (ph_proof){PH_PROOF_STRUCTURAL, PH_ALL_FLOAT_WIDTHS, UINT64_MAX};
    if (j->inquiry.query.rule->domains & (PH_DOMAIN_TRAP | PH_DOMAIN_INT)) {
        j->verdict.outcome = PH_UNDECIDED;
        EXPLAIN(j, "could not be proven: trap and int have no vectors or aggregates\n");
        return;
    }
    settle(j, ph_decide(&j->inquiry, PH_ASK_DIFFERS));
    if (j->verdict.outcome == PH_PROVEN)
        conclude_applicability(j, ph_decide(&j->inquiry, PH_ASK_APPLIES));
}

static void prove_window_in(job *j, enum ph_domain domain)
{
    ph_query *query = &j->inquiry.query;
    query->domain = domain;
    query->integers = domain == PH_DOMAIN_TRAP ? PH_AS_BIT_VECTORS : PH_AS_UNBOUNDED;
    for (unsigned i = 0; i < query->rule->node_count; i++)
        query->sorts[i] = (ph_sort){domain == PH_DOMAIN_WRAP ? PH_KIND_OTHER : PH_KIND_INT, 64};
    settle(j, ph_decide(&j->inquiry, PH_ASK_DIFFERS));
    if (j->verdict.outcome == PH_PROVEN)
        conclude_applicability(j, ph_decide(&j->inquiry, PH_ASK_APPLIES));
}

static void prove_window(job *j)
{
    unsigned domains = j->inquiry.query.rule->domains;
    j->verdict.proof = (ph_proof){PH_PROOF_ALL_WIDTHS, PH_ALL_FLOAT_WIDTHS, UINT64_MAX};
    if (domains == PH_DOMAIN_TRAP)
        j->verdict.proof = (ph_proof){PH_PROOF_SOME_WIDTHS, PH_ALL_FLOAT_WIDTHS, ph_width_bit(64)};
    if (domains == PH_DOMAIN_ANY) {
        j->verdict.proof.status = PH_PROOF_STRUCTURAL;
        prove_window_in(j, PH_DOMAIN_WRAP);
    }
    if (domains & PH_DOMAIN_TRAP)
        prove_window_in(j, PH_DOMAIN_TRAP);
    if (domains & PH_DOMAIN_INT && j->verdict.outcome == PH_PROVEN)
        prove_window_in(j, PH_DOMAIN_INT);
}

ph_verdict ph_prove(ph_prover *prover, const ph_rule *rule, const ph_rule_node *nodes, ph_goal goal)
{
    job j = {.inquiry = {.prover = prover,
                         .patience = goal.patience,
                         .query = {.arena = &prover->arena,
                                   .rule = rule,
                                   .nodes = nodes,
                                   .domain = PH_DOMAIN_WRAP,
                                   .script = prover->script}},
             .verdict.proof.float_widths = (uint8_t)goal.float_widths};
    prover->explanation.count = 0;
    for (ph_solver_id id = 0; id < PH_SOLVER_COUNT; id++)
        *prover->solvers[id].complaint = '\0';

    ph_arena_mark mark = ph_arena_save(&prover->arena);
    if (ph_is_window_rule(rule))
        prove_window(&j);
    else if (ph_is_composite_rule(&j.inquiry.query))
        prove_composite(&j);
    else
        prove_lanewise(&j, goal.int_widths);
    ph_arena_restore(&prover->arena, mark);

    prover->script = j.inquiry.query.script;
    if (j.verdict.outcome != PH_PROVEN) {
        j.verdict.proof = (ph_proof){0};
        j.verdict.explanation = prover->explanation.items;
    }
    return j.verdict;
}

typedef struct {
    ph_prover prover;
    void (*body)(ph_prover *prover, void *user);
    void *user;
} proving_job;

static void run_job(void *argument)
{
    proving_job *s = argument;
    s->body(&s->prover, s->user);
}

bool ph_with_prover(ph_context *context, void (*body)(ph_prover *prover, void *user), void *user)
{
    proving_job s = {.prover.arena = ph_arena_create(context), .body = body, .user = user};
    for (ph_solver_id id = 0; id < PH_SOLVER_COUNT; id++)
        s.prover.solvers[id] = (ph_solver){.context = context, .id = id};
    bool done = ph_try(context, run_job, &s);
    for (ph_solver_id id = 0; id < PH_SOLVER_COUNT; id++)
        ph_stop_solver(&s.prover.solvers[id]);
    return done;
}
