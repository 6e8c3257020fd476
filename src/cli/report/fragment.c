#include "cli/report/fragment.h"

#include <stdlib.h>
#include <string.h>

enum { REPLACEMENT_CHARACTER = 0xfffd, LAST_CHARACTER = 0x10ffff, FIRST_SURROGATE = 0xd800 };

bool cli_open_fragment(cli_fragment *fragment)
{
    fragment->stream = open_memstream(&fragment->text, &fragment->size);
    return fragment->stream;
}

bool cli_close_fragment(cli_fragment *fragment)
{
    FILE *stream = fragment->stream;
    fragment->stream = NULL;
    if (!stream)
        return false;
    bool is_whole = !ferror(stream);
    return fclose(stream) == 0 && is_whole && fragment->text;
}

void cli_free_fragment(cli_fragment *fragment)
{
    cli_close_fragment(fragment);
    free(fragment->text);
    *fragment = (cli_fragment){0};
}

/* Reads a character, or one byte of something malformed, and moves past it. */
static uint32_t decode(const unsigned char **at, const unsigned char *end)
{
    static const uint32_t least_of_length[] = {0, 0x80, 0x800, 0x10000};
    uint32_t lead = *(*at)++;
    if (lead < 0x80)
        return lead;
    unsigned following = lead >= 0xf0 ? 3 : lead >= 0xe0 ? 2 : 1;
    if (lead < 0xc0 || lead >= 0xf8 || (size_t)(end - *at) < following)
        return REPLACEMENT_CHARACTER;

    uint32_t character = lead & (0x3fU >> following);
    for (unsigned i = 0; i < following; i++) {
        if (((*at)[i] & 0xc0) != 0x80)
            return REPLACEMENT_CHARACTER;
        character = character << 6 | ((*at)[i] & 0x3fU);
    }
    if (character < least_of_length[following] || character > LAST_CHARACTER ||
        (character & ~0x7ffU) == FIRST_SURROGATE)
        return REPLACEMENT_CHARACTER;
    *at += following;
    return character;
}

static void escape(FILE *stream, uint32_t character)
{
    if (character == '\n')
        (void)fputs("\\n", stream);
    else if (character == '\t')
        (void)fputs("\\t", stream);
    else if (character == '"' || character == '\\')
        (void)fprintf(stream, "\\%c", (int)character);
    else if (character <= 0xffff)
        (void)fprintf(stream, "\\u%04x", character);
    else
        (void)fprintf(stream, "\\u%04x\\u%04x", FIRST_SURROGATE + ((character - 0x10000) >> 10),
                      0xdc00 + (character & 0x3ff));
}

static bool is_plain(unsigned char byte)
{
    return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\' && byte != '<';
}

void cli_quote_bytes(FILE *stream, ph_bytes bytes)
{
    const unsigned char *at = bytes.size ? bytes.data : "", *end = at + bytes.size;
    (void)fputc('"', stream);
    while (at < end) {
        const unsigned char *start = at;
        while (at < end && is_plain(*at))
            at++;
        (void)fwrite(start, 1, (size_t)(at - start), stream);
        if (at < end)
            escape(stream, decode(&at, end));
    }
    (void)fputc('"', stream);
}

void cli_quote(FILE *stream, const char *text)
{
    if (text)
        cli_quote_bytes(stream, (ph_bytes){text, strlen(text)});
    else
        (void)fputs("null", stream);
}
