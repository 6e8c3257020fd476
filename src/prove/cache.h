/* Proofs kept between runs, one file a rule. A cache that cannot be used is only slow. */
#ifndef PH_PROVE_CACHE_H
#define PH_PROVE_CACHE_H

#include "rules/rule_set.h"

bool ph_find_cached_proof(ph_context *context, const char *folder, const ph_rule *rule,
                          ph_proof *proof);
/* Creates the folder if need be. */
void ph_cache_proof(ph_context *context, const char *folder, const ph_rule *rule, ph_proof proof);

#endif
