#include "targets/stack/reachable.h"

#include "targets/stack/faults.h"

enum { MOST_WARNINGS = 20 };

typedef struct {
    const sm_program *program;
    const bool *is_line_target;
    bool *is_reached, *is_queued;
    /* Each label joins it once. */
    sm_label *queue;
    uint32_t queued;
    bool has_computed_jump;
} search;

static void enqueue(search *work, sm_label label)
{
    if (!work->is_queued[label] && work->program->places.items[label] != SM_NOWHERE)
        work->queue[work->queued++] = label;
    work->is_queued[label] = true;
}

static void enqueue_lines(search *work)
{
    work->has_computed_jump = true;
    for (sm_label line = 0; line < work->program->line_labels; line++)
        if (!work->is_line_target || work->is_line_target[line])
            enqueue(work, line);
}

static void reach_from(search *work, uint32_t at)
{
    for (; !work->is_reached[at]; at++) {
        const sm_instruction *instruction = &work->program->code.items[at];
        work->is_reached[at] = true;
        if (sm_has_target(instruction))
            enqueue(work, instruction->label);
        else if (sm_is_computed_jump(instruction) && !work->has_computed_jump)
            enqueue_lines(work);
        if (!sm_falls_through(instruction))
            break;
    }
}

const bool *sm_find_reachable(const sm_program *program, const bool *is_line_target,
                              ph_arena *arena)
{
    search work = {.program = program,
                   .is_line_target = is_line_target,
                   .is_reached = PH_NEW_ARRAY(arena, bool, program->code.count),
                   .is_queued = PH_NEW_ARRAY(arena, bool, program->places.count),
                   .queue = PH_RAW_ARRAY(arena, sm_label, program->places.count)};
    reach_from(&work, 0);
    while (work.queued)
        reach_from(&work, program->places.items[work.queue[--work.queued]]);
    return work.is_reached;
}

/* Where the way from the start first forks or ends. Any instruction of an endless loop will do. */
static const sm_instruction *end_of_only_way(const sm_program *program)
{
    const sm_instruction *instruction = program->code.items;
    for (uint32_t left = program->code.count; left > 0; left--) {
        if (instruction->op == SM_JUMP || instruction->op == SM_CALL)
            instruction = &program->code.items[sm_target_of(program, instruction)];
        else if (!sm_is_control(instruction))
            instruction++;
        else
            break;
    }
    return instruction;
}

void sm_report_bad_source(const sm_program *program)
{
    const sm_instruction *certain = end_of_only_way(program);
    if (certain->op == SM_FAIL)
        ph_fail(program->context, certain->position, "%s", sm_fault_text(certain->fault));

    ph_arena arena = ph_arena_create(program->context);
    const bool *is_reached = sm_find_reachable(program, NULL, &arena);
    ph_position latest = PH_NO_POSITION;
    for (uint32_t at = 0, warnings = 0; at < program->code.count && warnings < MOST_WARNINGS;
         at++) {
        const sm_instruction *failure = &program->code.items[at];
        if (failure->op != SM_FAIL || !is_reached[at] || failure->position == latest)
            continue;
        ph_warn(program->context, failure->position, "a run may fail here: %s",
                sm_fault_text(failure->fault));
        latest = failure->position;
        warnings++;
    }
    ph_arena_release(&arena);
}
