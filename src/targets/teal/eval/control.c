/* Branches, subroutines and the end. */
#include "targets/teal/eval/machine.h"

static void note_decision(teal_machine *m, uint32_t way, teal_value condition, uint32_t case_count)
{
    teal_trace *trace = m->settings.trace;
    if (!trace)
        return;
    teal_decision decision = {.at = m->at, .way = way, .condition = condition};
    if (case_count) {
        decision.cases = PH_COPY_ARRAY(&m->arena, teal_value, m->stack + m->height, case_count);
        teal_charge_memory(m, case_count * sizeof(teal_value));
    }
    PH_PUSH(m->arena.context, trace->decisions, decision);
}

static teal_value take_condition(teal_machine *m)
{
    teal_value condition = m->stack[--m->height];
    note_decision(m, condition.number != 0, condition, 0);
    return condition;
}

static void choose_case(teal_machine *m, const teal_instruction *instruction)
{
    teal_value subject = m->stack[--m->height];
    uint32_t count = instruction->count, way = 0;
    if (instruction->op == TEAL_MATCH) {
        m->height -= count;
        while (way < count && !teal_same_value(m->stack[m->height + way], subject))
            way++;
    } else {
        way = subject.number < count ? (uint32_t)subject.number : count;
    }
    note_decision(m, way, subject, instruction->op == TEAL_MATCH ? count : 0);
    if (way < count)
        m->next = m->places[instruction->labels[way]];
}

static void declare_frame(teal_machine *m, const teal_instruction *proto)
{
    if (!m->is_just_called || m->height < proto->immediates[0]) {
        teal_reject(m, m->is_just_called ? "the stack has too few arguments"
                                         : "only callsub may lead here");
        return;
    }
    teal_frame *frame = &PH_LAST(m->frames);
    frame->has_proto = true;
    frame->arguments = proto->immediates[0];
    frame->results = proto->immediates[1];
}

/* After `proto`, the results are the values at the bottom of the frame. */
static void leave_subroutine(teal_machine *m)
{
    if (m->frames.count == 0) {
        teal_reject(m, "there is no call to return from");
        return;
    }
    teal_frame frame = PH_POP(m->frames);
    m->next = frame.return_to;
    if (!frame.has_proto)
        return;
    if (m->height < frame.height + frame.results) {
        teal_reject(m, "the frame has too few results");
        return;
    }
    uint32_t start = frame.height - frame.arguments;
    memmove(m->stack + start, m->stack + frame.height, frame.results * sizeof m->stack[0]);
    m->height = start + frame.results;
}

void teal_finish(teal_machine *m, teal_value result)
{
    teal_hint hint = {.kind = TEAL_HINT_TYPE, .culprit = result};
    if (teal_require(m, !result.bytes, "the result is bytes, not a number", hint))
        teal_require_true(m, result, "the result is 0");
}

bool teal_transfer_control(teal_machine *m)
{
    const teal_instruction *instruction = m->instruction;
    switch (instruction->op) {
    case TEAL_ERR: teal_reject(m, "the program failed"); break;
    case TEAL_ASSERT: teal_require_true(m, take_condition(m), "the assertion failed"); break;
    case TEAL_B: m->next = m->places[instruction->label]; break;
    case TEAL_BZ:
    case TEAL_BNZ:
        if ((take_condition(m).number != 0) == (instruction->op == TEAL_BNZ))
            m->next = m->places[instruction->label];
        break;
    case TEAL_SWITCH:
    case TEAL_MATCH: choose_case(m, instruction); break;
    case TEAL_CALLSUB:
        PH_PUSH(m->arena.context, m->frames,
                (teal_frame){.return_to = m->next, .height = m->height});
        m->next = m->places[instruction->label];
        break;
    case TEAL_PROTO: declare_frame(m, instruction); break;
    case TEAL_RETSUB: leave_subroutine(m); break;
    case TEAL_RETURN:
        m->stack[0] = take_condition(m);
        m->height = 1;
        m->next = m->assembly.code.count;
        teal_finish(m, m->stack[0]);
        break;
    default: return false;
    }
    return true;
}
