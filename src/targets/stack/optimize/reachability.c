/* Removes the code that nothing reaches, and the marks that nothing goes to. */
#include "targets/stack/optimize/optimizer.h"

typedef struct {
    sm_optimizer *optimizer;
    bool *is_reached, *is_queued;
    /* Each label joins it once. */
    sm_label *queue;
    uint32_t queued;
    bool has_computed_jump;
} search;

static void enqueue(search *work, sm_label label)
{
    if (!work->is_queued[label] && work->optimizer->program->places.items[label] != SM_NOWHERE)
        work->queue[work->queued++] = label;
    work->is_queued[label] = true;
}

static void enqueue_lines(search *work)
{
    work->has_computed_jump = true;
    for (sm_label line = 0; line < work->optimizer->program->line_labels; line++)
        if (sm_may_compute_jump_to(work->optimizer, line))
            enqueue(work, line);
}

static void reach_from(search *work, uint32_t at)
{
    for (; !work->is_reached[at]; at++) {
        const sm_instruction *instruction = &work->optimizer->program->code.items[at];
        work->is_reached[at] = true;
        if (sm_has_target(instruction))
            enqueue(work, instruction->label);
        else if (sm_is_computed_jump(instruction) && !work->has_computed_jump)
            enqueue_lines(work);
        if (!sm_falls_through(instruction))
            break;
    }
}

static void remove_dead_code(sm_optimizer *optimizer)
{
    const sm_program *program = optimizer->program;
    ph_arena *scratch = &optimizer->scratch;
    search work = {optimizer, PH_NEW_ARRAY(scratch, bool, program->code.count),
                   PH_NEW_ARRAY(scratch, bool, program->places.count),
                   .queue = PH_RAW_ARRAY(scratch, sm_label, program->places.count)};
    reach_from(&work, 0);
    while (work.queued)
        reach_from(&work, program->places.items[work.queue[--work.queued]]);

    /* Marks stay, since dead code that is not permitted to go may refer to them. */
    bool is_removing = false;
    for (uint32_t at = 0; at < program->code.count; at++) {
        const sm_instruction *instruction = &program->code.items[at];
        bool is_last_end = at + 1 == program->code.count && instruction->op == SM_END;
        if (work.is_reached[at] || instruction->op == SM_MARK || is_last_end)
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
