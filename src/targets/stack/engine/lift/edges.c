/* Joins the trees. A jump passes the items that its target takes, and the rest are in memory. */
#include "targets/stack/engine/lift/lifter.h"

static sm_term *resolve(const sm_tree *tree, sm_term *term)
{
    if (!term || !term->is_item)
        return term;
    int64_t depth = -1 - term->action.offset;
    return depth < tree->item_count && tree->items[depth] ? tree->items[depth] : term;
}

/* It may be done twice, as several exits can have one state. */
static void resolve_state(const sm_region *region, const sm_tree *tree, const sm_state *state)
{
    for (uint32_t n = 0; n < region->variable_count; n++)
        state->variables[n] = resolve(tree, state->variables[n]);
    for (uint32_t depth = 0; depth < state->item_count; depth++) {
        sm_term **item = &state->items[state->item_count - 1 - depth];
        *item = resolve(tree, *item);
        if (*item && sm_is_in_place(state, depth))
            *item = NULL;
    }
}

static void resolve_block(const sm_region *region, const sm_tree *tree, sm_block *block)
{
    for (uint32_t i = block->first; i < block->end; i++) {
        sm_term *term = region->terms.items[i];
        term->a = resolve(tree, term->a);
        term->b = resolve(tree, term->b);
        if (term->exit)
            resolve_state(region, tree, term->exit);
    }
    block->test.a = resolve(tree, block->test.a);
    block->test.b = resolve(tree, block->test.b);
    if (block->state)
        resolve_state(region, tree, block->state);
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
    block->arguments = PH_NEW_ARRAY(region->arena, sm_term *, taken);
    sm_term **arguments = block->arguments;
    for (uint32_t n = 0; n < given || n < taken; n++) {
        sm_term *value = n < given ? sm_state_value(region, tree, state, n) : NULL;
        sm_action access = {.code = value ? SM_DO_STORE : SM_DO_LOAD,
                            .offset =
                                (int64_t)sm_height_change(state) - 1 + region->variable_count - n};
        if (n < taken && sm_parameter(region, block->target, n))
            arguments[n] = value ? value : sm_append_term(region, block, access, top, NULL);
        else if (value)
            sm_append_term(region, block, access, top, value);
    }
    arguments[SM_STACK_TOP] = sm_emit_offset(region, block, top, sm_height_change(state));
    arguments[SM_STEPS_LEFT] =
        sm_emit_offset(region, block, arguments[SM_STEPS_LEFT], -(int64_t)state->steps);
}

void sm_connect_trees(sm_region *region)
{
    for (uint32_t i = 0; i < region->trees.count; i++) {
        const sm_tree *tree = region->trees.items[i];
        for (uint32_t b = tree->first_block; b < tree->end_block; b++) {
            sm_block *block = region->blocks.items[b];
            resolve_block(region, tree, block);
            if (block->ending == SM_ENDS_IN_JUMP) {
                reopen(region, block);
                check_growth(region, tree, block);
                pass_arguments(region, tree, block);
            }
        }
    }
}
