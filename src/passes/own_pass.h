/* A target's own transformations. Each has a flag, and its rewrites are reported, counted and
 * limited like those of the core's passes, so that -fopt-info, --fuel and bisect cover them. */
#ifndef PH_PASSES_OWN_PASS_H
#define PH_PASSES_OWN_PASS_H

#include "passes/pass.h"

/* The levels that switch one on. A flag wins over them. */
enum { PH_ON_REQUEST = 0, PH_AT_SPEED = 1, PH_AT_SIZE = 2, PH_AT_ANY_LEVEL = 3 };

/* A target lists these in an array that ends with a null name. Several targets, and the core, may
 * use one name for one idea; no rule may have it. */
typedef struct ph_own_pass {
    const char *name;
    unsigned levels;
    const char *summary;
    /* What must hold before it runs, in a few words for `pinhole passes`. May be null. */
    const char *needs;
} ph_own_pass;

/* This looks through the flags that were given, so ask once and not for each instruction. */
bool ph_own_is_on(const ph_selection *selection, const ph_own_pass *pass);

/* Call one of these just before each rewrite, and make it only if the answer is yes: they count it
 * and say whether there is fuel. Neither looks at flags. A null rule is constant folding. */
bool ph_permit_own(const ph_selection *selection, const ph_own_pass *pass, ph_position position);
bool ph_permit_rule(const ph_selection *selection, const ph_rule *rule, ph_position position);

/* Says for -fopt-info-missed why something was left alone. Repeats are dropped. */
void ph_own_missed(const ph_selection *selection, const ph_own_pass *pass, ph_position position,
                   const char *format, ...) PH_PRINTF(4);

/* For -ftime-report, around one run of a pass: the second takes what the first returned. */
uint64_t ph_own_start(const ph_selection *selection);
void ph_own_finish(const ph_selection *selection, const ph_own_pass *pass, uint64_t start,
                   bool changed);

#endif
