/* Puts what a run of steps leaves on the stack in order. Some outputs stay where they are, and the
 * rest are moved around them. */
#include "targets/teal/optimize/stack/scheduler.h"

enum { MOST_SEARCHED = 48 };

typedef enum { KEEP_PREFIX, KEEP_MOST, KEEP_NONE, CHOICE_COUNT } choice;

static teal_place *output(const teal_stacker *s, uint32_t rank)
{
    return &s->places.items[s->reserved.items[rank]];
}

static teal_place *place_from_bottom(const teal_stacker *s, uint32_t height)
{
    return &s->places.items[s->stack.items[height]];
}

static void keep_prefix(const teal_stacker *s)
{
    uint32_t next = 0;
    for (uint32_t height = 0; height < s->stack.count; height++) {
        teal_place *place = place_from_bottom(s, height);
        place->stays = place->state == TEAL_RESERVED && place->rank == next;
        next += place->stays;
    }
}

/* The longest chain of outputs that are in order already. Of equal ones, the deepest. */
static void keep_most(teal_stacker *s)
{
    uint32_t count = s->stack.count;
    s->chains.count = 0;
    TEAL_RESERVE(&s->graph->scratch, s->chains, count);
    uint32_t *lengths = s->chains.items;
    uint32_t longest = 0;
    for (uint32_t height = count; height--;) {
        const teal_place *place = place_from_bottom(s, height);
        lengths[height] = place->state == TEAL_RESERVED;
        for (uint32_t above = height + 1;
             lengths[height] && above < count && above - height < MOST_SEARCHED; above++)
            if (place_from_bottom(s, above)->rank > place->rank &&
                lengths[above] >= lengths[height])
                lengths[height] = lengths[above] + 1;
        longest = lengths[height] > longest ? lengths[height] : longest;
    }
    for (uint32_t height = 0, least_rank = 0; height < count; height++) {
        teal_place *place = place_from_bottom(s, height);
        place->stays = longest && lengths[height] == longest && place->rank >= least_rank;
        if (place->stays) {
            longest--;
            least_rank = place->rank + 1;
        }
    }
}

/* Moves the output at that depth beneath the next that stays. Returns false if none does. */
static bool sink(teal_stacker *s, uint32_t depth)
{
    teal_place *place = teal_place_at(s, depth);
    uint32_t next = place->rank + 1;
    while (next < s->reserved.count && !output(s, next)->stays)
        next++;
    if (next == s->reserved.count)
        return false;
    teal_stack_move(s, TEAL_UNCOVER, depth);
    uint32_t goal = teal_depth_of_place(s, s->reserved.items[next]);
    bool can_bury = teal_has_op(s->graph->program, TEAL_BURY) && goal + 1 < s->stack.count &&
                    teal_place_at(s, goal + 1)->state == TEAL_UNWANTED;
    teal_stack_move(s, can_bury ? TEAL_BURY : TEAL_COVER, goal + can_bury);
    place->stays = true;
    teal_pop_unwanted(s);
    return true;
}

static void permute(teal_stacker *s)
{
    for (uint32_t depth = 0; depth < s->stack.count;) {
        const teal_place *place = teal_place_at(s, depth);
        bool moved = place->state == TEAL_RESERVED && !place->stays && sink(s, depth);
        depth = moved ? 0 : depth + 1;
    }
    for (uint32_t rank = 0; rank < s->reserved.count; rank++)
        if (!output(s, rank)->stays)
            teal_stack_move(s, TEAL_UNCOVER, teal_depth_of_place(s, s->reserved.items[rank]));
}

/* Returns false if none is left that must go. */
static bool remove_unwanted_run(teal_stacker *s)
{
    uint32_t above = 0;
    while (above < s->stack.count && teal_place_at(s, above)->state != TEAL_UNWANTED)
        above++;
    uint32_t run = 0;
    while (above + run < s->stack.count && teal_place_at(s, above + run)->state == TEAL_UNWANTED)
        run++;
    if (run == 0 || (s->flow->may_leave_values && above == s->reserved.count))
        return false;
    bool has_bury = teal_has_op(s->graph->program, TEAL_BURY);
    if (above > run) {
        teal_stack_move(s, TEAL_UNCOVER, above);
    } else {
        for (uint32_t i = 0; i < above; i++)
            teal_stack_move(s, has_bury ? TEAL_BURY : TEAL_COVER, has_bury ? run : above + run - 1);
    }
    teal_pop_unwanted(s);
    return true;
}

static teal_price arrange(teal_stacker *s, choice which, uint32_t first_step)
{
    s->steps.count = first_step;
    s->stack.count = s->saved_stack.count;
    memcpy(s->stack.items, s->saved_stack.items, s->stack.count * sizeof *s->stack.items);
    for (uint32_t rank = 0; rank < s->reserved.count; rank++)
        output(s, rank)->stays = false;
    if (which == KEEP_PREFIX)
        keep_prefix(s);
    else if (which == KEEP_MOST)
        keep_most(s);
    permute(s);
    while (remove_unwanted_run(s)) {
    }
    if (s->steps.count == first_step)
        return (teal_price){0};
    return teal_price_of(s->graph, s->steps.items + first_step, s->steps.count - first_step);
}

void teal_arrange_outputs(teal_stacker *s)
{
    teal_pop_unwanted(s);
    if (s->stack.count == 0)
        return;
    for (uint32_t rank = 0; rank < s->reserved.count; rank++)
        output(s, rank)->rank = rank;
    s->saved_stack.count = 0;
    for (uint32_t height = 0; height < s->stack.count; height++)
        TEAL_PUSH(&s->graph->scratch, s->saved_stack, s->stack.items[height]);

    uint32_t first_step = s->steps.count;
    choice best = KEEP_PREFIX;
    teal_price best_price = arrange(s, best, first_step);
    if (best_price.cost <= 1)
        return;
    for (choice which = KEEP_MOST; which < (s->flow->may_leave_values ? CHOICE_COUNT : KEEP_NONE);
         which++) {
        teal_price price = arrange(s, which, first_step);
        if (teal_is_better(s->graph, price, best_price)) {
            best = which;
            best_price = price;
        }
    }
    arrange(s, best, first_step);
}
