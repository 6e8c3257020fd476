#include "cli/spirv_opt/spirv_opt.h"

#include "base/encoding.h"

static const char config_flag[] = "-Oconfig=";

static const char *const validator_flags[] = {
    "--before-hlsl-legalization",      "--relax-block-layout",
    "--relax-logical-pointer",         "--relax-struct-store",
    "--scalar-block-layout",           "--skip-block-layout",
    "--workgroup-scalar-block-layout", "--uniform-buffer-standard-layout",
};

static bool is_config(const char *word)
{
    return strncmp(word, config_flag, strlen(config_flag)) == 0;
}

static void read_config(spirv_opt *s, spirv_opt_words *words, const char *path)
{
    static const char blanks[] = " \t\n\v\f\r";
    s->subject = path;
    ph_bytes bytes = ph_read_file(&s->context, path);
    ph_refuse_wide_text(&s->context, bytes, PH_NO_POSITION);
    const char *at = bytes.data;
    if (strlen(at) != bytes.size)
        ph_fail(&s->context, PH_NO_POSITION, "a file of flags must be text");
    at += ph_byte_order_mark(bytes);
    for (bool starts_line = true; *at;) {
        size_t length = strcspn(at, starts_line && *at == '#' ? "\r\n" : blanks);
        if (length && !(starts_line && *at == '#')) {
            ph_text word = {0};
            ph_append(&s->context, &word, "%.*s", (int)length, at);
            if (is_config(word.items))
                ph_fail(&s->context, PH_NO_POSITION, "-Oconfig cannot be used in a file of flags");
            PH_PUSH(&s->context, *words, word.items);
        }
        starts_line = *at == '\n' || *at == '\r' || (starts_line && length == 0);
        at += length ? length : 1;
    }
    s->subject = NULL;
}

static bool parse_setting(spirv_opt *s, const char *word)
{
    const struct {
        const char *name;
        bool *is_set;
    } settings[] = {
        {"--help", &s->wants_help},
        {"-h", &s->wants_help},
        {"--version", &s->wants_version},
        {"--validate-after-all", &s->validates},
        {"--print-all", &s->prints},
        {"--time-report", &s->reports_time},
        /* The input's structure is always checked, and nothing more. */
        {"--skip-validation", &(bool){false}},
    };
    for (size_t i = 0; i < PH_COUNT_OF(settings); i++)
        if (strcmp(word, settings[i].name) == 0)
            return *settings[i].is_set = true;
    for (size_t i = 0; i < PH_COUNT_OF(validator_flags); i++) {
        if (strcmp(word, validator_flags[i]) == 0) {
            PH_PUSH(&s->context, s->validator_flags, word);
            return true;
        }
    }
    return false;
}

/* Returns how many of the words it took. */
static uint32_t parse_argument(spirv_opt *s, const char *const *words, uint32_t count)
{
    const char *word = words[0];
    if (word[0] != '-' || !word[1]) {
        if (s->input)
            ph_fail(&s->context, PH_NO_POSITION, "more than one input was given");
        s->input = word;
        return 1;
    }
    if (strcmp(word, "-o") == 0) {
        if (s->output || count < 2)
            ph_fail(&s->context, PH_NO_POSITION, "-o must be given once, with a file or -");
        s->output = words[1];
        return 2;
    }
    return parse_setting(s, word) ? 1 : compat_add_flag(&s->context, &s->plan, words, count);
}

void spirv_opt_parse(spirv_opt *s)
{
    spirv_opt_words words = {0};
    for (char **at = s->arguments; *at; at++) {
        if (is_config(*at))
            read_config(s, &words, *at + strlen(config_flag));
        else
            PH_PUSH(&s->context, words, *at);
    }
    s->plan = compat_empty_plan(&s->context);
    for (uint32_t at = 0; at < words.count && !s->wants_help && !s->wants_version;)
        at += parse_argument(s, words.items + at, words.count - at);

    if (s->plan.options.environment) {
        PH_PUSH(&s->context, s->validator_flags, "--target-env");
        PH_PUSH(&s->context, s->validator_flags, s->plan.options.environment->name);
    }
    if (s->plan.options.id_limit > SPV_USUAL_ID_LIMIT) {
        ph_text limit = {0};
        ph_append(&s->context, &limit, "%u", s->plan.options.id_limit);
        PH_PUSH(&s->context, s->validator_flags, "--max-id-bound");
        PH_PUSH(&s->context, s->validator_flags, limit.items);
    }
}
