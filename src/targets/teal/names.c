#include "targets/teal/names.h"

#include "base/bytes.h"

typedef struct {
    ph_bytes name;
    uint32_t number;
} entry;

static entry *find(const teal_names *names, ph_bytes name, uint64_t key)
{
    PH_EACH_MATCH (slot, &names->table, key) {
        entry *candidate = slot->item;
        if (teal_same_bytes(candidate->name, name))
            return candidate;
    }
    return NULL;
}

uint32_t teal_find_name(const teal_names *names, ph_bytes name)
{
    const entry *found =
        names->table.count ? find(names, name, ph_hash_bytes(0, name.data, name.size)) : NULL;
    return found ? found->number : TEAL_NO_NAME;
}

void teal_set_name(ph_arena *arena, teal_names *names, ph_bytes name, uint32_t number)
{
    uint64_t key = ph_hash_bytes(0, name.data, name.size);
    entry *found = find(names, name, key);
    if (!found) {
        found = PH_NEW(arena, entry);
        ph_table_add(arena->context, &names->table, key, found);
    }
    *found = (entry){name, number};
}
