/* One attempt to apply a rule, and its steps. None of them changes an instruction. */
#ifndef PH_RULES_MATCH_H
#define PH_RULES_MATCH_H

#include "ir/known_bits.h"
#include "ir/module.h"
#include "rules/rule_set.h"

/* Why a rule was held back, though its pattern, types and guard held. */
typedef enum { PH_NOT_REFUSED, PH_REFUSED_PERMISSION, PH_REFUSED_WIDTH } ph_refusal;

typedef struct {
    ph_module *module;
    const ph_rule *rule;
    const ph_rule_node *nodes;
    /* What a new instruction may have, given all that was matched. */
    ph_flags flags;
    /* One of the types that it matched, if any is an integer that is not PH_WRAPPING. */
    const ph_type *integers;
    /* Set by each ph_match_form(). The other two are valid for their own refusal only. */
    ph_refusal refusal;
    ph_flags missing_permissions;
    unsigned unproven_width;
    /* The last two values that were asked about, since several rules ask about the same ones. */
    struct {
        const ph_value *value;
        ph_known_bits bits;
    } known[2];
    /* What each node of the pattern matched, and then what each node of the result is. */
    ph_value *values[PH_MAX_RULE_NODES];
} ph_match;

/* Whether a form's pattern, types, permissions and guard all hold at `root`. */
bool ph_match_form(ph_match *match, const ph_rule_set *set, const ph_rule_form *form,
                   ph_value *root);

/* Finds the result's constants and parts, and checks that its instructions may be created. */
bool ph_plan_result(ph_match *match);

/* The type of a node of the result whose lane count the pattern gives. */
const ph_type *ph_result_type(const ph_match *match, unsigned index);

static inline ph_value *ph_match_root(const ph_match *match)
{
    return match->values[match->rule->pattern_end - 1];
}

#endif
