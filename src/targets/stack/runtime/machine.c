#define _DEFAULT_SOURCE /* NOLINT: the C library asks for this name, to declare MAP_ANONYMOUS */
#include "targets/stack/runtime/machine.h"

#include "targets/stack/runtime/bigs.h"
#include "targets/stack/runtime/heap.h"
#include "targets/stack/runtime/io.h"

#include <sys/mman.h>

enum {
    LEAST_STACK_GROWTH = 1 << 13,
    /* One in this many near cells has a negative address. */
    NEGATIVE_SHARE = 8,
    /* The near cells at first: all of ELVM's, and some for variables below 0. */
    FIRST_END = (1 << 24) + (1 << 16),
    FIRST_NEGATIVE = 1 << 16,
    /* Arrays start near 0. Further up, a huge page would too often be cleared for one cell. */
    CELLS_IN_HUGE_PAGES = 1 << 22,
};

void sm_raise(sm_machine *machine, sm_fault fault)
{
    machine->fault = fault;
    longjmp(machine->escape, 1);
}

void sm_charge(sm_machine *machine, uint64_t size)
{
    if (size > machine->memory_left)
        sm_release_spare_bigs(machine);
    if (size > machine->memory_left)
        sm_raise(machine, SM_FAULT_MEMORY_LIMIT);
    machine->memory_left -= size;
}

/* The first part of each area keeps small pages, so that a short run clears little memory. */
static void advise_huge_pages(sm_value *start, uint64_t count)
{
#ifdef MADV_HUGEPAGE
    size_t skipped = PH_HUGE_PAGE / 4, size = count * sizeof *start;
    skipped += -((uintptr_t)start + skipped) % PH_HUGE_PAGE;
    if (size > skipped + PH_HUGE_PAGE)
        (void)madvise((char *)start + skipped, (size - skipped) / PH_HUGE_PAGE * PH_HUGE_PAGE,
                      MADV_HUGEPAGE);
#else
    (void)start;
    (void)count;
#endif
}

void sm_grow_stack(sm_machine *machine, sm_stack *stack)
{
    uint64_t capacity = (uint64_t)(stack->limit - stack->bottom);
    uint64_t needed = (uint64_t)(stack->top - stack->limit) + 1;
    /* Growth slows near the limit, to leave something for the rest. */
    uint64_t growth = 3 * capacity + LEAST_STACK_GROWTH;
    uint64_t fair_share = machine->memory_left / sizeof(sm_value) / 4;
    if (growth > fair_share)
        growth = fair_share;
    growth += needed;
    sm_charge(machine, growth * sizeof(sm_value));
    stack->limit += growth;
}

static sm_value *place_stack(sm_stack *stack, sm_value *start, uint64_t count)
{
    stack->bottom = stack->top = stack->limit = start + SM_STACK_MARGIN;
    advise_huge_pages(stack->bottom, count);
    return stack->bottom + count + SM_STACK_MARGIN;
}

/* Reserves addresses for `count` items of each stack and as many near cells. The system supplies
 * pages as they are touched. */
static bool reserve(sm_machine *machine, uint64_t count)
{
    uint64_t size = (3 * count + 4 * (uint64_t)SM_STACK_MARGIN) * sizeof(sm_value);
    if (size > SIZE_MAX)
        return false;
    void *mapping = mmap(NULL, (size_t)size, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapping == MAP_FAILED)
        return false;
    machine->mapping = mapping;
    machine->mapping_size = (size_t)size;
    machine->memory_left = count * sizeof(sm_value);

    sm_value *next = place_stack(&machine->calls, mapping, count);
    machine->calls.bottom[-1] = sm_small(-1);
    next = place_stack(&machine->stack, next, count);
    sm_heap *heap = &machine->heap;
    heap->reserved_first = -(int64_t)(count / NEGATIVE_SHARE);
    heap->reserved_end = heap->reserved_first + (int64_t)count;
    heap->first = heap->reserved_first < -FIRST_NEGATIVE ? -FIRST_NEGATIVE : heap->reserved_first;
    heap->end = heap->reserved_end > FIRST_END ? FIRST_END : heap->reserved_end;
    heap->cells = next - heap->reserved_first;
    if (heap->end > CELLS_IN_HUGE_PAGES)
        advise_huge_pages(heap->cells, CELLS_IN_HUGE_PAGES);
    return true;
}

static void set_up(sm_machine *machine)
{
    /* Where the system allows fewer addresses than the limit asks for, the limit is lower. */
    uint64_t memory = machine->environment->max_memory;
    for (; !reserve(machine, memory / 2 / sizeof(sm_value)); memory /= 2)
        if (memory <= SM_LEAST_MEMORY)
            sm_raise(machine, SM_FAULT_MEMORY_LIMIT);
    sm_set_up_bigs(machine);
    sm_set_up_io(machine);
}

static void release(sm_machine *machine)
{
    sm_release_io(machine);
    sm_release_heap(machine);
    sm_release_bigs(machine);
    if (machine->mapping)
        (void)munmap(machine->mapping, machine->mapping_size);
}

typedef struct {
    sm_machine machine;
    void (*engine)(sm_machine *machine, void *argument);
    void *argument;
} pending_run;

static void run_until_fault(void *argument)
{
    pending_run *run = argument;
    if (setjmp(run->machine.escape))
        return;
    set_up(&run->machine);
    run->engine(&run->machine, run->argument);
}

sm_outcome sm_with_machine(const sm_program *program, const sm_environment *environment,
                           void (*engine)(sm_machine *machine, void *argument), void *argument)
{
    pending_run run = {.machine = {.program = program,
                                   .context = program->context,
                                   .environment = environment,
                                   .position = PH_NO_POSITION,
                                   .steps_left = environment->max_steps},
                       .engine = engine,
                       .argument = argument};
    sm_machine *machine = &run.machine;
    if (!ph_try(program->context, run_until_fault, &run))
        machine->fault = SM_FAULT_MEMORY_LIMIT;
    if (!sm_flush(machine) && !machine->fault)
        machine->fault = SM_FAULT_CANNOT_WRITE;
    release(machine);
    bool has_position = machine->fault && machine->fault != SM_FAULT_CANNOT_READ &&
                        machine->fault != SM_FAULT_CANNOT_WRITE;
    return (sm_outcome){machine->fault, has_position ? machine->position : PH_NO_POSITION};
}
