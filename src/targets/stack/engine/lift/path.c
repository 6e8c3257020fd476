/* The state along a path, and the checks that leave with it. */
#include "targets/stack/engine/lift/lifter.h"

const sm_state *sm_save_state(sm_lifter *lifter, sm_path *path)
{
    if (path->saved)
        return path->saved;
    sm_region *region = lifter->region;
    if (!path->saved_variables)
        path->saved_variables =
            PH_COPY_ARRAY(region->arena, sm_term *, path->variables, region->variable_count);
    uint32_t untouched = SM_WINDOW - path->reach, count = path->item_count - untouched;
    sm_state *state = PH_RAW_ARRAY(region->arena, sm_state, 1);
    *state =
        (sm_state){.index = path->index,
                   .steps = path->steps,
                   .calls = path->calls,
                   .variables = path->saved_variables,
                   .items = PH_COPY_ARRAY(region->arena, sm_term *, path->items + untouched, count),
                   .item_count = count,
                   .reach = path->reach};
    return path->saved = state;
}

sm_term *sm_emit(sm_lifter *lifter, sm_path *path, sm_action action, sm_term *a, sm_term *b)
{
    action.index = path->index;
    action.position = sm_current(lifter, path)->position;
    return sm_append_term(lifter->region, path->block, action, a, b);
}

sm_term *sm_emit_service(sm_lifter *lifter, sm_path *path, sm_service service, sm_term *a,
                         sm_term *b)
{
    return sm_emit(lifter, path, (sm_action){.code = SM_DO_SERVICE, .service = (uint8_t)service}, a,
                   b);
}

sm_term *sm_emit_load(sm_lifter *lifter, sm_path *path, sm_term *address, int64_t offset)
{
    sm_term *term =
        sm_emit(lifter, path, (sm_action){.code = SM_DO_LOAD, .offset = offset}, address, NULL);
    term->is_small = !lifter->region->assumptions.expects_bigs;
    return term;
}

sm_term *sm_emit_offset(sm_region *region, sm_block *block, sm_term *base, int64_t offset)
{
    if (!offset)
        return base;
    sm_action add = {.code = SM_DO_COMPUTE, .operation = SM_SUM};
    return sm_append_term(region, block, add, base, sm_number_term(region, offset));
}

static sm_term *emit_check(sm_lifter *lifter, sm_path *path, sm_action action, sm_term *a,
                           sm_term *b)
{
    sm_term *check = sm_emit(lifter, path, action, a, b);
    check->exit = sm_save_state(lifter, path);
    return check;
}

sm_term *sm_check(sm_lifter *lifter, sm_path *path, sm_test test)
{
    sm_action action = {.code = SM_DO_CHECK, .condition = (uint8_t)test.condition};
    return emit_check(lifter, path, action, test.a, test.b);
}

void sm_check_small(sm_lifter *lifter, sm_path *path, sm_term *term)
{
    if (!term->is_small)
        emit_check(lifter, path, (sm_action){.code = SM_DO_CHECK_SMALL, .is_blamed = true}, term,
                   NULL);
}

void sm_check_range(sm_lifter *lifter, sm_path *path, sm_term *term, sm_range bounds)
{
    if (sm_is_constant_term(term) && sm_covers(bounds, sm_range_of(term->value)))
        return;
    sm_check_small(lifter, path, term);
    emit_check(lifter, path, (sm_action){.code = SM_DO_CHECK_RANGE, .bounds = bounds}, term, NULL);
}

void sm_check_depth(sm_lifter *lifter, sm_path *path, uint32_t count)
{
    int64_t depth = (int64_t)count + SM_WINDOW - path->item_count;
    if (depth > path->checked_depth) {
        const sm_machine *machine = lifter->region->machine;
        sm_term *least =
            sm_number_term(lifter->region, sm_index_of(machine, machine->stack.bottom) + depth);
        /* Leaving early is always right, so one check can stand for those that follow it. */
        if (path->depth_check)
            path->depth_check->b = least;
        else
            path->depth_check =
                sm_check(lifter, path, (sm_test){SM_GE, path->variables[SM_STACK_TOP], least});
        path->checked_depth = depth;
    }
    for (; path->reach < depth && path->reach < SM_WINDOW; path->reach++) {
        sm_term *item =
            sm_emit_load(lifter, path, path->variables[SM_STACK_TOP], -1 - (int64_t)path->reach);
        item->is_item = true;
        path->items[SM_WINDOW - 1 - path->reach] = item;
    }
}

sm_term *sm_peek(sm_lifter *lifter, sm_path *path, uint32_t depth)
{
    sm_check_depth(lifter, path, depth + 1);
    if (depth >= path->item_count)
        return sm_emit_load(lifter, path, path->variables[SM_STACK_TOP],
                            (int64_t)path->item_count - SM_WINDOW - 1 - depth);
    sm_term *item = path->items[path->item_count - 1 - depth];
    if (item->is_item)
        path->items_read |= 1U << (-1 - item->action.offset);
    return item;
}

sm_term *sm_constant_on_top(const sm_path *path)
{
    sm_term *top = path->items[path->item_count - 1];
    return top && sm_is_small_constant(top) ? top : NULL;
}

void sm_push_term(sm_path *path, sm_term *term)
{
    path->items[path->item_count++] = term;
    path->saved = NULL;
}

void sm_set_variable(sm_path *path, uint32_t variable, sm_term *term)
{
    path->variables[variable] = term;
    path->saved_variables = NULL;
    path->saved = NULL;
}

void sm_finish_instruction(const sm_lifter *lifter, sm_path *path, uint32_t next)
{
    const sm_instruction *instruction = sm_current(lifter, path);
    path->item_count -= sm_popped_count(instruction);
    path->steps += lifter->region->assumptions.counts_steps && sm_is_step(instruction);
    path->came_back = next <= path->index && instruction->op != SM_RETURN;
    path->index = next;
    path->has_begun = true;
    path->saved = NULL;
}
