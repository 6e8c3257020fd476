/* What the flags ask for, and how that reaches a target. The program and the library share it. */
#ifndef PH_DRIVER_SETTINGS_H
#define PH_DRIVER_SETTINGS_H

#include "passes/flags.h"
#include "passes/trace.h"
#include "targets/target.h"

typedef PH_VECTOR(const char *) ph_strings;

typedef struct {
    bool is_given;
    uint64_t value;
} ph_number;

typedef struct {
    /* Null unless --target names one. */
    const ph_target *target;
    ph_strings target_options;
    /* The -f flags wait in `switches` until all the rules are loaded. */
    ph_flag_choices choices;
    ph_strings switches;
    ph_strings rule_files, option_files;
    bool trusts_rules;
    ph_emit emit;
    ph_number fuel;
    bool wants_rewrites, wants_misses;
} ph_settings;

/* By ph_emit. */
extern const char *const ph_emit_names[];

/* The target of an input, which must have each of the options that were given. A path may be "-",
 * and the output's may be null. */
const ph_target *ph_target_for(ph_context *context, const ph_settings *settings, const char *path,
                               const char *output_path);

/* Refuses UTF-16 and binary files where the target reads text and leaves that check to us. */
void ph_check_encoding(ph_context *context, const ph_target *target, const ph_source *input);

/* With the fuel and the misses that were asked for, and no callbacks. */
ph_trace ph_trace_for(ph_context *context, const ph_settings *settings);

/* It has the target's own rules switched on, and no attachments. */
ph_request ph_request_for(ph_context *context, const ph_settings *settings, const ph_target *target,
                          const ph_selection *selection, const char *path, const char *output_path);

#endif
