/* Hash tables. They are never iterated, so hashing addresses cannot affect the output. */
#ifndef PH_BASE_TABLE_H
#define PH_BASE_TABLE_H

#include "base/context.h"

static inline uint64_t ph_hash(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
    return hash ^ (hash >> 32);
}

static inline uint64_t ph_hash_pointer(uint64_t hash, const void *pointer)
{
    return ph_hash(hash, (uintptr_t)pointer);
}

typedef struct {
    uint64_t key;
    void *item; /* null in a free slot */
} ph_slot;

/* Maps 64-bit keys to non-null pointers. A key may be a hash, and so have several items.
 * A zeroed table is empty. */
typedef struct {
    ph_slot *slots;
    uint32_t mask, count;
} ph_table;

static inline ph_slot *ph_table_scan(const ph_table *table, uint64_t key, uint64_t start)
{
    for (;; start++) {
        ph_slot *slot = &table->slots[start & table->mask];
        if (!slot->item)
            return NULL;
        if (slot->key == key)
            return slot;
    }
}

static inline ph_slot *ph_table_first(const ph_table *table, uint64_t key)
{
    return table->slots ? ph_table_scan(table, key, ph_hash(0, key)) : NULL;
}

static inline ph_slot *ph_table_next(const ph_table *table, const ph_slot *slot)
{
    return ph_table_scan(table, slot->key, (uint64_t)(slot - table->slots) + 1);
}

/* Visits the slots that hold `key`. The table must not grow meanwhile. */
#define PH_EACH_MATCH(slot, table, key)                                                            \
    for (ph_slot * (slot) = ph_table_first(table, key); (slot); (slot) = ph_table_next(table, slot))

/* For keys that have one item at most. */
static inline void *ph_table_get(const ph_table *table, uint64_t key)
{
    const ph_slot *slot = ph_table_first(table, key);
    return slot ? slot->item : NULL;
}

void ph_table_add(ph_context *context, ph_table *table, uint64_t key, void *item);
/* Makes room for `count` items in all. */
void ph_table_reserve(ph_context *context, ph_table *table, uint32_t count);
void ph_table_release(ph_context *context, ph_table *table);

#endif
