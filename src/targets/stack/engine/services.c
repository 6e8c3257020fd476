/* What compiled code leaves to the run-time support. */
#include "targets/stack/engine/code.h"

#include "targets/stack/plain.h"
#include "targets/stack/runtime/heap.h"
#include "targets/stack/runtime/io.h"

__extension__ typedef __int128 two_words;

/* The constant m, if the instruction pops the top item and needs it only modulo m. Otherwise 0. */
static sm_value modulus_for_top(const sm_machine *machine, const sm_instruction *user)
{
    if (machine->program->options.division != SM_FLOOR || !sm_popped_count(user))
        return 0;
    if (user->op == SM_ADD_MOD || user->op == SM_SUB_MOD)
        return sm_constant_value(machine, user->modulus);
    bool divides_by_constant = user->op == SM_MOD && user->mode[1] == SM_IMMEDIATE;
    return divides_by_constant ? sm_constant_value(machine, user->operand[1]) : 0;
}

static sm_value compute(sm_machine *machine, const sm_action *action, sm_value a, sm_value b)
{
    sm_value result;
    if (sm_is_small(a | b) && sm_compute_small(action->operation, a, b, &result))
        return result;
    /* For a product that is about to be reduced, a congruent small number does as well. */
    if (sm_is_small(a | b) && action->operation == SM_PRODUCT) {
        sm_value modulus =
            modulus_for_top(machine, &machine->program->code.items[action->index + 1]);
        if (modulus > 0 && sm_is_small(modulus))
            return (sm_value)((two_words)sm_small_number(a) * b % modulus);
    }
    return sm_try_compute(machine, action->operation, a, b);
}

static void write_text(sm_machine *machine, const sm_instruction *instruction)
{
    sm_write_bytes(machine, machine->program->text.items + instruction->first, instruction->count);
}

/* Compiled code counts the step itself. */
static sm_value step(sm_machine *machine, uint32_t index, sm_value top)
{
    uint64_t steps_left = machine->steps_left;
    machine->stack.top = machine->heap.cells + sm_small_number(top);
    (void)sm_step(machine, index);
    machine->steps_left = steps_left;
    return sm_small(sm_index_of(machine, machine->stack.top));
}

sm_value sm_serve(const sm_compiled *compiled, sm_value a, sm_value b, const sm_action *action)
{
    sm_machine *machine = compiled->machine;
    machine->position = action->position;
    switch ((sm_service)action->service) {
    case SM_SERVE_COMPUTE: return compute(machine, action, a, b);
    case SM_SERVE_COMPARE: return sm_small(sm_compare(a, b));
    case SM_SERVE_LOAD: return sm_load(machine, a);
    case SM_SERVE_STORE:
        sm_note_stored(compiled->profile, b);
        sm_store(machine, a, b);
        break;
    case SM_SERVE_WRITE_CHARACTER: sm_write_character(machine, a); break;
    case SM_SERVE_WRITE_NUMBER: sm_write_number(machine, a); break;
    case SM_SERVE_WRITE_TEXT:
        write_text(machine, &machine->program->code.items[action->index]);
        break;
    case SM_SERVE_READ_CHARACTER: return sm_read_character(machine);
    case SM_SERVE_READ_NUMBER: return sm_try_read_number(machine);
    case SM_SERVE_STEP: return step(machine, action->index, a);
    }
    return 0;
}
