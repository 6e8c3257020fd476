/* A TEAL program as a list of instructions, with labels among them. */
#ifndef PH_TARGETS_TEAL_PROGRAM_H
#define PH_TARGETS_TEAL_PROGRAM_H

#include "base/arena.h"
#include "base/file.h"
#include "base/table.h"
#include "base/vector.h"
#include "targets/teal/fields.h"
#include "targets/teal/opcodes.h"

typedef enum { TEAL_UINT, TEAL_BYTES } teal_type;

/* Constants are interned, so equal ones have one address. Two that differ are unequal, unless
 * either is a template. */
typedef struct {
    teal_type type;
    /* Dense, for side tables. */
    uint32_t index;
    /* If not null, the value is unknown: `number` is 0 and `bytes` is empty, for sizing only. */
    const char *template_name;
    /* A template that will be replaced by an address, which only `addr` can read. */
    bool is_address;
    uint64_t number;
    ph_bytes bytes;
} teal_constant;

/* Comments without their `//`. Either may be null. */
typedef struct {
    const char *above; /* whole lines, joined by newlines */
    const char *beside;
} teal_comment;

/* An index into teal_program.labels. */
typedef uint32_t teal_label;

/* Below TEAL_SLOT_COUNT, a slot's number. From there on, a named slot such as `@total`, which is
 * apart from every other slot, starts as 0, and is out of reach of `loads`, `stores` and other
 * transactions. */
typedef uint32_t teal_slot;

/* It may be copied freely: what it points to is never changed in place. */
typedef struct {
    teal_op op;
    /* The letters u and d, and fields, each at its place in teal_opcode.immediates. */
    uint8_t immediates[3];
    /* The length of `labels` or `constants`. */
    uint32_t count;
    /* Where the input has it, or what it was made from. May be PH_NO_POSITION. */
    ph_position origin;
    union {
        teal_label label; /* TEAL_LABEL defines it */
        const teal_label *labels;
        teal_slot slot;
        /* Also what intc, bytec and their short forms stand for, if that is known. They ignore it,
         * but the writer shows it. */
        const teal_constant *constant;
        const teal_constant *const *constants;
    };
    /* How the source named `constant`, if a literal would say less: `NoOp`, `method "f()void"`.
     * Also the name that a slot had before it got a number. */
    const char *spelling;
    const teal_comment *comment; /* may be null */
} teal_instruction;

typedef PH_VECTOR(teal_instruction) teal_code;

/* Either: the code would be valid as both. */
typedef enum { TEAL_MODE_EITHER, TEAL_MODE_APPLICATION, TEAL_MODE_SIGNATURE } teal_mode;
typedef enum { TEAL_SALT_UNSAID, TEAL_SALT_ON, TEAL_SALT_OFF } teal_salt;

typedef struct {
    uint64_t bits[TEAL_SLOT_COUNT / 64];
} teal_slot_set;

/* A copy of the struct with another `code` is a program too, as long as only one of the two gets
 * new constants, labels or slots from then on. */
typedef struct {
    ph_context *context;
    ph_arena *arena;
    teal_code code;

    unsigned version;
    teal_mode mode;
    teal_salt salt;
    bool states_version;
    /* False after `#pragma typetrack false`. */
    bool tracks_types;
    /* Above the first pragma, and after the last instruction. Either may be null. */
    const char *opening_comment, *closing_comment;

    /* The slots whose numbers and final values other transactions may rely on. The reader fills it
     * from keep-slots comments, and the target from the options or the default. */
    teal_slot_set kept_slots;
    bool states_kept_slots;

    /* Names. That of a new label may be null or taken: the writer then makes one up. */
    PH_VECTOR(const char *) labels;
    PH_VECTOR(const char *) slot_names; /* without the @; the first is slot TEAL_SLOT_COUNT */
    PH_VECTOR(const teal_constant *) constants;
    ph_table constant_table;
} teal_program;

teal_program *teal_new_program(ph_context *context, unsigned version);
teal_label teal_new_label(teal_program *program, const char *name);
teal_slot teal_new_slot(teal_program *program, const char *name);

const teal_constant *teal_uint(teal_program *program, uint64_t number);
/* These copy what they are given. */
const teal_constant *teal_bytes(teal_program *program, const void *bytes, size_t size);
const teal_constant *teal_template(teal_program *program, teal_type type, const char *name,
                                   size_t length);
const teal_constant *teal_address_template(teal_program *program, const char *name, size_t length);

static inline bool teal_has_op(const teal_program *program, teal_op op)
{
    return teal_opcodes[op].version <= program->version;
}

static inline bool teal_slot_set_has(const teal_slot_set *set, teal_slot slot)
{
    return slot < TEAL_SLOT_COUNT && (set->bits[slot / 64] >> slot % 64 & 1);
}

static inline void teal_slot_set_add(teal_slot_set *set, teal_slot slot)
{
    set->bits[slot / 64] |= (uint64_t)1 << slot % 64;
}

static inline bool teal_slot_set_is_full(const teal_slot_set *set)
{
    return (set->bits[0] & set->bits[1] & set->bits[2] & set->bits[3]) == UINT64_MAX;
}

static inline void teal_slot_set_include(teal_slot_set *set, const teal_slot_set *more)
{
    for (size_t i = 0; i < PH_COUNT_OF(set->bits); i++)
        set->bits[i] |= more->bits[i];
}

/* The opcodes for constants of one type. */
typedef struct {
    teal_op pseudo, push, push_many, block, reference, first_short_reference;
} teal_constant_ops;

extern const teal_constant_ops teal_constant_ops_of[2]; /* by teal_type */

/* Questions about one instruction. */

typedef struct {
    const teal_label *items;
    uint32_t count;
} teal_targets;

/* Where it may branch or call. The list may point into the instruction. */
teal_targets teal_targets_of(const teal_instruction *instruction);

typedef struct {
    const teal_constant *const *items;
    uint32_t count;
} teal_constants;

/* Those that it holds, and not what a reference stands for. The list may point into it. */
teal_constants teal_constants_of(const teal_instruction *instruction);

/* The entry that it reads from the block of that type, or -1. */
int teal_entry_read_by(const teal_instruction *instruction, teal_type type);

/* The value of an immediate with the letter d. */
static inline int32_t teal_signed_immediate(uint8_t immediate)
{
    return immediate <= INT8_MAX ? immediate : immediate - (UINT8_MAX + 1);
}

/* TEAL_NO_FIELD if it names none. */
teal_field_id teal_field_of(const teal_instruction *instruction);

/* As if it popped all that it reaches: `dig 2` takes 3 and gives 4. The frame is left out, so
 * frame_dig gives 1, frame_bury takes 1, and callsub, proto and retsub do nothing. */
typedef struct {
    uint32_t takes, gives;
} teal_stack_use;

teal_stack_use teal_stack_use_of(const teal_instruction *instruction);

/* The letter for an argument or a result of an opcode that is not SHAPED, as exact as the field and
 * the version make it. */
char teal_argument_type(const teal_instruction *instruction, unsigned n, unsigned version);
char teal_result_type(const teal_instruction *instruction, unsigned n);

/* Whether it may fail, given a stack with room and with arguments of those types. */
bool teal_can_fail(const teal_program *program, const teal_instruction *instruction);

/* Whether the program's mode rules it out. One with no mode counts as an application. */
static inline bool teal_is_forbidden(const teal_program *program, teal_op op)
{
    return teal_has_trait(op,
                          program->mode == TEAL_MODE_SIGNATURE ? TEAL_TRAIT_APP : TEAL_TRAIT_SIG);
}

/* Leaving out what depends on the length of an argument. */
static inline uint16_t teal_least_cost(const teal_instruction *instruction, unsigned version)
{
    return teal_cost_of(instruction->op, instruction->immediates[0], version).base;
}

/* The teal_state bits that its results depend on. */
unsigned teal_reads(const teal_instruction *instruction);

/* In bytes. `int` and `byte` count as pushes, and a branch of version 13 as a near one. */
uint32_t teal_size_of(const teal_instruction *instruction, unsigned version);
uint32_t teal_varint_size(uint64_t number);
/* What it adds to a block or a push. */
uint32_t teal_constant_size(const teal_constant *constant);

#endif
