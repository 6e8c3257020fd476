/* Small helpers for byte strings. An empty one may have a null pointer. */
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

static inline uint64_t teal_hash_bytes(uint64_t hash, ph_bytes bytes)
{
    const uint8_t *data = bytes.data;
    for (size_t i = 0; i < bytes.size; i++)
        hash = ph_hash(hash, data[i] + 1U);
    return hash;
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
