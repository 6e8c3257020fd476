#include "targets/stack/runtime/heap.h"

#include "targets/stack/runtime/arithmetic.h"

#include <stdlib.h>
#include <string.h>

enum { PAGE_CELLS = 512, LEAST_FAR_CAPACITY = 256 };

static uint64_t hash_big(mpz_srcptr number)
{
    uint64_t hash = mpz_sgn(number) < 0;
    for (size_t i = 0; i < mpz_size(number); i++)
        hash = ph_hash(hash, mpz_getlimbn(number, (mp_size_t)i));
    return hash;
}

/* The cell's entry, or the free one that it would take. The top bits of one product spread evenly
 * spaced addresses with hardly a collision, and a second hash as the stride saves the rest. */
static inline sm_far_cell *find(const sm_heap *heap, sm_value address)
{
    bool is_small = sm_is_small(address);
    uint64_t hash = ph_hash(0, is_small ? (uint64_t)address : hash_big(sm_big_of(address)->number));
    unsigned shift = (unsigned)__builtin_clzll(heap->far_capacity - 1);
    for (uint64_t i = hash >> shift;; i += ph_hash(0, hash) | 1) {
        sm_far_cell *cell = &heap->far[i & (heap->far_capacity - 1)];
        if (cell->address == address || !cell->address ||
            (!is_small && sm_compare_slowly(cell->address, address) == 0))
            return cell;
    }
}

sm_value sm_load_far(const sm_heap *heap, sm_value address)
{
    return heap->far ? find(heap, address)->value : 0;
}

static void note_big_at(sm_machine *machine, int64_t address)
{
    sm_heap *heap = &machine->heap;
    if (!heap->page_has_big)
        heap->page_has_big =
            calloc((size_t)(heap->reserved_end - heap->reserved_first) / PAGE_CELLS + 1, 1);
    if (!heap->page_has_big)
        sm_raise(machine, SM_FAULT_MEMORY_LIMIT);
    uint32_t page = (uint32_t)((address - heap->reserved_first) / PAGE_CELLS);
    if (!heap->page_has_big[page]) {
        heap->page_has_big[page] = true;
        PH_PUSH(machine->context, heap->pages_with_big, page);
    }
}

static void put(sm_machine *machine, sm_value address, sm_value value)
{
    sm_heap *heap = &machine->heap;
    if (sm_is_near(heap, address)) {
        if (!sm_is_small(value))
            note_big_at(machine, sm_small_number(address));
        heap->cells[sm_small_number(address)] = value;
        return;
    }
    sm_far_cell *cell = find(heap, address);
    if (!cell->address) {
        cell->address = address;
        heap->far_count++;
    }
    cell->value = value;
}

/* Whether the far cells that could be near lie side by side, or are so many that they share pages
 * anyway. */
static bool is_worth_opening(const sm_heap *heap)
{
    enum { LEAST_COUNT = 64, CELLS_FOR_EACH = PAGE_CELLS / 4 };
    int64_t count = 0, with_neighbour = 0;
    for (size_t i = 0; i < heap->far_capacity; i++) {
        sm_value address = heap->far[i].address;
        if (address && sm_is_small(address) && sm_small_number(address) >= heap->reserved_first &&
            sm_small_number(address) < heap->reserved_end) {
            count++;
            with_neighbour += find(heap, address + sm_small(1))->address != 0;
        }
    }
    return count > heap->reserved_end / CELLS_FOR_EACH ||
           (count >= LEAST_COUNT && 2 * with_neighbour >= count);
}

static void grow_far(sm_machine *machine)
{
    sm_heap *heap = &machine->heap;
    if (is_worth_opening(heap)) {
        heap->first = heap->reserved_first;
        heap->end = heap->reserved_end;
    }
    size_t old_capacity = heap->far_capacity;
    size_t capacity = old_capacity ? 2 * old_capacity : LEAST_FAR_CAPACITY;
    sm_charge(machine, capacity * sizeof(sm_far_cell));
    sm_far_cell *old = heap->far;
    heap->far = ph_resize(machine->context, NULL, capacity, sizeof *old);
    memset(heap->far, 0, capacity * sizeof *old);
    heap->far_capacity = capacity;
    heap->far_count = 0;
    for (size_t i = 0; i < old_capacity; i++)
        if (old[i].address)
            put(machine, old[i].address, old[i].value);
    ph_free(machine->context, old);
    machine->memory_left += old_capacity * sizeof(sm_far_cell);
}

void sm_store_slowly(sm_machine *machine, sm_value address, sm_value value)
{
    const sm_heap *heap = &machine->heap;
    if (heap->far_count >= heap->far_capacity / 2 && !sm_is_near(heap, address))
        grow_far(machine);
    put(machine, address, value);
}

uint64_t sm_visit_big_cells(const sm_heap *heap, void (*visit)(const sm_value *, size_t count))
{
    for (uint32_t i = 0; i < heap->pages_with_big.count; i++) {
        int64_t start = heap->reserved_first + (int64_t)heap->pages_with_big.items[i] * PAGE_CELLS;
        int64_t rest = heap->reserved_end - start;
        visit(&heap->cells[start], (size_t)(rest < PAGE_CELLS ? rest : PAGE_CELLS));
    }
    for (size_t i = 0; i < heap->far_capacity; i++)
        visit((sm_value[]){heap->far[i].address, heap->far[i].value}, 2);
    return (uint64_t)heap->pages_with_big.count * PAGE_CELLS + 2 * (uint64_t)heap->far_capacity;
}

void sm_release_heap(sm_machine *machine)
{
    ph_free(machine->context, machine->heap.far);
    free(machine->heap.page_has_big);
    PH_RELEASE(machine->context, machine->heap.pages_with_big);
}
