/* Turns the solvers' answers into a verdict, and says why if it is not a proof. */
#ifndef PH_PROVE_VERDICT_H
#define PH_PROVE_VERDICT_H

#include "prove/decide.h"

/* These two take an answer to PH_ASK_DIFFERS. */
bool ph_is_refutation(const ph_inquiry *inquiry, ph_answer answer);
void ph_settle(ph_inquiry *inquiry, ph_answer answer);

/* For an answer to PH_ASK_APPLIES. A guard that cannot be met would make any rule true. */
void ph_conclude_applicability(ph_inquiry *inquiry, ph_answer answer);

void ph_leave_undecided(ph_inquiry *inquiry, const char *reason);

#endif
