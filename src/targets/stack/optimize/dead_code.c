/* Removes the code that nothing reaches, and the marks that nothing goes to. */
#include "targets/stack/optimize/optimizer.h"
#include "targets/stack/reachable.h"

static void remove_dead_code(sm_optimizer *optimizer)
{
    const sm_program *program = optimizer->program;
    const bool *is_reached =
        sm_find_reachable(program, optimizer->is_line_target, &optimizer->scratch);
    /* Marks stay, since dead code that is not permitted to go may refer to them. */
    bool is_removing = false;
    for (uint32_t at = 0; at < program->code.count; at++) {
        const sm_instruction *instruction = &program->code.items[at];
        bool is_last_end = at + 1 == program->code.count && instruction->op == SM_END;
        if (is_reached[at] || instruction->op == SM_MARK || is_last_end)
            is_removing = false;
        else
            is_removing =
                is_removing || sm_permit(optimizer, SM_PASS_DEAD_CODE, instruction->position);
        if (is_removing)
            sm_remove(optimizer, at);
    }
}

static void remove_unused_marks(sm_optimizer *optimizer)
{
    const sm_program *program = optimizer->program;
    bool *is_used = PH_NEW_ARRAY(&optimizer->scratch, bool, program->places.count);
    bool has_computed_jump = false;
    for (uint32_t at = 0; at < program->code.count; at++) {
        const sm_instruction *instruction = &program->code.items[at];
        has_computed_jump |= sm_is_computed_jump(instruction);
        if (sm_has_target(instruction))
            is_used[instruction->label] = true;
    }
    for (sm_label label = 0; label < program->places.count; label++) {
        uint32_t at = program->places.items[label];
        if (at != SM_NOWHERE && !is_used[label] &&
            !(has_computed_jump && sm_may_compute_jump_to(optimizer, label)) &&
            sm_permit(optimizer, SM_PASS_UNUSED_LABELS, program->code.items[at].position))
            sm_remove(optimizer, at);
    }
}

void sm_remove_unreachable(sm_optimizer *optimizer)
{
    if (optimizer->is_on[SM_PASS_DEAD_CODE])
        remove_dead_code(optimizer);
    if (optimizer->is_on[SM_PASS_UNUSED_LABELS])
        remove_unused_marks(optimizer);
}
