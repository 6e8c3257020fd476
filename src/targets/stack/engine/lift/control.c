/* Lifts jumps, branches, calls and returns. One whose target is computed becomes a search among the
 * targets that it was seen to have. */
#include "targets/stack/engine/lift/lifter.h"

#include <stdlib.h>

/* How a path goes on after a branch. It lifts all the rest. */
typedef struct side {
    void (*lift)(sm_lifter *lifter, sm_path *path, const struct side *side);
    /* How often it was taken; 0 if it leaves the region. */
    uint64_t weight;
    uint32_t next;
    /* For a search: what is looked for, among which cases, and how many were tried alone. */
    sm_term *key;
    sm_case *cases;
    uint32_t case_count, tried;
} side;

static void lift_side(sm_lifter *lifter, sm_path *path, const side *taken, const side *other)
{
    float share = (float)(taken->weight + 1) / (float)(taken->weight + other->weight + 2);
    sm_block *block = path->block = sm_open_block(lifter, path->block->likelihood * share);
    if (other->weight || !taken->weight)
        path->depth_check = NULL;
    taken->lift(lifter, path, taken);
    block->is_open = false;
}

static void branch(sm_lifter *lifter, sm_path *path, sm_test test, const side *yes, const side *no)
{
    if (no->weight > yes->weight) {
        test.condition = sm_opposite(test.condition);
        branch(lifter, path, test, no, yes);
        return;
    }
    sm_region *region = lifter->region;
    sm_block *block = path->block;
    block->ending = SM_ENDS_IN_BRANCH;
    block->test = test;
    sm_path other = *path;
    uint32_t first = region->blocks.count;
    lift_side(lifter, path, yes, no);
    uint32_t second = region->blocks.count;
    lift_side(lifter, &other, no, yes);
    block->sides[0] = region->blocks.items[first];
    block->sides[1] = region->blocks.items[second];
}

static void go_on(sm_lifter *lifter, sm_path *path, const side *taken)
{
    sm_finish_instruction(lifter, path, taken->next);
    sm_lift_path(lifter, path);
}

/* The profile counts instructions, not edges. So a side that other code leads to as well is given
 * the runs of the branch that the other side does not account for. */
static side side_at(const sm_lifter *lifter, const sm_path *path, uint32_t next, uint32_t other)
{
    const uint32_t *counts = lifter->survey->profile->counts;
    const sm_survey_note *notes = lifter->survey->notes;
    uint32_t left = counts[path->index];
    if (other != SM_NOWHERE && notes[next].arrivals > notes[other].arrivals)
        left -= counts[other] < left ? counts[other] : left;
    uint64_t count = counts[next] < left ? counts[next] : left;
    return (side){.lift = go_on, .weight = notes[next].arrivals ? count + 1 : 0, .next = next};
}

static uint32_t place_of_case(const sm_lifter *lifter, const sm_path *path, sm_value value)
{
    const sm_instruction *instruction = sm_current(lifter, path);
    if (instruction->op == SM_RETURN)
        return (uint32_t)sm_small_number(value);
    if (instruction->op == SM_JUMP)
        return sm_target_of(lifter->program, instruction);
    return sm_place_of_line(lifter->program, value);
}

static void take_case(sm_lifter *lifter, sm_path *path, const side *search)
{
    sm_region *region = lifter->region;
    sm_value value = search->cases[0].value;
    sm_op op = sm_current(lifter, path)->op;
    lifter->tree_size++;
    sm_finish_instruction(lifter, path, place_of_case(lifter, path, value));
    if (op == SM_RETURN)
        sm_set_variable(path, SM_CALLS_TOP,
                        sm_emit_offset(region, path->block, path->variables[SM_CALLS_TOP], -1));
    else if (op == SM_JUMP) /* the program's own search then folds away */
        path->items[path->item_count - 1] = sm_constant_term(region, value);
    sm_lift_path(lifter, path);
}

static side part_of(const side *search, uint32_t first, uint32_t count)
{
    side part = *search;
    part.cases += first;
    part.case_count = count;
    part.weight = 0;
    for (uint32_t i = 0; i < count; i++)
        part.weight += part.cases[i].count;
    return part;
}

/* Tests for one case alone if it is common enough. Returns whether it did. */
static bool try_commonest(sm_lifter *lifter, sm_path *path, const side *search)
{
    enum { MOST_TRIED = 3 };
    sm_case *cases = search->cases, *commonest = cases;
    for (uint32_t i = 1; i < search->case_count; i++)
        if (cases[i].count > commonest->count)
            commonest = &cases[i];
    if (search->tried == MOST_TRIED || 3 * (uint64_t)commonest->count < search->weight)
        return false;
    sm_case chosen = *commonest;
    memmove(cases + 1, cases, (size_t)(commonest - cases) * sizeof *cases);
    cases[0] = chosen;
    side found = part_of(search, 0, 1), rest = part_of(search, 1, search->case_count - 1);
    found.lift = take_case;
    rest.tried++;
    sm_test test = {SM_EQ, search->key, sm_constant_term(lifter->region, chosen.value)};
    branch(lifter, path, test, &found, &rest);
    return true;
}

/* Splits by weight, but leaves a quarter of the cases on either side. */
static void split_cases(sm_lifter *lifter, sm_path *path, const side *search)
{
    uint32_t count = search->case_count, least = (count + 3) / 4, middle = 0;
    for (uint64_t below = 0;
         middle < least || (middle < count - least && 2 * below < search->weight); middle++)
        below += search->cases[middle].count;
    side low = part_of(search, 0, middle), high = part_of(search, middle, count - middle);
    sm_test test = {SM_LT, search->key, sm_constant_term(lifter->region, high.cases[0].value)};
    branch(lifter, path, test, &low, &high);
}

/* The cases are in order of value. */
static void search_cases(sm_lifter *lifter, sm_path *path, const side *search)
{
    if (search->case_count == 0) {
        sm_end_in_exit(lifter, path);
    } else if (search->case_count == 1) {
        sm_term *only = sm_constant_term(lifter->region, search->cases[0].value);
        if (only != search->key)
            sm_check(lifter, path, (sm_test){SM_EQ, search->key, only});
        take_case(lifter, path, search);
    } else if (!try_commonest(lifter, path, search)) {
        split_cases(lifter, path, search);
    }
}

static int by_value(const void *left, const void *right)
{
    sm_value a = ((const sm_case *)left)->value, b = ((const sm_case *)right)->value;
    return (a > b) - (a < b);
}

static bool is_in_region(const sm_lifter *lifter, const sm_path *path, sm_value value)
{
    uint32_t place = place_of_case(lifter, path, value);
    if (place == SM_NOWHERE || !lifter->survey->notes[place].arrivals)
        return false;
    return sm_current(lifter, path)->op != SM_RETURN || !sm_is_inlined(lifter->survey, place - 1);
}

static side search_for(sm_lifter *lifter, const sm_path *path, sm_term *key)
{
    const sm_site *site = sm_current_site(lifter, path);
    side search = {.lift = search_cases,
                   .key = key,
                   .cases = PH_RAW_ARRAY(lifter->region->arena, sm_case, site->case_count + 1)};
    if (sm_is_constant_term(key)) {
        search.cases[0] = (sm_case){key->value, lifter->survey->profile->counts[path->index] / 2};
        search.case_count = place_of_case(lifter, path, key->value) != SM_NOWHERE;
    } else {
        for (uint32_t i = 0; i < site->case_count; i++)
            if (is_in_region(lifter, path, site->cases[i].value))
                search.cases[search.case_count++] = site->cases[i];
        qsort(search.cases, search.case_count, sizeof(sm_case), by_value);
    }
    return part_of(&search, 0, search.case_count);
}

/* A long search must not be copied into each path that comes to it. Returns whether it ended the
 * path, so that the search gets a tree of its own. */
static bool defer_search(sm_lifter *lifter, sm_path *path, const sm_term *key)
{
    enum { MOST_COPIED_CASES = 8 };
    if (!path->is_copy || sm_is_constant_term(key) ||
        sm_current_site(lifter, path)->case_count <= MOST_COPIED_CASES)
        return false;
    sm_end_in_jump(lifter, path);
    return true;
}

static void lift_search(sm_lifter *lifter, sm_path *path, sm_term *key)
{
    if (defer_search(lifter, path, key))
        return;
    side search = search_for(lifter, path, key);
    search_cases(lifter, path, &search);
}

/* Makes a test that holds on words if and only if the given one holds on numbers. */
static sm_test lift_test(sm_lifter *lifter, sm_path *path, sm_test test)
{
    bool words_suffice = test.condition <= SM_NE && (test.a->is_small || test.b->is_small);
    if (!words_suffice && sm_current_site(lifter, path)->is_wide) {
        sm_term *order = sm_emit_service(lifter, path, SM_SERVE_COMPARE, test.a, test.b);
        return (sm_test){test.condition, order, sm_number_term(lifter->region, 0)};
    }
    if (!words_suffice) {
        sm_check_small(lifter, path, test.a);
        sm_check_small(lifter, path, test.b);
    }
    return sm_simplify_test(lifter, path, test);
}

static bool is_decided(sm_test test)
{
    return sm_is_small_constant(test.a) && sm_is_small_constant(test.b);
}

static bool holds(sm_test test)
{
    return sm_order_meets(sm_compare(test.a->value, test.b->value), test.condition);
}

static bool lift_branch(sm_lifter *lifter, sm_path *path, sm_term *a, sm_term *b)
{
    const sm_instruction *instruction = sm_current(lifter, path);
    uint32_t target = sm_target_of(lifter->program, instruction);
    sm_test test = lift_test(lifter, path, (sm_test){instruction->condition, a, b});
    if (is_decided(test)) {
        sm_finish_instruction(lifter, path, holds(test) ? target : path->index + 1);
        return true;
    }
    side yes = side_at(lifter, path, target, path->index + 1);
    side no = side_at(lifter, path, path->index + 1, target);
    branch(lifter, path, test, &yes, &no);
    return false;
}

static bool lift_transfer(sm_lifter *lifter, sm_path *path, sm_term *condition, sm_term *line)
{
    sm_test test =
        lift_test(lifter, path, (sm_test){SM_NE, condition, sm_number_term(lifter->region, 0)});
    if (is_decided(test) && !holds(test)) {
        sm_finish_instruction(lifter, path, path->index + 1);
        return true;
    }
    if (defer_search(lifter, path, line))
        return false;
    side yes = search_for(lifter, path, line);
    if (is_decided(test)) {
        search_cases(lifter, path, &yes);
    } else {
        side no = side_at(lifter, path, path->index + 1, SM_NOWHERE);
        branch(lifter, path, test, &yes, &no);
    }
    return false;
}

/* Puts the inlined calls on the call stack, and one more. */
static void push_calls(sm_lifter *lifter, sm_path *path, const sm_inlined_call *calls)
{
    sm_region *region = lifter->region;
    sm_term *top = path->variables[SM_CALLS_TOP];
    int64_t limit = sm_index_of(region->machine, region->machine->calls.limit);
    sm_check(lifter, path, (sm_test){SM_LT, top, sm_number_term(region, limit)});
    for (const sm_inlined_call *call = calls; call; call = call->outer)
        sm_emit(lifter, path, (sm_action){.code = SM_DO_STORE, .offset = call->depth - 1}, top,
                sm_number_term(region, call->next));
    sm_set_variable(path, SM_CALLS_TOP,
                    sm_emit_offset(region, path->block, top, sm_inlined_depth(calls)));
}

static void lift_call(sm_lifter *lifter, sm_path *path)
{
    const sm_inlined_call *calls = sm_inline_call(lifter, path->calls, path->index + 1);
    if (!sm_is_inlined(lifter->survey, path->index) || calls->depth > 2 * SM_MOST_PENDING_INLINED) {
        push_calls(lifter, path, calls);
        calls = NULL;
    }
    path->calls = calls;
    sm_finish_instruction(lifter, path, sm_target_of(lifter->program, sm_current(lifter, path)));
}

static bool lift_return(sm_lifter *lifter, sm_path *path)
{
    const sm_inlined_call *call = path->calls;
    if (!call) {
        lift_search(lifter, path, sm_emit_load(lifter, path, path->variables[SM_CALLS_TOP], -1));
        return false;
    }
    path->calls = call->outer;
    sm_finish_instruction(lifter, path, call->next);
    return true;
}

bool sm_lift_control(sm_lifter *lifter, sm_path *path)
{
    const sm_instruction *instruction = sm_current(lifter, path);
    sm_term *a = sm_lift_operand(lifter, path, 0), *b = sm_lift_operand(lifter, path, 1);
    switch (instruction->op) {
    case SM_JUMP:
        if (sm_current_site(lifter, path)->enters_search &&
            sm_current_site(lifter, path)->case_count) {
            lift_search(lifter, path, sm_peek(lifter, path, 0));
            return false;
        }
        sm_finish_instruction(lifter, path, sm_target_of(lifter->program, instruction));
        return true;
    case SM_SOFT_CALL:
        sm_finish_instruction(lifter, path, sm_target_of(lifter->program, instruction));
        sm_push_term(path, a);
        return true;
    case SM_BRANCH: return lift_branch(lifter, path, a, b);
    case SM_TRANSFER: return lift_transfer(lifter, path, a, b);
    case SM_REVERSED: return lift_transfer(lifter, path, b, a);
    case SM_JUMP_LINE: lift_search(lifter, path, a); return false;
    case SM_CALL: lift_call(lifter, path); return true;
    case SM_RETURN: return lift_return(lifter, path);
    default: sm_end_in_exit(lifter, path); return false;
    }
}
