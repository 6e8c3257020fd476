/* Proves rules. docs/proofs.md says what a proof claims. */
#ifndef PH_PROVE_PROVE_H
#define PH_PROVE_PROVE_H

#include "base/arena.h"
#include "prove/solver.h"
#include "rules/rule_set.h"

/* 1, 8, 16, 32 and 64. */
#define PH_COMMON_WIDTHS UINT64_C(0x8000000080008081)

typedef struct {
    ph_arena arena;
    ph_solver solvers[PH_SOLVER_COUNT];
    ph_text script, explanation;
} ph_prover;

typedef struct {
    /* The widths to try one by one, if there is no proof for all at once. */
    uint64_t int_widths;
    unsigned float_widths;
    /* Multiplies the solvers' limits. */
    unsigned patience;
} ph_goal;

#define PH_ORDINARY_GOAL ((ph_goal){PH_COMMON_WIDTHS, PH_ALL_FLOAT_WIDTHS, 1})

typedef enum { PH_PROVEN, PH_REFUTED, PH_NEVER_APPLIES, PH_UNDECIDED } ph_outcome;

typedef struct {
    ph_outcome outcome;
    ph_proof proof;
    /* Uncommon widths where a rule that is otherwise proven is false. */
    uint64_t false_widths;
    /* Unless it is proven: what follows "rule 'NAME' ", and then any counterexample, in whole
     * lines. It lasts until the prover's next use. */
    const char *explanation;
} ph_verdict;

/* Calls `body`, and stops the solvers afterwards even if it fails. Returns false if it did. */
bool ph_with_prover(ph_context *context, void (*body)(ph_prover *prover, void *user), void *user);

/* Fails if neither solver can be started. */
ph_verdict ph_prove(ph_prover *prover, const ph_rule *rule, const ph_rule_node *nodes,
                    ph_goal goal);

#endif
