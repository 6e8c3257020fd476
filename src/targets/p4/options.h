/* The options that only P4 has. */
#ifndef PH_TARGETS_P4_OPTIONS_H
#define PH_TARGETS_P4_OPTIONS_H

#include "base/vector.h"

typedef struct {
    const char *text; /* NAME or NAME=VALUE */
    bool undefines;
} p4_macro_option;

typedef struct {
    PH_VECTOR(const char *) include_folders;
    PH_VECTOR(p4_macro_option) macros;
    bool flattens, writes_diff;
} p4_options;

extern const char p4_help[];

/* Returns how many of the words it took: 0 if the first is no option of P4's. */
uint32_t p4_read_option(ph_context *context, p4_options *options, const char *const *words,
                        uint32_t count);

#endif
