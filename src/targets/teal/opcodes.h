/* What each opcode takes, gives, costs and touches. */
#ifndef PH_TARGETS_TEAL_OPCODES_H
#define PH_TARGETS_TEAL_OPCODES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    TEAL_NEWEST_VERSION = 13,
    /* Versions that change something other than the set of opcodes and fields. */
    TEAL_LOOPS_VERSION = 4, /* also costs counted as they run, and accounts named by address */
    TEAL_SHARING_VERSION = 9,
    TEAL_SHORT_BRANCH_VERSION = 13,

    TEAL_STACK_LIMIT = 1000,
    TEAL_STRING_LIMIT = 4096,
    TEAL_BIG_NUMBER_LIMIT = 64, /* bytes in an operand of b+ and the like */
    TEAL_SLOT_COUNT = 256,
    TEAL_POOL_LIMIT = 256,     /* constants that intc or bytec can reach */
    TEAL_SHORT_REFERENCES = 4, /* of those, and of arguments, have an opcode of their own */
    TEAL_CASE_LIMIT = 255,     /* labels of a switch or match */
    TEAL_PAGE_SIZE = 2048,
};

typedef enum {
#define TEAL_OPCODE(id, ...) TEAL_##id,
#include "targets/teal/opcodes.def"
#undef TEAL_OPCODE
    TEAL_OP_COUNT
} teal_op;

typedef enum {
    /* It may fail even when the stack holds arguments of the right types. teal_can_fail() knows
     * more, from the immediates. */
    TEAL_TRAIT_FAILS = 1 << 0,
    /* The next instruction does not follow it. */
    TEAL_TRAIT_ENDS = 1 << 1,
    /* Its immediates or the call stack decide what it does to the stack, so `arguments` and
     * `results` are empty. See teal_stack_use_of(). */
    TEAL_TRAIT_SHAPED = 1 << 2,
    /* Its cost depends on a field or on an argument's length. See teal_cost_of(). */
    TEAL_TRAIT_PRICED = 1 << 3,
    /* Only applications, or only logic signatures, may contain it, even where it cannot run. */
    TEAL_TRAIT_APP = 1 << 4,
    TEAL_TRAIT_SIG = 1 << 5,
    TEAL_TRAIT_PSEUDO = 1 << 6,
} teal_trait;

/* What can change during a run. An opcode that reads none of it is a function of its arguments,
 * but for `global OpcodeBudget`: see teal_reads(). */
typedef enum {
    TEAL_STATE_SCRATCH = 1 << 0,
    TEAL_STATE_GLOBALS = 1 << 1, /* of the running application, which no other can write */
    TEAL_STATE_LOCALS = 1 << 2,
    TEAL_STATE_BOXES = 1 << 3,
    TEAL_STATE_LEDGER = 1 << 4, /* balances, holdings, parameters, other applications' state */
    TEAL_STATE_LOGS = 1 << 5,
    TEAL_STATE_DRAFT = 1 << 6, /* the inner transactions being built */
    TEAL_STATE_INNER = 1 << 7, /* those submitted last */
    TEAL_STATE_POOLS = 1 << 8, /* the constant blocks in force */
    TEAL_STATE_BUDGET = 1 << 9,
    /* All that an inner transaction can see. */
    TEAL_STATE_WORLD = TEAL_STATE_GLOBALS | TEAL_STATE_LOCALS | TEAL_STATE_BOXES |
                       TEAL_STATE_LEDGER | TEAL_STATE_DRAFT | TEAL_STATE_INNER,
} teal_state;

typedef struct {
    const char *name;
    /* A letter for each:
     *
     *   u  0 to 255    d  -128 to 127    s  a scratch slot    l  a label    z  labels
     *   i  an integer  x  integers       b  a byte string     y  byte strings
     *
     * Any other letter is a field: see teal_field_group_of(). */
    const char *immediates;
    /* A letter for each, the deepest first:
     *
     *   i  uint64    t  0 or 1    b  bytes    h  32 bytes    a  either type */
    const char *arguments, *results;
    uint16_t code, cost;
    uint16_t reads, writes; /* teal_state */
    uint8_t argument_count, result_count;
    uint8_t version; /* the first that has it */
    uint8_t traits;
} teal_opcode;

extern const teal_opcode teal_opcodes[TEAL_OP_COUNT];

static inline bool teal_has_trait(teal_op op, teal_trait trait)
{
    return teal_opcodes[op].traits & trait;
}

/* `base`, plus `step` for each `chunk` bytes, or part of that, in the argument `depth` below the
 * top. `step` is 0 for a fixed cost. */
typedef struct {
    uint16_t base, step, chunk, depth;
} teal_cost;

/* `field` is the first immediate. */
teal_cost teal_cost_of(teal_op op, uint8_t field, unsigned version);

#endif
