/* The scheduler writes a run of steps afresh. dataflow.c dissolves its moves, plan.c puts the other
 * steps in an order, and stacker.c finds the moves for that order. */
#ifndef PH_TARGETS_TEAL_OPTIMIZE_STACK_SCHEDULER_H
#define PH_TARGETS_TEAL_OPTIMIZE_STACK_SCHEDULER_H

#include "targets/teal/optimize/cost/price.h"

/* This also bounds the planner's recursion. */
enum { TEAL_LONGEST_RUN = 768 };

#define TEAL_NO_NODE UINT32_MAX

typedef struct {
    const teal_step *step;
    uint32_t first_operand, operand_count;
    uint32_t first_result, result_count;
    bool is_dead;
    /* It is run again for each use, and has no place in the order. */
    bool is_repeated;
    bool touches_state;
    /* It reads the budget, or may raise it with an inner call. Nothing may overtake it. */
    bool sees_budget;
} teal_node;

typedef struct {
    uint32_t node; /* TEAL_NO_NODE if it was on the stack */
    uint32_t uses;
} teal_flow_value;

typedef struct {
    PH_VECTOR(teal_node) nodes;
    /* The first `input_count` were on the stack, the deepest first. */
    PH_VECTOR(teal_flow_value) values;
    uint32_t input_count;
    ph_words operands;
    /* What must be on top at the end. */
    ph_words outputs;
    /* Other values may be left beneath them. */
    bool may_leave_values;
    bool sees_budget;
} teal_dataflow;

/* `need` is how many values matter after the steps, if the rest may be anything, or UINT32_MAX. */
void teal_find_dataflow(teal_graph *graph, teal_dataflow *flow, const teal_step *steps,
                        uint32_t count, uint32_t need);

typedef enum {
    TEAL_RUN_STATEMENT, /* its results wait on the stack until they are fetched */
    TEAL_RUN_OPERAND,
    TEAL_FETCH_OPERAND,
    TEAL_FETCH_OUTPUT,
} teal_action_kind;

typedef struct {
    teal_action_kind kind;
    uint32_t subject; /* a node to run, or a value to fetch */
    /* Every later use comes while this operand is still on the stack, so no copy is needed. */
    bool takes_original;
} teal_action;

typedef struct {
    /* A result with one use is computed just before that, even if other steps came between. */
    bool sinks;
    /* The statements that lead to an operand run after the operands to its left. */
    bool nests;
} teal_plan_style;

typedef struct {
    PH_VECTOR(teal_action) actions; /* the last first */
    ph_words is_placed, last_uses;
} teal_plan;

void teal_make_plan(teal_graph *graph, teal_plan *plan, const teal_dataflow *flow,
                    teal_plan_style style);

typedef struct {
    uint32_t value;
    enum { TEAL_WAITING, TEAL_RESERVED, TEAL_UNWANTED } state;
    /* Among the outputs, while those are put in order. */
    uint32_t rank;
    bool stays;
} teal_place;

typedef struct {
    teal_graph *graph;
    const teal_dataflow *flow;
    teal_steps steps;
    PH_VECTOR(teal_place) places;
    /* Places: the stack, those that are reserved in the order of their use, and working room. */
    ph_words stack, reserved, saved_stack, chains;
} teal_stacker;

/* Fills `steps`. */
void teal_follow_plan(teal_stacker *s, const teal_plan *plan);

/* For those two files. */
void teal_stack_move(teal_stacker *s, teal_op op, uint32_t depth);
uint32_t teal_depth_of_place(const teal_stacker *s, uint32_t place);
void teal_pop_unwanted(teal_stacker *s);
/* Leaves the reserved places on top, in order. */
void teal_arrange_outputs(teal_stacker *s);

static inline teal_place *teal_place_at(const teal_stacker *s, uint32_t depth)
{
    return &s->places.items[s->stack.items[s->stack.count - 1 - depth]];
}

#endif
