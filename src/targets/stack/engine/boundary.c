#include "targets/stack/engine/boundary.h"

#include "targets/stack/runtime/heap.h"

static uint32_t variable_count(const sm_compiled *compiled)
{
    return SM_FIRST_CELL + compiled->assumptions.cells.count;
}

static int64_t address_of(const sm_compiled *compiled, uint32_t variable)
{
    return compiled->assumptions.cells.addresses[variable - SM_FIRST_CELL];
}

/* The steps that compiled code may take in one go. */
static int64_t steps_lent(const sm_compiled *compiled)
{
    uint64_t left = compiled->assumptions.counts_steps ? compiled->machine->steps_left : 0;
    return left < SM_MAX_SMALL ? (int64_t)left : SM_MAX_SMALL;
}

/* Items that the stack lacks come from its margin, and go back there unused. */
static sm_value parameter_value(const sm_compiled *compiled, uint32_t inlined, uint32_t n)
{
    const sm_machine *machine = compiled->machine;
    if (n >= variable_count(compiled))
        return *(machine->stack.top - 1 - (n - variable_count(compiled)));
    if (n >= SM_FIRST_CELL)
        return machine->heap.cells[address_of(compiled, n)];
    return sm_small(n == SM_STACK_TOP   ? sm_index_of(machine, machine->stack.top)
                    : n == SM_CALLS_TOP ? sm_index_of(machine, machine->calls.top) - inlined
                                        : steps_lent(compiled));
}

static bool varies(const sm_compiled *compiled, uint32_t n)
{
    const sm_profile *profile = compiled->profile;
    if (n >= variable_count(compiled))
        return profile->items_vary;
    if (n >= SM_FIRST_CELL)
        return sm_cell_varies(profile, address_of(compiled, n));
    return n == SM_STEPS_LEFT ? compiled->assumptions.counts_steps : profile->depths_vary;
}

static void note_that_varies(const sm_compiled *compiled, uint32_t n)
{
    if (n >= variable_count(compiled))
        compiled->profile->items_vary = true;
    else if (n >= SM_FIRST_CELL)
        sm_note_varying_cell(compiled->profile, address_of(compiled, n));
    else
        compiled->profile->depths_vary = true;
}

sm_range sm_starting_range(const sm_compiled *compiled, uint32_t inlined, uint32_t n)
{
    sm_range now = sm_range_of(parameter_value(compiled, inlined, n));
    if (!varies(compiled, n) || sm_may_be_big(now))
        return now;
    return sm_covers(SM_NARROW, now) && n >= SM_FIRST_CELL ? SM_NARROW : SM_ANY_SMALL;
}

static bool calls_match(const sm_stack *stack, const sm_inlined_call *calls)
{
    /* The mark below the bottom matches no call. */
    for (const sm_value *call = stack->top - 1; calls; calls = calls->outer, call--)
        if (*call != sm_small(calls->next))
            return false;
    return true;
}

static bool fill_frame(sm_compiled *compiled, const sm_entry *entry)
{
    bool suits = true;
    for (uint32_t n = 0; n < entry->count; n++) {
        sm_value value = parameter_value(compiled, sm_inlined_depth(entry->calls), n);
        compiled->frame.items[entry->places[n]] = value;
        if (!sm_covers(entry->ranges[n], sm_range_of(value))) {
            note_that_varies(compiled, n);
            suits = false;
        }
    }
    return suits;
}

const sm_entry *sm_enter(sm_compiled *compiled, const sm_entry *entries)
{
    for (const sm_entry *entry = entries; entry; entry = entry->next)
        if (calls_match(&compiled->machine->calls, entry->calls))
            return fill_frame(compiled, entry) ? entry : NULL;
    return NULL;
}

static void set_top(sm_machine *machine, sm_stack *stack, sm_value top, int64_t change)
{
    stack->top = machine->heap.cells + (sm_small_number(top) + change);
    if (stack->top > stack->limit)
        sm_grow_stack(machine, stack);
}

uint32_t sm_leave(const sm_compiled *compiled, const sm_order *order)
{
    sm_machine *machine = compiled->machine;
    const sm_value *frame = compiled->frame.items;
    const sm_exit *exit = order->exit;
    /* If a stack cannot grow, the next instruction is as near as can be told. */
    const sm_instruction *next = &machine->program->code.items[exit->index];
    machine->position = next[next->op == SM_MARK].position;
    if (order->action.is_blamed)
        sm_note_wide(compiled->profile, order->action.index);

    set_top(machine, &machine->stack, frame[exit->places[SM_STACK_TOP]], exit->height_change);
    uint32_t inlined = sm_inlined_depth(exit->calls), variables = variable_count(compiled);
    set_top(machine, &machine->calls, frame[exit->places[SM_CALLS_TOP]], inlined);
    sm_value *slot = machine->calls.top;
    for (const sm_inlined_call *call = exit->calls; call; call = call->outer)
        *--slot = sm_small(call->next);
    slot = machine->stack.top;
    for (uint32_t n = variables; n < exit->count; n++, slot--)
        if (exit->places[n] != SM_NO_PLACE)
            slot[-1] = frame[exit->places[n]];
    for (uint32_t n = SM_FIRST_CELL; n < variables; n++) {
        sm_note_stored(compiled->profile, frame[exit->places[n]]);
        sm_store(machine, sm_small(address_of(compiled, n)), frame[exit->places[n]]);
    }
    int64_t unused = sm_small_number(frame[exit->places[SM_STEPS_LEFT]]) - exit->steps;
    machine->steps_left -= (uint64_t)(steps_lent(compiled) - unused);
    return exit->index;
}
