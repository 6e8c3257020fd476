#include "base/excerpt.h"

#include <stdio.h>
#include <string.h>

enum { MOST_BEFORE = 120, MOST_AFTER = 120 };

static char shown(char character)
{
    return (char)(character == '\t' || (character >= ' ' && character <= '~') ? character : '?');
}

/* Names what web pages and word processors put in the place of ASCII, if the word has any. */
static const char *lookalike_in_word(const char *word, const char *end)
{
    static const struct {
        const char *bytes, *note;
    } lookalikes[] = {
        {u8"\u00a0", " here is a no-break space"},
        {u8"\u200b", " here is a zero-width space"},
        {u8"\ufeff", " here is a byte order mark"},
        {u8"\u2013", " here is a dash, not a hyphen"},
        {u8"\u2212", " here is a minus sign, not a hyphen"},
        {u8"\u201c", " here is a curly quote"},
        {u8"\u201d", " here is a curly quote"},
    };
    for (; word < end && *word != ' ' && *word != '\t'; word++)
        for (size_t i = 0; i < PH_COUNT_OF(lookalikes); i++)
            if (strncmp(word, lookalikes[i].bytes, strlen(lookalikes[i].bytes)) == 0)
                return lookalikes[i].note;
    return "";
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
    (void)snprintf(out, sizeof excerpt.lines - (size_t)(out - excerpt.lines), "^%s\n",
                   lookalike_in_word(at, end));
    return excerpt;
}
