/* Follows a plan on a model of the stack, and writes the moves that it takes. */
#include "targets/teal/optimize/stack/scheduler.h"

static ph_arena *scratch(const teal_stacker *s)
{
    return &s->graph->scratch;
}

/* A move stands for no instruction of the input, so it is put down to the step before. */
static teal_origin last_origin(const teal_stacker *s)
{
    return s->steps.count ? PH_LAST(s->steps).source : (teal_origin){0};
}

static void add_place(teal_stacker *s, uint32_t value, bool is_reserved)
{
    teal_place place = {value, is_reserved ? TEAL_RESERVED : TEAL_WAITING, 0, false};
    if (s->flow->values.items[value].uses == 0)
        place.state = TEAL_UNWANTED;
    if (is_reserved)
        TEAL_PUSH(scratch(s), s->reserved, s->places.count);
    TEAL_PUSH(scratch(s), s->stack, s->places.count);
    TEAL_PUSH(scratch(s), s->places, place);
}

void teal_stack_move(teal_stacker *s, teal_op op, uint32_t depth)
{
    teal_step move = teal_make_move(op, depth, last_origin(s));
    if (move.op == TEAL_NOTHING)
        return;
    TEAL_PUSH(scratch(s), s->steps, move);
    s->stack.count = teal_apply_move(&move, s->stack.items, s->stack.count);
}

uint32_t teal_depth_of_place(const teal_stacker *s, uint32_t place)
{
    uint32_t depth = 0;
    while (s->stack.items[s->stack.count - 1 - depth] != place)
        depth++;
    return depth;
}

void teal_pop_unwanted(teal_stacker *s)
{
    uint32_t count = 0;
    while (count < s->stack.count && teal_place_at(s, count)->state == TEAL_UNWANTED)
        count++;
    if (count == s->stack.count && s->flow->may_leave_values)
        s->stack.count = count = 0;
    while (count--)
        teal_stack_move(s, TEAL_POP, 0);
}

static void copy(teal_stacker *s, uint32_t value)
{
    uint32_t depth = 0;
    while (teal_place_at(s, depth)->value != value)
        depth++;
    teal_step dig = teal_make_move(TEAL_DIG, depth, last_origin(s));
    TEAL_PUSH(scratch(s), s->steps, dig);
    add_place(s, value, true);
}

static void reserve(teal_stacker *s, uint32_t depth)
{
    teal_place_at(s, depth)->state = TEAL_RESERVED;
    TEAL_PUSH(scratch(s), s->reserved, s->stack.items[s->stack.count - 1 - depth]);
}

static bool takes_place(const teal_action *action, const teal_place *place)
{
    return action->takes_original && place->state == TEAL_WAITING &&
           place->value == action->subject;
}

/* The next actions come before this one in memory. Returns how many it has done. */
static uint32_t fetch(teal_stacker *s, const teal_action *action, uint32_t actions_left)
{
    uint32_t depth = action->takes_original ? 0 : s->stack.count;
    while (depth < s->stack.count && !takes_place(action, teal_place_at(s, depth)))
        depth++;
    if (depth == s->stack.count) {
        copy(s, action->subject);
        return 1;
    }
    if (action->kind == TEAL_FETCH_OUTPUT) {
        reserve(s, depth);
        return 1;
    }
    /* Operands that already lie in order stay, and what is above them goes beneath. */
    uint32_t run = 1;
    while (run <= depth && run < actions_left && (action - run)->kind == TEAL_FETCH_OPERAND &&
           takes_place(action - run, teal_place_at(s, depth - run)))
        run++;
    uint32_t above = depth + 1 - run;
    if (above < run) {
        for (uint32_t i = 0; i < above; i++)
            teal_stack_move(s, TEAL_COVER, depth);
        for (uint32_t i = run; i--;)
            reserve(s, i);
        return run;
    }
    if (depth > 1 && !teal_has_op(s->graph->program, TEAL_UNCOVER)) {
        teal_place_at(s, depth)->state = TEAL_UNWANTED;
        copy(s, action->subject);
    } else {
        teal_stack_move(s, TEAL_UNCOVER, depth);
        reserve(s, 0);
    }
    return 1;
}

/* Nested statements may have left values among the operands. */
static void clear_operands(teal_stacker *s, uint32_t count)
{
    const uint32_t *operands = s->reserved.items + s->reserved.count - count;
    for (uint32_t in_place = 0; in_place < count;) {
        if (s->stack.items[s->stack.count - 1 - in_place] == operands[count - 1 - in_place]) {
            in_place++;
            continue;
        }
        teal_stack_move(s, TEAL_UNCOVER, in_place);
        if (teal_place_at(s, 0)->state == TEAL_UNWANTED)
            teal_stack_move(s, TEAL_POP, 0);
        else
            teal_stack_move(s, TEAL_COVER, teal_depth_of_place(s, operands[0]));
    }
}

static void run(teal_stacker *s, const teal_action *action)
{
    const teal_node *node = &s->flow->nodes.items[action->subject];
    if (node->is_repeated && s->stack.count && teal_place_at(s, 0)->value == node->first_result) {
        copy(s, node->first_result);
        return;
    }
    if (node->operand_count)
        clear_operands(s, node->operand_count);
    TEAL_PUSH(scratch(s), s->steps, *node->step);
    s->stack.count -= node->operand_count;
    s->reserved.count -= node->operand_count;
    for (uint32_t i = 0; i < node->result_count; i++)
        add_place(s, node->first_result + i, action->kind == TEAL_RUN_OPERAND);
    teal_pop_unwanted(s);
}

/* Returns whether the step has been merged into the swap before it. */
static bool absorb_into_swap(const teal_stacker *s, teal_step *swap, const teal_step *step)
{
    if (teal_mirror_of(step->op) != TEAL_NOTHING) {
        *swap = *step;
        swap->op = (uint8_t)teal_mirror_of(step->op);
        return true;
    }
    if (step->op == TEAL_POP && teal_has_op(s->graph->program, TEAL_BURY)) {
        swap->op = TEAL_BURY;
        return true;
    }
    return false;
}

static void remove_swaps(teal_stacker *s)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < s->steps.count; i++) {
        const teal_step *step = &s->steps.items[i];
        teal_step *last = kept ? &s->steps.items[kept - 1] : NULL;
        bool is_in_pops = i + 1 < s->steps.count && step->op == TEAL_POP && step[1].op == TEAL_POP;
        if (last && teal_is_swap(last) && teal_is_swap(step))
            kept--;
        else if (last && teal_is_dup(last) && teal_is_swap(step))
            continue;
        else if (!last || !teal_is_swap(last) || is_in_pops || !absorb_into_swap(s, last, step))
            s->steps.items[kept++] = *step;
    }
    s->steps.count = kept;
}

void teal_follow_plan(teal_stacker *s, const teal_plan *plan)
{
    s->steps.count = s->places.count = s->stack.count = s->reserved.count = 0;
    for (uint32_t value = 0; value < s->flow->input_count; value++)
        add_place(s, value, false);
    teal_pop_unwanted(s);
    for (uint32_t left = plan->actions.count; left;) {
        const teal_action *action = &plan->actions.items[left - 1];
        if (action->kind == TEAL_FETCH_OPERAND || action->kind == TEAL_FETCH_OUTPUT) {
            left -= fetch(s, action, left);
        } else {
            run(s, action);
            left--;
        }
    }
    teal_arrange_outputs(s);
    remove_swaps(s);
}
