/* Rules that are not built in: loading them, and proving them as they load. */
#ifndef PH_DRIVER_USER_RULES_H
#define PH_DRIVER_USER_RULES_H

#include "driver/settings.h"
#include "prove/prove.h"

typedef PH_VECTOR(ph_source *) ph_sources;

typedef struct {
    ph_context *context;
    ph_rule_set *set;
    /* The set's last files; those before them are built in. */
    ph_sources sources;
} ph_user_rules;

/* Positions in rules count from the start of their own file, so this and the next make the source
 * the context's only one. */
ph_source *ph_add_lone_source(ph_context *context, const char *name, ph_bytes text);
ph_source *ph_read_lone_source(ph_context *context, const char *path);

/* Appends to `sources`. */
void ph_read_rule_files(ph_context *context, ph_strings paths, ph_sources *sources);

/* Adds rules to those of `base`, which may be null. They count as trusted until they are proven. */
ph_user_rules ph_load_user_rules(ph_context *context, const ph_rule_set *base, ph_sources sources);

/* Fails unless all of them hold. `cache` is a folder for proofs, and may be null. */
void ph_prove_user_rules(ph_user_rules *rules, const char *cache);

/* Reports "rule 'NAME' " and `explanation` as an error, with the rule after its first line. */
void ph_report_rule(const ph_user_rules *rules, const ph_rule *rule, const char *explanation);

#endif
