#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_NAME = 63 };

void ph_append(ph_context *context, ph_text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (length < 0)
        ph_fail_for_memory(context);

    PH_RESERVE(context, *text, (size_t)length + 1);
    va_start(arguments, format);
    (void)vsnprintf(text->items + text->count, (size_t)length + 1, format, arguments);
    va_end(arguments);
    text->count += (uint32_t)length;
}

static size_t edit_distance(const char *from, const char *to, size_t to_length)
{
    size_t row[LONGEST_NAME + 1];
    for (size_t j = 0; j <= to_length; j++)
        row[j] = j;
    for (size_t i = 0; from[i]; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= to_length; j++) {
            size_t replaced = diagonal + (from[i] != to[j - 1]);
            size_t shifted = (row[j] < row[j - 1] ? row[j] : row[j - 1]) + 1;
            diagonal = row[j];
            row[j] = replaced < shifted ? replaced : shifted;
        }
    }
    return row[to_length];
}

ph_suggestion ph_suggest_for(const char *wanted)
{
    return (ph_suggestion){.wanted = wanted, .distance = strlen(wanted) / 2 + 2};
}

void ph_suggestion_offer(ph_suggestion *suggestion, const char *candidate)
{
    size_t length = strlen(candidate);
    if (length > LONGEST_NAME)
        return;
    size_t distance = edit_distance(suggestion->wanted, candidate, length);
    if (distance < suggestion->distance) {
        suggestion->distance = distance;
        suggestion->nearest = candidate;
    }
}

void ph_printable(char *out, size_t out_size, const char *bytes, size_t length)
{
    if (length >= out_size)
        length = out_size - 1;
    for (size_t i = 0; i < length; i++)
        out[i] = (char)(bytes[i] >= ' ' && bytes[i] <= '~' ? bytes[i] : '?');
    out[length] = '\0';
}
