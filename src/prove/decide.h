/* Puts one query to the solvers. */
#ifndef PH_PROVE_DECIDE_H
#define PH_PROVE_DECIDE_H

#include "prove/prove.h"
#include "prove/query.h"

typedef enum { PH_ASK_APPLIES, PH_ASK_DIFFERS, PH_ASK_DIFFERS_ON_SPECIALS } ph_topic;

/* The work on one rule. */
typedef struct {
    ph_prover *prover;
    ph_query query;
    unsigned patience;
    /* The one that gave the last answer. */
    ph_solver *solver;
    /* It is PH_PROVEN until an answer says otherwise. */
    ph_verdict verdict;
} ph_inquiry;

/* PH_UNSAT is certain, and so is PH_SAT unless the query is approximate. */
ph_answer ph_decide(ph_inquiry *inquiry, ph_topic topic);

#endif
