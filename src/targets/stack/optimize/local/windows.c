/* Applies the rules about windows of stack code. */
#include "ir/constant.h"
#include "targets/stack/optimize/local/core.h"
#include "targets/stack/optimize/local/peephole.h"

static ph_stack_instruction stack_move(ph_stack_op op, uint32_t number)
{
    if (number > PH_MAX_STACK_NUMBER)
        return (ph_stack_instruction){.kind = PH_WINDOW_OTHER};
    return (ph_stack_instruction){PH_WINDOW_MOVE, (uint8_t)op, .number = (uint8_t)number};
}

/* Divisions are left out, since a rule would not say whose position a failure has. */
static ph_stack_instruction lift(sm_optimizer *optimizer, const sm_instruction *instruction)
{
    uint32_t depth = (uint32_t)instruction->operand[0];
    switch (instruction->op) {
    case SM_PUSH:
        if (sm_pushes_constant(instruction)) {
            ph_value *pushed = sm_lift_constant(optimizer, instruction->operand[0]);
            return (ph_stack_instruction){pushed ? PH_WINDOW_MOVE : PH_WINDOW_OTHER, PH_STACK_PUSH,
                                          .pushed = pushed};
        }
        return stack_move(depth ? PH_STACK_DIG : PH_STACK_DUP, depth);
    case SM_DROP: return stack_move(PH_STACK_POP, 0);
    case SM_MOVE:
        return sm_is_swap(instruction) ? stack_move(PH_STACK_SWAP, 0)
                                       : stack_move(PH_STACK_UNCOVER, instruction->count);
    case SM_ADD:
    case SM_SUB:
    case SM_MUL:
        return (ph_stack_instruction){PH_WINDOW_OPERATOR, .code = (uint8_t)sm_core_operator(
                                                              optimizer->program, instruction->op)};
    default: return (ph_stack_instruction){.kind = PH_WINDOW_OTHER};
    }
}

static bool lower(sm_optimizer *optimizer, const ph_stack_instruction *from, ph_position position,
                  sm_instruction *to)
{
    if (from->kind == PH_WINDOW_OPERATOR) {
        *to = sm_binary(sm_machine_operator(optimizer->program, from->code), position);
        return to->op <= SM_MUL;
    }
    switch (from->code) {
    case PH_STACK_PUSH:
        *to = sm_push_of(SM_IMMEDIATE, sm_lower_constant(optimizer, from->pushed), position);
        return true;
    case PH_STACK_POP: *to = sm_unary(SM_DROP, position); return true;
    case PH_STACK_DUP: *to = sm_push_of(SM_COPIED, 0, position); return true;
    case PH_STACK_DIG: *to = sm_push_of(SM_COPIED, from->number, position); return true;
    case PH_STACK_SWAP: *to = sm_counted(SM_MOVE, 1, position); return true;
    case PH_STACK_UNCOVER: *to = sm_counted(SM_MOVE, from->number, position); return to->count > 0;
    default: return false;
    }
}

static bool apply_window(sm_peephole *peephole, const ph_window *window)
{
    sm_optimizer *optimizer = peephole->optimizer;
    ph_position position = sm_back(peephole, 0)->position;
    sm_rewrite rewrite = {.width = window->matched, .count = window->count};
    for (unsigned n = 0; n < window->count; n++)
        if (!lower(optimizer, &window->result[n], position, &rewrite.code[n]))
            return false;
    if (!sm_keep_underflow(peephole, &rewrite) ||
        sm_judge_rewrite(peephole, &rewrite) != SM_BETTER ||
        !ph_permit_rule(optimizer->selection, window->rule, position))
        return false;
    optimizer->rewrites++;
    sm_apply(peephole, &rewrite);
    return true;
}

bool sm_apply_window_rules(sm_peephole *peephole)
{
    sm_optimizer *optimizer = peephole->optimizer;
    if (!optimizer->is_on[SM_PASS_SIMPLIFY])
        return false;
    const ph_window_matcher *matcher = &sm_core_of(optimizer)->windows;
    /* sm_keep_underflow() checks whatever depth a rule asks for. */
    ph_stack_facts facts = {.least_depth = UINT32_MAX, .integers = UINT64_MAX};
    ph_stack_instruction lifted[SM_WIDEST_WINDOW];
    for (uint32_t width = 1; width <= matcher->longest && width <= SM_WIDEST_WINDOW; width++) {
        ph_stack_instruction *start = lifted + SM_WIDEST_WINDOW - width;
        *start = lift(optimizer, sm_back(peephole, width - 1));
        if (start->kind == PH_WINDOW_OTHER)
            return false;
        ph_window window;
        window.next = 0;
        while (ph_match_window(matcher, start, width, facts, &window))
            if (window.matched == width && apply_window(peephole, &window))
                return true;
    }
    return false;
}
