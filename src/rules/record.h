/* The record of proofs: a line for each rule, "NAME KEY STATUS INTEGER-WIDTHS FLOAT-WIDTHS".
 * The key is a hash of the rule's text, so a rule that changes loses its line. */
#ifndef PH_RULES_RECORD_H
#define PH_RULES_RECORD_H

#include "base/arena.h"
#include "base/file.h"
#include "base/table.h"
#include "base/text.h"
#include "rules/rule_set.h"

uint64_t ph_rule_key(const ph_rule *rule);

/* Maps keys to proofs. Lines that start with # are comments. */
ph_table ph_read_record(ph_arena *arena, ph_bytes record);
/* Its status is PH_PROOF_NONE, with no widths, if the rule has no line. */
ph_proof ph_recorded_proof(const ph_table *record, const ph_rule *rule);
void ph_append_record_line(ph_context *context, ph_text *text, const ph_rule *rule, ph_proof proof);

/* The last three fields of a line, and its end. Reading returns what follows, or null. */
void ph_append_proof(ph_context *context, ph_text *text, ph_proof proof);
const char *ph_read_proof(const char *text, ph_proof *proof);

#endif
