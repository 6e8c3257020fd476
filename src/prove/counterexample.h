/* Turns a solver's model into plain values. */
#ifndef PH_PROVE_COUNTEREXAMPLE_H
#define PH_PROVE_COUNTEREXAMPLE_H

#include "prove/query.h"
#include "prove/solver.h"

/* Appends indented lines. The solver must just have answered PH_SAT to the query. */
void ph_describe_counterexample(const ph_query *query, ph_solver *solver, ph_text *text);

#endif
