#include "targets/stack/options.h"

#include "targets/option_reader.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_EOF_VALUE = 999999999 };

sm_options sm_default_options(sm_language language)
{
    if (language == SM_ETA)
        return (sm_options){.division = SM_TRUNCATE, .encoding = SM_BYTES, .eof_value = -1};
    return (sm_options){.division = SM_FLOOR, .encoding = SM_UTF8, .eof_fails = true};
}

static void set_eof(const ph_option_reader *reader, sm_options *options)
{
    options->eof_fails = strcmp(reader->value, "error") == 0;
    if (options->eof_fails)
        return;
    char *end = NULL;
    long number = strtol(reader->value, &end, 10);
    if (end == reader->value || *end || number < -MAX_EOF_VALUE || number > MAX_EOF_VALUE)
        ph_refuse_value(reader, "'error' or an integer of up to 9 digits");
    options->eof_value = (int32_t)number;
}

static sm_division parse_division(const ph_option_reader *reader)
{
    if (strcmp(reader->value, "floor") == 0)
        return SM_FLOOR;
    if (strcmp(reader->value, "truncate") != 0 && strcmp(reader->value, "trunc") != 0)
        ph_refuse_value(reader, "'floor' or 'truncate'");
    return SM_TRUNCATE;
}

static sm_encoding parse_encoding(const ph_option_reader *reader)
{
    if (strcmp(reader->value, "utf-8") == 0)
        return SM_UTF8;
    if (strcmp(reader->value, "bytes") != 0)
        ph_refuse_value(reader, "'utf-8' or 'bytes'");
    return SM_BYTES;
}

uint32_t sm_parse_option(ph_context *context, sm_options *options, const char *const *words,
                         uint32_t count)
{
    ph_option_reader reader = {.context = context, .words = words, .count = count};
    if (ph_take_value(&reader, "--eof"))
        set_eof(&reader, options);
    else if (ph_take_value(&reader, "--division"))
        options->division = parse_division(&reader);
    else if (ph_take_value(&reader, "--encoding"))
        options->encoding = parse_encoding(&reader);
    return reader.taken;
}
