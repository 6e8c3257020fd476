#include "base/vector.h"

#include <string.h>

enum { FIRST_CAPACITY = 16 };

void *ph_vector_grow(ph_context *context, void *items, uint32_t *capacity, size_t needed,
                     size_t item_size)
{
    if (needed > UINT32_MAX / 2)
        ph_fail_for_memory(context);
    uint32_t grown = *capacity ? *capacity * 2 : FIRST_CAPACITY;
    if (grown < needed)
        grown = (uint32_t)needed;
    items = ph_resize(context, items, grown, item_size);
    *capacity = grown;
    return items;
}

void ph_append_words(ph_context *context, ph_words *vector, const uint32_t *words, uint32_t count)
{
    if (count == 0)
        return;
    PH_RESERVE(context, *vector, count);
    memcpy(vector->items + vector->count, words, count * sizeof *words);
    vector->count += count;
}
