/* A region: the code that is compiled together, as operations on words.
 *
 * It is a graph of trees of blocks. A tree takes the machine's state as parameters, and nothing
 * else passes between trees, so the machine can enter at any of them. Where an assumption fails,
 * the code leaves with a state from which the plain interpreter carries on. */
#ifndef PH_TARGETS_STACK_ENGINE_REGION_H
#define PH_TARGETS_STACK_ENGINE_REGION_H

#include "targets/stack/engine/code.h"

typedef struct sm_term sm_term;
typedef struct sm_tree sm_tree;

/* The machine at some point of a tree. */
typedef struct {
    uint32_t index;
    /* How many have run since the tree began. */
    uint32_t steps;
    const sm_inlined_call *calls;
    sm_term **variables;
    /* The stack: `items`, with the top last, stand in place of the top `reach` that the tree
     * began with. Once the trees are connected, an item that is as it was in memory is null. */
    sm_term **items;
    uint32_t item_count, reach;
} sm_state;

/* Where a value goes next: into a parameter of a tree. */
typedef struct {
    const sm_tree *tree;
    uint32_t parameter;
} sm_destination;

struct sm_term {
    sm_action action;
    sm_term *a, *b;
    /* Where it leaves if its check fails. Null if it has none. */
    const sm_state *exit;
    /* A constant's value, a parameter's number, and for others when they were made. */
    int64_t value;
    /* Lifting knows that it is not big. */
    bool is_small;
    /* A load of the item that was -1 - `offset` deep when the tree began. */
    bool is_item;
    bool is_live, is_used; /* the second only while liveness is being found */

    /* Each stage has its own notes. */
    union {
        struct {
            struct ph_value *expression;
            const struct sm_block *block;
        };
        sm_range range;
        struct {
            struct sm_use *next_use;
            sm_destination destination;
            sm_place place, spill;
        };
    };
};

typedef enum {
    SM_ENDS_IN_BRANCH,
    SM_ENDS_IN_JUMP,
    SM_ENDS_IN_EXIT,
    SM_GOES_ON, /* to its first side: a branch that was decided */
} sm_ending;

typedef struct {
    sm_condition condition;
    sm_term *a, *b;
} sm_test;

typedef struct sm_block {
    /* Its part of the region's `terms`. */
    uint32_t first, end;
    /* How likely a run of the tree is to come here. */
    float likelihood;
    sm_ending ending;
    /* A branch goes to the first side if the test holds, which is the likelier. */
    sm_test test;
    struct sm_block *sides[2];
    /* For a jump or an exit. */
    const sm_state *state;
    sm_tree *target;
    sm_term **arguments; /* null where there is no parameter */
    /* The set of the depths at which the path has read items that the tree began with. */
    uint32_t items_read;

    bool is_open;                         /* while lifting: it dominates what is being added */
    bool is_reachable;                    /* cleared by range analysis */
    uint32_t first_position, subtree_end; /* while lowering */
} sm_block;

struct sm_tree {
    uint32_t number, index;
    const sm_inlined_call *calls;
    /* Its part of the region's `blocks`, in preorder. */
    uint32_t first_block, end_block;
    /* Its parameters: the variables, and then `item_count` items from the top of the stack down. An
     * item that it leaves in memory is null. */
    sm_term **variables, **items;
    uint32_t item_count;
    /* The stack's depth, give or take a constant, on the first path that came here. */
    int32_t height;

    /* Its one instruction is left to the plain interpreter, so it takes no items. */
    bool needs_stack_in_memory;

    sm_range *ranges; /* of the parameters; null if it cannot be reached */
    bool has_news;    /* its ranges have grown since it was last walked */
    float *demands;   /* how much each parameter will be used before long */
    sm_place *places; /* of the parameters; null until they are chosen */
    uint32_t spill_count;
    uint32_t start; /* in the code */
};

typedef struct {
    /* Released as soon as the region is compiled. */
    ph_context *context;
    ph_arena *arena;
    const sm_machine *machine;
    sm_assumptions assumptions;
    uint32_t variable_count;
    PH_VECTOR(sm_tree *) trees; /* the machine stands at the first */
    PH_VECTOR(sm_block *) blocks;
    PH_VECTOR(sm_term *) terms;
    ph_table constants;
} sm_region;

sm_term *sm_constant_term(sm_region *region, sm_value value);
sm_term *sm_new_parameter(const sm_region *region, uint32_t n);
/* Adds a term to the end of a block, which must hold the region's last terms. */
sm_term *sm_append_term(sm_region *region, sm_block *block, sm_action action, sm_term *a,
                        sm_term *b);

static inline sm_term *sm_number_term(sm_region *region, int64_t number)
{
    return sm_constant_term(region, sm_small(number));
}

static inline bool sm_is_constant_term(const sm_term *term)
{
    return term->action.code == SM_DO_CONSTANT;
}

static inline bool sm_is_small_constant(const sm_term *term)
{
    return sm_is_constant_term(term) && sm_is_small(term->value);
}

static inline uint32_t sm_parameter_count(const sm_region *region, const sm_tree *tree)
{
    return region->variable_count + tree->item_count;
}

static inline sm_block *sm_root_of(const sm_region *region, const sm_tree *tree)
{
    return region->blocks.items[tree->first_block];
}

static inline int32_t sm_height_change(const sm_state *state)
{
    return (int32_t)state->item_count - (int32_t)state->reach;
}

/* It may be null. */
static inline sm_term *sm_parameter(const sm_region *region, const sm_tree *tree, uint32_t n)
{
    return n < region->variable_count ? tree->variables[n]
                                      : tree->items[n - region->variable_count];
}

/* Whether a parameter needs a place. */
static inline bool sm_is_passed(const sm_term *parameter)
{
    return parameter && !sm_is_constant_term(parameter);
}

/* A state's values are the variables, and then the items from the top down, as far as any may
 * differ from memory. */
static inline uint32_t sm_state_size(const sm_region *region, const sm_tree *tree,
                                     const sm_state *state)
{
    uint32_t untouched = tree->item_count > state->reach ? tree->item_count - state->reach : 0;
    return region->variable_count + state->item_count + untouched;
}

/* Null for an item that is in memory. */
static inline sm_term *sm_state_value(const sm_region *region, const sm_tree *tree,
                                      const sm_state *state, uint32_t n)
{
    if (n < region->variable_count)
        return state->variables[n];
    uint32_t depth = n - region->variable_count;
    if (depth < state->item_count)
        return state->items[state->item_count - 1 - depth];
    return tree->items[depth - state->item_count + state->reach];
}

#endif
