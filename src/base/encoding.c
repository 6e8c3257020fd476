#include "base/encoding.h"

#include <string.h>

size_t ph_byte_order_mark(ph_bytes text)
{
    return text.size >= 3 && memcmp(text.data, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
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
