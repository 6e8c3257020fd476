/* GCC-style flags: a level says what is on unless an -f flag says otherwise. */
#ifndef PH_PASSES_FLAGS_H
#define PH_PASSES_FLAGS_H

#include "passes/pass.h"

typedef enum { PH_LEVEL_NONE, PH_LEVEL_SPEED, PH_LEVEL_SIZE } ph_level;

typedef struct {
    const char *name;
    bool is_on;
} ph_flag_choice;

typedef struct ph_flag_choices {
    ph_context *context;
    const ph_rule_set *rule_set;
    ph_level level;
    /* 1 or -1 where the last flag about it said on or off. */
    int8_t passes[PH_PASS_COUNT];
    int8_t *rules;
    /* Every flag, in order, for the targets' own passes. */
    PH_VECTOR(ph_flag_choice) flags;
} ph_flag_choices;

ph_flag_choices ph_default_choices(ph_context *context, const ph_rule_set *rule_set);

/* One that can be changed without changing the original. */
ph_flag_choices ph_copy_choices(const ph_flag_choices *choices);

/* Switches a pass, a rule or a file of rules. Returns false if nothing in the core has the name. */
bool ph_choose(ph_flag_choices *choices, const char *name, bool on);

/* The name that is most like a wrong one, or null. */
const char *ph_nearest_flag_name(const ph_rule_set *rule_set, const char *name);

/* The choices must outlast it. Rules that belong to one family of targets are left off. */
ph_selection ph_select(ph_context *context, const ph_flag_choices *choices);
/* The same selection with the rules of a family too. */
const ph_selection *ph_with_rules_of(ph_context *context, const ph_selection *selection,
                                     const char *family);

#endif
