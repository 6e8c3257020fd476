/* Decides where trees begin and end. */
#include "targets/stack/engine/lift/lift.h"

#include "targets/stack/engine/lift/lifter.h"

enum {
    /* Outside inlined calls, code is copied into this many paths before it gets a tree. */
    MOST_COPIES = 2,
    /* How far past a join to look for a branch that a constant may decide. */
    LOOK_AHEAD = 12,
    /* Inlining may make a region this many times as large as its code, and then some. */
    GROWTH_FACTOR = 4,
    GROWTH_ALLOWANCE = 20000,
};

static uint64_t key_of(const sm_inlined_call *calls, uint32_t index)
{
    return ph_hash_pointer(index, calls);
}

const sm_inlined_call *sm_inline_call(sm_lifter *lifter, const sm_inlined_call *outer,
                                      uint32_t next)
{
    PH_EACH_MATCH (slot, &lifter->inlined_calls, key_of(outer, next)) {
        const sm_inlined_call *known = slot->item;
        if (known->outer == outer && known->next == next)
            return known;
    }
    sm_inlined_call *call = PH_NEW(lifter->lasting, sm_inlined_call);
    *call = (sm_inlined_call){next, sm_inlined_depth(outer) + 1, outer};
    ph_table_add(lifter->region->context, &lifter->inlined_calls, key_of(outer, next), call);
    return call;
}

static sm_tree *tree_at(sm_lifter *lifter, const sm_inlined_call *calls, uint32_t index,
                        int32_t height)
{
    PH_EACH_MATCH (slot, &lifter->trees, key_of(calls, index)) {
        sm_tree *known = slot->item;
        if (known->calls == calls && known->index == index)
            return known;
    }
    sm_region *region = lifter->region;
    sm_tree *tree = PH_NEW(region->arena, sm_tree);
    *tree =
        (sm_tree){.number = region->trees.count, .index = index, .calls = calls, .height = height};
    PH_PUSH(region->context, region->trees, tree);
    ph_table_add(region->context, &lifter->trees, key_of(calls, index), tree);
    return tree;
}

sm_block *sm_open_block(sm_lifter *lifter, float likelihood)
{
    sm_region *region = lifter->region;
    sm_block *block = PH_NEW(region->arena, sm_block);
    block->first = block->end = region->terms.count;
    block->likelihood = likelihood;
    block->is_open = block->is_reachable = true;
    PH_PUSH(region->context, region->blocks, block);
    return block;
}

void sm_end_in_exit(sm_lifter *lifter, sm_path *path)
{
    path->block->ending = SM_ENDS_IN_EXIT;
    path->block->state = sm_save_state(lifter, path);
}

void sm_end_in_jump(sm_lifter *lifter, sm_path *path)
{
    sm_block *block = path->block;
    block->ending = SM_ENDS_IN_JUMP;
    block->state = sm_save_state(lifter, path);
    int32_t height = lifter->tree->height + sm_height_change(block->state);
    block->target = tree_at(lifter, path->calls, path->index, height);
    block->items_read = path->items_read;
    if (!path->calls)
        lifter->survey->notes[path->index].arrivals = 2;
}

/* Whether the code soon branches on what is now the top item, or seems to. */
static bool branches_soon(const sm_program *program, uint32_t index)
{
    for (unsigned i = 0; i < LOOK_AHEAD; i++) {
        const sm_instruction *instruction = &program->code.items[index];
        sm_op op = instruction->op;
        if (op == SM_BRANCH || op == SM_TRANSFER || op == SM_REVERSED || op == SM_DROP)
            return true;
        if (op == SM_JUMP)
            index = sm_target_of(program, instruction);
        else if (op <= SM_MOVE || op == SM_ADD || op == SM_SUB || op == SM_LOAD || op == SM_STORE)
            index++;
        else
            return false;
    }
    return false;
}

static bool stops_at_join(sm_lifter *lifter, sm_path *path)
{
    sm_survey_note *note = &lifter->survey->notes[path->index];
    if (note->arrivals < 2 && (path->calls || !path->is_copy))
        return false;
    if (note->arrivals < 2 && note->copies < MOST_COPIES) {
        note->copies++;
        return false;
    }
    /* A truth value is often made on two paths, only to be tested where they join. */
    path->is_copy = true;
    return path->came_back || !sm_constant_on_top(path) ||
           !branches_soon(lifter->program, path->index);
}

/* An instruction that reaches deep into the stack is a tree of its own, with no items in terms. */
static void lift_in_memory(sm_lifter *lifter, sm_path *path)
{
    lifter->tree->needs_stack_in_memory = true;
    sm_set_variable(
        path, SM_STACK_TOP,
        sm_emit_service(lifter, path, SM_SERVE_STEP, path->variables[SM_STACK_TOP], NULL));
    sm_finish_instruction(lifter, path, path->index + 1);
    path->item_count = SM_WINDOW;
    if (lifter->survey->notes[path->index].arrivals)
        sm_end_in_jump(lifter, path);
    else
        sm_end_in_exit(lifter, path);
}

void sm_lift_path(sm_lifter *lifter, sm_path *path)
{
    for (;;) {
        if (!lifter->survey->notes[path->index].arrivals) {
            sm_end_in_exit(lifter, path);
            return;
        }
        bool fits = sm_fits_path(lifter, path);
        if (path->has_begun &&
            (!fits || lifter->tree_size >= SM_TREE_SIZE || stops_at_join(lifter, path))) {
            sm_end_in_jump(lifter, path);
            return;
        }
        lifter->tree_size++;
        if (!fits) {
            lift_in_memory(lifter, path);
            return;
        }
        if (!sm_is_control(sm_current(lifter, path)))
            sm_lift_data(lifter, path);
        else if (!sm_lift_control(lifter, path))
            return;
    }
}

static void lift_tree(sm_lifter *lifter, sm_tree *tree)
{
    sm_region *region = lifter->region;
    lifter->tree = tree;
    lifter->tree_size = 0;
    tree->first_block = region->blocks.count;
    sm_block *root = sm_open_block(lifter, 1);
    sm_path path = {
        .block = root, .index = tree->index, .calls = tree->calls, .item_count = SM_WINDOW};
    for (uint32_t n = 0; n < region->variable_count; n++)
        path.variables[n] = sm_new_parameter(region, n);
    tree->variables =
        PH_COPY_ARRAY(region->arena, sm_term *, path.variables, region->variable_count);
    /* The last few steps are left to the plain interpreter. */
    if (region->assumptions.counts_steps)
        sm_check(
            lifter, &path,
            (sm_test){SM_GT, path.variables[SM_STEPS_LEFT], sm_number_term(region, SM_TREE_SIZE)});
    sm_lift_path(lifter, &path);
    root->is_open = false;
    tree->end_block = region->blocks.count;
}

static const sm_inlined_call *pending_calls(sm_lifter *lifter)
{
    const sm_value *top = lifter->region->machine->calls.top;
    const sm_inlined_call *calls = NULL;
    for (const sm_value *call = top - lifter->survey->pending_inlined; call < top; call++)
        calls = sm_inline_call(lifter, calls, (uint32_t)sm_small_number(*call));
    return calls;
}

bool sm_lift_region(sm_region *region, sm_survey *survey, ph_arena *lasting)
{
    sm_lifter lifter = {.region = region,
                        .survey = survey,
                        .program = region->machine->program,
                        .lasting = lasting};
    sm_start_folding(&lifter);
    tree_at(&lifter, pending_calls(&lifter), survey->members.items[0], 0);
    uint64_t size = 0, most = GROWTH_FACTOR * (uint64_t)survey->members.count + GROWTH_ALLOWANCE;
    for (uint32_t i = 0; i < region->trees.count; i++) {
        lift_tree(&lifter, region->trees.items[i]);
        size += lifter.tree_size;
        if (size > most && survey->inline_limit)
            return false;
    }
    sm_choose_items(region, survey->profile->counts);
    sm_connect_trees(region);
    return true;
}
