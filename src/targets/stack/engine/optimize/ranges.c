/* Range analysis. Each tree is walked until its parameters' ranges stop growing, and then once
 * more to act on what is known. Along a path, tests and checks narrow the ranges of their operands;
 * a trail of the old ranges undoes that for the other side of a branch. */
#include "targets/stack/engine/optimize/intervals.h"
#include "targets/stack/engine/optimize/optimize.h"

#include <assert.h>

typedef struct {
    sm_term *term;
    sm_range range;
} earlier_range;

typedef struct {
    sm_region *region;
    const sm_tree *tree;
    PH_VECTOR(earlier_range) trail;
    bool is_final;
    /* The trees whose ranges have grown since they were walked, in order. */
    PH_VECTOR(sm_tree *) queue;
} analysis;

static sm_range range_of(const sm_term *term)
{
    return sm_is_constant_term(term) ? sm_range_of(term->value) : term->range;
}

static sm_range small_range_of(const sm_term *term)
{
    return sm_overlap(range_of(term), SM_ANY_SMALL);
}

/* Returns false if nothing is left. */
static bool narrow(analysis *state, sm_term *term, sm_range range)
{
    if (sm_is_empty(range))
        return false;
    if (!sm_is_constant_term(term)) {
        PH_PUSH(state->region->context, state->trail, (earlier_range){term, term->range});
        term->range = range;
    }
    return true;
}

static bool can_hold(sm_condition condition, const sm_term *a, const sm_term *b)
{
    return !sm_is_empty(sm_range_where(range_of(a), condition, range_of(b)));
}

static bool assume(analysis *state, sm_condition condition, sm_term *a, sm_term *b)
{
    if (a == b)
        return sm_order_meets(0, condition);
    return narrow(state, a, sm_range_where(range_of(a), condition, range_of(b))) &&
           narrow(state, b, sm_range_where(range_of(b), sm_mirror(condition), range_of(a)));
}

static void make_constant_if_single(sm_term *term)
{
    if (sm_is_single(term->range) && !term->exit) {
        term->action.code = SM_DO_CONSTANT;
        term->value = sm_small(term->range.low);
    }
}

static void visit_compute(const analysis *state, sm_term *term)
{
    sm_range a = small_range_of(term->a), b = small_range_of(term->b);
    sm_range result = sm_result_range(term->action.operation, a, b);
    if (term->action.operation == SM_PRODUCT && term->a == term->b && result.low < 0)
        result.low = 0;
    term->range = sm_overlap(result, SM_ANY_SMALL);
    if (sm_is_empty(term->range))
        term->range = SM_ANY_SMALL;
    if (state->is_final) {
        term->action.is_unsigned = a.low >= 0;
        if (sm_covers(SM_ANY_SMALL, result))
            term->exit = NULL;
        make_constant_if_single(term);
    }
}

static sm_range service_range(const sm_region *region, const sm_term *term)
{
    switch (term->action.service) {
    case SM_SERVE_LOAD: return region->assumptions.heap_values;
    case SM_SERVE_READ_CHARACTER: {
        const sm_options *options = &region->machine->program->options;
        int64_t at_end = options->eof_fails ? 0 : options->eof_value;
        return sm_hull(SM_NARROW, (sm_range){at_end, at_end});
    }
    case SM_SERVE_COMPARE:
    case SM_SERVE_STEP: return SM_ANY_SMALL;
    default: return SM_ANY_NUMBER;
    }
}

/* Uses the displacement of an x86 address for a sum that cannot overflow. */
static void fold_offset(sm_term *access)
{
    enum { LARGEST_OFFSET = 1 << 26 };
    const sm_term *sum = access->a;
    if (sum->action.code != SM_DO_COMPUTE || sum->action.operation != SM_SUM || sum->exit ||
        !sm_is_small_constant(sum->b) || sum->b->value > LARGEST_OFFSET ||
        sum->b->value < -LARGEST_OFFSET)
        return;
    access->action.offset += sm_small_number(sum->b->value);
    access->a = sum->a;
}

static bool visit_range_check(analysis *state, sm_term *check, sm_range bounds)
{
    sm_range known = range_of(check->a);
    if (state->is_final && sm_covers(bounds, known))
        check->exit = NULL;
    return narrow(state, check->a, sm_overlap(known, bounds));
}

/* Returns false if it is a check that cannot pass. */
static bool visit_term(analysis *state, sm_term *term)
{
    const sm_action *action = &term->action;
    if (state->is_final && (action->code == SM_DO_LOAD || action->code == SM_DO_STORE))
        fold_offset(term);
    switch (action->code) {
    case SM_DO_COMPUTE: visit_compute(state, term); return true;
    case SM_DO_LOAD:
        term->range = action->is_from_heap ? state->region->assumptions.heap_values
                      : state->region->assumptions.expects_bigs ? SM_ANY_NUMBER
                                                                : SM_ANY_SMALL;
        return true;
    case SM_DO_SERVICE: term->range = service_range(state->region, term); return true;
    case SM_DO_CHECK:
        if (state->is_final && !can_hold(sm_opposite(action->condition), term->a, term->b))
            term->exit = NULL;
        return assume(state, action->condition, term->a, term->b);
    case SM_DO_CHECK_SMALL: return visit_range_check(state, term, SM_ANY_SMALL);
    case SM_DO_CHECK_RANGE: return visit_range_check(state, term, action->bounds);
    default: return true;
    }
}

static void tell(analysis *state, sm_tree *tree)
{
    if (!tree->has_news)
        PH_PUSH(state->region->context, state->queue, tree);
    tree->has_news = true;
}

/* Every cycle has a jump to a tree that is not later, so widening at those is enough. */
static void pass_ranges(analysis *state, const sm_block *block)
{
    sm_tree *target = block->target;
    uint32_t count = sm_parameter_count(state->region, target);
    bool is_first = !target->ranges, goes_back = target->number <= state->tree->number;
    if (is_first)
        target->ranges = PH_RAW_ARRAY(state->region->arena, sm_range, count);
    for (uint32_t i = 0; i < count; i++) {
        sm_range added = block->arguments[i] ? range_of(block->arguments[i]) : SM_ANY_NUMBER;
        sm_range *range = &target->ranges[i];
        if (!is_first && sm_covers(*range, added))
            continue;
        *range = is_first ? added : goes_back ? sm_widen(*range, added) : sm_hull(*range, added);
        tell(state, target);
    }
}

static void visit_block(analysis *state, sm_block *block);

static bool visit_side(analysis *state, sm_block *side, sm_condition condition, sm_test test)
{
    uint32_t mark = state->trail.count;
    bool is_possible = assume(state, condition, test.a, test.b);
    if (is_possible)
        visit_block(state, side);
    while (state->trail.count > mark) {
        earlier_range earlier = PH_POP(state->trail);
        earlier.term->range = earlier.range;
    }
    return is_possible;
}

static void visit_branch(analysis *state, sm_block *block)
{
    sm_test test = block->test;
    bool first = visit_side(state, block->sides[0], test.condition, test);
    bool second = visit_side(state, block->sides[1], sm_opposite(test.condition), test);
    assert(first || second);
    if (state->is_final && first != second) {
        block->ending = SM_GOES_ON;
        block->sides[0] = block->sides[second];
    }
}

static void visit_block(analysis *state, sm_block *block)
{
    block->is_reachable = state->is_final;
    for (uint32_t i = block->first; i < block->end; i++) {
        sm_term *term = state->region->terms.items[i];
        const sm_state *exit = term->exit;
        if (!term->is_live || visit_term(state, term))
            continue;
        if (state->is_final) {
            block->end = i;
            block->ending = SM_ENDS_IN_EXIT;
            block->state = exit;
        }
        return;
    }
    if (block->ending == SM_ENDS_IN_BRANCH)
        visit_branch(state, block);
    else if (block->ending == SM_ENDS_IN_JUMP && !state->is_final)
        pass_ranges(state, block);
}

static void visit_tree(analysis *state, sm_tree *tree)
{
    state->tree = tree;
    state->trail.count = 0;
    tree->has_news = false;
    for (uint32_t i = 0; i < sm_parameter_count(state->region, tree); i++) {
        sm_term *parameter = sm_parameter(state->region, tree, i);
        if (parameter)
            parameter->range = tree->ranges[i];
        if (parameter && state->is_final)
            make_constant_if_single(parameter);
    }
    visit_block(state, sm_root_of(state->region, tree));
}

void sm_apply_ranges(sm_region *region, const sm_range *start)
{
    sm_tree **trees = region->trees.items;
    trees[0]->ranges =
        PH_COPY_ARRAY(region->arena, sm_range, start, sm_parameter_count(region, trees[0]));
    analysis state = {.region = region};
    tell(&state, trees[0]);
    for (uint32_t i = 0; i < state.queue.count; i++)
        visit_tree(&state, state.queue.items[i]);

    for (uint32_t i = 0; i < region->blocks.count; i++)
        region->blocks.items[i]->is_reachable = false;
    state.is_final = true;
    for (uint32_t i = 0; i < region->trees.count; i++)
        if (trees[i]->ranges)
            visit_tree(&state, trees[i]);
}

void sm_assume_no_ranges(sm_region *region)
{
    sm_range *ranges = PH_RAW_ARRAY(region->arena, sm_range, SM_MOST_PARAMETERS);
    for (uint32_t i = 0; i < SM_MOST_PARAMETERS; i++)
        ranges[i] = SM_ANY_NUMBER;
    for (uint32_t i = 0; i < region->trees.count; i++)
        region->trees.items[i]->ranges = ranges;
}
