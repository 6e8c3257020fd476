/* Chooses which items of the stack a tree takes as parameters. It reads the others from memory.
 *
 * A parameter saves a store and a load if the item is new when the tree starts, and is soon used.
 * Otherwise it costs them. Both chances are estimated by a few rounds over the graph. */
#include "targets/stack/engine/lift/lifter.h"

enum { ROUNDS = 6 };

static const float likely = 0.4F;
/* How much a use in the next tree counts, beside one in this. */
static const float discount = 0.9F;

typedef struct {
    float will_be_used[SM_WINDOW], is_new[SM_WINDOW];
} chances;

/* Where an item that the tree began with is at a jump. Negative if it has moved or gone. */
static int32_t depth_after(const sm_state *state, uint32_t depth)
{
    int32_t after = (int32_t)depth + sm_height_change(state);
    if (after < 0 || (uint32_t)after >= state->item_count)
        return after;
    return sm_is_in_place(state, (uint32_t)after) ? after : -1;
}

static void estimate_uses(const sm_region *region, const sm_tree *tree, chances *all)
{
    float used[SM_WINDOW] = {0};
    for (uint32_t b = tree->first_block; b < tree->end_block; b++) {
        const sm_block *block = region->blocks.items[b];
        for (uint32_t depth = 0; block->ending == SM_ENDS_IN_JUMP && depth < SM_WINDOW; depth++) {
            int32_t after = depth_after(block->state, depth);
            if (after < 0 || block->items_read >> depth & 1)
                used[depth] += block->likelihood;
            else if (after < SM_WINDOW)
                used[depth] +=
                    discount * block->likelihood * all[block->target->number].will_be_used[after];
        }
    }
    if (!tree->needs_stack_in_memory)
        memcpy(all[tree->number].will_be_used, used, sizeof used);
}

static bool is_passed(const chances *tree, uint32_t depth)
{
    return tree->will_be_used[depth] > likely && tree->is_new[depth] > likely;
}

static bool is_new_at(const sm_state *state, uint32_t depth, const chances *source)
{
    if (depth < state->item_count && !sm_is_in_place(state, depth))
        return true;
    uint32_t before = (uint32_t)((int32_t)depth - sm_height_change(state));
    return before < SM_WINDOW && is_passed(source, before);
}

/* How often a tree is jumped to: in all, and with each item new. */
typedef struct {
    float all, with_new[SM_WINDOW];
} arrivals;

static void estimate_news(const sm_region *region, const uint32_t *counts, chances *all,
                          arrivals *sums)
{
    memset(sums, 0, region->trees.count * sizeof *sums);
    for (uint32_t i = 0; i < region->trees.count; i++) {
        const sm_tree *tree = region->trees.items[i];
        for (uint32_t b = tree->first_block; b < tree->end_block; b++) {
            const sm_block *block = region->blocks.items[b];
            if (block->ending != SM_ENDS_IN_JUMP)
                continue;
            float weight = ((float)counts[tree->index] + 1) * block->likelihood;
            arrivals *sum = &sums[block->target->number];
            sum->all += weight;
            for (uint32_t depth = 0; depth < SM_WINDOW; depth++)
                if (is_new_at(block->state, depth, &all[i]))
                    sum->with_new[depth] += weight;
        }
    }
    for (uint32_t i = 0; i < region->trees.count; i++)
        for (uint32_t depth = 0; sums[i].all > 0 && depth < SM_WINDOW; depth++)
            all[i].is_new[depth] = sums[i].with_new[depth] / sums[i].all;
}

static void make_parameters(const sm_region *region, sm_tree *tree, const chances *own)
{
    for (uint32_t depth = 0; depth < SM_WINDOW; depth++)
        if (is_passed(own, depth))
            tree->item_count = depth + 1;
    tree->items = PH_NEW_ARRAY(region->arena, sm_term *, tree->item_count);
    for (uint32_t depth = 0; depth < tree->item_count; depth++)
        if (is_passed(own, depth))
            tree->items[depth] = sm_new_parameter(region, region->variable_count + depth);
}

void sm_choose_items(const sm_region *region, const uint32_t *counts)
{
    chances *all = PH_NEW_ARRAY(region->arena, chances, region->trees.count);
    arrivals *sums = PH_RAW_ARRAY(region->arena, arrivals, region->trees.count);
    for (uint32_t i = 0; i < region->trees.count; i++)
        for (uint32_t depth = 0; depth < SM_WINDOW; depth++)
            all[i].is_new[depth] = 1;
    for (unsigned round = 0; round < ROUNDS; round++)
        for (uint32_t i = region->trees.count; i--;)
            estimate_uses(region, region->trees.items[i], all);
    for (unsigned round = 0; round < ROUNDS; round++)
        estimate_news(region, counts, all, sums);
    for (uint32_t i = 0; i < region->trees.count; i++)
        make_parameters(region, region->trees.items[i], &all[i]);
}
