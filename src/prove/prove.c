#include "prove/prove.h"

#include "prove/composites.h"
#include "prove/lanewise.h"
#include "prove/verdict.h"
#include "rules/proof.h"
#include "rules/window.h"

static void prove_at_once(ph_inquiry *inquiry)
{
    ph_settle(inquiry, ph_decide(inquiry, PH_ASK_DIFFERS));
    if (inquiry->verdict.outcome == PH_PROVEN)
        ph_conclude_applicability(inquiry, ph_decide(inquiry, PH_ASK_APPLIES));
}

static void prove_composite(ph_inquiry *inquiry)
{
    inquiry->verdict.proof = (ph_proof){PH_PROOF_STRUCTURAL, PH_ALL_FLOAT_WIDTHS, UINT64_MAX};
    if (inquiry->query.rule->domains & (PH_DOMAIN_TRAP | PH_DOMAIN_INT)) {
        ph_leave_undecided(inquiry, "trap and int have no vectors or aggregates");
        return;
    }
    prove_at_once(inquiry);
}

static void prove_window_in(ph_inquiry *inquiry, enum ph_domain domain)
{
    ph_query *query = &inquiry->query;
    query->domain = domain;
    query->integers = domain == PH_DOMAIN_TRAP ? PH_AS_BIT_VECTORS : PH_AS_UNBOUNDED;
    for (unsigned i = 0; i < query->rule->node_count; i++)
        query->sorts[i] = (ph_sort){domain == PH_DOMAIN_WRAP ? PH_KIND_OTHER : PH_KIND_INT, 64};
    prove_at_once(inquiry);
}

static void prove_window(ph_inquiry *inquiry)
{
    unsigned domains = inquiry->query.rule->domains;
    inquiry->verdict.proof = (ph_proof){PH_PROOF_ALL_WIDTHS, PH_ALL_FLOAT_WIDTHS, UINT64_MAX};
    if (domains == PH_DOMAIN_TRAP)
        inquiry->verdict.proof =
            (ph_proof){PH_PROOF_SOME_WIDTHS, PH_ALL_FLOAT_WIDTHS, ph_width_bit(64)};
    if (domains == PH_DOMAIN_ANY) {
        inquiry->verdict.proof.status = PH_PROOF_STRUCTURAL;
        prove_window_in(inquiry, PH_DOMAIN_WRAP);
    }
    if (domains & PH_DOMAIN_TRAP)
        prove_window_in(inquiry, PH_DOMAIN_TRAP);
    if (domains & PH_DOMAIN_INT && inquiry->verdict.outcome == PH_PROVEN)
        prove_window_in(inquiry, PH_DOMAIN_INT);
}

ph_verdict ph_prove(ph_prover *prover, const ph_rule *rule, const ph_rule_node *nodes, ph_goal goal)
{
    ph_inquiry inquiry = {.prover = prover,
                          .patience = goal.patience,
                          .query = {.arena = &prover->arena,
                                    .rule = rule,
                                    .nodes = nodes,
                                    .domain = PH_DOMAIN_WRAP,
                                    .script = prover->script},
                          .verdict.proof.float_widths = (uint8_t)goal.float_widths};
    prover->explanation.count = 0;
    for (ph_solver_id id = 0; id < PH_SOLVER_COUNT; id++)
        *prover->solvers[id].complaint = '\0';

    ph_arena_mark mark = ph_arena_save(&prover->arena);
    if (ph_is_window_rule(rule))
        prove_window(&inquiry);
    else if (ph_is_composite_rule(&inquiry.query))
        prove_composite(&inquiry);
    else
        ph_prove_lanewise(&inquiry, goal.int_widths);
    ph_arena_restore(&prover->arena, mark);

    prover->script = inquiry.query.script;
    if (inquiry.verdict.outcome != PH_PROVEN) {
        inquiry.verdict.proof = (ph_proof){0};
        inquiry.verdict.explanation = prover->explanation.items;
    }
    return inquiry.verdict;
}

typedef struct {
    ph_prover prover;
    void (*body)(ph_prover *prover, void *user);
    void *user;
} proving_job;

static void run_job(void *argument)
{
    proving_job *job = argument;
    job->body(&job->prover, job->user);
}

bool ph_with_prover(ph_context *context, void (*body)(ph_prover *prover, void *user), void *user)
{
    proving_job job = {.prover.arena = ph_arena_create(context), .body = body, .user = user};
    for (ph_solver_id id = 0; id < PH_SOLVER_COUNT; id++)
        job.prover.solvers[id] = (ph_solver){.context = context, .id = id};
    bool done = ph_try(context, run_job, &job);
    for (ph_solver_id id = 0; id < PH_SOLVER_COUNT; id++)
        ph_stop_solver(&job.prover.solvers[id]);
    return done;
}
