/* The opcodes that only move values: constants, the stack, frames and scratch space. The stack is
 * known to have enough values, and enough room. */
#include "targets/teal/eval/machine.h"

static void push(teal_machine *m, teal_value value)
{
    m->stack[m->height++] = value;
}

static void push_constant(teal_machine *m, const teal_constant *constant)
{
    push(m, constant->template_name ? teal_get(m, teal_template_key(constant))
                                    : teal_constant_value(constant));
}

static void push_entry(teal_machine *m, teal_type type, uint32_t entry)
{
    const teal_instruction *block = m->blocks[type];
    if (block && entry < block->count)
        push_constant(m, block->constants[entry]);
    else
        teal_reject(m, "the block in force has no such constant");
}

static bool use_constants(teal_machine *m, const teal_instruction *instruction, teal_type type)
{
    const teal_constant_ops *ops = &teal_constant_ops_of[type];
    int entry = teal_entry_read_by(instruction, type);
    if (entry >= 0) {
        push_entry(m, type, (uint32_t)entry);
    } else if (instruction->op == ops->block) {
        m->blocks[type] = instruction;
    } else if (instruction->op == ops->push || instruction->op == ops->push_many) {
        teal_constants constants = teal_constants_of(instruction);
        for (uint32_t i = 0; i < constants.count; i++)
            push_constant(m, constants.items[i]);
    } else {
        return false;
    }
    return true;
}

/* Null if the place is not below `height`. */
static teal_value *frame_place(teal_machine *m, uint32_t height)
{
    if (m->frames.count == 0) {
        teal_reject(m, "there is no frame");
        return NULL;
    }
    const teal_frame *frame = &PH_LAST(m->frames);
    int64_t offset = teal_signed_immediate(m->instruction->immediates[0]);
    int64_t index = frame->height + offset;
    if (index >= 0 && index < height && !(frame->has_proto && -offset > frame->arguments))
        return &m->stack[index];
    teal_reject(m, "the frame has no such place");
    return NULL;
}

static teal_value *chosen_slot(teal_machine *m)
{
    teal_value slot = m->stack[--m->height];
    /* No value comes of this step, but a search can try other slots there. */
    teal_derive(m, (teal_trace_step){.kind = TEAL_STEP_SLOT, .arguments = {slot}}, slot);
    bool exists =
        teal_require_below(m, slot, teal_number_value(TEAL_SLOT_COUNT), "there is no such slot");
    return exists ? &m->outcome.scratch[slot.number] : NULL;
}

static void load(teal_machine *m, const teal_value *place)
{
    if (place)
        push(m, *place);
}

static void store(teal_value *place, teal_value value)
{
    if (place)
        *place = value;
}

/* Moves the value `from` below the top to `to` below the top. */
static void shift(teal_machine *m, uint32_t from, uint32_t to)
{
    teal_value *top = &m->stack[m->height - 1], value = *(top - from);
    if (from > to)
        memmove(top - from, top - from + 1, (from - to) * sizeof value);
    else
        memmove(top - to + 1, top - to, (to - from) * sizeof value);
    *(top - to) = value;
}

bool teal_move_values(teal_machine *m)
{
    const teal_instruction *instruction = m->instruction;
    uint32_t n = instruction->immediates[0];
    teal_value top = m->stack[m->height - (m->height > 0)];
    switch (instruction->op) {
    case TEAL_POP: m->height--; break;
    case TEAL_POPN: m->height -= n; break;
    case TEAL_DUP: push(m, top); break;
    case TEAL_DIG: push(m, m->stack[m->height - 1 - n]); break;
    case TEAL_SWAP: shift(m, 0, 1); break;
    case TEAL_COVER: shift(m, 0, n); break;
    case TEAL_UNCOVER: shift(m, n, 0); break;
    case TEAL_DUP2:
        push(m, m->stack[m->height - 2]);
        push(m, top);
        break;
    case TEAL_DUPN:
        for (uint32_t i = 0; i < n; i++)
            push(m, top);
        break;
    case TEAL_BURY:
        if (n == 0)
            teal_reject(m, "a value cannot be buried in its own place");
        m->stack[--m->height - n] = top;
        break;
    case TEAL_LOAD: push(m, m->outcome.scratch[instruction->slot]); break;
    case TEAL_STORE: m->outcome.scratch[instruction->slot] = m->stack[--m->height]; break;
    case TEAL_LOADS: load(m, chosen_slot(m)); break;
    case TEAL_STORES:
        m->height--;
        store(chosen_slot(m), top);
        break;
    case TEAL_FRAME_DIG: load(m, frame_place(m, m->height)); break;
    case TEAL_FRAME_BURY: store(frame_place(m, --m->height), top); break;
    default:
        return use_constants(m, instruction, TEAL_UINT) ||
               use_constants(m, instruction, TEAL_BYTES);
    }
    return true;
}
