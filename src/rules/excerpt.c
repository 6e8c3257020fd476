#include "rules/excerpt.h"

#include <string.h>

enum { MOST_BEFORE = 120, MOST_AFTER = 120 };

static char shown(char character)
{
    return (char)(character == '\t' || (character >= ' ' && character <= '~') ? character : '?');
}

ph_excerpt ph_excerpt_at(ph_bytes source, ph_position position)
{
    const char *text = source.data, *at = text + position;
    const char *start = position >= 3 && strncmp(text, "\xef\xbb\xbf", 3) == 0 ? text + 3 : text;
    ph_excerpt excerpt = {.line = 1};
    for (const char *c = start; c < at; c++) {
        if (*c == '\n' || (*c == '\r' && c[1] != '\n')) {
            excerpt.line++;
            start = c + 1;
        }
    }
    excerpt.column = (unsigned)(at - start) + 1;
    if (at - start > MOST_BEFORE)
        start = at - MOST_BEFORE;

    _Static_assert(sizeof excerpt.lines > 2 * MOST_BEFORE + MOST_AFTER + 3, "both lines fit");
    size_t after = strcspn(at, "\r\n");
    char *out = excerpt.lines;
    for (const char *c = start; c < at + (after < MOST_AFTER ? after : MOST_AFTER); c++)
        *out++ = shown(*c);
    *out++ = '\n';
    for (const char *c = start; c < at; c++)
        *out++ = *c == '\t' ? '\t' : ' ';
    *out++ = '^';
    *out = '\n';
    return excerpt;
}
