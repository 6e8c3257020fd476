/* spirv-opt's pass flags, as pinhole-spirv-opt and the spvOptimizer library take them. */
#ifndef PH_COMPAT_FLAGS_H
#define PH_COMPAT_FLAGS_H

#include "passes/flags.h"
#include "targets/spirv/options.h"

/* What the flags so far ask for. Its memory belongs to the context that they were parsed in. */
typedef struct {
    ph_flag_choices choices;
    spv_options options;
    /* Which kinds of unused globals some flag has allowed to go. */
    unsigned drops;
} compat_plan;

compat_plan compat_empty_plan(ph_context *context);

/* Returns how many of the words the flag took. Fails if it is unknown or refused. */
uint32_t compat_add_flag(ph_context *context, compat_plan *plan, const char *const *words,
                         uint32_t count);

/* Does not change the plan, so `context` may be another one. */
ph_bytes compat_run(ph_context *context, const compat_plan *plan, ph_bytes input);

#endif
