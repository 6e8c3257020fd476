/* Turns a solver's model into plain values. Each function appends indented lines to `text`. */
#ifndef PH_PROVE_COUNTEREXAMPLE_H
#define PH_PROVE_COUNTEREXAMPLE_H

#include "prove/query.h"
#include "prove/solver.h"

/* A model that is being put into words. */
typedef struct {
    const ph_query *query;
    ph_solver *solver;
    ph_text *text;
} ph_model;

#define PH_SAY(m, ...) ph_append((m)->query->arena->context, (m)->text, __VA_ARGS__)

void ph_describe_counterexample(const ph_query *query, ph_solver *solver, ph_text *text);
void ph_describe_composite_counterexample(const ph_query *query, ph_solver *solver, ph_text *text);

#endif
