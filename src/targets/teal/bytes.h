/* Slices of byte strings, and the numbers in them. An empty one may have a null pointer. */
#ifndef PH_TARGETS_TEAL_BYTES_H
#define PH_TARGETS_TEAL_BYTES_H

#include "base/arena.h"
#include "base/file.h"
#include "base/table.h"

static inline bool teal_same_bytes(ph_bytes a, ph_bytes b)
{
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

static inline ph_bytes teal_text_bytes(const char *text)
{
    return (ph_bytes){text, strlen(text)};
}

static inline ph_bytes teal_slice(ph_bytes bytes, size_t start, size_t end)
{
    return (ph_bytes){start ? (const char *)bytes.data + start : bytes.data, end - start};
}

static inline uint8_t teal_byte_at(ph_bytes bytes, size_t index)
{
    return ((const uint8_t *)bytes.data)[index];
}

static inline bool teal_starts_with(ph_bytes bytes, const char *prefix)
{
    size_t length = strlen(prefix);
    return bytes.size >= length &&
           teal_same_bytes(teal_slice(bytes, 0, length), teal_text_bytes(prefix));
}

static inline bool teal_is_blank(uint8_t character)
{
    return character == ' ' || character == '\t';
}

static inline ph_bytes teal_trim(ph_bytes text)
{
    size_t start = 0, end = text.size;
    while (start < end && teal_is_blank(teal_byte_at(text, start)))
        start++;
    while (start < end && teal_is_blank(teal_byte_at(text, end - 1)))
        end--;
    return teal_slice(text, start, end);
}

/* Even an empty copy has a pointer. */
static inline ph_bytes teal_copy_bytes(ph_arena *arena, ph_bytes bytes)
{
    return (ph_bytes){bytes.size ? ph_arena_copy(arena, bytes.data, bytes.size, 1) : "",
                      bytes.size};
}

/* The copy ends with a NUL. */
static inline char *teal_copy_string(ph_arena *arena, const void *data, size_t size)
{
    char *copy = PH_RAW_ARRAY(arena, char, size + 1);
    if (size)
        memcpy(copy, data, size);
    copy[size] = '\0';
    return copy;
}

/* Big-endian, of 8 bytes at most. */
static inline uint64_t teal_load_number(const uint8_t *bytes, size_t size)
{
    uint64_t number = 0;
    for (size_t i = 0; i < size; i++)
        number = number << 8 | bytes[i];
    return number;
}

static inline void teal_store_number(uint8_t *bytes, size_t size, uint64_t number)
{
    for (size_t i = size; i > 0; i--, number >>= 8)
        bytes[i - 1] = (uint8_t)number;
}

#endif
