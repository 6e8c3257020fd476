#include "targets/stack/plain.h"

#include "targets/stack/runtime/arithmetic.h"
#include "targets/stack/runtime/heap.h"
#include "targets/stack/runtime/io.h"

#include <string.h>

#define ALWAYS_INLINE inline __attribute__((always_inline))

static ALWAYS_INLINE void push(sm_machine *machine, sm_value value)
{
    sm_push(machine, &machine->stack, value);
}

static ALWAYS_INLINE sm_value item(sm_machine *machine, uint64_t depth)
{
    sm_need(machine, depth + 1);
    return *(machine->stack.top - 1 - depth);
}

/* `popped` counts the items that the instruction has used so far. */
static ALWAYS_INLINE sm_value fetch(sm_machine *machine, const sm_instruction *instruction,
                                    unsigned n, unsigned *popped)
{
    sm_mode mode = instruction->mode[n];
    if (mode == SM_ABSENT)
        return 0;
    if (mode == SM_POPPED)
        return item(machine, (*popped)++);
    if (mode == SM_COPIED)
        return item(machine, (uint32_t)instruction->operand[n]);
    sm_value constant = sm_constant_value(machine, instruction->operand[n]);
    return mode == SM_CELL ? sm_load(machine, constant) : constant;
}

static void move_to_top(sm_machine *machine, uint64_t depth)
{
    sm_value moved = item(machine, depth);
    sm_value *top = machine->stack.top - 1;
    if (depth == 1)
        top[-1] = *top;
    else
        memmove(top - depth, top - depth + 1, depth * sizeof *top);
    *top = moved;
}

static void slide(sm_machine *machine, uint32_t count)
{
    sm_value kept = item(machine, 0);
    size_t below = sm_depth(&machine->stack) - 1;
    machine->stack.top -= count < below ? count : below;
    machine->stack.top[-1] = kept;
}

static void halibut(sm_machine *machine, sm_value index)
{
    if (!sm_is_small(index))
        sm_raise(machine, SM_FAULT_UNDERFLOW);
    if (index > 0)
        move_to_top(machine, (uint64_t)sm_small_number(index));
    else
        push(machine, item(machine, (uint64_t)-sm_small_number(index)));
}

static void push_many(sm_machine *machine, const sm_instruction *instruction)
{
    const sm_constant *run = machine->program->runs.items + instruction->first;
    for (uint32_t n = 0; n < instruction->count; n++)
        push(machine, sm_constant_value(machine, run[n]));
}

static void divide(sm_machine *machine, const sm_instruction *instruction, sm_value a, sm_value b)
{
    sm_op op = instruction->op;
    sm_division division = machine->program->options.division;
    if (op == SM_ADD_MOD || op == SM_SUB_MOD) {
        a = sm_compute(machine, op == SM_ADD_MOD ? SM_SUM : SM_DIFFERENCE, a, b);
        b = sm_constant_value(machine, instruction->modulus);
    }
    if (op == SM_DIV || op == SM_DIVMOD)
        push(machine, sm_compute(machine, sm_quotient_for(division), a, b));
    if (op != SM_DIV)
        push(machine, sm_compute(machine, sm_remainder_for(division), a, b));
}

static uint32_t place_of_line(sm_machine *machine, sm_value line)
{
    uint32_t place = sm_place_of_line(machine->program, line);
    if (place == SM_NOWHERE)
        sm_raise(machine, SM_FAULT_NO_LINE);
    return place;
}

static uint32_t return_place(sm_machine *machine)
{
    if (!sm_depth(&machine->calls))
        sm_raise(machine, SM_FAULT_NO_CALL);
    return (uint32_t)sm_small_number(*--machine->calls.top);
}

static ALWAYS_INLINE uint32_t step(sm_machine *machine, uint32_t index)
{
    const sm_program *program = machine->program;
    const sm_instruction *instruction = &program->code.items[index];
    uint32_t next = index + 1;
    machine->position = instruction->position;
    if (sm_is_step(instruction))
        sm_count_step(machine);
    unsigned popped = 0;
    sm_value b = fetch(machine, instruction, 1, &popped);
    sm_value a = fetch(machine, instruction, 0, &popped);
    machine->stack.top -= popped;

    switch ((sm_op)instruction->op) {
    case SM_MARK:
    case SM_DROP: break;
    case SM_PUSH: push(machine, a); break;
    case SM_MOVE: move_to_top(machine, instruction->count); break;
    case SM_SLIDE: slide(machine, instruction->count); break;
    case SM_HALIBUT: halibut(machine, a); break;
    case SM_NEED: sm_need(machine, instruction->count); break;
    case SM_PUSH_MANY: push_many(machine, instruction); break;
    case SM_ADD: push(machine, sm_compute(machine, SM_SUM, a, b)); break;
    case SM_SUB: push(machine, sm_compute(machine, SM_DIFFERENCE, a, b)); break;
    case SM_MUL: push(machine, sm_compute(machine, SM_PRODUCT, a, b)); break;
    case SM_DIV:
    case SM_MOD:
    case SM_DIVMOD:
    case SM_ADD_MOD:
    case SM_SUB_MOD: divide(machine, instruction, a, b); break;
    case SM_LOAD: push(machine, sm_load(machine, a)); break;
    case SM_STORE: sm_store(machine, a, b); break;
    case SM_WRITE_CHAR: sm_write_character(machine, a); break;
    case SM_WRITE_NUMBER: sm_write_number(machine, a); break;
    case SM_WRITE_TEXT:
        sm_write_bytes(machine, program->text.items + instruction->first, instruction->count);
        break;
    case SM_READ: push(machine, sm_read_character(machine)); break;
    case SM_READ_CHAR: sm_store(machine, a, sm_read_character(machine)); break;
    case SM_READ_NUMBER: sm_store(machine, a, sm_read_number(machine, a)); break;
    case SM_JUMP: return sm_target_of(program, instruction);
    case SM_BRANCH:
        return sm_order_meets(sm_compare(a, b), instruction->condition)
                   ? sm_target_of(program, instruction)
                   : next;
    case SM_TRANSFER: return a ? place_of_line(machine, b) : next;
    case SM_REVERSED: return b ? place_of_line(machine, a) : next;
    case SM_JUMP_LINE: return place_of_line(machine, a);
    case SM_SOFT_CALL: push(machine, a); return sm_target_of(program, instruction);
    case SM_CALL:
        sm_push(machine, &machine->calls, sm_small(next));
        return sm_target_of(program, instruction);
    case SM_RETURN: return return_place(machine);
    case SM_FAIL: sm_raise(machine, instruction->fault);
    case SM_END:
    case SM_OP_COUNT: return SM_NOWHERE;
    }
    return next;
}

uint32_t sm_step(sm_machine *machine, uint32_t index)
{
    return step(machine, index);
}

void sm_interpret(sm_machine *machine, void *unused)
{
    (void)unused;
    for (uint32_t index = 0; index != SM_NOWHERE;)
        index = step(machine, index);
}
