/* Lifting runs the instructions of each tree on terms in place of numbers. */
#ifndef PH_TARGETS_STACK_ENGINE_LIFT_LIFTER_H
#define PH_TARGETS_STACK_ENGINE_LIFT_LIFTER_H

#include "passes/pass.h"
#include "targets/stack/engine/region.h"

enum {
    /* A tree has about this many instructions at most. It bounds the depth of recursion too. */
    SM_TREE_SIZE = 400,
    SM_PATH_ITEMS = 4 * SM_WINDOW,
    SM_KNOWN_CELLS = 4,
    SM_RECENT_TERMS = 128,
};

typedef struct {
    sm_term *address, *value;
} sm_known_cell;

/* The state along one path through a tree. An instruction makes all its checks before it changes
 * this, so that a failed check can leave the whole instruction to the plain interpreter. */
typedef struct {
    sm_block *block;
    uint32_t index, steps;
    const sm_inlined_call *calls;
    sm_term *variables[SM_MOST_VARIABLES];
    /* The first SM_WINDOW start as the top of the stack: null, except for the top `reach`. */
    sm_term *items[SM_PATH_ITEMS];
    uint32_t item_count, reach, items_read;
    /* How deep the stack is known to have been, and a check that can be raised to show more. */
    int64_t checked_depth;
    sm_term *depth_check;
    /* The latest loads and stores, outside the variables. */
    sm_known_cell known_cells[SM_KNOWN_CELLS];
    /* It has lifted an instruction, and the last one jumped backwards. */
    bool has_begun, came_back;
    /* It has gone through a join, so other paths may copy what it lifts. */
    bool is_copy;
    /* Null unless they are up to date. */
    const sm_state *saved;
    sm_term **saved_variables;
} sm_path;

typedef struct {
    sm_region *region;
    sm_survey *survey;
    const sm_program *program;
    ph_arena *lasting;
    ph_table trees, inlined_calls;
    sm_tree *tree;
    uint32_t tree_size;

    /* Arithmetic is also built in the core IR, for the rules. */
    ph_folder folder;
    const ph_type *integer;
    PH_VECTOR(sm_term *) term_of_value;
    /* Hashed by what they compute. */
    sm_term *recent[SM_RECENT_TERMS];
} sm_lifter;

/* path.c */

static inline const sm_instruction *sm_current(const sm_lifter *lifter, const sm_path *path)
{
    return &lifter->program->code.items[path->index];
}

static inline const sm_site *sm_current_site(const sm_lifter *lifter, const sm_path *path)
{
    return sm_site_at(lifter->survey->profile, path->index);
}

const sm_state *sm_save_state(sm_lifter *lifter, sm_path *path);
sm_term *sm_emit(sm_lifter *lifter, sm_path *path, sm_action action, sm_term *a, sm_term *b);
sm_term *sm_emit_service(sm_lifter *lifter, sm_path *path, sm_service service, sm_term *a,
                         sm_term *b);
sm_term *sm_emit_load(sm_lifter *lifter, sm_path *path, sm_term *address, int64_t offset);
/* For the tops of the stacks and the count of steps, which cannot overflow. */
sm_term *sm_emit_offset(sm_region *region, sm_block *block, sm_term *base, int64_t offset);

sm_term *sm_check(sm_lifter *lifter, sm_path *path, sm_test test);
void sm_check_small(sm_lifter *lifter, sm_path *path, sm_term *term);
void sm_check_range(sm_lifter *lifter, sm_path *path, sm_term *term, sm_range bounds);
/* That the stack has `count` items. Those in the window can then be changed. */
void sm_check_depth(sm_lifter *lifter, sm_path *path, uint32_t count);

/* Checks the depth. */
sm_term *sm_peek(sm_lifter *lifter, sm_path *path, uint32_t depth);
/* Null unless the top item is a small constant. */
sm_term *sm_constant_on_top(const sm_path *path);
void sm_push_term(sm_path *path, sm_term *term);
void sm_set_variable(sm_path *path, uint32_t variable, sm_term *term);
/* Pops the instruction's operands, counts it, and goes on at `next`. */
void sm_finish_instruction(const sm_lifter *lifter, sm_path *path, uint32_t next);

/* fold.c */

void sm_start_folding(sm_lifter *lifter);
/* The operands must be small, and a divisor not 0. */
sm_term *sm_compute_term(sm_lifter *lifter, sm_path *path, sm_operation operation, sm_term *a,
                         sm_term *b);
/* If the outcome is known, both operands of the result are constants. */
sm_test sm_simplify_test(sm_lifter *lifter, sm_path *path, sm_test test);
/* Says that a term will have several uses. */
void sm_share(sm_term *term);

/* memory.c */

sm_term *sm_lift_load(sm_lifter *lifter, sm_path *path, sm_term *address);
void sm_lift_store(sm_lifter *lifter, sm_path *path, sm_term *address, sm_term *value);
/* An instruction that reads into a cell. */
void sm_lift_read(sm_lifter *lifter, sm_path *path, sm_term *address);

/* data.c */

/* Null if it is absent. */
sm_term *sm_lift_operand(sm_lifter *lifter, sm_path *path, unsigned n);
/* Whether the instruction stays within the path's `items`. */
bool sm_fits_path(const sm_lifter *lifter, const sm_path *path);
/* Any instruction that fits, and is not control. */
void sm_lift_data(sm_lifter *lifter, sm_path *path);

/* control.c */

/* Returns false if it has lifted the rest of the path too. */
bool sm_lift_control(sm_lifter *lifter, sm_path *path);

/* trees.c */

/* Lifts from the path's place to the ends of the tree. */
void sm_lift_path(sm_lifter *lifter, sm_path *path);
void sm_end_in_exit(sm_lifter *lifter, sm_path *path);
void sm_end_in_jump(sm_lifter *lifter, sm_path *path);
sm_block *sm_open_block(sm_lifter *lifter, float likelihood);
const sm_inlined_call *sm_inline_call(sm_lifter *lifter, const sm_inlined_call *outer,
                                      uint32_t next);

/* items.c */

/* Whether one of a state's `items`, at this depth, is where it was when the tree began. */
static inline bool sm_is_in_place(const sm_state *state, uint32_t depth)
{
    const sm_term *item = state->items[state->item_count - 1 - depth];
    return item->is_item && item->action.offset == (int64_t)sm_height_change(state) - 1 - depth;
}

/* `counts` is the profile's. */
void sm_choose_items(const sm_region *region, const uint32_t *counts);

/* edges.c */

/* Puts the parameters in place of the loads of their items, and gives each jump its arguments. */
void sm_connect_trees(sm_region *region);

#endif
