/* Jumps and tests that constants decide. */
#include "targets/stack/optimize/local/peephole.h"

static bool fold_branch(sm_peephole *peephole)
{
    const sm_instruction *branch = sm_back(peephole, 0), *push = sm_back(peephole, 1);
    if (!sm_pushes_constant(push))
        return false;
    int sign = sm_constant_sign(&peephole->program->constants, push->operand[0]);
    if (!sm_order_meets(sign, branch->condition))
        return sm_replace(peephole, SM_PASS_CONSTANT_BRANCHES, SM_DELETION(2));
    return sm_replace(peephole, SM_PASS_CONSTANT_BRANCHES,
                      SM_REWRITE(2, sm_jump_to(branch->label, branch->position)));
}

static bool fold_address(sm_peephole *peephole)
{
    const sm_instruction *jump = sm_back(peephole, 0), *push = sm_back(peephole, 1);
    if (!sm_pushes_constant(push))
        return false;
    sm_label label = sm_marked_line(peephole->program, push->operand[0]);
    if (label == SM_NOWHERE)
        return false;
    sm_instruction fixed = jump->op == SM_JUMP_LINE ? sm_jump_to(label, jump->position)
                                                    : sm_branch_to(label, SM_NE, jump->position);
    return sm_replace(peephole, SM_PASS_CONSTANT_TRANSFER, SM_REWRITE(2, fixed));
}

/* A constant condition, and an address that is fetched from under it: ETA's return and drop. */
static bool fold_condition(sm_peephole *peephole)
{
    const sm_instruction *condition = sm_back(peephole, 2);
    if (!sm_pushes_constant(condition))
        return false;
    sm_instruction fetch = *sm_back(peephole, 1);
    if (fetch.op == SM_MOVE)
        fetch.count--;
    else if (fetch.op == SM_PUSH && fetch.mode[0] == SM_COPIED && fetch.operand[0] > 0)
        fetch.operand[0]--;
    else if (!sm_pushes_constant(&fetch))
        return false;

    sm_instruction rest =
        sm_unary(condition->operand[0] ? SM_JUMP_LINE : SM_DROP, sm_back(peephole, 0)->position);
    bool is_on_top = fetch.op == SM_MOVE && fetch.count == 0;
    return sm_replace_checked(peephole, SM_PASS_CONSTANT_BRANCHES,
                              is_on_top ? SM_REWRITE(3, rest) : SM_REWRITE(3, fetch, rest));
}

bool sm_rewrite_control(sm_peephole *peephole)
{
    switch (sm_back(peephole, 0)->op) {
    case SM_BRANCH: return fold_branch(peephole);
    case SM_JUMP_LINE: return fold_address(peephole);
    case SM_TRANSFER: return fold_address(peephole) || fold_condition(peephole);
    default: return false;
    }
}
