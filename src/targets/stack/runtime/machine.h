/* The state of a running program, which every engine shares. */
#ifndef PH_TARGETS_STACK_RUNTIME_MACHINE_H
#define PH_TARGETS_STACK_RUNTIME_MACHINE_H

#include "targets/stack/runtime/run.h"
#include "targets/stack/runtime/value.h"

enum {
    /* Compiled code may read and write this many items below a stack's bottom, and above its
     * limit, so that it need not check each push. */
    SM_STACK_MARGIN = 1 << 20,
    SM_SIZE_CLASSES = 31,
    SM_BUFFER_SIZE = 1 << 16,
};

/* It never moves. `top` is just past the last item. */
typedef struct {
    sm_value *bottom, *top, *limit;
} sm_stack;

typedef struct {
    sm_value address, value; /* address 0, which is never far, marks a free entry */
} sm_far_cell;

typedef struct {
    /* The near cells, from address `first` to `end - 1`. The stacks lie further down the same
     * array, so that compiled code reaches everything from one register. */
    sm_value *cells;
    int64_t first, end;
    /* What those can become. Thinly spread cells would take a page each, so the array is opened
     * in full only for a program that fills cells side by side out there. */
    int64_t reserved_first, reserved_end;
    /* The pages of near cells that were ever given a big number: as a set, and as a list. */
    uint8_t *page_has_big;
    ph_words pages_with_big;
    /* The other cells, in a hash table. */
    sm_far_cell *far;
    size_t far_count, far_capacity;
} sm_heap;

typedef struct {
    sm_big *in_use, *spare[SM_SIZE_CLASSES];
    /* The program's pooled constants, and the numbers that the big ones among them refer to. */
    sm_value *constants;
    sm_big *big_constants;
    /* How many bytes may be handed out before the next collection. */
    int64_t allowance;
    /* The same, before the system is asked again whether it has memory for GMP. */
    int64_t headroom;
    /* Whether any value has been big. */
    bool were_used;
} sm_bigs;

typedef struct {
    /* What lies from `next` to `end` is unread, or is room to write. */
    uint8_t *bytes, *next, *end;
} sm_buffer;

struct sm_machine {
    const sm_program *program;
    ph_context *context;
    const sm_environment *environment;
    /* Of the instruction that is running: engines set it before anything that can fail. */
    ph_position position;
    uint64_t steps_left;

    /* The call stack holds indices into the code, as small numbers. Just below its bottom is -1. */
    sm_stack stack, calls;
    sm_heap heap;
    sm_bigs bigs;
    sm_buffer input, output;
    bool input_has_ended;
    /* A line of input, or the digits of a number. */
    PH_VECTOR(char) line;

    uint64_t memory_left;
    void *mapping;
    size_t mapping_size;
    sm_fault fault;
    jmp_buf escape;
};

/* Ends the run. */
_Noreturn void sm_raise(sm_machine *machine, sm_fault fault);

/* Takes bytes from what the memory limit leaves, or raises SM_FAULT_MEMORY_LIMIT. */
void sm_charge(sm_machine *machine, uint64_t size);

/* Raises the limit above `top`. */
void sm_grow_stack(sm_machine *machine, sm_stack *stack);

static inline size_t sm_depth(const sm_stack *stack)
{
    return (size_t)(stack->top - stack->bottom);
}

static inline void sm_push(sm_machine *machine, sm_stack *stack, sm_value value)
{
    if (stack->top >= stack->limit)
        sm_grow_stack(machine, stack);
    *stack->top++ = value;
}

/* Raises SM_FAULT_UNDERFLOW unless the stack has `count` items. */
static inline void sm_need(sm_machine *machine, uint64_t count)
{
    if (sm_depth(&machine->stack) < count)
        sm_raise(machine, SM_FAULT_UNDERFLOW);
}

/* Without a limit there are more steps than can ever run. */
static inline void sm_count_step(sm_machine *machine)
{
    if (!machine->steps_left--)
        sm_raise(machine, SM_FAULT_STEP_LIMIT);
}

static inline sm_value sm_constant_value(const sm_machine *machine, sm_constant constant)
{
    return sm_is_inline(constant) ? constant : machine->bigs.constants[constant / 2];
}

/* The index that a computed jump goes to, or SM_NOWHERE. */
static inline uint32_t sm_place_of_line(const sm_program *program, sm_value line)
{
    sm_label label = sm_is_small(line) ? sm_line_label(program, sm_small_number(line)) : SM_NOWHERE;
    return label == SM_NOWHERE ? SM_NOWHERE : program->places.items[label];
}

#endif
