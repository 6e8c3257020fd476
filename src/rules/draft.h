/* One rule on its way from text to tables, and the steps that it goes through. */
#ifndef PH_RULES_DRAFT_H
#define PH_RULES_DRAFT_H

#include "rules/rule_set.h"

typedef struct {
    ph_context *context;
    ph_rule rule;
    /* These may be names, whose nodes have the positions of the pattern. */
    ph_position result_position, guard_position;
    char name[PH_MAX_RULE_NAME + 1];
    char text[PH_MAX_RULE_TEXT + 1];
    ph_rule_node nodes[PH_MAX_RULE_NODES];
    ph_position positions[PH_MAX_RULE_NODES];
    /* For nodes with operands. An infix operator has its own, since it may be for several kinds. */
    const char *signatures[PH_MAX_RULE_NODES];
} ph_draft;

/* Gives each node its kinds and classes, and each infix operator its meaning. */
void ph_infer_types(ph_draft *draft);
/* Refuses a rule that uses a value where only a constant will do, or the like. */
void ph_check_placement(const ph_draft *draft);
/* Refuses a rule that might let rewriting go on for ever. Sets `gain`, `created` and `kept`. */
void ph_check_termination(ph_draft *draft);
/* For a rule about stack code, in place of those three: refuses what its domains do not have. */
void ph_check_window(const ph_draft *draft);

#endif
