#include "prove/verdict.h"

#include "prove/counterexample.h"

#define EXPLAIN(inquiry, ...)                                                                      \
    ph_append((inquiry)->prover->arena.context, &(inquiry)->prover->explanation, __VA_ARGS__)

static const char *domain_name(const ph_query *query)
{
    if (query->domain != PH_DOMAIN_WRAP)
        return query->domain == PH_DOMAIN_TRAP ? " for trap" : " for int";
    return query->floats == PH_AS_REALS ? " for real numbers" : "";
}

static void explain_types(ph_inquiry *inquiry)
{
    const ph_query *query = &inquiry->query;
    const char *separator = " for ";
    EXPLAIN(inquiry, "%s", domain_name(query));
    for (unsigned i = 0; !*domain_name(query) && i < query->rule->pattern_end; i++) {
        ph_sort sort = query->sorts[i];
        if (query->nodes[i].element_of == i && sort.kind & (PH_KIND_INT | PH_KIND_FLOAT)) {
            EXPLAIN(inquiry, "%s%u-bit %s", separator, sort.width,
                    sort.kind == PH_KIND_INT ? "integers" : "floats");
            separator = " and ";
        }
    }
}

static void refute(ph_inquiry *inquiry)
{
    inquiry->verdict.outcome = PH_REFUTED;
    EXPLAIN(inquiry, "is wrong");
    explain_types(inquiry);
    EXPLAIN(inquiry, "\n");
    ph_describe_counterexample(&inquiry->query, inquiry->solver, &inquiry->prover->explanation);
}

static void give_up(ph_inquiry *inquiry, ph_answer answer)
{
    const ph_query *query = &inquiry->query;
    inquiry->verdict.outcome = PH_UNDECIDED;
    EXPLAIN(inquiry, "could not be proven");
    explain_types(inquiry);
    if (query->obstacle) {
        EXPLAIN(inquiry, ": the prover has no meaning for '%s' there\n", query->obstacle);
        return;
    }
    EXPLAIN(inquiry, answer == PH_SAT ? ": it rests on arithmetic that the prover does not model\n"
                                      : ": no solver decided it within its limits\n");
    for (ph_solver_id id = 0; id < PH_SOLVER_COUNT; id++) {
        const ph_solver *solver = &inquiry->prover->solvers[id];
        if (solver->is_missing)
            EXPLAIN(inquiry, "  %s is not on the PATH\n", ph_solver_name(id));
        else if (*solver->complaint)
            EXPLAIN(inquiry, "  %s said: %s\n", ph_solver_name(id), solver->complaint);
    }
}

bool ph_is_refutation(const ph_inquiry *inquiry, ph_answer answer)
{
    return answer == PH_SAT && !inquiry->query.is_approximate;
}

void ph_settle(ph_inquiry *inquiry, ph_answer answer)
{
    if (ph_is_refutation(inquiry, answer))
        refute(inquiry);
    else if (answer != PH_UNSAT)
        give_up(inquiry, answer);
}

void ph_conclude_applicability(ph_inquiry *inquiry, ph_answer answer)
{
    if (answer == PH_UNKNOWN) {
        give_up(inquiry, answer);
    } else if (answer == PH_UNSAT) {
        inquiry->verdict.outcome = PH_NEVER_APPLIES;
        EXPLAIN(inquiry, "can never fire%s: no types and constants meet its conditions\n",
                domain_name(&inquiry->query));
    }
}

void ph_leave_undecided(ph_inquiry *inquiry, const char *reason)
{
    inquiry->verdict.outcome = PH_UNDECIDED;
    EXPLAIN(inquiry, "could not be proven: %s\n", reason);
}
