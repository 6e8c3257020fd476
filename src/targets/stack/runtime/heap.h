/* The heap: an array for addresses near 0, and a hash table for all others. */
#ifndef PH_TARGETS_STACK_RUNTIME_HEAP_H
#define PH_TARGETS_STACK_RUNTIME_HEAP_H

#include "targets/stack/runtime/machine.h"

static inline bool sm_is_near(const sm_heap *heap, sm_value address)
{
    int64_t index = sm_small_number(address);
    return sm_is_small(address) && index >= heap->first && index < heap->end;
}

sm_value sm_load_far(const sm_heap *heap, sm_value address);
void sm_store_slowly(sm_machine *machine, sm_value address, sm_value value);

static inline sm_value sm_load(const sm_machine *machine, sm_value address)
{
    const sm_heap *heap = &machine->heap;
    return sm_is_near(heap, address) ? heap->cells[sm_small_number(address)]
                                     : sm_load_far(heap, address);
}

/* This reclaims no number. */
static inline void sm_store(sm_machine *machine, sm_value address, sm_value value)
{
    if (sm_is_near(&machine->heap, address) && sm_is_small(value))
        machine->heap.cells[sm_small_number(address)] = value;
    else
        sm_store_slowly(machine, address, value);
}

/* Shows `visit` every address and value that may be big. Returns how many it showed. */
uint64_t sm_visit_big_cells(const sm_heap *heap, void (*visit)(const sm_value *, size_t count));
void sm_release_heap(sm_machine *machine);

#endif
