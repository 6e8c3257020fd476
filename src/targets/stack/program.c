#include "targets/stack/program.h"

sm_label sm_marked_line(const sm_program *program, sm_constant line)
{
    sm_label label =
        sm_is_inline(line) ? sm_line_label(program, sm_inline_value(line)) : SM_NOWHERE;
    return label != SM_NOWHERE && program->places.items[label] != SM_NOWHERE ? label : SM_NOWHERE;
}

sm_label sm_new_label(sm_program *program)
{
    PH_PUSH(program->context, program->places, SM_NOWHERE);
    return program->places.count - 1;
}

void sm_place_labels(sm_program *program)
{
    for (sm_label label = 0; label < program->places.count; label++)
        program->places.items[label] = SM_NOWHERE;
    for (uint32_t at = 0; at < program->code.count; at++)
        if (program->code.items[at].op == SM_MARK)
            program->places.items[program->code.items[at].label] = at;
}
