#include "targets/stack/options.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_EOF_VALUE = 999999999 };

sm_options sm_default_options(sm_language language)
{
    if (language == SM_ETA)
        return (sm_options){.division = SM_TRUNCATE, .encoding = SM_BYTES, .eof_value = -1};
    return (sm_options){.division = SM_FLOOR, .encoding = SM_UTF8, .eof_fails = true};
}

static void set_eof(ph_context *context, sm_options *options, const char *value)
{
    options->eof_fails = strcmp(value, "error") == 0;
    if (options->eof_fails)
        return;
    char *end = NULL;
    long number = strtol(value, &end, 10);
    if (end == value || *end || number < -MAX_EOF_VALUE || number > MAX_EOF_VALUE)
        ph_fail(context, PH_NO_POSITION,
                "--eof takes 'error' or an integer of up to 9 digits, not '%s'", value);
    options->eof_value = (int32_t)number;
}

static void set_division(ph_context *context, sm_options *options, const char *value)
{
    if (strcmp(value, "floor") == 0)
        options->division = SM_FLOOR;
    else if (strcmp(value, "truncate") == 0 || strcmp(value, "trunc") == 0)
        options->division = SM_TRUNCATE;
    else
        ph_fail(context, PH_NO_POSITION, "--division takes 'floor' or 'truncate', not '%s'", value);
}

static void set_encoding(ph_context *context, sm_options *options, const char *value)
{
    if (strcmp(value, "utf-8") == 0)
        options->encoding = SM_UTF8;
    else if (strcmp(value, "bytes") == 0)
        options->encoding = SM_BYTES;
    else
        ph_fail(context, PH_NO_POSITION, "--encoding takes 'utf-8' or 'bytes', not '%s'", value);
}

static const struct {
    const char *name;
    void (*set)(ph_context *context, sm_options *options, const char *value);
} settings[] = {{"--eof", set_eof}, {"--division", set_division}, {"--encoding", set_encoding}};

const char *sm_option_value(ph_context *context, const char *name, const char *const *words,
                            uint32_t count)
{
    size_t length = strcspn(words[0], "=");
    if (strlen(name) != length || memcmp(name, words[0], length) != 0)
        return NULL;
    if (words[0][length] == '=')
        return words[0] + length + 1;
    if (count < 2)
        ph_fail(context, PH_NO_POSITION, "%s needs a value", name);
    return words[1];
}

uint32_t sm_parse_option(ph_context *context, sm_options *options, const char *const *words,
                         uint32_t count)
{
    for (size_t n = 0; n < PH_COUNT_OF(settings); n++) {
        const char *value = sm_option_value(context, settings[n].name, words, count);
        if (value) {
            settings[n].set(context, options, value);
            return strchr(words[0], '=') ? 1 : 2;
        }
    }
    return 0;
}
