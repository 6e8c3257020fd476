/* GCC-style flags: a level says what is on unless an -f flag says otherwise. */
#ifndef PH_PASSES_FLAGS_H
#define PH_PASSES_FLAGS_H

#include "passes/pass.h"

typedef enum { PH_LEVEL_NONE, PH_LEVEL_SPEED, PH_LEVEL_SIZE } ph_level;

typedef struct {
    const ph_rule_set *rule_set;
    ph_level level;
    /* 1 or -1 where the last flag about it said on or off. */
    int8_t passes[PH_PASS_COUNT];
    int8_t *rules;
} ph_flag_choices;

ph_flag_choices ph_default_choices(ph_context *context, const ph_rule_set *rule_set);

/* Switches a pass, a rule or a file of rules. Returns false if nothing has the name. */
bool ph_choose(ph_flag_choices *choices, const char *name, bool on);

/* The name that is most like a wrong one, or null. */
const char *ph_nearest_flag_name(const ph_rule_set *rule_set, const char *name);

ph_selection ph_select(ph_context *context, const ph_flag_choices *choices);

#endif
