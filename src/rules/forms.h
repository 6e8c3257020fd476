/* Makes the match tables: every commuted form of every pattern, by root operator. */
#ifndef PH_RULES_FORMS_H
#define PH_RULES_FORMS_H

#include "base/arena.h"
#include "rules/rule_set.h"

/* Fills in the forms and their keys from the set's rules and nodes. */
void ph_build_forms(ph_arena *arena, ph_rule_set *set);

#endif
