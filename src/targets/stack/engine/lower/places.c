/* Register allocation. */
#include "targets/stack/engine/lower/lowerer.h"

enum {
    /* The other registers are left for what a tree computes. */
    PARAMETER_REGISTERS = SM_REGISTER_COUNT - 2,
    /* How far to look for the next use of a value that might be spilled. */
    LOOK_AHEAD = 32,
};

static sm_place add_place(sm_compiled *compiled, sm_value value, bool is_constant)
{
    PH_PUSH(compiled->arena.context, compiled->frame, value);
    PH_PUSH(compiled->arena.context, compiled->is_constant, is_constant);
    return compiled->frame.count - 1;
}

void sm_start_frame(sm_lowerer *lowerer)
{
    for (unsigned i = 0; i < SM_FIXED_PLACES; i++)
        add_place(lowerer->compiled, 0, false);
}

void sm_add_order(sm_lowerer *lowerer, sm_order order)
{
    PH_PUSH(lowerer->compiled->arena.context, lowerer->compiled->orders, order);
}

static sm_place place_of_constant(sm_lowerer *lowerer, sm_value value)
{
    sm_place *place = ph_table_get(&lowerer->constant_places, (uint64_t)value);
    if (!place) {
        place = PH_NEW(lowerer->region->arena, sm_place);
        *place = add_place(lowerer->compiled, value, true);
        ph_table_add(lowerer->region->context, &lowerer->constant_places, (uint64_t)value, place);
    }
    return *place;
}

static bool is_in_register(const sm_point *point, const sm_term *term)
{
    return !sm_is_constant_term(term) && term->place < SM_REGISTER_COUNT &&
           point->holders[term->place] == term;
}

sm_place sm_place_of(sm_lowerer *lowerer, const sm_point *point, const sm_term *term)
{
    if (!term)
        return SM_NO_PLACE;
    if (sm_is_constant_term(term))
        return place_of_constant(lowerer, term->value);
    return is_in_register(point, term) ? term->place : term->spill;
}

/* Whether a register's value is needed `ahead` positions on, which is 0 or 1, or later. */
static bool is_taken(const sm_point *point, sm_place place, uint32_t ahead)
{
    sm_term *holder = point->holders[place];
    if (!holder)
        return false;
    while (holder->next_use && holder->next_use->position < point->position)
        holder->next_use = holder->next_use->next;
    const sm_use *use = holder->next_use;
    if (use && use->position < point->position + ahead)
        use = use->next;
    return use && use->position < point->block->subtree_end;
}

/* Where the parameter that the term becomes is, or is likely to be. */
static sm_place wished_place(const sm_region *region, const sm_tree *tree, const sm_term *term)
{
    sm_destination to = term->destination;
    if (!to.tree)
        return SM_NO_PLACE;
    if (to.tree->places)
        return to.tree->places[to.parameter];
    int64_t own = to.parameter;
    if (own >= region->variable_count) {
        own += tree->height - to.tree->height;
        if (own < region->variable_count || own >= sm_parameter_count(region, tree))
            return SM_NO_PLACE;
    }
    return tree->places[own];
}

/* The value whose next use in this block is furthest, or else that its destination wants least. */
static sm_place choose_victim(const sm_region *region, const sm_point *point, uint32_t at)
{
    float urgency[SM_REGISTER_COUNT];
    for (sm_place place = 0; place < SM_REGISTER_COUNT; place++) {
        sm_destination to = point->holders[place]->destination;
        urgency[place] = to.tree ? to.tree->demands[to.parameter] : 1;
    }
    for (uint32_t i = at; i < point->block->end && i < at + LOOK_AHEAD; i++) {
        const sm_term *term = region->terms.items[i], *operands[] = {term->a, term->b};
        for (unsigned n = 0; term->is_live && n < 2; n++)
            if (operands[n] && is_in_register(point, operands[n]))
                urgency[operands[n]->place] += (float)(at + LOOK_AHEAD - i);
    }
    sm_place victim = 0;
    for (sm_place place = 1; place < SM_REGISTER_COUNT; place++)
        if (urgency[place] < urgency[victim])
            victim = place;
    return victim;
}

static void spill(sm_lowerer *lowerer, sm_point *point, sm_place place)
{
    sm_term *term = point->holders[place];
    if (term->spill == SM_NO_PLACE) {
        if (point->tree->spill_count == lowerer->spill_places.count)
            PH_PUSH(lowerer->region->context, lowerer->spill_places,
                    add_place(lowerer->compiled, 0, false));
        term->spill = lowerer->spill_places.items[point->tree->spill_count++];
    }
    sm_add_order(lowerer, (sm_order){.action.code = SM_DO_MOVE, .result = term->spill, .a = place});
    point->holders[place] = NULL;
}

static sm_place find_free_register(const sm_region *region, const sm_point *point,
                                   const sm_term *term)
{
    sm_place wishes[] = {wished_place(region, point->tree, term),
                         term->a && is_in_register(point, term->a) ? term->a->place : SM_NO_PLACE,
                         term->b && is_in_register(point, term->b) ? term->b->place : SM_NO_PLACE};
    for (size_t i = 0; i < PH_COUNT_OF(wishes); i++)
        if (wishes[i] < SM_REGISTER_COUNT && !is_taken(point, wishes[i], 1))
            return wishes[i];
    /* Parameters take registers from the first up. */
    for (uint32_t ahead = 0; ahead < 2; ahead++)
        for (sm_place place = SM_REGISTER_COUNT; place--;)
            if (!is_taken(point, place, ahead))
                return place;
    return SM_NO_PLACE;
}

sm_place sm_choose_register(sm_lowerer *lowerer, sm_point *point, uint32_t at, bool *overwrites)
{
    sm_place place = find_free_register(lowerer->region, point, lowerer->region->terms.items[at]);
    if (place == SM_NO_PLACE) {
        place = choose_victim(lowerer->region, point, at);
        spill(lowerer, point, place);
    }
    *overwrites = is_taken(point, place, 0);
    return place;
}

/* An item keeps its home while the stack above it changes. */
static sm_place home_of(const sm_region *region, const sm_tree *tree, uint32_t n)
{
    if (n < region->variable_count)
        return SM_FIRST_HOME + n;
    uint32_t level = (uint32_t)tree->height - (n - region->variable_count);
    return SM_FIRST_HOME + SM_MOST_VARIABLES + level % SM_WINDOW;
}

/* Staying in a register saves a store, and staying out of one a load. */
static float claim_to_register(const sm_tree *tree, uint32_t n, sm_place argument)
{
    float demand = tree->demands[n];
    return argument < SM_REGISTER_COUNT ? 1.5F * demand + 0.1F : demand - 0.2F;
}

/* Returns a set of parameters. */
static uint64_t choose_for_registers(const sm_tree *tree, const sm_place *arguments, uint32_t count)
{
    uint64_t chosen = 0;
    for (unsigned taken = 0; taken < PARAMETER_REGISTERS; taken++) {
        uint64_t best = 0;
        float best_claim = 0;
        for (uint32_t n = 0; n < count; n++) {
            float claim = claim_to_register(tree, n, arguments[n]);
            if (!(chosen >> n & 1) && tree->places[n] != SM_NO_PLACE && claim > best_claim) {
                best = (uint64_t)1 << n;
                best_claim = claim;
            }
        }
        if (!best)
            break;
        chosen |= best;
    }
    return chosen;
}

void sm_place_parameters(const sm_region *region, sm_tree *tree, const sm_place *arguments)
{
    uint32_t count = sm_parameter_count(region, tree), used = 0;
    for (uint32_t n = 0; n < count; n++)
        tree->places[n] =
            sm_is_passed(sm_parameter(region, tree, n)) ? home_of(region, tree, n) : SM_NO_PLACE;
    uint64_t chosen = choose_for_registers(tree, arguments, count);
    for (uint32_t n = 0; n < count; n++) {
        if (chosen >> n & 1 && arguments[n] < SM_REGISTER_COUNT && !(used >> arguments[n] & 1)) {
            tree->places[n] = arguments[n];
            used |= 1U << arguments[n];
        }
    }
    for (uint32_t n = 0; n < count; n++) {
        if (chosen >> n & 1 && tree->places[n] >= SM_REGISTER_COUNT) {
            tree->places[n] = (sm_place)__builtin_ctz(~used);
            used |= 1U << tree->places[n];
        }
    }
}

void sm_receive_parameters(const sm_region *region, sm_point *point)
{
    sm_tree *tree = point->tree;
    for (uint32_t n = 0; n < sm_parameter_count(region, tree); n++) {
        sm_term *parameter = sm_parameter(region, tree, n);
        if (!parameter)
            continue;
        parameter->place = tree->places[n];
        parameter->spill = home_of(region, tree, n);
        if (parameter->place < SM_REGISTER_COUNT)
            point->holders[parameter->place] = parameter;
    }
}
