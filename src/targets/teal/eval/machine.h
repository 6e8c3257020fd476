/* What the parts of the evaluator share.
 *
 * A failure does not unwind. The first one is kept, the instruction's code goes on with harmless
 * values, and the run stops after it. */
#ifndef PH_TARGETS_TEAL_EVAL_MACHINE_H
#define PH_TARGETS_TEAL_EVAL_MACHINE_H

#include "targets/teal/encodings.h"
#include "targets/teal/eval/pure.h"
#include "targets/teal/eval/run.h"
#include "targets/teal/transaction_names.h"

typedef struct {
    uint32_t return_to, height;
    bool has_proto;
    uint8_t arguments, results;
} teal_frame;

/* The stack keeps its height meanwhile. The opcode's table says how many of each there are. */
typedef void teal_operation(teal_machine *m, const teal_value *arguments, teal_value *results);

/* What is worked out once for an instruction. */
typedef struct {
    teal_computer *compute;
    teal_operation *operate;
    teal_cost cost;
    teal_stack_use use;
    char types[TEAL_MOST_ARGUMENTS];
} teal_run_plan;

struct teal_machine {
    const teal_program *program;
    teal_assembly assembly;
    teal_run_plan *plans;
    uint32_t *places; /* of labels */
    /* The first instruction that the mode forbids, if it is not their count. */
    uint32_t forbidden;
    uint64_t static_cost;

    /* The rest belongs to one run. */
    ph_arena arena;
    ph_arena_mark empty_arena;
    teal_scenario *scenario;
    teal_run_settings settings;
    teal_outcome outcome;
    uint64_t budget, memory_used;

    uint32_t at, next;
    const teal_instruction *instruction;
    const teal_instruction *blocks[2]; /* by teal_type */
    bool is_just_called;
    PH_VECTOR(teal_frame) frames;
    uint32_t height;
    teal_value stack[TEAL_STACK_LIMIT];

    uint64_t log_size;
    /* For the schema, by store and type. */
    teal_fact_set entry_counts;
    /* The inner transactions that are not yet submitted. */
    teal_inner *drafts[TEAL_GROUP_LIMIT];
    uint32_t draft_count;
    /* Fees paid beyond the least, once an inner transaction has needed to know. */
    uint64_t fee_credit;
    bool knows_fee_credit;
    /* The running application's, once `address_of` is its id. */
    uint8_t address[TEAL_ADDRESS_SIZE];
    uint64_t address_of;
};

/* machine.c */

void teal_stop(teal_machine *m, teal_verdict verdict, const char *reason);
void teal_reject(teal_machine *m, const char *reason);
/* These return whether it holds, and otherwise reject, with a hint for the trace. */
bool teal_require(teal_machine *m, bool holds, const char *reason, teal_hint hint);
bool teal_require_true(teal_machine *m, teal_value flag, const char *reason);
bool teal_require_below(teal_machine *m, teal_value index, teal_value count, const char *reason);
bool teal_require_length(teal_machine *m, teal_value string, uint64_t least, uint64_t most,
                         const char *reason);
bool teal_require_id(teal_machine *m, teal_value id);

static inline bool teal_has_stopped(const teal_machine *m)
{
    return m->outcome.reason != NULL;
}

static inline teal_hint teal_hint_number(teal_value culprit, uint64_t wanted)
{
    return (teal_hint){TEAL_HINT_VALUE, culprit, teal_number_value(wanted)};
}

/* For a number that is too small to be an id. */
static inline teal_hint teal_hint_id(teal_value culprit)
{
    return teal_hint_number(culprit, TEAL_INVENTED_ID + culprit.number);
}

/* The ledger as the run has left it so far. What is absent reads as the number 0. */
teal_value teal_get(teal_machine *m, teal_key key);
teal_value teal_exists(teal_machine *m, teal_key key);
void teal_put(teal_machine *m, teal_key key, teal_value value);
void teal_delete(teal_machine *m, teal_key key);

/* Notes in the trace that `result` is what the opcode gives for the arguments. */
teal_value teal_derive(teal_machine *m, teal_trace_step step, teal_value result);
void teal_charge_memory(teal_machine *m, uint64_t size);

/* stack.c and control.c. Each returns false if the opcode is not one of its own. */

bool teal_move_values(teal_machine *m);
bool teal_transfer_control(teal_machine *m);
void teal_finish(teal_machine *m, teal_value result);

/* transactions.c */

teal_operation teal_read_transaction, teal_read_global, teal_read_argument, teal_read_earlier_call,
    teal_read_block;
teal_value teal_global(teal_machine *m, teal_field_id field);
/* Of the transaction so far after the running one. Arrays are as the scenario lists them. */
teal_value teal_txn_fact(teal_machine *m, uint64_t offset, teal_field_id field, uint64_t index);
/* The running one's, with the sender and the application first in their arrays. */
teal_value teal_own_field(teal_machine *m, teal_field_id field, teal_value index);
teal_value teal_own_address(teal_machine *m);
teal_value teal_address_of(teal_machine *m, uint64_t application);

/* The offsets of the group's transactions are `first + n`, for each n below `count`. */
typedef struct {
    uint64_t first, count;
} teal_group;

teal_group teal_group_of(teal_machine *m);

/* resources.c. Each rejects what the transaction may not reach. */

void teal_require_account(teal_machine *m, teal_value address);
void teal_require_asset(teal_machine *m, teal_value id);
void teal_require_application(teal_machine *m, teal_value id);
/* An address or an id, or a place in the transaction's list. Before version 4 an id is either
 * always or never a place, by `is_place`. */
ph_bytes teal_resolve_account(teal_machine *m, teal_value reference, bool will_write);
uint64_t teal_resolve_asset(teal_machine *m, teal_value reference, bool is_place);
uint64_t teal_resolve_application(teal_machine *m, teal_value reference, bool is_place);
/* 0 for the running one, as keys have it. */
uint64_t teal_application_key(teal_machine *m, uint64_t id);
bool teal_require_not_clearing(teal_machine *m);

/* ledger.c, boxes.c and inner.c */

teal_operation teal_access_state, teal_read_parameter, teal_access_box, teal_build_inner, teal_log;

static inline teal_key teal_account_key(ph_bytes account, teal_field_id field)
{
    return (teal_key){.kind = TEAL_FACT_ACCOUNT, .field = field, .account = account};
}

/* Adds to a number, stopping at 0 and at the largest. */
void teal_adjust(teal_machine *m, teal_key key, uint64_t more, uint64_t less);
/* What a submitted transaction does to the ledger. */
void teal_apply_inner(teal_machine *m, teal_inner *inner);

#endif
