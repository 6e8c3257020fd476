#include "base/excerpt.h"

#include <stdio.h>
#include <string.h>

enum { MOST_BEFORE = 120, MOST_AFTER = 120 };

static char shown(char character)
{
    return (char)(character == '\t' || (character >= ' ' && character <= '~') ? character : '?');
}

const char *ph_lookalike_at(const char *text)
{
    static const struct {
        const char *bytes, *name;
    } lookalikes[] = {
        {u8"\u00a0", "a no-break space"},
        {u8"\u200b", "a zero-width space"},
        {u8"\ufeff", "a byte order mark"},
        {u8"\u2013", "a dash, not a hyphen"},
        {u8"\u2212", "a minus sign, not a hyphen"},
        {u8"\u201c", "a curly quote"},
        {u8"\u201d", "a curly quote"},
    };
    for (size_t i = 0; i < PH_COUNT_OF(lookalikes); i++)
        if (strncmp(text, lookalikes[i].bytes, strlen(lookalikes[i].bytes)) == 0)
            return lookalikes[i].name;
    return NULL;
}

static const char *lookalike_in_word(const char *word, const char *end)
{
    const char *name = NULL;
    for (; !name && word < end && *word != ' ' && *word != '\t'; word++)
        name = ph_lookalike_at(word);
    return name;
}

ph_excerpt ph_excerpt_at(ph_place place)
{
    const char *start = place.source->bytes.data;
    start += place.source->line_starts.items[place.line - 1];
    const char *at = start + place.column - 1;
    if (at - start > MOST_BEFORE)
        start = at - MOST_BEFORE;
    const char *end = at;
    while (end < at + MOST_AFTER && *end && *end != '\r' && *end != '\n')
        end++;

    ph_excerpt excerpt = {""};
    _Static_assert(sizeof excerpt.lines > 2 * MOST_BEFORE + MOST_AFTER + 3, "both lines fit");
    char *out = excerpt.lines;
    for (const char *c = start; c < end; c++)
        *out++ = shown(*c);
    *out++ = '\n';
    for (const char *c = start; c < at; c++)
        *out++ = *c == '\t' ? '\t' : ' ';
    const char *lookalike = lookalike_in_word(at, end);
    (void)snprintf(out, sizeof excerpt.lines - (size_t)(out - excerpt.lines), "^%s%s\n",
                   lookalike ? " here is " : "", lookalike ? lookalike : "");
    return excerpt;
}
