/* The stack machine that Whitespace and ETA are lowered to.
 *
 * It has a stack of unbounded integers, a heap whose unset cells read 0, and a call stack.
 * Execution starts at the first instruction and cannot run past the last.
 *
 * Optimization keeps failures exact: an instruction can fail only where the source instruction at
 * its `position` would, and with the same fault. */
#ifndef PH_TARGETS_STACK_PROGRAM_H
#define PH_TARGETS_STACK_PROGRAM_H

#include "base/file.h"
#include "base/vector.h"
#include "targets/stack/constants.h"
#include "targets/stack/options.h"

/* `a` and `b` are the instruction's operands. Those marked * come only from optimization. */
typedef enum {
    SM_MARK,      /* the place of `label`; does nothing */
    SM_PUSH,      /* pushes a, which is not popped */
    SM_DROP,      /* discards a, which is popped */
    SM_MOVE,      /* moves item `count` to the top: 1 is a swap */
    SM_SLIDE,     /* removes `count` items from under the top one, or as many as there are */
    SM_HALIBUT,   /* moves item a to the top if a > 0, and otherwise copies item -a */
    SM_NEED,      /* * fails unless the stack has `count` items */
    SM_PUSH_MANY, /* * pushes the `count` constants at `first` in `runs`, in that order */

    SM_ADD, /* pushes a + b */
    SM_SUB,
    SM_MUL,
    SM_DIV, /* these five round as `options.division` says */
    SM_MOD,
    SM_DIVMOD,  /* pushes the quotient, then the remainder */
    SM_ADD_MOD, /* * pushes (a + b) mod `modulus`, which is positive */
    SM_SUB_MOD, /* * */

    SM_LOAD,  /* pushes cell a */
    SM_STORE, /* sets cell a to b */

    SM_WRITE_CHAR,   /* writes the low 64 bits of a in `options.encoding` */
    SM_WRITE_NUMBER, /* writes a in decimal */
    SM_WRITE_TEXT,   /* * writes the `count` bytes at `first` in `text`, as they are */
    SM_READ,         /* pushes a character */
    SM_READ_CHAR,    /* reads a character into cell a */
    SM_READ_NUMBER,  /* reads a line, and puts its number into cell a */

    SM_JUMP,      /* goes to `label` */
    SM_BRANCH,    /* goes to `label` if `a condition b` */
    SM_TRANSFER,  /* goes to line b if a is not 0: see sm_line_label() */
    SM_REVERSED,  /* * goes to line a if b is not 0 */
    SM_JUMP_LINE, /* * goes to line a */
    SM_SOFT_CALL, /* * pushes a, which is immediate, and goes to `label` */
    SM_CALL,      /* saves the next instruction's place on the call stack, and goes to `label` */
    SM_RETURN,
    SM_END,
    SM_FAIL, /* fails with `fault`: source that is bad only if it is reached */
    SM_OP_COUNT
} sm_op;

/* Where an operand comes from. Copies are taken before anything is popped, and b is popped
 * before a. Lack of an item is SM_FAULT_UNDERFLOW, which comes before any other effect. */
typedef enum {
    SM_ABSENT,
    SM_POPPED,
    SM_IMMEDIATE, /* the operand is an sm_constant */
    SM_COPIED,    /* the operand is the item's depth, where the top is 0 */
    SM_CELL,      /* * the operand is an sm_constant, the address of a heap cell */
} sm_mode;

/* Each is next to its opposite. */
typedef enum { SM_EQ, SM_NE, SM_LT, SM_GE, SM_GT, SM_LE } sm_condition;

static inline sm_condition sm_opposite(sm_condition condition)
{
    return condition ^ 1;
}

/* Whether `a condition b`, given the sign of a - b. */
static inline bool sm_order_meets(int order, sm_condition condition)
{
    bool holds = condition <= SM_NE ? order == 0 : condition <= SM_GE ? order < 0 : order > 0;
    return holds != (condition & 1);
}

typedef enum {
    SM_FAULT_NONE,
    SM_FAULT_UNDERFLOW,
    SM_FAULT_ZERO_DIVISOR,
    SM_FAULT_NO_CALL,       /* a return with no call pending */
    SM_FAULT_NO_LINE,       /* a computed jump to a line that does not exist */
    SM_FAULT_BAD_CHARACTER, /* a value that the encoding cannot write */
    SM_FAULT_END_OF_INPUT,
    SM_FAULT_BAD_UTF8,
    SM_FAULT_BAD_NUMBER, /* in the input */
    SM_FAULT_NO_LABEL,
    SM_FAULT_NEGATIVE_INDEX,
    SM_FAULT_EMPTY_NUMBER, /* a literal without even a sign */
    SM_FAULT_BAD_INSTRUCTION,
    SM_FAULT_CUT_OFF,
    SM_FAULT_NO_END,
    SM_FAULT_MEMORY_LIMIT,
    SM_FAULT_STEP_LIMIT,
    SM_FAULT_CANNOT_READ,
    SM_FAULT_CANNOT_WRITE,
    SM_FAULT_COUNT
} sm_fault;

typedef uint32_t sm_label;
#define SM_NOWHERE UINT32_MAX

enum {
    /* Larger depths and counts in the source are read as this. */
    SM_MAX_DEPTH = 1 << 30,
};

typedef struct {
    uint8_t op;        /* sm_op */
    uint8_t condition; /* sm_condition */
    uint8_t mode[2];   /* sm_mode of a and b */
    union {
        int32_t operand[2];
        uint32_t first;
    };
    union {
        sm_label label;
        uint32_t count;
        sm_constant modulus;
        uint32_t fault; /* sm_fault */
    };
    /* PH_NO_POSITION if it stands for nothing in the source, and then it cannot fail. */
    ph_position position;
} sm_instruction;

typedef PH_VECTOR(sm_instruction) sm_code;

typedef struct {
    ph_context *context;
    sm_language language;
    sm_options options;
    ph_bytes source;

    sm_code code;
    /* For each label, the index of its mark. SM_NOWHERE if it has none, and then nothing goes
     * there. */
    ph_words places;
    /* Labels below this number are ETA's lines, which computed jumps reach. Line 0 and the line
     * after the last stop the program. It is 0 for Whitespace. */
    uint32_t line_labels;
    /* Optimization has shown that no instruction ever lacks an item. */
    bool never_underflows;

    sm_constants constants;
    PH_VECTOR(sm_constant) runs;
    PH_VECTOR(uint8_t) text;
} sm_program;

/* SM_NOWHERE stands for SM_FAULT_NO_LINE. */
static inline sm_label sm_line_label(const sm_program *program, int64_t line)
{
    return line >= 0 && line < program->line_labels ? (sm_label)line : SM_NOWHERE;
}

/* What --max-steps counts: the source instructions, labels aside, that start to run. So that the
 * count is the same in every engine, a program with a limit is run as it was read. */
static inline bool sm_is_step(const sm_instruction *instruction)
{
    return instruction->op != SM_MARK && instruction->op != SM_FAIL &&
           instruction->position != PH_NO_POSITION;
}

static inline bool sm_pushes_constant(const sm_instruction *instruction)
{
    return instruction->op == SM_PUSH && instruction->mode[0] == SM_IMMEDIATE;
}

static inline bool sm_has_target(const sm_instruction *instruction)
{
    sm_op op = instruction->op;
    return op == SM_JUMP || op == SM_BRANCH || op == SM_SOFT_CALL || op == SM_CALL;
}

/* The index that an instruction with a target goes to. */
static inline uint32_t sm_target_of(const sm_program *program, const sm_instruction *jump)
{
    return program->places.items[jump->label];
}

/* Whether it pops an item and compares it with 0, as the languages' own branches do. */
static inline bool sm_tests_popped_item(const sm_instruction *instruction)
{
    return instruction->op == SM_BRANCH && instruction->mode[0] == SM_POPPED &&
           instruction->mode[1] == SM_IMMEDIATE && instruction->operand[1] == 0;
}

static inline bool sm_is_computed_jump(const sm_instruction *instruction)
{
    return instruction->op >= SM_TRANSFER && instruction->op <= SM_JUMP_LINE;
}

/* Whether it ends a basic block. */
static inline bool sm_is_control(const sm_instruction *instruction)
{
    return instruction->op >= SM_JUMP;
}

/* Whether the next instruction can follow it, which for a call is on return. */
static inline bool sm_falls_through(const sm_instruction *instruction)
{
    sm_op op = instruction->op;
    return op < SM_JUMP || op == SM_BRANCH || op == SM_TRANSFER || op == SM_REVERSED ||
           op == SM_CALL;
}

static inline unsigned sm_popped_count(const sm_instruction *instruction)
{
    return (unsigned)(instruction->mode[0] == SM_POPPED) + (instruction->mode[1] == SM_POPPED);
}

static inline sm_instruction sm_failure(sm_fault fault, ph_position position)
{
    return (sm_instruction){.op = SM_FAIL, .fault = fault, .position = position};
}

/* The label of the line that a constant names, if it still has a mark, or else SM_NOWHERE. */
sm_label sm_marked_line(const sm_program *program, sm_constant line);

/* A label that has no mark yet. */
sm_label sm_new_label(sm_program *program);
/* Brings `places` into line with the marks in `code`. */
void sm_place_labels(sm_program *program);

#endif
