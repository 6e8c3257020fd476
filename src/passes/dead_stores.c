/* Within a block, a store to private memory goes if a later one replaces it unread. */
#include "ir/memory.h"
#include "passes/pass.h"

enum { MOST_TRACKED = 16 };

/* Pointers whose contents will be overwritten before anything reads them. */
typedef struct {
    ph_value *pointers[MOST_TRACKED];
    unsigned count;
} overwritten;

static bool covers(const ph_value *outer, const ph_value *pointer)
{
    return outer == pointer || (pointer->op == PH_OP_ACCESS && pointer->operands[0] == outer);
}

static bool is_dead_store(overwritten *set, const ph_value *store)
{
    ph_value *pointer = store->operands[0];
    if ((store->flags & PH_SEALED) || ph_memory_of(pointer) != PH_MEMORY_PRIVATE)
        return false;
    for (unsigned i = 0; i < set->count; i++)
        if (covers(set->pointers[i], pointer))
            return true;
    /* A store of undef marks where a variable's life starts, and is never written out. */
    if (set->count < MOST_TRACKED && store->operands[1]->op != PH_OP_UNDEF)
        set->pointers[set->count++] = pointer;
    return false;
}

static void note_load(overwritten *set, ph_value *pointer)
{
    if (ph_memory_of(pointer) == PH_MEMORY_VOLATILE)
        set->count = 0;
    for (unsigned i = set->count; i--;)
        if (ph_may_overlap(set->pointers[i], pointer))
            set->pointers[i] = set->pointers[--set->count];
}

bool ph_remove_dead_stores(ph_optimizer *optimizer, ph_function *function)
{
    (void)optimizer;
    bool changed = false;
    PH_EACH_BLOCK (block, function) {
        overwritten set;
        set.count = 0;
        PH_EACH_VALUE_REVERSE (value, block) {
            if (value->op == PH_OP_STORE && is_dead_store(&set, value)) {
                ph_unlink(value);
                changed = true;
            } else if (value->op == PH_OP_LOAD) {
                note_load(&set, value->operands[0]);
            } else if (value->op == PH_OP_CALL ||
                       (value->flags & (PH_READS | PH_WRITES | PH_EFFECT))) {
                set.count = 0;
            }
        }
    }
    return changed;
}
