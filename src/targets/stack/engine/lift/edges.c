/* Joins the trees. A jump passes the items that its target takes, and the rest are in memory. */
#include "targets/stack/engine/lift/lifter.h"

/* Items that a successor wants stay in parameters through this many trees, at least. */
enum { ROUNDS = 4 };

static void take_what_successors_want(const sm_region *region, sm_tree *tree)
{
    if (tree->shifts_stack || tree->needs_stack_in_memory)
        return;
    for (uint32_t i = tree->first_block; i < tree->end_block; i++) {
        const sm_block *block = region->blocks.items[i];
        if (block->ending != SM_ENDS_IN_JUMP)
            continue;
        int32_t wanted = (int32_t)block->target->item_count - sm_height_change(block->state);
        if (wanted > (int32_t)tree->item_count && wanted <= SM_WINDOW)
            tree->item_count = (uint32_t)wanted;
    }
}

/* Makes the block's terms the region's last, so that it can have more. */
static void reopen(sm_region *region, sm_block *block)
{
    uint32_t first = region->terms.count;
    for (uint32_t i = block->first; i < block->end; i++) {
        sm_term *term = region->terms.items[i];
        PH_PUSH(region->context, region->terms, term);
    }
    block->first = first;
    block->end = region->terms.count;
}

/* Every cycle that grows the stack has a jump that arrives above its target's height. Only those
 * are checked; the stack's margin takes what is pushed between them. */
static void check_growth(sm_region *region, const sm_tree *tree, sm_block *block)
{
    const sm_state *state = block->state;
    if (tree->height + sm_height_change(state) <= block->target->height &&
        block->target->height <= SM_STACK_MARGIN / 4 && tree->height >= -SM_STACK_MARGIN / 4)
        return;
    int64_t limit = sm_index_of(region->machine, region->machine->stack.limit);
    sm_action check = {.code = SM_DO_CHECK, .condition = SM_LE, .index = state->index};
    sm_append_term(region, block, check, state->variables[SM_STACK_TOP],
                   sm_number_term(region, limit - sm_height_change(state)))
        ->exit = state;
}

static void pass_arguments(sm_region *region, const sm_tree *tree, sm_block *block)
{
    const sm_state *state = block->state;
    uint32_t given = sm_state_size(region, tree, state);
    uint32_t taken = sm_parameter_count(region, block->target);
    sm_term *top = state->variables[SM_STACK_TOP];
    sm_term **arguments = block->arguments = PH_RAW_ARRAY(region->arena, sm_term *, taken);
    for (uint32_t n = 0; n < given && n < taken; n++)
        arguments[n] = sm_state_value(region, tree, state, n);

    int64_t origin = (int64_t)sm_height_change(state) - 1 + region->variable_count;
    for (uint32_t n = taken; n < given; n++)
        sm_append_term(region, block, (sm_action){.code = SM_DO_STORE, .offset = origin - n}, top,
                       sm_state_value(region, tree, state, n));
    for (uint32_t n = given; n < taken; n++)
        arguments[n] = sm_append_term(
            region, block, (sm_action){.code = SM_DO_LOAD, .offset = origin - n}, top, NULL);
    arguments[SM_STACK_TOP] = sm_emit_offset(region, block, top, sm_height_change(state));
    arguments[SM_STEPS_LEFT] =
        sm_emit_offset(region, block, arguments[SM_STEPS_LEFT], -(int64_t)state->steps);
}

void sm_connect_trees(sm_region *region)
{
    for (unsigned round = 0; round < ROUNDS; round++)
        for (uint32_t i = region->trees.count; i--;)
            take_what_successors_want(region, region->trees.items[i]);
    for (uint32_t i = 0; i < region->trees.count; i++) {
        const sm_tree *tree = region->trees.items[i];
        for (uint32_t b = tree->first_block; b < tree->end_block; b++) {
            sm_block *block = region->blocks.items[b];
            if (block->ending == SM_ENDS_IN_JUMP) {
                reopen(region, block);
                check_growth(region, tree, block);
                pass_arguments(region, tree, block);
            }
        }
    }
}
