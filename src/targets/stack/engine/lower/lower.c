#include "targets/stack/engine/lower/lower.h"

#include "targets/stack/engine/lower/lowerer.h"

/* The less likely side of a branch, which is lowered once the other has come to an end. */
typedef struct {
    sm_point point;
    uint32_t branch;
} deferred_side;

typedef PH_VECTOR(deferred_side) deferred_sides;

static const sm_exit *make_exit(sm_lowerer *lowerer, const sm_point *point, const sm_state *state)
{
    uint32_t count = sm_state_size(lowerer->region, point->tree, state);
    sm_exit *exit =
        ph_arena_allocate(&lowerer->compiled->arena, 1, sizeof *exit + count * sizeof(sm_place));
    *exit = (sm_exit){.index = state->index,
                      .steps = state->steps,
                      .calls = state->calls,
                      .height_change = sm_height_change(state),
                      .count = count};
    for (uint32_t n = 0; n < count; n++)
        exit->places[n] =
            sm_place_of(lowerer, point, sm_state_value(lowerer->region, point->tree, state, n));
    return exit;
}

static bool has_result(const sm_term *term)
{
    sm_action_code code = term->action.code;
    return code == SM_DO_COMPUTE || code == SM_DO_LOAD || (code == SM_DO_SERVICE && term->next_use);
}

static void lower_term(sm_lowerer *lowerer, sm_point *point, uint32_t at)
{
    sm_term *term = lowerer->region->terms.items[at];
    sm_order order = {.action = term->action, .result = SM_NO_PLACE};
    if (has_result(term))
        order.result = sm_choose_register(lowerer, point, at, &order.overwrites);
    order.a = sm_place_of(lowerer, point, term->a);
    order.b = sm_place_of(lowerer, point, term->b);
    if (term->exit)
        order.exit = make_exit(lowerer, point, term->exit);
    sm_add_order(lowerer, order);
    if (order.result != SM_NO_PLACE) {
        term->place = order.result;
        point->holders[order.result] = term;
    }
}

static void add_entry(sm_lowerer *lowerer, const sm_tree *tree)
{
    ph_arena *arena = &lowerer->compiled->arena;
    uint32_t count = sm_parameter_count(lowerer->region, tree);
    sm_entry *entry = PH_NEW(arena, sm_entry);
    *entry = (sm_entry){.index = tree->index,
                        .start = tree->start,
                        .calls = tree->calls,
                        .count = count,
                        .places = tree->places,
                        .ranges = PH_COPY_ARRAY(arena, sm_range, tree->ranges, count)};
    PH_PUSH(arena->context, lowerer->compiled->entries, entry);
}

static void choose_places(sm_lowerer *lowerer, sm_tree *tree, const sm_place *arguments)
{
    tree->places = PH_RAW_ARRAY(&lowerer->compiled->arena, sm_place,
                                sm_parameter_count(lowerer->region, tree));
    sm_place_parameters(lowerer->region, tree, arguments);
}

static sm_point start_tree(sm_lowerer *lowerer, sm_tree *tree)
{
    sm_point point = {.tree = tree, .block = sm_root_of(lowerer->region, tree)};
    tree->start = lowerer->compiled->orders.count;
    add_entry(lowerer, tree);
    sm_find_uses(lowerer->region, tree);
    sm_receive_parameters(lowerer->region, &point);
    return point;
}

/* The first jump to a tree runs straight into it. Returns whether this is the first. */
static bool lower_jump(sm_lowerer *lowerer, sm_point *point)
{
    sm_tree *target = point->block->target;
    uint32_t count = sm_parameter_count(lowerer->region, target);
    sm_place arguments[SM_MOST_PARAMETERS];
    for (uint32_t n = 0; n < count; n++)
        arguments[n] = sm_is_passed(sm_parameter(lowerer->region, target, n))
                           ? sm_place_of(lowerer, point, point->block->arguments[n])
                           : SM_NO_PLACE;
    bool is_first = !target->places;
    if (is_first)
        choose_places(lowerer, target, arguments);
    sm_add_moves(lowerer, target->places, arguments, count);
    if (is_first)
        *point = start_tree(lowerer, target);
    else
        sm_add_order(lowerer, (sm_order){.action.code = SM_DO_JUMP, .target = target->start});
    return is_first;
}

static void lower_branch(sm_lowerer *lowerer, sm_point *point, deferred_sides *deferred)
{
    const sm_block *block = point->block;
    deferred_side side = {*point, lowerer->compiled->orders.count};
    side.point.block = block->sides[1];
    PH_PUSH(lowerer->region->context, *deferred, side);
    sm_action action = {.code = SM_DO_BRANCH,
                        .condition = (uint8_t)sm_opposite(block->test.condition)};
    sm_order order = {.action = action, .a = sm_place_of(lowerer, point, block->test.a)};
    order.b = sm_place_of(lowerer, point, block->test.b);
    sm_add_order(lowerer, order);
    point->block = block->sides[0];
}

/* Returns whether the point has moved on to another block. */
static bool lower_block(sm_lowerer *lowerer, sm_point *point, deferred_sides *deferred)
{
    const sm_block *block = point->block;
    point->position = block->first_position;
    for (uint32_t i = block->first; i < block->end; i++, point->position++)
        if (lowerer->region->terms.items[i]->is_live)
            lower_term(lowerer, point, i);
    switch (block->ending) {
    case SM_ENDS_IN_BRANCH: lower_branch(lowerer, point, deferred); return true;
    case SM_GOES_ON: point->block = block->sides[0]; return true;
    case SM_ENDS_IN_JUMP: return lower_jump(lowerer, point);
    default:
        sm_add_order(lowerer, (sm_order){.action.code = SM_DO_LEAVE,
                                         .exit = make_exit(lowerer, point, block->state)});
        return false;
    }
}

/* A side that only jumps needs no visit. */
static void shorten_branches(sm_compiled *compiled)
{
    sm_order *orders = compiled->orders.items;
    for (uint32_t i = 0; i < compiled->orders.count; i++)
        if (orders[i].action.code == SM_DO_BRANCH &&
            orders[orders[i].target].action.code == SM_DO_JUMP)
            orders[i].target = orders[orders[i].target].target;
}

void sm_lower_region(sm_region *region, sm_compiled *compiled)
{
    sm_lowerer lowerer = {.region = region, .compiled = compiled};
    sm_start_frame(&lowerer);
    sm_estimate_demands(region);
    sm_place from_outside[SM_MOST_PARAMETERS];
    for (unsigned n = 0; n < SM_MOST_PARAMETERS; n++)
        from_outside[n] = SM_NO_PLACE;
    choose_places(&lowerer, region->trees.items[0], from_outside);

    deferred_sides deferred = {0};
    sm_point point = start_tree(&lowerer, region->trees.items[0]);
    for (;;) {
        if (lower_block(&lowerer, &point, &deferred))
            continue;
        if (!deferred.count)
            break;
        deferred_side side = PH_POP(deferred);
        compiled->orders.items[side.branch].target = compiled->orders.count;
        point = side.point;
    }
    shorten_branches(compiled);
}
