/* How a run's values came from its scenario, so that a search can tell what to change. */
#ifndef PH_TARGETS_TEAL_EVAL_TRACE_H
#define PH_TARGETS_TEAL_EVAL_TRACE_H

#include "targets/teal/eval/facts.h"

enum { TEAL_STEP_ARGUMENTS = 4 };

typedef enum {
    TEAL_STEP_FACT,      /* a fact's value */
    TEAL_STEP_PRESENCE,  /* whether a fact is present */
    TEAL_STEP_TYPE_NAME, /* the Type for a TypeEnum */
    TEAL_STEP_SLOT,      /* which one `loads` or `stores` chose */
    TEAL_STEP_COMPUTED,
} teal_trace_step_kind;

/* One is made for each value that depends on the scenario: see teal_value.source. */
typedef struct {
    teal_trace_step_kind kind;
    /* The instruction that was running. */
    uint32_t at;
    /* The greatest teal_fact.order that it depends on. */
    uint32_t youngest;
    teal_fact *fact;
    /* A box's opcodes count as those of strings. */
    teal_op op;
    uint8_t immediates[2], result_index;
    teal_value arguments[TEAL_STEP_ARGUMENTS];
} teal_trace_step;

/* A branch, an `assert` or a `return`. Way 0 is that of a zero condition, and for `switch` and
 * `match` the last way is to fall through. */
typedef struct {
    uint32_t at, way;
    teal_value condition;
    const teal_value *cases; /* of a `match` */
} teal_decision;

/* What would have avoided a failure. */
typedef struct {
    enum { TEAL_NO_HINT, TEAL_HINT_VALUE, TEAL_HINT_LENGTH, TEAL_HINT_TYPE } kind;
    teal_value culprit, wanted;
} teal_hint;

typedef struct {
    PH_VECTOR(teal_trace_step) steps; /* the first is unused */
    PH_VECTOR(teal_decision) decisions;
    teal_hint hint;
    /* Those of the instruction that failed. */
    teal_value last_arguments[TEAL_STEP_ARGUMENTS];
} teal_trace;

/* 0 if the instruction decides nothing. */
static inline uint32_t teal_way_count(const teal_instruction *instruction)
{
    teal_op op = instruction->op;
    if (op == TEAL_SWITCH || op == TEAL_MATCH)
        return instruction->count + 1;
    return op == TEAL_BZ || op == TEAL_BNZ || op == TEAL_ASSERT || op == TEAL_RETURN ? 2 : 0;
}

#endif
