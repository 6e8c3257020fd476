/* What is known of a value's type and range, and what follows for the results of a step. */
#ifndef PH_TARGETS_TEAL_OPTIMIZE_VALUES_FACTS_H
#define PH_TARGETS_TEAL_OPTIMIZE_VALUES_FACTS_H

#include "targets/teal/eval/pure.h"
#include "targets/teal/optimize/graph/graph.h"

typedef enum { TEAL_IS_EITHER, TEAL_IS_NUMBER, TEAL_IS_STRING } teal_kind;

typedef struct {
    teal_kind kind;
    /* The range of a number, or of a string's length. */
    uint64_t low, high;
    /* The string itself, if it is known. Never a template. */
    const teal_constant *string;
} teal_facts;

static inline teal_facts teal_number_in(uint64_t low, uint64_t high)
{
    return (teal_facts){TEAL_IS_NUMBER, low, high, NULL};
}

static inline bool teal_is_number_in(const teal_facts *facts, uint64_t low, uint64_t high)
{
    return facts->kind == TEAL_IS_NUMBER && facts->low >= low && facts->high <= high;
}

static inline bool teal_is_true(const teal_facts *facts)
{
    return teal_is_number_in(facts, 1, UINT64_MAX);
}

static inline bool teal_is_false(const teal_facts *facts)
{
    return teal_is_number_in(facts, 0, 0);
}

static inline bool teal_is_known(const teal_facts *facts)
{
    return facts->string || (facts->kind == TEAL_IS_NUMBER && facts->low == facts->high);
}

/* For a type letter of opcodes.h. */
teal_facts teal_facts_of_type(char letter);
/* Null unless teal_is_known(). */
const teal_constant *teal_constant_of(teal_program *program, const teal_facts *facts);

/* What holds if one of the two does. */
teal_facts teal_either_facts(const teal_facts *a, const teal_facts *b);
/* What holds if both do. Just `a`, if they cannot. */
teal_facts teal_both_facts(const teal_facts *a, const teal_facts *b);

/* Of a step, before it runs. */
typedef enum { TEAL_MAY_FAIL, TEAL_SUCCEEDS, TEAL_FAILS } teal_prospect;

/* For a step other than a move or a call. The results hold if it does not fail. */
teal_prospect teal_infer(teal_graph *graph, const teal_step *step, const teal_facts *arguments,
                         teal_facts *results);

#endif
