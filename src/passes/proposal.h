/* Folding on trial, for a target that keeps the result only if its own costs say so. The rewrites
 * are noted as they are made, and count towards fuel and reports only if it is kept. */
#ifndef PH_PASSES_PROPOSAL_H
#define PH_PASSES_PROPOSAL_H

#include "passes/own_pass.h"
#include "rules/fold.h"

enum { PH_LONGEST_PROPOSAL = 16 };

typedef struct {
    /* In the order that they fired; null for the evaluation of constants. */
    const ph_rule *rules[PH_LONGEST_PROPOSAL];
    uint32_t count, limit;
} ph_proposal;

/* Empties the proposal, and gives a folder that adds to it and stops after `limit` rewrites. The
 * folder uses the selected rules; whether it evaluates constants is for the caller to set. */
ph_folder ph_start_proposal(ph_proposal *proposal, uint32_t limit, const ph_selection *selection,
                            ph_function *function);

/* That folder's `permit`, whose `user` is the proposal. */
bool ph_propose(void *user, const ph_rule *rule, const ph_value *value);

/* ph_permit_rule() for each rewrite. Keep the result only if the answer is yes. */
bool ph_permit_proposal(const ph_selection *selection, const ph_proposal *proposal,
                        ph_position position);

#endif
