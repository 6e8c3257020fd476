#include "targets/spirv/options.h"

#include "targets/option_reader.h"

#include <ctype.h>
#include <stdlib.h>

const char spv_options_help[] =
    "  --strip-debug                drop names, lines and source text\n"
    "  --strip-nonsemantic          drop NonSemantic instructions and HLSL reflection\n"
    "  --set-spec-const-default-value \"ID:VALUE ...\"\n"
    "                               change the defaults of specialization constants\n"
    "  --freeze-spec-const          make specialization constants plain ones\n"
    "  --fold-spec-const-op-composite\n"
    "                               evaluate what is computed from plain constants\n"
    "  --legalize-hlsl              take resources out of the locals, structs and parameters\n"
    "                               that an HLSL compiler put them in\n"
    "  --preserve-bindings, --preserve-interface, --preserve-spec-constants\n"
    "                               keep these even if nothing uses them\n"
    "  --remove-unused-interface-variables\n"
    "                               list for each entry point just what it uses\n"
    "  --remove-duplicates          merge identical types and constants, as -Os does\n"
    "  --eliminate-dead-members     drop the unused members of buffer blocks\n"
    "  --flatten-decorations        replace decoration groups with plain decorations\n"
    "  --trim-capabilities          drop capabilities that nothing needs\n"
    "  --compact-ids                number ids from 1 without gaps\n"
    "  --canonicalize-ids           number ids so that similar modules compress well together\n"
    "  --target-env=ENV             refuse a module that is too new for ENV, such as vulkan1.1\n"
    "  --max-id-bound=N             raise the limit on ids from 4194303\n";

static const struct {
    const char *name;
    uint32_t wishes;
} switches[] = {
    {"--strip-debug", SPV_STRIP_DEBUG},
    {"--strip-nonsemantic", SPV_STRIP_NONSEMANTIC},
    {"--freeze-spec-const", SPV_FREEZE},
    {"--fold-spec-const-op-composite", SPV_FOLD_SPEC_OPERATIONS},
    {"--legalize-hlsl", SPV_LEGALIZE},
    {"--preserve-bindings", SPV_KEEP_BINDINGS},
    {"--preserve-interface", SPV_KEEP_INTERFACE},
    {"--preserve-spec-constants", SPV_KEEP_SPEC_CONSTANTS},
    {"--remove-unused-interface-variables", SPV_TRIM_INTERFACES},
    {"--remove-duplicates", SPV_MERGE_TYPES | SPV_MERGE_CONSTANTS},
    {"--eliminate-dead-members", SPV_DROP_DEAD_MEMBERS},
    {"--flatten-decorations", SPV_FLATTEN_DECORATIONS},
    {"--trim-capabilities", SPV_TRIM_CAPABILITIES},
    {"--compact-ids", SPV_COMPACT_IDS},
    {"--canonicalize-ids", SPV_CANONICALIZE_IDS},
};

static const spv_environment environments[] = {
    {"vulkan1.0", 0x10000},       {"vulkan1.1", 0x10300},
    {"vulkan1.1spv1.4", 0x10400}, {"vulkan1.2", 0x10500},
    {"vulkan1.3", 0x10600},       {"vulkan1.4", 0x10600},
    {"spv1.0", 0x10000},          {"spv1.1", 0x10100},
    {"spv1.2", 0x10200},          {"spv1.3", 0x10300},
    {"spv1.4", 0x10400},          {"spv1.5", 0x10500},
    {"spv1.6", 0x10600},          {"opengl4.0", 0x10000},
    {"opengl4.1", 0x10000},       {"opengl4.2", 0x10000},
    {"opengl4.3", 0x10000},       {"opengl4.5", 0x10000},
    {"opencl1.2", 0x10000},       {"opencl1.2embedded", 0x10000},
    {"opencl2.0", 0x10000},       {"opencl2.0embedded", 0x10000},
    {"opencl2.1", 0x10000},       {"opencl2.1embedded", 0x10000},
    {"opencl2.2", 0x10200},       {"opencl2.2embedded", 0x10200},
};

const spv_environment *spv_environment_named(const char *name)
{
    for (size_t i = 0; i < PH_COUNT_OF(environments); i++)
        if (strcmp(environments[i].name, name) == 0)
            return &environments[i];
    return NULL;
}

static void set_environment(ph_context *context, spv_options *options, const char *name)
{
    options->environment = spv_environment_named(name);
    if (!options->environment)
        ph_fail(context, PH_NO_POSITION,
                "unknown target environment '%s'; give one such as vulkan1.2, spv1.5, opengl4.5 or "
                "opencl2.2",
                name);
}

/* Returns where the number ends, or null if there is none that fits a word. */
static const char *read_word(const char *text, uint32_t *word)
{
    char *end = NULL;
    unsigned long long number = strtoull(text, &end, 0);
    *word = (uint32_t)number;
    return isdigit((unsigned char)*text) && number <= UINT32_MAX ? end : NULL;
}

static void set_id_limit(ph_context *context, spv_options *options, const char *text)
{
    const char *end = read_word(text, &options->id_limit);
    if (!end || *end || options->id_limit < SPV_USUAL_ID_LIMIT)
        ph_fail(context, PH_NO_POSITION, "--max-id-bound takes a number of at least %d, not '%s'",
                SPV_USUAL_ID_LIMIT, text);
}

static int compare_words(const void *a, const void *b)
{
    return (*(const uint32_t *)a > *(const uint32_t *)b) -
           (*(const uint32_t *)a < *(const uint32_t *)b);
}

static void reject_repeats(ph_context *context, ph_words ids)
{
    qsort(ids.items, ids.count, sizeof *ids.items, compare_words);
    for (uint32_t i = 1; i < ids.count; i++)
        if (ids.items[i] == ids.items[i - 1])
            ph_fail(context, PH_NO_POSITION, "specialization constant %u is given two values",
                    ids.items[i]);
}

static void add_spec_values(ph_context *context, spv_options *options, const char *list)
{
    static const char blanks[] = " \t\n\v\f\r";
    uint32_t earlier = options->spec_values.count;
    ph_words ids = {0};
    for (const char *at = list; *(at += strspn(at, blanks));) {
        uint32_t id = 0;
        const char *colon = read_word(at, &id);
        size_t length = colon && *colon == ':' ? strcspn(colon + 1, blanks) : 0;
        if (length == 0)
            ph_fail(context, PH_NO_POSITION, "expected ID:VALUE, not '%.*s'",
                    (int)strcspn(at, blanks), at);
        ph_text text = {0};
        ph_append(context, &text, "%.*s", (int)length, colon + 1);
        PH_PUSH(context, options->spec_values, (spv_spec_value){id, text.items});
        PH_PUSH(context, ids, id);
        at = colon + 1 + length;
    }
    if (ids.count)
        reject_repeats(context, ids);

    /* spirv-opt runs its passes in the order of their flags. */
    if ((options->wishes & SPV_FREEZE) && options->imitates_spirv_opt) {
        ph_remark(context, PH_NO_POSITION,
                  "values that are given after --freeze-spec-const have no constants left to set");
        options->spec_values.count = earlier;
    }
}

static const struct {
    const char *name;
    void (*set)(ph_context *context, spv_options *options, const char *value);
} settings[] = {
    {"--set-spec-const-default-value", add_spec_values},
    {"--target-env", set_environment},
    {"--max-id-bound", set_id_limit},
};

uint32_t spv_parse_option(ph_context *context, spv_options *options, const char *const *words,
                          uint32_t count)
{
    const char *word = words[0];
    for (size_t i = 0; i < PH_COUNT_OF(switches); i++) {
        if (strcmp(switches[i].name, word) != 0)
            continue;
        /* Each numbering undoes the other. */
        if (switches[i].wishes == SPV_CANONICALIZE_IDS)
            options->wishes &= ~(uint32_t)SPV_COMPACT_IDS;
        options->wishes |= switches[i].wishes;
        return 1;
    }
    ph_option_reader reader = {.context = context, .words = words, .count = count};
    for (size_t i = 0; i < PH_COUNT_OF(settings) && !reader.taken; i++)
        if (ph_take_value(&reader, settings[i].name))
            settings[i].set(context, options, reader.value);
    return reader.taken;
}

void spv_offer_option_names(ph_suggestion *suggestion)
{
    for (size_t i = 0; i < PH_COUNT_OF(switches); i++)
        ph_suggestion_offer(suggestion, switches[i].name);
    for (size_t i = 0; i < PH_COUNT_OF(settings); i++)
        ph_suggestion_offer(suggestion, settings[i].name);
}
