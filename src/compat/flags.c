#include "compat/flags.h"

#include <stdlib.h>

enum { DROPS_CONSTANTS = 1 << 0, DROPS_VARIABLES = 1 << 1, DROPS_INPUTS = 1 << 2, DROPS_ALL = 7 };

typedef enum { NO_VALUE, OPTIONAL_NUMBER, NUMBER } value_kind;

typedef struct {
    const char *name;
    /* pinhole's passes, steps and files of rules, with spaces between. */
    const char *passes;
    uint32_t wishes;
    unsigned drops;
    value_kind value;
} pass_flag;

#define SIMPLIFY "constant-folding copy-propagation combine-lanes *"

/* A flag without passes or wishes names an optimization that pinhole does not have. */
static const pass_flag pass_flags[] = {
    {"--ccp", .passes = "sccp constant-folding"},
    {"--cfg-cleanup", .passes = "copy-propagation"},
    {"--code-sink", .passes = ""},
    {"--combine-access-chains", .passes = "combine-accesses"},
    {"--convert-local-access-chains", .passes = "ssa split-aggregates"},
    {"--copy-propagate-arrays", .passes = "forward-arrays"},
    {"--eliminate-dead-branches", .passes = "dead-branches"},
    {"--eliminate-dead-code-aggressive", "dead-code dead-functions dead-globals",
     .drops = DROPS_ALL},
    {"--eliminate-dead-const", "dead-globals", .drops = DROPS_CONSTANTS},
    {"--eliminate-dead-functions", .passes = "dead-functions"},
    {"--eliminate-dead-inserts", .passes = "dead-lanes"},
    {"--eliminate-dead-variables", "dead-globals", .drops = DROPS_VARIABLES},
    {"--eliminate-insert-extract", .passes = SIMPLIFY},
    {"--eliminate-local-multi-store", .passes = "ssa"},
    {"--eliminate-local-single-block", .passes = "ssa"},
    {"--eliminate-local-single-store", .passes = "ssa"},
    {"--fix-opextinst-opcodes", "", .wishes = SPV_MARK_FORWARD_REFERENCES},
    {"--fix-storage-class", "", .wishes = SPV_FIX_STORAGE_CLASSES},
    {"--if-conversion", .passes = "if-conversion"},
    {"--inline-entry-points-exhaustive", "inline", .wishes = SPV_INLINE_EVERYTHING},
    {"--inline-entry-points-opaque", "inline", .wishes = SPV_INLINE_EVERYTHING},
    {"--interpolate-fixup", "", .wishes = SPV_FIX_INTERPOLANTS},
    {"--legalize-multidim-array", "", .wishes = SPV_FLATTEN_RESOURCE_ARRAYS},
    {"--local-redundancy-elimination", .passes = "value-numbering"},
    {"--loop-fission", "", .value = NUMBER},
    {"--loop-fusion", "", .value = NUMBER},
    {"--loop-invariant-code-motion", .passes = ""},
    {"--loop-peeling", .passes = ""},
    {"--loop-peeling-threshold", "", .value = NUMBER},
    {"--loop-unroll", .passes = "unroll"},
    {"--loop-unroll-partial", "", .value = NUMBER},
    {"--loop-unswitch", .passes = ""},
    {"--merge-blocks", .passes = "merge-blocks tighten-loops"},
    {"--merge-return", "", .wishes = SPV_MERGE_RETURNS},
    {"--private-to-local", .passes = "private-to-local"},
    {"--reduce-load-size", "", .value = OPTIONAL_NUMBER},
    {"--redundancy-elimination", .passes = "value-numbering"},
    {"--scalar-replacement", "ssa split-aggregates", .value = OPTIONAL_NUMBER},
    {"--simplify-instructions", .passes = SIMPLIFY},
    {"--ssa-rewrite", .passes = "ssa"},
    {"--strength-reduction", .passes = "mul-pow2"},
    {"--strip-reflect", "", .wishes = SPV_STRIP_NONSEMANTIC},
    {"--unify-const", "", .wishes = SPV_MERGE_CONSTANTS},
    {"--vector-dce", .passes = "dead-lanes"},
    {"--wrap-opkill", .passes = ""},
};

static const char *const refused_flags[] = {
    "--amd-ext-to-khr",
    "--convert-relaxed-to-half",
    "--convert-to-sampled-image",
    "--descriptor-array-scalar-replacement",
    "--descriptor-composite-scalar-replacement",
    "--descriptor-scalar-replacement",
    "--eliminate-dead-input-components",
    "--fix-func-call-param",
    "--graphics-robust-access",
    "--modify-maximal-reconvergence",
    "--relax-float-ops",
    "--remove-dont-inline",
    "--replace-desc-array-access-using-var-index",
    "--replace-invalid-opcode",
    "--resolve-binding-conflicts",
    "--split-combined-image-sampler",
    "--spread-volatile-semantics",
    "--struct-packing",
    "--switch-descriptorset",
    "--upgrade-memory-model",
    "--workaround-1209",
};

compat_plan compat_empty_plan(ph_context *context)
{
    compat_plan plan = {.choices = ph_default_choices(context, &ph_builtin_rules),
                        .options = {.id_limit = SPV_USUAL_ID_LIMIT, .imitates_spirv_opt = true}};
    plan.choices.level = PH_LEVEL_NONE;
    return plan;
}

/* `*` stands for every rule. */
static void choose_passes(ph_context *context, ph_flag_choices *choices, const char *names)
{
    while (*names) {
        char name[32] = "";
        size_t length = strcspn(names, " ");
        memcpy(name, names, length);
        if (*name == '*')
            memset(choices->rules, 1, choices->rule_set->rule_count);
        else if (!ph_choose(choices, name, true))
            ph_fail(context, PH_NO_POSITION, "pinhole has no pass '%s'", name);
        names += length + (names[length] == ' ');
    }
}

static bool is_flag(const char *word, const char *name)
{
    size_t length = strlen(name);
    return strncmp(word, name, length) == 0 && (!word[length] || word[length] == '=');
}

static uint32_t check_value(ph_context *context, const pass_flag *flag, const char *const *words,
                            uint32_t count)
{
    const char *value = strchr(words[0], '=');
    bool is_apart = !value && flag->value == NUMBER;
    if (value && flag->value == NO_VALUE)
        ph_fail(context, PH_NO_POSITION, "%s takes no value", flag->name);
    if (!value && !is_apart)
        return 1;
    value = value ? value + 1 : count > 1 ? words[1] : "";
    if (!*value || value[strspn(value, "0123456789.")])
        ph_fail(context, PH_NO_POSITION, "%s takes a number", flag->name);
    return 1 + is_apart;
}

static _Noreturn void reject(ph_context *context, const char *word)
{
    for (size_t i = 0; i < PH_COUNT_OF(refused_flags); i++)
        if (is_flag(word, refused_flags[i]))
            ph_fail(context, PH_NO_POSITION,
                    "%s is not supported: it changes what a module means or how it binds, so run "
                    "spirv-opt with that flag first",
                    refused_flags[i]);
    ph_suggestion suggestion = ph_suggest_for(word);
    ph_suggestion_offer(&suggestion, "-O");
    spv_offer_option_names(&suggestion);
    for (size_t i = 0; i < PH_COUNT_OF(pass_flags); i++)
        ph_suggestion_offer(&suggestion, pass_flags[i].name);
    if (suggestion.nearest)
        ph_fail(context, PH_NO_POSITION, "unknown flag '%s'; did you mean '%s'?", word,
                suggestion.nearest);
    ph_fail(context, PH_NO_POSITION, "unknown flag '%s'", word);
}

/* With both, what -O inlines stays inlined. */
static void add_level(compat_plan *plan, ph_level level)
{
    if (level == PH_LEVEL_SPEED)
        plan->options.wishes |= SPV_INLINE_EVERYTHING;
    if (level > plan->choices.level)
        plan->choices.level = level;
    plan->drops = DROPS_ALL;
}

uint32_t compat_add_flag(ph_context *context, compat_plan *plan, const char *const *words,
                         uint32_t count)
{
    const char *word = words[0];
    if (strcmp(word, "-O") == 0 || strcmp(word, "-Os") == 0) {
        add_level(plan, word[2] ? PH_LEVEL_SIZE : PH_LEVEL_SPEED);
        return 1;
    }
    uint32_t taken = spv_parse_option(context, &plan->options, words, count);
    if (taken)
        return taken;
    for (size_t i = 0; i < PH_COUNT_OF(pass_flags); i++) {
        const pass_flag *flag = &pass_flags[i];
        if (!is_flag(word, flag->name))
            continue;
        taken = check_value(context, flag, words, count);
        choose_passes(context, &plan->choices, flag->passes);
        plan->options.wishes |= flag->wishes;
        plan->drops |= flag->drops;
        return taken;
    }
    reject(context, word);
}

ph_bytes compat_run(ph_context *context, const compat_plan *plan, ph_bytes input)
{
    ph_selection selection = ph_select(context, &plan->choices);
    spv_options options = plan->options;
    /* pinhole has one pass for all unused globals, where a caller may want only some to go. */
    unsigned drops = options.wishes & SPV_LEGALIZE ? DROPS_ALL : plan->drops;
    if (drops)
        options.wishes |= (drops & DROPS_CONSTANTS ? 0 : SPV_KEEP_SPEC_CONSTANTS) |
                          (drops & DROPS_VARIABLES ? 0 : SPV_KEEP_VARIABLES) |
                          (drops & DROPS_INPUTS ? 0 : SPV_KEEP_LISTED);
    return spv_optimize(context, input, &selection, &options, PH_EMIT_SAME_LANGUAGE);
}
