/* Shortens the ways that static jumps take. */
#include "targets/stack/optimize/optimizer.h"

/* A cycle of jumps never ends, and a longer chain is left to the next round. */
enum { MOST_HOPS = 32 };

typedef struct {
    sm_optimizer *optimizer;
    sm_instruction *code;
    /* For each label that was there at the start: the first instruction after its run of marks,
     * and the first label of that run. */
    uint32_t *landing;
    sm_label *leader;
    /* Where to go on after a branch at the label's landing, once something has asked. */
    sm_label *after_branch;
} jumps;

static void survey_marks(jumps *work)
{
    const sm_program *program = work->optimizer->program;
    ph_arena *scratch = &work->optimizer->scratch;
    work->landing = PH_RAW_ARRAY(scratch, uint32_t, program->places.count);
    work->leader = PH_RAW_ARRAY(scratch, sm_label, program->places.count);
    work->after_branch = PH_RAW_ARRAY(scratch, sm_label, program->places.count);
    for (uint32_t at = 0; at < program->code.count; at++) {
        uint32_t first = at;
        while (work->code[at].op == SM_MARK)
            at++;
        for (uint32_t mark = first; mark < at; mark++) {
            sm_label label = work->code[mark].label;
            work->landing[label] = at;
            work->leader[label] = work->code[first].label;
            work->after_branch[label] = SM_NOWHERE;
        }
    }
}

/* One that joins up a literal of ETA's that spans lines costs nothing in the source. */
static bool is_free(const jumps *work, const sm_instruction *jump)
{
    return work->optimizer->goal == SM_FOR_WRITING && jump->position == PH_NO_POSITION;
}

static void thread(jumps *work, sm_instruction *jump)
{
    sm_label label = jump->label;
    for (unsigned hop = 0; hop < MOST_HOPS; hop++) {
        const sm_instruction *next = &work->code[work->landing[label]];
        if (next->op != SM_JUMP || is_free(work, next))
            break;
        label = next->label;
    }
    const sm_instruction *next = &work->code[work->landing[label]];
    if (jump->op == SM_JUMP && (next->op == SM_END || next->op == SM_RETURN)) {
        if (sm_permit(work->optimizer, SM_PASS_THREAD_JUMPS, jump->position))
            *jump = *next;
    } else if (work->leader[label] != jump->label && (next->op != SM_JUMP || is_free(work, next)) &&
               sm_permit(work->optimizer, SM_PASS_THREAD_JUMPS, jump->position)) {
        jump->label = work->leader[label];
    }
}

/* Whether control that falls out of the instruction at `at` comes to `label` at once. */
static bool is_next(const jumps *work, uint32_t at, sm_label label)
{
    const sm_instruction *next = &work->code[at + 1];
    return next->op == SM_MARK && work->landing[next->label] == work->landing[label];
}

static bool remove_jump_to_next(jumps *work, uint32_t at)
{
    sm_instruction *jump = &work->code[at];
    if (jump->op == SM_CALL || at + 1 == work->optimizer->program->code.count ||
        !is_next(work, at, jump->label))
        return false;
    sm_instruction drop = sm_unary(SM_DROP, jump->position);
    if ((jump->op == SM_BRANCH && sm_judge(work->optimizer, &drop, 1, jump, 1) == SM_WORSE) ||
        !sm_permit(work->optimizer, SM_PASS_JUMP_TO_NEXT, jump->position))
        return false;
    if (jump->op == SM_BRANCH)
        *jump = drop;
    else
        sm_remove(work->optimizer, at);
    return true;
}

static void invert_branch(jumps *work, uint32_t at)
{
    sm_instruction *branch = &work->code[at];
    if (branch->op != SM_BRANCH || branch[1].op != SM_JUMP ||
        at + 2 == work->optimizer->program->code.count || !is_next(work, at + 1, branch->label))
        return;
    sm_instruction inverted = *branch;
    inverted.condition = (uint8_t)sm_opposite(branch->condition);
    inverted.label = branch[1].label;
    if (sm_judge(work->optimizer, &inverted, 1, branch, 2) == SM_WORSE ||
        !sm_permit(work->optimizer, SM_PASS_INVERT_BRANCHES, branch->position))
        return;
    *branch = inverted;
    sm_remove(work->optimizer, at + 1);
}

static sm_label label_after_branch(jumps *work, sm_label label)
{
    sm_label *after = &work->after_branch[work->leader[label]];
    uint32_t at = work->landing[label] + 1;
    if (*after == SM_NOWHERE)
        *after = work->code[at].op == SM_MARK ? work->code[at].label
                                              : sm_insert_label(work->optimizer, at);
    return *after;
}

/* Compilers make a comparison's 0 or 1 on two paths, and then test it where they meet. */
static void thread_constant(jumps *work, uint32_t at)
{
    sm_optimizer *optimizer = work->optimizer;
    sm_instruction *push = &work->code[at];
    const sm_instruction *next = push + 1;
    if (next->op != SM_JUMP && (next->op != SM_MARK || optimizer->goal == SM_FOR_WRITING))
        return;
    const sm_instruction *branch = &work->code[work->landing[next->label]];
    if (branch->op != SM_BRANCH || !sm_permit(optimizer, SM_PASS_THREAD_JUMPS, push->position))
        return;
    int sign = sm_constant_sign(&optimizer->program->constants, push->operand[0]);
    *push =
        sm_jump_to(sm_order_meets(sign, branch->condition) ? branch->label
                                                           : label_after_branch(work, next->label),
                   push->position);
    if (next->op == SM_JUMP)
        sm_remove(optimizer, at + 1);
}

void sm_simplify_jumps(sm_optimizer *optimizer)
{
    const sm_program *program = optimizer->program;
    jumps work = {.optimizer = optimizer, .code = program->code.items};
    survey_marks(&work);
    for (uint32_t at = 0; at < program->code.count; at++) {
        if (!sm_has_target(&work.code[at]) || remove_jump_to_next(&work, at) ||
            is_free(&work, &work.code[at]))
            continue;
        invert_branch(&work, at);
        thread(&work, &work.code[at]);
    }
    /* This comes last, since its new labels are not surveyed. ETA has no lines to give them. */
    if (optimizer->goal == SM_FOR_WRITING && program->language == SM_ETA)
        return;
    for (uint32_t at = 0; at < program->code.count; at++)
        if (sm_pushes_constant(&work.code[at]))
            thread_constant(&work, at);
}
