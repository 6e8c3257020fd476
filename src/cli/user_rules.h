/* Rule files from the command line, for --rules and for `prove`. */
#ifndef PH_CLI_USER_RULES_H
#define PH_CLI_USER_RULES_H

#include "cli/cli.h"
#include "prove/prove.h"

typedef struct {
    ph_context *context;
    ph_rule_set *set;
    /* For each file of the set; null for a built-in one. */
    ph_source **sources;
} cli_rules;

/* Reads a file, and makes errors show its lines until the next call. A null path ends that. */
ph_bytes cli_read_source(cli *c, const char *path);

/* Adds the rules of `paths` to those of `base`, which may be null. They are not yet proven. */
cli_rules cli_read_rules(cli *c, const ph_rule_set *base, cli_words paths);

/* Prints "PATH:LINE:COLUMN: error: rule 'NAME' " and `explanation`, with the rule after its first
 * line. */
void cli_report_rule(const cli_rules *rules, const ph_rule *rule, const char *explanation);

/* Null if the environment names no place for it. */
const char *cli_proof_cache(cli *c);

#endif
