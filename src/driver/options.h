/* Turns words into settings. */
#ifndef PH_DRIVER_OPTIONS_H
#define PH_DRIVER_OPTIONS_H

#include "driver/settings.h"

/* Groups of options. A caller's own groups start at PH_TAKES_OTHER. */
enum {
    PH_TAKES_TARGET = 1 << 0, /* --target, and the targets' own options */
    PH_TAKES_OPTIMIZATION = 1 << 1,
    PH_TAKES_RULES = 1 << 2,
    PH_TAKES_TRACE = 1 << 3,
    PH_TAKES_OTHER = 1 << 4,
};

typedef enum {
    PH_OPTION_SWITCH, /* bool */
    PH_OPTION_TEXT,   /* const char * */
    PH_OPTION_LIST,   /* ph_strings */
    PH_OPTION_NUMBER, /* ph_number */
    PH_OPTION_LEVEL,  /* these three are for the settings alone */
    PH_OPTION_TARGET,
    PH_OPTION_EMIT,
} ph_option_kind;

typedef struct {
    const char *name;
    unsigned group; /* 0 if it is always taken */
    ph_option_kind kind;
    /* The offset of its field, or which level it is. */
    size_t place;
} ph_option;

/* The caller's own options, which end with a null name, and the struct that has their fields. */
typedef struct {
    const ph_option *options;
    void *fields;
} ph_option_table;

/* Appends an argument, or the words of the file if it is @FILE. */
void ph_expand_argument(ph_context *context, ph_settings *settings, ph_strings *words,
                        const char *argument);

/* Returns the words that are not options. The settings go on pointing into the words. */
ph_strings ph_parse_options(ph_context *context, ph_settings *settings, ph_strings words,
                            unsigned takes, ph_option_table own);

/* Applies the level and the -f flags to the rules, which makes the settings ready for use. */
void ph_choose_rules(ph_context *context, ph_settings *settings, const ph_rule_set *rules,
                     ph_option_table own);

/* Fails with "unknown WHAT 'NAME'", and suggests `prefix` and `nearest` if there is one. */
_Noreturn void ph_fail_unknown(ph_context *context, const char *what, const char *name,
                               const char *prefix, const char *nearest);

#endif
