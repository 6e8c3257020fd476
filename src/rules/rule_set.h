/* Rules in the form that the matcher runs. */
#ifndef PH_RULES_RULE_SET_H
#define PH_RULES_RULE_SET_H

#include <stdint.h>

typedef struct {
    const char *name;
    /* As it was written, on one line, without the name. */
    const char *text;
    uint16_t file;
} ph_rule;

typedef struct {
    /* Names without the folder and the extension. */
    const char *const *files;
    uint32_t file_count;
    const ph_rule *rules;
    uint32_t rule_count;
} ph_rule_set;

/* Made from rules/ at build time. */
extern const ph_rule_set ph_builtin_rules;

#endif
