/* Where values are used. */
#include "targets/stack/engine/lower/lowerer.h"

enum { DEMAND_ROUNDS = 6 };

/* How much a use in the next tree counts, beside one in this. */
static const float discount = 0.9F;

static bool is_parameter(const sm_term *term)
{
    return term && term->action.code == SM_DO_PARAMETER;
}

static void add_demand(float *demands, const sm_term *term, float amount)
{
    if (is_parameter(term))
        demands[term->value] += amount;
}

static void find_own_demands(const sm_region *region, const sm_tree *tree, float *demands)
{
    for (uint32_t b = tree->first_block; b < tree->end_block; b++) {
        const sm_block *block = region->blocks.items[b];
        for (uint32_t i = block->first; block->is_reachable && i < block->end; i++) {
            const sm_term *term = region->terms.items[i];
            if (term->is_live) {
                add_demand(demands, term->a, block->likelihood);
                add_demand(demands, term->b, block->likelihood);
            }
        }
        if (block->is_reachable && block->ending == SM_ENDS_IN_BRANCH) {
            add_demand(demands, block->test.a, block->likelihood);
            add_demand(demands, block->test.b, block->likelihood);
        }
    }
}

static void update_demands(const sm_region *region, sm_tree *tree, const float *own)
{
    float demands[SM_MOST_PARAMETERS];
    size_t size = sm_parameter_count(region, tree) * sizeof(float);
    memcpy(demands, own, size);
    for (uint32_t b = tree->first_block; b < tree->end_block; b++) {
        const sm_block *block = region->blocks.items[b];
        if (!block->is_reachable || block->ending != SM_ENDS_IN_JUMP)
            continue;
        for (uint32_t n = 0; n < sm_parameter_count(region, block->target); n++)
            add_demand(demands, block->arguments[n],
                       discount * block->likelihood * block->target->demands[n]);
    }
    memcpy(tree->demands, demands, size);
}

void sm_estimate_demands(sm_region *region)
{
    float **own = PH_RAW_ARRAY(region->arena, float *, region->trees.count);
    for (uint32_t i = 0; i < region->trees.count; i++) {
        sm_tree *tree = region->trees.items[i];
        own[i] = PH_NEW_ARRAY(region->arena, float, sm_parameter_count(region, tree));
        find_own_demands(region, tree, own[i]);
        tree->demands =
            PH_COPY_ARRAY(region->arena, float, own[i], sm_parameter_count(region, tree));
    }
    for (unsigned round = 0; round < DEMAND_ROUNDS; round++)
        for (uint32_t i = region->trees.count; i--;)
            update_demands(region, region->trees.items[i], own[i]);
}

static void clear_notes(sm_term *term)
{
    term->next_use = NULL;
    term->destination = (sm_destination){0};
    term->place = term->spill = SM_NO_PLACE;
}

static void number_blocks(const sm_region *region, const sm_tree *tree)
{
    uint32_t position = 0;
    for (uint32_t b = tree->first_block; b < tree->end_block; b++) {
        sm_block *block = region->blocks.items[b];
        for (uint32_t i = block->first; i < block->end; i++)
            clear_notes(region->terms.items[i]);
        block->first_position = position;
        position += block->end - block->first + 1;
        block->subtree_end = position;
    }
}

static void add_use(sm_region *region, sm_term *term, uint32_t position)
{
    if (!term || sm_is_constant_term(term) ||
        (term->next_use && term->next_use->position == position))
        return;
    sm_use *use = PH_RAW_ARRAY(region->arena, sm_use, 1);
    *use = (sm_use){position, term->next_use};
    term->next_use = use;
}

static void use_state(sm_region *region, const sm_tree *tree, const sm_state *state,
                      uint32_t position)
{
    for (uint32_t n = 0; n < sm_state_size(region, tree, state); n++)
        add_use(region, sm_state_value(region, tree, state, n), position);
}

/* Likelier paths come earlier and are seen later, so theirs is the destination that stays. */
static void use_ending(sm_region *region, const sm_tree *tree, sm_block *block)
{
    uint32_t position = block->first_position + block->end - block->first;
    switch (block->ending) {
    case SM_ENDS_IN_BRANCH:
        add_use(region, block->test.a, position);
        add_use(region, block->test.b, position);
        block->subtree_end = block->sides[1]->subtree_end;
        break;
    case SM_GOES_ON: block->subtree_end = block->sides[0]->subtree_end; break;
    case SM_ENDS_IN_EXIT: use_state(region, tree, block->state, position); break;
    case SM_ENDS_IN_JUMP:
        for (uint32_t n = 0; n < sm_parameter_count(region, block->target); n++) {
            sm_term *argument = block->arguments[n];
            if (sm_is_passed(sm_parameter(region, block->target, n))) {
                add_use(region, argument, position);
                argument->destination = (sm_destination){block->target, n};
            }
        }
    }
}

static void use_operands(sm_region *region, const sm_tree *tree, sm_term *term, uint32_t position)
{
    /* An operand that ends here is best computed where the result is to go. */
    if (term->action.code == SM_DO_COMPUTE && !term->a->destination.tree)
        term->a->destination = term->destination;
    add_use(region, term->a, position);
    add_use(region, term->b, position);
    if (term->exit)
        use_state(region, tree, term->exit, position);
}

void sm_find_uses(sm_region *region, const sm_tree *tree)
{
    for (uint32_t n = 0; n < sm_parameter_count(region, tree); n++)
        if (sm_parameter(region, tree, n))
            clear_notes(sm_parameter(region, tree, n));
    number_blocks(region, tree);
    for (uint32_t b = tree->end_block; b-- > tree->first_block;) {
        sm_block *block = region->blocks.items[b];
        if (!block->is_reachable)
            continue;
        use_ending(region, tree, block);
        for (uint32_t i = block->end; i-- > block->first;)
            if (region->terms.items[i]->is_live)
                use_operands(region, tree, region->terms.items[i],
                             block->first_position + i - block->first);
    }
}
