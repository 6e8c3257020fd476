/* pinhole-spirv-opt: pinhole behind spirv-opt's command line. */
#ifndef PH_CLI_SPIRV_OPT_H
#define PH_CLI_SPIRV_OPT_H

#include "compat/flags.h"

typedef PH_VECTOR(const char *) spirv_opt_words;

typedef struct {
    ph_context context;
    char **arguments;
    /* The file that messages are about, or null. */
    const char *subject;

    compat_plan plan;
    const char *input, *output;
    /* What spirv-val is given. */
    spirv_opt_words validator_flags;
    bool wants_help, wants_version, validates, prints, reports_time;
} spirv_opt;

void spirv_opt_parse(spirv_opt *s);

/* Gives a module to a program on PATH, whose output goes to standard error. Returns whether it
 * succeeded, and fails if it cannot be started. */
bool spirv_opt_run_tool(ph_context *context, const char *tool, spirv_opt_words flags,
                        ph_bytes module);

#endif
