/* What compiled code leaves to the run-time support. */
#include "targets/stack/engine/code.h"

#include "targets/stack/plain.h"
#include "targets/stack/runtime/heap.h"
#include "targets/stack/runtime/io.h"

static sm_value compute(sm_machine *machine, sm_operation operation, sm_value a, sm_value b)
{
    sm_value result;
    if (sm_is_small(a | b) && sm_compute_small(operation, a, b, &result))
        return result;
    return sm_try_compute(machine, operation, a, b);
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
    case SM_SERVE_COMPUTE: return compute(machine, action->operation, a, b);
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
