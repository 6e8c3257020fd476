#include "base/table.h"

#include <string.h>

enum { FIRST_SLOT_COUNT = 32 };

static void place(ph_table *table, ph_slot slot)
{
    uint64_t at = ph_hash(0, slot.key);
    while (table->slots[at & table->mask].item)
        at++;
    table->slots[at & table->mask] = slot;
}

static bool has_room(uint64_t slot_count, uint32_t count)
{
    return (uint64_t)count * 3 < slot_count * 2;
}

void ph_table_reserve(ph_context *context, ph_table *table, uint32_t count)
{
    if (table->slots && has_room((uint64_t)table->mask + 1, count))
        return;
    size_t slot_count = FIRST_SLOT_COUNT;
    while (!has_room(slot_count, count))
        slot_count *= 2;

    ph_table old = *table;
    table->slots = ph_resize(context, NULL, slot_count, sizeof(ph_slot));
    table->mask = (uint32_t)(slot_count - 1);
    memset(table->slots, 0, slot_count * sizeof(ph_slot));
    for (size_t i = 0; old.slots && i <= old.mask; i++)
        if (old.slots[i].item)
            place(table, old.slots[i]);
    ph_free(context, old.slots);
}

void ph_table_add(ph_context *context, ph_table *table, uint64_t key, void *item)
{
    ph_table_reserve(context, table, table->count + 1);
    place(table, (ph_slot){key, item});
    table->count++;
}

void ph_table_release(ph_context *context, ph_table *table)
{
    ph_free(context, table->slots);
    *table = (ph_table){0};
}
