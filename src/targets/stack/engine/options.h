/* The options of `pinhole run`. */
#ifndef PH_TARGETS_STACK_ENGINE_OPTIONS_H
#define PH_TARGETS_STACK_ENGINE_OPTIONS_H

#include "base/context.h"

typedef struct {
    bool uses_jit;
    /* How often code runs in the plain interpreter before it is compiled. */
    uint32_t warm_up;
    uint64_t max_memory, max_steps;
} sm_run_options;

sm_run_options sm_default_run_options(void);

/* Like sm_parse_option(), for --engine, --warm-up, --max-memory and --max-steps. */
uint32_t sm_parse_run_option(ph_context *context, sm_run_options *options, const char *const *words,
                             uint32_t count);

#endif
