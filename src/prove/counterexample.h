/* Turns a solver's model into plain values. Each function appends indented lines to `text`. */
#ifndef PH_PROVE_COUNTEREXAMPLE_H
#define PH_PROVE_COUNTEREXAMPLE_H

#include "prove/query.h"
#include "prove/solver.h"

void ph_describe_counterexample(const ph_query *query, ph_solver *solver, ph_text *text);
void ph_describe_composite_counterexample(const ph_query *query, ph_solver *solver, ph_text *text);

#endif
