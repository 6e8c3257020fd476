/* Strings that are given by their length, and so may hold any byte. An empty one may be null. */
#ifndef PH_BASE_BYTES_H
#define PH_BASE_BYTES_H

#include "base/table.h"
#include "base/text.h"

#include <string.h>

static inline uint64_t ph_hash_bytes(uint64_t hash, const void *bytes, size_t length)
{
    /* Without the 1, leading zeros would leave a hash of 0 as it is. */
    for (size_t i = 0; i < length; i++)
        hash = ph_hash(hash, ((const uint8_t *)bytes)[i] + 1U);
    return hash;
}

/* The bytes must not be part of the text, which may move. */
static inline void ph_append_bytes(ph_context *context, ph_text *text, const void *bytes,
                                   size_t length)
{
    PH_RESERVE(context, *text, length + 1);
    if (length)
        memcpy(text->items + text->count, bytes, length);
    text->count += (uint32_t)length;
    text->items[text->count] = '\0';
}

/* The line end to add to a text: CRLF if that ends its first line, and otherwise LF. */
static inline const char *ph_line_end_of(const char *text, size_t length)
{
    const char *end = length ? memchr(text, '\n', length) : NULL;
    return end && end != text && end[-1] == '\r' ? "\r\n" : "\n";
}

#endif
