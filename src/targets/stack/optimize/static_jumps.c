/* Uses what is known of ETA's addresses. */
#include "targets/stack/optimize/addresses.h"
#include "targets/stack/optimize/optimizer.h"

/* A run cannot wait for more than a few milliseconds. */
enum { EFFORT_BEFORE_RUNNING = 1 << 16 };

static bool make_static(sm_optimizer *optimizer, uint32_t at, sm_label line)
{
    sm_instruction *jump = &optimizer->program->code.items[at];
    ph_position position = jump->position;
    if (optimizer->goal == SM_FOR_WRITING || !sm_permit(optimizer, SM_PASS_STATIC_JUMPS, position))
        return false;
    sm_insert(optimizer, at, sm_unary(SM_DROP, position));
    *jump =
        jump->op == SM_TRANSFER ? sm_branch_to(line, SM_NE, position) : sm_jump_to(line, position);
    return true;
}

static const sm_instruction *first_computed_jump(const sm_program *program)
{
    for (uint32_t at = 0; at < program->code.count; at++)
        if (sm_is_computed_jump(&program->code.items[at]))
            return &program->code.items[at];
    return NULL;
}

void sm_resolve_addresses(sm_optimizer *optimizer)
{
    sm_program *program = optimizer->program;
    if (program->language != SM_ETA || !optimizer->is_on[SM_PASS_FIND_ADDRESSES])
        return;
    const sm_instruction *first = first_computed_jump(program);
    if (!first)
        return;
    uint64_t effort =
        optimizer->goal == SM_FOR_RUNNING ? EFFORT_BEFORE_RUNNING : sm_full_effort(program);
    sm_addresses found = sm_find_addresses(program, &optimizer->scratch, effort);
    if (found.obstacle) {
        ph_own_missed(optimizer->selection, &sm_passes[SM_PASS_FIND_ADDRESSES], found.position,
                      "every line keeps its mark: %s", found.obstacle);
        return;
    }
    if (!sm_permit(optimizer, SM_PASS_FIND_ADDRESSES, first->position))
        return;

    program->never_underflows = !found.may_underflow;
    for (uint32_t at = 0; at < program->code.count; at++)
        if (found.targets[at] < SM_SEVERAL_LINES && !make_static(optimizer, at, found.targets[at]))
            found.is_shared_target[found.targets[at]] = true;
    optimizer->is_line_target =
        memcpy(ph_resize(optimizer->context, NULL, program->line_labels, sizeof(bool)),
               found.is_shared_target, program->line_labels * sizeof(bool));
}
