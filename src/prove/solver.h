/* Z3 and cvc5 as subprocesses. Each starts when first asked, and answers many questions. */
#ifndef PH_PROVE_SOLVER_H
#define PH_PROVE_SOLVER_H

#include "base/text.h"

#include <sys/types.h>

typedef enum { PH_Z3, PH_CVC5, PH_SOLVER_COUNT } ph_solver_id;

typedef enum { PH_UNKNOWN, PH_UNSAT, PH_SAT } ph_answer;

/* Zeroed but for the first two fields, it is ready for use. */
typedef struct {
    ph_context *context;
    ph_solver_id id;
    pid_t process; /* 0 unless it is running */
    int socket;
    /* The program could not be started. */
    bool is_missing;
    ph_text request, reply;
    /* The last thing it said that was not an answer, made printable. */
    char complaint[160];
} ph_solver;

typedef struct {
    /* Declarations and assertions. */
    const char *script;
    const char *z3_tactic;
    /* Scales the limits on the solver's steps and processor time. */
    unsigned effort;
    /* Earlier questions must not steer the search. Forgetting them takes Z3 a while. */
    bool starts_afresh;
} ph_question;

const char *ph_solver_name(ph_solver_id id);

/* An error anywhere in the script, a crash and a limit all give PH_UNKNOWN. */
ph_answer ph_ask_solver(ph_solver *solver, ph_question question);
/* After PH_SAT, a term's value in SMT-LIB, or null. It lasts until the solver's next use. */
const char *ph_solver_value(ph_solver *solver, const char *term);
void ph_stop_solver(ph_solver *solver);

#endif
