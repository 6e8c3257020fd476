/* One instruction or label. A pseudo-instruction is kept as what it stands for: `mv` is an ADDI. */
#ifndef PH_TARGETS_RISCV_INSTRUCTION_H
#define PH_TARGETS_RISCV_INSTRUCTION_H

#include "base/vector.h"
#include "ir/operators.h"
#include "targets/riscv/registers.h"

typedef enum {
#define RV_OPERATION(id, ...) RV_##id,
#include "targets/riscv/operations.def"
#undef RV_OPERATION
    RV_OP_COUNT
} rv_op;

typedef enum {
    /* These only compute `rd`. */
    RV_SHAPE_CONSTANT,
    RV_SHAPE_REGISTERS,
    RV_SHAPE_IMMEDIATE,
    RV_SHAPE_COUNT,
    RV_SHAPE_UNARY,
    /* These reach memory at `rs1` + `immediate`. A store's value is `rs2`. */
    RV_SHAPE_LOAD,
    RV_SHAPE_STORE,
    RV_SHAPE_FLOAT_MEMORY,

    RV_SHAPE_BRANCH,
    RV_SHAPE_JUMP,
    RV_SHAPE_EXIT,
    RV_SHAPE_CALL,
    RV_SHAPE_OTHER,
    RV_SHAPE_NOTHING,
} rv_shape;

enum { RV_HAS_I = 1, RV_HAS_M = 2, RV_HAS_ZBA = 4, RV_HAS_ZBB = 8, RV_HAS_ZBS = 16 };

typedef enum { RV_EXTEND_NONE, RV_EXTEND_SIGN, RV_EXTEND_ZERO } rv_extend;

typedef struct {
    char mnemonic[10];
    uint8_t shape, extension, meaning, width, extend, shift;
} rv_operation;

extern const rv_operation rv_operations[RV_OP_COUNT];

enum {
    RV_IS_CHANGED = 1 << 0,       /* its text is to be written anew */
    RV_IS_INSERTED = 1 << 1,      /* the input does not have it here, though it may be a copy */
    RV_IS_SYMBOLIC = 1 << 2,      /* an operand is left to the assembler, so none may be changed */
    RV_IS_UNIQUE = 1 << 3,        /* a relocation may name it by a label, so it may not be copied */
    RV_IS_ALIGNED = 1 << 4,       /* a label with padding before it */
    RV_CHANGES_FRAME = 1 << 5,    /* a directive after it tells unwinders of a change */
    RV_SPARES_REGISTERS = 1 << 6, /* a call whose caller may know what the callee leaves alone */
    RV_LEAVES = 1 << 7, /* a branch or jump out of a piece of code; `immediate` is live there */
};

typedef struct {
    uint8_t op, flags;
    /* RV_ZERO where there is none. */
    rv_register rd, rs1, rs2, float_register;
    /* For the cost model: which loop of a nest it runs in, and how often it is thought to. */
    uint8_t loop;
    uint32_t weight;
    /* Its text in the input. A new instruction has the start of what it was made for. */
    uint32_t start, length;
    /* In the program's `locations`; 0 for none. */
    uint32_t location;
    int64_t immediate;
    /* What a label defines, or where a branch, a jump or a call goes. */
    struct rv_symbol *target;
} rv_instruction;

typedef PH_VECTOR(rv_instruction) rv_code;

static inline const rv_operation *rv_operation_of(const rv_instruction *instruction)
{
    return &rv_operations[instruction->op];
}

static inline rv_shape rv_shape_of(const rv_instruction *instruction)
{
    return (rv_shape)rv_operations[instruction->op].shape;
}

/* One that writes to the zero register is a hint, and has to stay. */
static inline bool rv_is_pure(const rv_instruction *instruction)
{
    return rv_shape_of(instruction) <= RV_SHAPE_UNARY && instruction->rd != RV_ZERO;
}

/* Whether the core's operators say all that it does. */
static inline bool rv_has_meaning(const rv_instruction *instruction)
{
    return rv_is_pure(instruction) &&
           (instruction->op == RV_LI || rv_operation_of(instruction)->meaning != PH_OP_OPAQUE);
}

static inline bool rv_is_plain_access(const rv_instruction *instruction)
{
    return rv_shape_of(instruction) >= RV_SHAPE_LOAD &&
           rv_shape_of(instruction) <= RV_SHAPE_FLOAT_MEMORY &&
           !(instruction->flags & RV_IS_SYMBOLIC);
}

/* Whether other registers may be put in place of its own. */
static inline bool rv_is_editable(const rv_instruction *instruction)
{
    return rv_is_pure(instruction) || rv_is_plain_access(instruction) ||
           rv_shape_of(instruction) == RV_SHAPE_BRANCH;
}

static inline bool rv_goes_to_label(const rv_instruction *instruction)
{
    return rv_shape_of(instruction) == RV_SHAPE_BRANCH || instruction->op == RV_JUMP;
}

static inline bool rv_never_falls_through(const rv_instruction *instruction)
{
    return instruction->op == RV_JUMP || rv_shape_of(instruction) == RV_SHAPE_EXIT;
}

static inline bool rv_ends_block(const rv_instruction *instruction)
{
    return rv_goes_to_label(instruction) || rv_shape_of(instruction) == RV_SHAPE_EXIT;
}

/* Whether it may be `rs2` going to its place in the frame. A spill looks the same. */
static inline bool rv_may_be_save(const rv_instruction *instruction)
{
    return instruction->op == RV_SD && instruction->rs1 == RV_SP;
}

static inline bool rv_is_move(const rv_instruction *instruction)
{
    return instruction->op == RV_ADDI && instruction->immediate == 0 && instruction->rd != RV_ZERO;
}

/* `sext.w` or `zext.w`. */
static inline bool rv_is_word_extension(const rv_instruction *instruction)
{
    return instruction->rd != RV_ZERO &&
           ((instruction->op == RV_ADDIW && instruction->immediate == 0) ||
            (instruction->op == RV_ADD_UW && instruction->rs2 == RV_ZERO));
}

static inline bool rv_fits_immediate(int64_t number)
{
    return number >= -2048 && number < 2048;
}

static inline rv_op rv_opposite_branch(rv_op op)
{
    return (rv_op)(RV_BEQ + ((op - RV_BEQ) ^ 1));
}

static inline rv_registers rv_reads(const rv_instruction *instruction)
{
    rv_shape shape = rv_shape_of(instruction);
    bool has_set =
        shape == RV_SHAPE_CALL || shape == RV_SHAPE_EXIT || instruction->flags & RV_LEAVES;
    return RV_BIT(instruction->rs1) | RV_BIT(instruction->rs2) |
           (has_set ? (rv_registers)instruction->immediate : 0);
}

/* What it may change, if any callee keeps to the psABI. */
static inline rv_registers rv_may_write(const rv_instruction *instruction)
{
    if (rv_shape_of(instruction) == RV_SHAPE_CALL)
        return (instruction->op == RV_CALL ? RV_CALLER_SAVED : RV_ALL_REGISTERS) & ~RV_BIT(RV_ZERO);
    return RV_BIT(instruction->rd) & ~RV_BIT(RV_ZERO);
}

/* The registers whose old values nothing after it can want. */
static inline rv_registers rv_kills(const rv_instruction *instruction)
{
    bool is_plain_call = instruction->op == RV_CALL && !(instruction->flags & RV_SPARES_REGISTERS);
    return is_plain_call ? RV_CALLER_SAVED : RV_BIT(instruction->rd);
}

/* Those of rv_reads() whose upper halves matter, given whether that of the result does. */
rv_registers rv_reads_upper_half(const rv_instruction *instruction, bool of_result);

/* How many machine instructions it stands for. */
unsigned rv_size_of(const rv_instruction *instruction);

enum { RV_BRANCH_REACH = 4094 };

/* The bytes that it takes if none is compressed and each pseudo-instruction is at its longest. */
uint64_t rv_most_bytes(const rv_code *code);

/* `add` or one of its scaled forms, for a shift of up to 3. */
rv_op rv_scaled_add(unsigned shift, bool is_unsigned_word);

/* Gives it the operation and operands of `model`, and keeps its place in the input. */
void rv_change(rv_instruction *instruction, rv_instruction model);
void rv_delete(rv_instruction *instruction);
void rv_rename_sources(rv_instruction *instruction, rv_register from, rv_register to);

#endif
