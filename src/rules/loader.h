/* Turns rule files into a rule set. The built-in rules go through this too, at build time. */
#ifndef PH_RULES_LOADER_H
#define PH_RULES_LOADER_H

#include "base/file.h"
#include "rules/rule_set.h"

typedef struct ph_rule_loader ph_rule_loader;

/* The set starts with the rules of `base`, at the same indices. `base` may be null, and otherwise
 * must outlive the result. */
ph_rule_loader *ph_new_rule_loader(ph_context *context, const ph_rule_set *base);

/* Keeps later rules and files from taking the name of an `owner`, such as "pass". */
void ph_reserve_rule_name(ph_rule_loader *loader, const char *name, const char *owner);

/* Adds a file's rules; `path` only gives it its name. A mistake is a ph_fail() at a position in
 * `source`, after which the loader is of no more use. */
void ph_load_rules(ph_rule_loader *loader, const char *path, ph_bytes source);

/* Everything loaded so far. The set belongs to the context. */
ph_rule_set *ph_finish_rules(ph_rule_loader *loader);

/* A rule is trusted until it is given this. The set must come from ph_finish_rules(). */
void ph_set_proof(ph_rule_set *set, uint32_t index, ph_proof proof);

#endif
