#include "targets/stack/runtime/heap.h"

#include "targets/stack/runtime/arithmetic.h"

#include <stdlib.h>

enum { PAGE_CELLS = 512, LEAST_FAR_CAPACITY = 64 };

static uint64_t hash_address(sm_value address)
{
    if (sm_is_small(address))
        return ph_hash(ph_hash(0, (uint64_t)address), 0);
    mpz_srcptr number = sm_big_of(address)->number;
    uint64_t hash = mpz_sgn(number) < 0;
    for (size_t i = 0; i < mpz_size(number); i++)
        hash = ph_hash(hash, mpz_getlimbn(number, (mp_size_t)i));
    return ph_hash(hash, 0);
}

/* The cell's entry, or the free one that it would take. */
static sm_far_cell *find(const sm_heap *heap, sm_value address)
{
    for (uint64_t i = hash_address(address);; i++) {
        sm_far_cell *cell = &heap->far[i & (heap->far_capacity - 1)];
        if (!cell->address || sm_compare(cell->address, address) == 0)
            return cell;
    }
}

sm_value sm_load_far(const sm_heap *heap, sm_value address)
{
    return heap->far ? find(heap, address)->value : 0;
}

static void *allocate_cleared(sm_machine *machine, size_t count, size_t item_size)
{
    void *memory = calloc(count, item_size);
    if (!memory)
        sm_raise(machine, SM_FAULT_MEMORY_LIMIT);
    return memory;
}

static void grow_far(sm_machine *machine)
{
    sm_heap *heap = &machine->heap;
    sm_far_cell *old = heap->far;
    size_t old_capacity = heap->far_capacity;
    size_t capacity = old ? 2 * old_capacity : LEAST_FAR_CAPACITY;
    sm_charge(machine, capacity * sizeof *old);
    heap->far = allocate_cleared(machine, capacity, sizeof *old);
    heap->far_capacity = capacity;
    for (size_t i = 0; old && i < old_capacity; i++)
        if (old[i].address)
            *find(heap, old[i].address) = old[i];
    free(old);
    machine->memory_left += old_capacity * sizeof *old;
}

static void store_far(sm_machine *machine, sm_value address, sm_value value)
{
    sm_heap *heap = &machine->heap;
    if (heap->far_count >= heap->far_capacity / 4 * 3)
        grow_far(machine);
    sm_far_cell *cell = find(heap, address);
    if (!cell->address) {
        cell->address = address;
        heap->far_count++;
    }
    cell->value = value;
}

static void note_big_at(sm_machine *machine, int64_t address)
{
    sm_heap *heap = &machine->heap;
    if (!heap->page_has_big)
        heap->page_has_big =
            allocate_cleared(machine, (size_t)(heap->end - heap->first) / PAGE_CELLS + 1, 1);
    uint32_t page = (uint32_t)((address - heap->first) / PAGE_CELLS);
    if (!heap->page_has_big[page]) {
        heap->page_has_big[page] = true;
        PH_PUSH(machine->context, heap->pages_with_big, page);
    }
}

void sm_store_slowly(sm_machine *machine, sm_value address, sm_value value)
{
    if (!sm_is_near(&machine->heap, address)) {
        store_far(machine, address, value);
        return;
    }
    if (!sm_is_small(value))
        note_big_at(machine, sm_small_number(address));
    machine->heap.cells[sm_small_number(address)] = value;
}

uint64_t sm_visit_big_cells(const sm_heap *heap, void (*visit)(const sm_value *, size_t count))
{
    for (uint32_t i = 0; i < heap->pages_with_big.count; i++) {
        int64_t start = heap->first + (int64_t)heap->pages_with_big.items[i] * PAGE_CELLS;
        int64_t rest = heap->end - start;
        visit(&heap->cells[start], (size_t)(rest < PAGE_CELLS ? rest : PAGE_CELLS));
    }
    for (size_t i = 0; i < heap->far_capacity; i++)
        visit((sm_value[]){heap->far[i].address, heap->far[i].value}, 2);
    return (uint64_t)heap->pages_with_big.count * PAGE_CELLS + 2 * (uint64_t)heap->far_capacity;
}

void sm_release_heap(sm_machine *machine)
{
    free(machine->heap.far);
    free(machine->heap.page_has_big);
    PH_RELEASE(machine->context, machine->heap.pages_with_big);
}
