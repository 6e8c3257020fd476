#include "base/source.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { MOST_BEFORE = 120, MOST_AFTER = 120 };

ph_source *ph_add_source(ph_context *context, const char *path, ph_bytes bytes)
{
    ph_source *last = context->sources;
    uint64_t start = last ? last->start + (uint64_t)last->bytes.size + 1 : 0;
    if (start + bytes.size >= PH_NO_POSITION)
        ph_fail(context, PH_NO_POSITION, "the files are larger than the limit of 4 GiB in all");

    size_t path_size = strlen(path) + 1;
    ph_source *source = ph_resize(context, NULL, 1, sizeof *source + path_size);
    *source = (ph_source){.path = memcpy(source + 1, path, path_size),
                          .bytes = bytes,
                          .start = (ph_position)start,
                          .previous = last};
    context->sources = source;
    return source;
}

ph_source *ph_copy_source(ph_context *context, const char *path, ph_bytes bytes)
{
    if (bytes.size > PH_LARGEST_INPUT)
        ph_fail(context, PH_NO_POSITION, "the input is larger than the limit of 1 GiB");
    char *copy = ph_resize(context, NULL, bytes.size + 1, 1);
    if (bytes.size)
        memcpy(copy, bytes.data, bytes.size);
    copy[bytes.size] = '\0';
    return ph_add_source(context, path, (ph_bytes){copy, bytes.size});
}

ph_source *ph_read_source(ph_context *context, const char *path, ph_position reason)
{
    if (reason != PH_NO_POSITION && access(path, R_OK) != 0)
        ph_fail(context, reason, "cannot open '%s': %s", path, strerror(errno));
    bool is_standard = strcmp(path, "-") == 0;
    ph_source *source =
        ph_add_source(context, is_standard ? "<stdin>" : path, ph_read_file(context, path));
    source->is_file = !is_standard;
    return source;
}

size_t ph_byte_order_mark(ph_bytes text)
{
    return text.size >= 3 && memcmp(text.data, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
}

static void find_lines(ph_context *context, ph_source *source)
{
    const char *text = source->bytes.data;
    ph_words starts = {0};
    PH_PUSH(context, starts, (uint32_t)ph_byte_order_mark(source->bytes));
    for (uint32_t at = 0; at < source->bytes.size; at++)
        if (text[at] == '\n' || (text[at] == '\r' && text[at + 1] != '\n'))
            PH_PUSH(context, starts, at + 1);
    source->line_starts = starts;
}

ph_place ph_place_in(ph_context *context, ph_source *source, uint32_t offset)
{
    if (!source->line_starts.items)
        find_lines(context, source);

    const uint32_t *starts = source->line_starts.items;
    uint32_t low = 0, high = source->line_starts.count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        *(starts[middle] <= offset ? &low : &high) = middle;
    }
    return (ph_place){source, low + 1, offset > starts[low] ? offset - starts[low] + 1 : 1};
}

ph_place ph_place_of(ph_context *context, ph_position position)
{
    ph_source *source = context->sources;
    while (source && source->start > position)
        source = source->previous;
    if (!source || position - source->start > source->bytes.size)
        return (ph_place){0};
    return ph_place_in(context, source, position - source->start);
}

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

/* Without a byte order mark, the zero half of each of the first characters gives them away. */
static const char *wide_encoding_of(const unsigned char *bytes, size_t size)
{
    if (size >= 4 && (!memcmp(bytes, "\xff\xfe\0\0", 4) || !memcmp(bytes, "\0\0\xfe\xff", 4)))
        return "UTF-32";
    if (size >= 2 && (!memcmp(bytes, "\xff\xfe", 2) || !memcmp(bytes, "\xfe\xff", 2)))
        return "UTF-16";
    if (size >= 4 && size % 2 == 0 && !bytes[0] != !bytes[1] && !bytes[0] == !bytes[2] &&
        !bytes[1] == !bytes[3])
        return "UTF-16";
    return NULL;
}

void ph_refuse_wide_text(ph_context *context, ph_bytes text, ph_position start)
{
    const char *encoding = wide_encoding_of(text.data, text.size);
    if (encoding)
        ph_fail(context, start, "this file is %s; save it as UTF-8", encoding);
}

void ph_require_text(ph_context *context, const ph_source *source)
{
    ph_refuse_wide_text(context, source->bytes, source->start);
    const char *text = source->bytes.data, *zero = memchr(text, 0, source->bytes.size);
    if (zero)
        ph_fail(context, source->start + (ph_position)(zero - text),
                "this is not a text file: it holds a NUL byte");
}

void ph_require_line_feeds(ph_context *context, ph_bytes text, ph_position start)
{
    if (text.size < 2 || memchr(text.data, '\n', text.size))
        return;
    const char *found = memchr(text.data, '\r', text.size - 1);
    if (found)
        ph_fail(context, start + (ph_position)(found - (const char *)text.data),
                "the lines of this file end with CR alone; save it with LF or CRLF");
}
