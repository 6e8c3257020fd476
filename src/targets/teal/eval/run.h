/* The evaluator: runs one program, as one transaction of a scenario's group. */
#ifndef PH_TARGETS_TEAL_EVAL_RUN_H
#define PH_TARGETS_TEAL_EVAL_RUN_H

#include "targets/teal/assemble/assemble.h"
#include "targets/teal/eval/trace.h"

enum {
    TEAL_CALL_BUDGET = 700,
    TEAL_SIGNATURE_BUDGET = 20000,
    TEAL_LARGEST_BUDGET = TEAL_GROUP_LIMIT * TEAL_SIGNATURE_BUDGET,
    /* Bytes of all the strings and boxes that one run makes. */
    TEAL_MEMORY_LIMIT = 1 << 28,
};

typedef enum {
    TEAL_APPROVED,
    TEAL_REJECTED,
    TEAL_OUT_OF_BUDGET,
    /* It met an opcode that the evaluator lacks, or the evaluator's own limit. */
    TEAL_CANNOT_RUN,
} teal_verdict;

typedef struct {
    /* An array's field is unused; the next one holds its length. Type is in TypeEnum. */
    teal_value fields[TEAL_TXN_FIELD_COUNT];
    teal_value *elements[TEAL_TXN_FIELD_COUNT];
    /* Its number among the run's inner transactions, and that of the first of its group. */
    uint32_t number, group_start;
    /* The run's cost when it was submitted. */
    uint64_t cost_so_far;
} teal_inner;

/* It lasts until its machine runs again. The effects count only if it is approved. */
typedef struct {
    teal_verdict verdict;
    /* Unless it is approved: why, and at which instruction, or at their count for the end. */
    const char *reason;
    uint32_t stopped_at;
    uint64_t cost;
    uint32_t greatest_height;

    teal_value logs[TEAL_LOG_LIMIT];
    uint32_t log_count;
    PH_VECTOR(teal_inner *) inners;
    /* What it wrote, even if that is what was there: see teal_is_change(). */
    teal_fact_set writes;
    teal_value *scratch;
} teal_outcome;

typedef struct {
    /* 0 for what the group would have. */
    uint64_t budget;
    /* `global OpcodeBudget` always gives the same, so that it cannot tell programs apart. */
    bool hides_cost;
    /* May be null. */
    teal_trace *trace;
} teal_run_settings;

typedef struct teal_machine teal_machine;

/* It belongs to the program's context. Templates that are left take values from the scenario. */
teal_machine *teal_new_machine(const teal_program *program);
/* What its instructions' numbers refer to. */
const teal_assembly *teal_assembly_of(const teal_machine *machine);

const teal_outcome *teal_run(teal_machine *m, teal_scenario *scenario, teal_run_settings settings);

bool teal_can_run(teal_op op);
/* Whether one of an outcome's writes leaves the ledger other than it was. */
bool teal_is_change(teal_scenario *scenario, const teal_fact *write);

#endif
