/* A value: an instruction in a block, a parameter, or something that the whole module shares. */
#ifndef PH_IR_VALUE_H
#define PH_IR_VALUE_H

#include "base/context.h"
#include "ir/operators.h"
#include "ir/type.h"

typedef struct ph_block ph_block;
typedef struct ph_function ph_function;

/* No pass builds a phi or a construct with more, since a target may be unable to write it. */
enum { PH_MOST_OPERANDS = 30000 };

typedef uint32_t ph_flags;

enum ph_flag {
    /* Float permissions, which matter on operators with the FLOAT_MATH trait. */
    PH_NNAN = 1 << 0,
    PH_NINF = 1 << 1,
    PH_NSZ = 1 << 2,
    PH_ARCP = 1 << 3,
    PH_CONTRACT = 1 << 4,
    PH_REASSOC = 1 << 5,
    PH_NOFLUSH = 1 << 6,   /* denormals need not be flushed */
    PH_NEAREST = 1 << 7,   /* results may be rounded to nearest, ties to even */
    PH_TRANSFORM = 1 << 8, /* any identity of real numbers; carried along, never relied on */
    PH_PERMISSIONS = (1 << 9) - 1,
    /* Those that leave no freedom in the result, and so are all that PH_EXACT leaves. */
    PH_EXACT_PERMISSIONS = PH_NOFLUSH | PH_NEAREST,

    /* May be computed in as few as 16 bits. Like a permission, a rewrite keeps it only if all that
     * it matched had it. */
    PH_RELAXED = 1 << 9,

    /* These describe one instruction, and no rewrite keeps them. */
    PH_NO_SIGNED_WRAP = 1 << 10,
    PH_NO_UNSIGNED_WRAP = 1 << 11,
    PH_MIRRORED = 1 << 12, /* a comparison that the input wrote the other way round */

    /* Restrictions: a rewrite has each that anything it matched had. */
    PH_EXACT = 1 << 13, /* only exact rewrites that do not depend on the code around it */
    PH_NONUNIFORM = 1 << 14,
    PH_TARGET_MARK_A = 1 << 15,
    PH_TARGET_MARK_B = 1 << 16,
    PH_RESTRICTIONS = PH_EXACT | PH_NONUNIFORM | PH_TARGET_MARK_A | PH_TARGET_MARK_B,

    /* Never rewritten, looked through or merged, though it may be copied, or removed if unused. */
    PH_SEALED = 1 << 17,
    /* Sealed, and never copied or removed either: something unfamiliar may refer to it. */
    PH_PINNED = 1 << 18,

    /* The effects of an opaque instruction. With none of them it is pure, but never speculated. */
    PH_READS = 1 << 19,
    PH_WRITES = 1 << 20,
    PH_EFFECT = 1 << 21,      /* needed even if its result is not */
    PH_BLOCK_BOUND = 1 << 22, /* equal only to its like in the same block; loads may have it too */

    /* It could fail, but need not stay for that: it does not, or something else fails with it. */
    PH_FAILURE_COVERED = 1 << 23,
};

typedef struct ph_value {
    uint8_t op;
    uint8_t memory; /* variables: a ph_memory */
    /* So that folding can skip what it has seen. Whoever changes an instruction clears
     * `is_settled`; `stir` says how near the last walk found it to such a change. */
    bool is_settled;
    uint8_t stir;
    ph_flags flags;
    const ph_type *type;
    /* A phi's `count` values are followed by the terminators that they arrive through. */
    struct ph_value **operands;
    uint32_t count;
    /* Dense within a function, for side tables. Slot 0 is shared by all of the module's values. */
    uint32_t index;
    /* Null unless it is an instruction in a function. */
    ph_block *block;
    union {
        struct ph_value *previous;
        /* The module's own values are in no list, so a target may note its names for them here. */
        uint32_t target_names[2];
    };
    struct ph_value *next;
    union {
        const uint64_t *lanes;        /* CONSTANT: bit patterns, zero above the width; big.h */
        const struct ph_path *path;   /* PATH */
        ph_function *callee;          /* CALL */
        struct ph_value *replacement; /* FORWARD */
        /* Any other: the target's own data, which must be equal for two values to be equal. */
        const void *detail;
    };
    /* Where the input defined it, or what it is a copy of; PH_NO_POSITION if it is new. */
    ph_position origin;
    /* While PH_USES holds: at least the number of operands that refer to it, annotations aside. */
    uint32_t uses;
    /* Where it came from in the source program; null without debug information. */
    const struct ph_location *location;
} ph_value;

_Static_assert(PH_OP_COUNT <= UINT8_MAX, "an operator fits in a byte");

/* Follows replacements. Between passes no operand needs it. */
static inline ph_value *ph_resolve(ph_value *value)
{
    while (value->op == PH_OP_FORWARD) {
        ph_value *next = value->replacement;
        if (next->op == PH_OP_FORWARD)
            value->replacement = next->replacement;
        value = next;
    }
    return value;
}

/* Leaves the use counts to the caller. */
static inline void ph_set_operand(ph_value *user, uint32_t n, ph_value *operand)
{
    user->operands[n] = operand;
    user->is_settled = false;
}

static inline void ph_resolve_operands(ph_value *value)
{
    for (uint32_t i = 0; i < value->count; i++)
        if (value->operands[i]->op == PH_OP_FORWARD)
            ph_set_operand(value, i, ph_resolve(value->operands[i]));
}

/* Whether it is `op`, and may be looked through or rewritten. */
static inline bool ph_is_open(const ph_value *value, ph_op op)
{
    return value->op == op && !(value->flags & PH_SEALED);
}

/* The terminator that a phi's n-th value arrives through. */
static inline ph_value *ph_phi_edge(const ph_value *phi, uint32_t n)
{
    return phi->operands[phi->count + n];
}

#endif
