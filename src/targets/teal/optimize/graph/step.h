/* An instruction inside a block. Steps are a smaller language than TEAL, so that the passes meet
 * one form of each thing:
 *
 *   - the only moves are `dig`, `cover`, `uncover`, `bury` and `pop`: `dup` is `dig 0`, `swap` is
 *     `uncover 1`, and `dup2`, `dupn` and `popn` are several steps;
 *   - a constant is `int` or `byte`, however it was pushed. The exception is a pushed template,
 *     which stays a `pushint` or `pushbytes` and is neither copied nor removed.
 *
 * emit/ puts the other forms back. */
#ifndef PH_TARGETS_TEAL_OPTIMIZE_GRAPH_STEP_H
#define PH_TARGETS_TEAL_OPTIMIZE_GRAPH_STEP_H

#include "targets/teal/program.h"

typedef struct teal_routine teal_routine;

/* Holds the place of a step that was removed, until its pass ends. */
#define TEAL_NOTHING TEAL_LABEL

/* What a step or an exit was made from. */
typedef struct {
    const teal_instruction *instruction; /* may be null */
    /* It stands for that very instruction, and so shows its comment and spelling. */
    bool is_original;
} teal_origin;

typedef struct {
    uint8_t op;
    uint8_t immediates[3];
    /* A constant that shares one pushints or pushbytess with the step before. */
    bool is_grouped;
    /* It cannot fail here. teal_simplify() finds this out afresh each time. */
    bool is_safe;
    /* A load or store after which nothing reads the slot. */
    bool ends_slot;
    /* An `itxn_submit` that may raise the budget, so the cost up to it must not rise. */
    bool tops_up;
    /* From teal_simplify(): steps with one number, other than 0, give the same value. */
    uint32_t value;
    union {
        uint32_t depth; /* of a move */
        teal_slot slot;
        const teal_constant *constant;
        teal_routine *callee;
        /* From teal_simplify(): how many of the first and the last slots `loads` or `stores`
         * cannot reach. */
        struct {
            uint8_t first, last;
        } spared;
    };
    teal_origin source;
} teal_step;

typedef PH_VECTOR(teal_step) teal_steps;

static inline teal_origin teal_derived(teal_origin source)
{
    return (teal_origin){.instruction = source.instruction};
}

static inline ph_position teal_position_of(teal_origin source)
{
    return source.instruction ? source.instruction->origin : PH_NO_POSITION;
}

static inline const teal_comment *teal_comment_of(teal_origin source)
{
    return source.is_original ? source.instruction->comment : NULL;
}

static inline teal_step teal_make_step(teal_op op, teal_origin source)
{
    return (teal_step){.op = (uint8_t)op, .source = teal_derived(source)};
}

static inline teal_step teal_make_push(const teal_constant *constant, teal_origin source)
{
    teal_step step = teal_make_step(constant->type == TEAL_UINT ? TEAL_INT : TEAL_BYTE, source);
    step.constant = constant;
    return step;
}

/* Gives TEAL_NOTHING for a move that changes nothing. */
static inline teal_step teal_make_move(teal_op op, uint32_t depth, teal_origin source)
{
    if (depth == 0 && (op == TEAL_COVER || op == TEAL_UNCOVER))
        return teal_make_step(TEAL_NOTHING, source);
    teal_step step = teal_make_step(op == TEAL_COVER && depth == 1 ? TEAL_UNCOVER : op, source);
    step.depth = depth;
    return step;
}

static inline bool teal_is_push(const teal_step *step)
{
    return step->op == TEAL_INT || step->op == TEAL_BYTE;
}

/* A push of something other than a template. */
static inline bool teal_is_literal(const teal_step *step)
{
    return teal_is_push(step) && !step->constant->template_name;
}

static inline bool teal_pushes_number(const teal_step *step, uint64_t number)
{
    return step->op == TEAL_INT && teal_is_literal(step) && step->constant->number == number;
}

static inline bool teal_is_pushed_template(const teal_step *step)
{
    return step->op == TEAL_PUSHINT || step->op == TEAL_PUSHBYTES;
}

static inline bool teal_has_depth(const teal_step *step)
{
    return step->op == TEAL_DIG || step->op == TEAL_COVER || step->op == TEAL_UNCOVER ||
           step->op == TEAL_BURY;
}

static inline bool teal_is_move(const teal_step *step)
{
    return teal_has_depth(step) || step->op == TEAL_POP;
}

static inline bool teal_is_dup(const teal_step *step)
{
    return step->op == TEAL_DIG && step->depth == 0;
}

static inline bool teal_is_swap(const teal_step *step)
{
    return step->op == TEAL_UNCOVER && step->depth == 1;
}

static inline bool teal_uses_frame(const teal_step *step)
{
    return step->op == TEAL_PROTO || step->op == TEAL_FRAME_DIG || step->op == TEAL_FRAME_BURY;
}

/* For `loads` and `stores`. */
static inline bool teal_may_reach(const teal_step *step, teal_slot slot)
{
    return slot >= step->spared.first && slot < (teal_slot)TEAL_SLOT_COUNT - step->spared.last;
}

/* Equal for steps that do the same, and for no others. */
uint64_t teal_step_key(const teal_step *step);
/* For the questions of program.h. A call comes without its label. */
teal_instruction teal_instruction_of(const teal_step *step);

/* teal_state bits, with those of a callee. */
unsigned teal_step_reads(const teal_step *step);
unsigned teal_step_writes(const teal_step *step);
/* Whether the two must stay in order. Failures need not, since any one rejects the program. */
bool teal_steps_conflict(const teal_step *a, const teal_step *b);
/* Whether it may go once its results are unused. */
bool teal_is_removable(const teal_step *step);
/* Whether the opcode alone shows that its result `n` is a number. */
bool teal_gives_number(const teal_step *step, uint32_t n);

/* The opcode that does the same with its two arguments swapped, or TEAL_NOTHING. */
teal_op teal_mirror_of(teal_op op);
/* The comparison with the opposite result, or TEAL_NOTHING. */
teal_op teal_negation_of(teal_op op);

/* Applies a move to a model of the stack, which must have room for it. Returns the new height. */
uint32_t teal_apply_move(const teal_step *move, uint32_t *stack, uint32_t height);

#endif
