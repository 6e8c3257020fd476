/* Compiled code: a list of orders about the places of a frame. The portable interpreter runs it as
 * it is, and the JIT translates it one order at a time. */
#ifndef PH_TARGETS_STACK_ENGINE_CODE_H
#define PH_TARGETS_STACK_ENGINE_CODE_H

#include "targets/stack/engine/survey.h"
#include "targets/stack/runtime/arithmetic.h"

/* The variables. The tops of the stacks are indices into the array of near cells. */
enum { SM_STACK_TOP, SM_CALLS_TOP, SM_STEPS_LEFT, SM_FIRST_CELL };

enum {
    SM_MOST_VARIABLES = SM_FIRST_CELL + SM_MOST_CELLS,
    /* How many items from the top of the stack can be parameters. */
    SM_WINDOW = 16,
    SM_MOST_PARAMETERS = SM_MOST_VARIABLES + SM_WINDOW,
};

/* An index into the frame, which starts with the registers. */
typedef uint32_t sm_place;

enum {
    SM_REGISTER_COUNT = 11,
    /* Holds a value from one move to a later one, with nothing but moves between them. */
    SM_SWAP_PLACE = SM_REGISTER_COUNT,
    SM_NO_PLACE,   /* an operand or result that is not there */
    SM_FIRST_HOME, /* for parameters that are not in registers */
    SM_FIXED_PLACES = SM_FIRST_HOME + SM_MOST_PARAMETERS,
};

typedef enum {
    /* Only in a region. */
    SM_DO_CONSTANT,
    SM_DO_PARAMETER,

    SM_DO_COMPUTE, /* `operation` on small numbers; its check is that the result is small */
    SM_DO_LOAD,    /* from near cell a + `offset` */
    SM_DO_STORE,   /* b to the same */
    SM_DO_SERVICE,
    SM_DO_CHECK,       /* that `a condition b`, as words */
    SM_DO_CHECK_SMALL, /* that a is small */
    SM_DO_CHECK_RANGE, /* that a, which is small, is in `bounds` */

    /* Only in code. */
    SM_DO_MOVE,
    SM_DO_BRANCH, /* if `a condition b` */
    SM_DO_JUMP,
    SM_DO_LEAVE,
} sm_action_code;

/* What compiled code asks of the run-time support. */
typedef enum {
    SM_SERVE_COMPUTE, /* gives SM_NO_VALUE if big numbers must first be reclaimed */
    SM_SERVE_COMPARE, /* gives a small number with the sign of a - b */
    SM_SERVE_LOAD,
    SM_SERVE_STORE,
    SM_SERVE_WRITE_CHARACTER,
    SM_SERVE_WRITE_NUMBER,
    SM_SERVE_WRITE_TEXT,
    SM_SERVE_READ_CHARACTER,
    SM_SERVE_READ_NUMBER, /* may give SM_NO_VALUE too, and has then read nothing */
    SM_SERVE_STEP, /* runs an instruction on the stack in memory: from its top, the new top */
} sm_service;

typedef struct {
    uint8_t code; /* sm_action_code */
    uint8_t operation, condition, service;
    /* A division whose dividend is not negative. */
    bool is_unsigned;
    /* A load from the heap, and not from a stack. */
    bool is_from_heap;
    /* If the check fails, the instruction at `index` is to expect big numbers. */
    bool is_blamed;
    /* Of the instruction that it comes from. */
    uint32_t index;
    ph_position position;
    union {
        int64_t offset;
        sm_range bounds;
    };
} sm_action;

/* Calls that are pending but not on the call stack, from the latest. They are interned. */
typedef struct sm_inlined_call {
    uint32_t next; /* the index that it returns to */
    uint32_t depth;
    const struct sm_inlined_call *outer;
} sm_inlined_call;

static inline uint32_t sm_inlined_depth(const sm_inlined_call *calls)
{
    return calls ? calls->depth : 0;
}

/* How to put the machine together again. */
typedef struct {
    uint32_t index, steps;
    const sm_inlined_call *calls;
    /* To be added to SM_STACK_TOP. */
    int32_t height_change;
    /* The variables, and then items from the top of the stack down. One that is in memory has no
     * place. */
    uint32_t count;
    sm_place places[];
} sm_exit;

/* A way in, for a machine whose values are in the ranges. */
typedef struct sm_entry {
    uint32_t index, start;
    const sm_inlined_call *calls;
    uint32_t count;
    const sm_place *places;
    const sm_range *ranges;
    /* Another at the same instruction. */
    struct sm_entry *next;
} sm_entry;

typedef struct {
    sm_action action;
    sm_place result, a, b;
    uint32_t target;
    /* The result's register holds something that the exit or an operand needs. */
    bool overwrites;
    const sm_exit *exit;
} sm_order;

/* What holds for as long as the code is valid. */
typedef struct {
    sm_cells cells;
    sm_range heap_values;
    /* Otherwise no number is big. */
    bool expects_bigs;
    bool counts_steps;
} sm_assumptions;

typedef struct {
    sm_machine *machine;
    sm_profile *profile;
    sm_assumptions assumptions;
    ph_arena arena;
    PH_VECTOR(sm_order) orders;
    PH_VECTOR(sm_entry *) entries;
    PH_VECTOR(sm_value) frame;
    /* For each place. */
    PH_VECTOR(bool) is_constant;
} sm_compiled;

sm_value sm_serve(const sm_compiled *compiled, sm_value a, sm_value b, const sm_action *action);

static inline int64_t sm_index_of(const sm_machine *machine, const sm_value *item)
{
    return item - machine->heap.cells;
}

/* For the operands the other way round. */
static inline sm_condition sm_mirror(sm_condition condition)
{
    static const sm_condition mirrors[] = {SM_EQ, SM_NE, SM_GT, SM_LE, SM_LT, SM_GE};
    return mirrors[condition];
}

#endif
