/* What the readers share. */
#ifndef PH_TARGETS_STACK_READ_READERS_H
#define PH_TARGETS_STACK_READ_READERS_H

#include "targets/stack/program.h"

void sm_read_whitespace(sm_program *program);
void sm_read_eta(sm_program *program);

static inline void sm_append(sm_program *program, sm_instruction instruction)
{
    PH_PUSH(program->context, program->code, instruction);
}

static inline void sm_append_mark(sm_program *program, sm_label label, ph_position position)
{
    program->places.items[label] = program->code.count;
    sm_append(program, (sm_instruction){.op = SM_MARK, .label = label, .position = position});
}

#endif
