/* Joins instructions into the forms that neither language has. */
#include "targets/stack/optimize/local/peephole.h"

enum { FARTHEST_CONSTANT = 8, LONGEST_RUN = 256 };

static sm_pass pass_for(sm_mode mode)
{
    return mode == SM_IMMEDIATE ? SM_PASS_IMMEDIATE_OPERANDS
           : mode == SM_COPIED  ? SM_PASS_DIRECT_OPERANDS
                                : SM_PASS_DIRECT_CELLS;
}

static bool takes_any_operand(const sm_instruction *instruction)
{
    return instruction->op >= SM_ADD && instruction->op != SM_LOAD;
}

static void take_operand(sm_instruction *user, unsigned n, const sm_instruction *push)
{
    user->mode[n] = push->mode[0];
    user->operand[n] = push->operand[0];
}

/* Makes the item that has just been pushed an operand of the instruction that pops it. */
static bool absorb_push(sm_peephole *peephole)
{
    const sm_instruction *push = sm_back(peephole, 1);
    sm_instruction user = *sm_back(peephole, 0);
    if (push->op != SM_PUSH || !takes_any_operand(&user) || !sm_popped_count(&user))
        return false;
    unsigned popped = user.mode[1] == SM_POPPED, other = 1 - popped;
    if (user.mode[other] == SM_COPIED && user.operand[other]-- == 0)
        take_operand(&user, other, push);
    take_operand(&user, popped, push);
    return sm_replace_checked(peephole, pass_for(push->mode[0]), SM_REWRITE(2, user));
}

static bool is_straight(const sm_instruction *instruction)
{
    return instruction->op != SM_MARK && instruction->op != SM_SLIDE &&
           instruction->op != SM_HALIBUT && !sm_is_control(instruction);
}

/* The same for a constant first operand, when the second is computed without looking at it. */
static bool absorb_earlier_constant(sm_peephole *peephole)
{
    sm_instruction user = *sm_back(peephole, 0);
    if (sm_popped_count(&user) != 2)
        return false;
    uint32_t distance = 1;
    for (uint32_t above = 1; above > 0; distance++) {
        const sm_instruction *between = sm_back(peephole, distance);
        if (distance == FARTHEST_CONSTANT || !is_straight(between) ||
            sm_pushed_count(between) > above)
            return false;
        above = above - sm_pushed_count(between) + sm_popped_count(between);
        if (sm_items_needed(between) > above)
            return false;
    }
    if (!sm_pushes_constant(sm_back(peephole, distance)))
        return false;
    sm_rewrite rewrite = {.width = distance + 1};
    while (--distance > 0)
        rewrite.code[rewrite.count++] = *sm_back(peephole, distance);
    take_operand(&user, 0, sm_back(peephole, rewrite.width - 1));
    rewrite.code[rewrite.count++] = user;
    return sm_replace(peephole, SM_PASS_IMMEDIATE_OPERANDS, &rewrite);
}

/* `push; swap; op` has the pushed item first. */
static bool absorb_swapped_push(sm_peephole *peephole)
{
    const sm_instruction *push = sm_back(peephole, 2);
    sm_instruction user = *sm_back(peephole, 0);
    if (sm_popped_count(&user) != 2 || !sm_is_swap(sm_back(peephole, 1)) || push->op != SM_PUSH)
        return false;
    take_operand(&user, 0, push);
    return sm_replace_checked(peephole, pass_for(push->mode[0]), SM_REWRITE(3, user));
}

static bool load_directly(sm_peephole *peephole)
{
    const sm_instruction *push = sm_back(peephole, 1);
    sm_instruction load = *sm_back(peephole, 0);
    if (push->op != SM_PUSH || load.mode[0] != SM_POPPED)
        return false;
    if (push->mode[0] == SM_IMMEDIATE)
        return sm_replace(peephole, SM_PASS_DIRECT_CELLS,
                          SM_REWRITE(2, sm_push_of(SM_CELL, push->operand[0], load.position)));
    take_operand(&load, 0, push);
    return sm_replace_checked(peephole, pass_for(push->mode[0]), SM_REWRITE(2, load));
}

static bool has_small_immediate(const sm_instruction *instruction)
{
    sm_constant constant = instruction->operand[1];
    return instruction->mode[1] == SM_IMMEDIATE && sm_is_inline(constant) && constant != INT32_MIN;
}

/* ETA adds by subtracting a negative number. */
static bool add_instead(sm_peephole *peephole)
{
    sm_instruction sum = *sm_back(peephole, 0);
    if (!has_small_immediate(&sum) || sum.operand[1] >= 0)
        return false;
    sum.op = SM_ADD;
    sum.operand[1] = -sum.operand[1];
    return sm_replace(peephole, SM_PASS_IMMEDIATE_OPERANDS, SM_REWRITE(1, sum));
}

static bool fuse_comparison(sm_peephole *peephole)
{
    const sm_instruction *branch = sm_back(peephole, 0);
    sm_instruction fused = *sm_back(peephole, 1);
    if (!sm_tests_popped_item(branch))
        return false;
    if (fused.op == SM_ADD && has_small_immediate(&fused))
        fused.operand[1] = -fused.operand[1];
    else if (fused.op != SM_SUB)
        return false;
    fused.op = SM_BRANCH;
    fused.condition = branch->condition;
    fused.label = branch->label;
    return sm_replace(peephole, SM_PASS_FUSE_COMPARISONS, SM_REWRITE(2, fused));
}

static bool fuse_modulus(sm_peephole *peephole)
{
    const sm_instruction *remainder = sm_back(peephole, 0);
    sm_instruction fused = *sm_back(peephole, 1);
    if ((fused.op != SM_ADD && fused.op != SM_SUB) || remainder->mode[0] != SM_POPPED ||
        remainder->mode[1] != SM_IMMEDIATE ||
        sm_constant_sign(&peephole->program->constants, remainder->operand[1]) <= 0)
        return false;
    fused.op = fused.op == SM_ADD ? SM_ADD_MOD : SM_SUB_MOD;
    fused.modulus = remainder->operand[1];
    return sm_replace(peephole, SM_PASS_MASKED_ARITHMETIC, SM_REWRITE(2, fused));
}

static bool reverse_transfer(sm_peephole *peephole)
{
    const sm_instruction *transfer = sm_back(peephole, 0);
    return sm_is_swap(sm_back(peephole, 1)) && sm_popped_count(transfer) == 2 &&
           sm_replace_checked(peephole, SM_PASS_REVERSED_JUMPS,
                              SM_REWRITE(2, sm_binary(SM_REVERSED, transfer->position)));
}

static bool fuse_call(sm_peephole *peephole)
{
    sm_instruction call = *sm_back(peephole, 1);
    if (!sm_pushes_constant(&call) || call.operand[0] == 0 ||
        !sm_may_compute_jump_to(peephole->optimizer,
                                sm_marked_line(peephole->program, call.operand[0])))
        return false;
    call.op = SM_SOFT_CALL;
    call.label = sm_back(peephole, 0)->label;
    return sm_replace(peephole, SM_PASS_SOFT_CALLS, SM_REWRITE(2, call));
}

/* A slide takes what there is, whereas a swap fails. */
static bool slide_instead(sm_peephole *peephole)
{
    return sm_is_swap(sm_back(peephole, 1)) && sm_depth_before(peephole, 2) >= 2 &&
           sm_replace(peephole, SM_PASS_MERGE_SLIDES,
                      SM_REWRITE(2, sm_counted(SM_SLIDE, 1, sm_back(peephole, 0)->position)));
}

static bool merge_slides(sm_peephole *peephole)
{
    sm_instruction merged = *sm_back(peephole, 1);
    if (merged.op != SM_SLIDE)
        return false;
    merged.count += sm_back(peephole, 0)->count;
    return merged.count <= SM_MAX_DEPTH &&
           sm_replace(peephole, SM_PASS_MERGE_SLIDES, SM_REWRITE(2, merged));
}

static bool fuse_operation(sm_peephole *peephole)
{
    switch (sm_back(peephole, 0)->op) {
    case SM_DROP: return slide_instead(peephole);
    case SM_SLIDE: return merge_slides(peephole);
    case SM_SUB: return add_instead(peephole);
    case SM_MOD: return fuse_modulus(peephole);
    case SM_LOAD: return load_directly(peephole);
    case SM_JUMP: return fuse_call(peephole);
    case SM_BRANCH: return fuse_comparison(peephole);
    case SM_TRANSFER: return reverse_transfer(peephole);
    default: return false;
    }
}

static bool fuse(sm_peephole *peephole)
{
    return fuse_operation(peephole) || absorb_push(peephole) || absorb_swapped_push(peephole) ||
           absorb_earlier_constant(peephole) || sm_merge_depth_check(peephole);
}

void sm_fuse(sm_optimizer *optimizer)
{
    sm_run_peephole(optimizer, fuse);
}

/* The run that is growing is always the last of the program's. */
static bool extend_run(sm_peephole *peephole)
{
    sm_program *program = peephole->program;
    const sm_instruction *push = sm_back(peephole, 0);
    sm_instruction run = *sm_back(peephole, 1);
    if (!sm_pushes_constant(push))
        return false;
    if (sm_pushes_constant(&run)) {
        PH_PUSH(program->context, program->runs, run.operand[0]);
        run = (sm_instruction){SM_PUSH_MANY, .first = program->runs.count - 1, .count = 1,
                               .position = run.position};
    } else if (run.op != SM_PUSH_MANY || run.count == LONGEST_RUN) {
        return false;
    }
    PH_PUSH(program->context, program->runs, push->operand[0]);
    run.count++;
    return sm_replace(peephole, SM_PASS_MERGE_CONSTANTS, SM_REWRITE(2, run));
}

/* Neither language can push a run, but a copy is shorter than a repeated literal. */
static bool copy_repeated_constant(sm_peephole *peephole)
{
    const sm_instruction *push = sm_back(peephole, 0);
    if (!sm_pushes_constant(push))
        return false;
    for (uint32_t depth = 0; depth < FARTHEST_CONSTANT; depth++) {
        const sm_instruction *earlier = sm_back(peephole, depth + 1);
        if (earlier->op != SM_PUSH)
            return false;
        if (sm_pushes_constant(earlier) && earlier->operand[0] == push->operand[0])
            return sm_replace(peephole, SM_PASS_MERGE_CONSTANTS,
                              SM_REWRITE(1, sm_push_of(SM_COPIED, (int32_t)depth, push->position)));
    }
    return false;
}

void sm_merge_constants(sm_optimizer *optimizer)
{
    sm_run_peephole(optimizer,
                    optimizer->goal == SM_FOR_WRITING ? copy_repeated_constant : extend_run);
}
