/* What can be asked of the SPIR-V target besides a selection of passes. */
#ifndef PH_SPIRV_OPTIONS_H
#define PH_SPIRV_OPTIONS_H

#include "base/text.h"
#include "targets/spirv/grammar/extended.h"
#include "targets/target.h"

typedef enum {
    SPV_STRIP_DEBUG = 1 << 0,
    SPV_STRIP_NONSEMANTIC = 1 << 1,
    SPV_FLATTEN_DECORATIONS = 1 << 2,
    SPV_FREEZE = 1 << 3,
    SPV_FOLD_SPEC_OPERATIONS = 1 << 4,
    SPV_LEGALIZE = 1 << 5,
    SPV_MERGE_RETURNS = 1 << 6,
    /* Inlines every call, even where the selection weighs size. */
    SPV_INLINE_EVERYTHING = 1 << 7,
    SPV_MERGE_CONSTANTS = 1 << 8,
    SPV_MERGE_TYPES = 1 << 9,
    SPV_TRIM_INTERFACES = 1 << 10,
    SPV_TRIM_CAPABILITIES = 1 << 11,
    SPV_COMPACT_IDS = 1 << 12,
    SPV_CANONICALIZE_IDS = 1 << 13,
    SPV_FLATTEN_RESOURCE_ARRAYS = 1 << 14,
    SPV_MARK_FORWARD_REFERENCES = 1 << 15,

    /* What stays though nothing uses it. */
    SPV_KEEP_BINDINGS = 1 << 16,
    SPV_KEEP_INTERFACE = 1 << 17,
    SPV_KEEP_SPEC_CONSTANTS = 1 << 18,
    SPV_KEEP_VARIABLES = 1 << 19,
    /* Like SPV_KEEP_INTERFACE, but implies nothing else. */
    SPV_KEEP_LISTED = 1 << 20,
    SPV_KEEP_ANYTHING = (1 << 21) - SPV_KEEP_BINDINGS,

    /* Parts of SPV_LEGALIZE. */
    SPV_FIX_STORAGE_CLASSES = 1 << 21,
    SPV_FIX_INTERPOLANTS = 1 << 22,

    SPV_DROP_DEAD_MEMBERS = 1 << 23,
} spv_wish;

typedef struct {
    const char *name;
    uint32_t newest_version;
} spv_environment;

typedef struct {
    uint32_t spec_id;
    const char *text;
} spv_spec_value;

/* All zero asks for nothing. */
typedef struct {
    uint32_t wishes;
    /* Of two for one constant, the later holds. */
    PH_VECTOR(spv_spec_value) spec_values;
    const spv_environment *environment;
    uint32_t id_limit;
    /* A value that is unreadable, or is given after freezing, is left out with a remark. */
    bool imitates_spirv_opt;
} spv_options;

extern const char spv_options_help[];

/* Returns how many of the words the option took: 0 if the first starts none. */
uint32_t spv_parse_option(ph_context *context, spv_options *options, const char *const *words,
                          uint32_t count);
void spv_offer_option_names(ph_suggestion *suggestion);

/* Null if there is none. */
const spv_environment *spv_environment_named(const char *name);

/* The result belongs to the context, or is the input. */
ph_bytes spv_optimize(ph_context *context, ph_bytes input, const ph_selection *selection,
                      const spv_options *options, ph_emit emit);

#endif
