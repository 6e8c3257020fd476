/* Encodes the x86-64 instructions that the JIT uses. It works on any processor. */
#ifndef PH_TARGETS_STACK_ENGINE_X86_ASSEMBLER_H
#define PH_TARGETS_STACK_ENGINE_X86_ASSEMBLER_H

#include "base/vector.h"

typedef enum {
    X86_RAX,
    X86_RCX,
    X86_RDX,
    X86_RBX,
    X86_RSP,
    X86_RBP,
    X86_RSI,
    X86_RDI,
    X86_R8,
    X86_R9,
    X86_R10,
    X86_R11,
    X86_R12,
    X86_R13,
    X86_R14,
    X86_R15,
    X86_NO_REGISTER
} x86_register;

/* The register `base`, or the memory at base + (index << scale) + displacement. */
typedef struct {
    bool is_memory;
    uint8_t base, index, scale;
    int32_t displacement;
} x86_operand;

/* The numbers in these enumerations are those that the encodings use. */
typedef enum {
    X86_OVERFLOW = 0,
    X86_EQUAL = 4,
    X86_NOT_EQUAL = 5,
    X86_ABOVE = 7,
    X86_NO_SIGN = 9,
    X86_LESS = 12,
    X86_GREATER_OR_EQUAL = 13,
    X86_LESS_OR_EQUAL = 14,
    X86_GREATER = 15,
    X86_ALWAYS = 16,
} x86_condition;

typedef enum {
    X86_ADD = 0,
    X86_OR = 1,
    X86_AND = 4,
    X86_SUB = 5,
    X86_XOR = 6,
    X86_CMP = 7
} x86_binary;
typedef enum { X86_MUL = 4, X86_IDIV = 7 } x86_unary;
typedef enum { X86_SHR = 5, X86_SAR = 7 } x86_shift;

typedef struct {
    ph_context *context;
    PH_VECTOR(uint8_t) bytes;
} x86_code;

static inline x86_operand x86_direct(x86_register which)
{
    return (x86_operand){.base = (uint8_t)which};
}

static inline x86_operand x86_indexed(x86_register base, x86_register index, unsigned scale,
                                      int32_t displacement)
{
    return (x86_operand){true, (uint8_t)base, (uint8_t)index, (uint8_t)scale, displacement};
}

static inline x86_operand x86_at(x86_register base, int32_t displacement)
{
    return x86_indexed(base, X86_NO_REGISTER, 0, displacement);
}

static inline bool x86_fits_immediate(int64_t number)
{
    return number >= INT32_MIN && number <= INT32_MAX;
}

/* Operands are 64 bits wide, unless the name says otherwise. */

void x86_load(x86_code *code, x86_register target, x86_operand source);
void x86_store(x86_code *code, x86_operand target, x86_register source);
/* These two leave the flags alone. */
void x86_load_number(x86_code *code, x86_register target, int64_t number);
void x86_store_number(x86_code *code, x86_operand target, int32_t number);
void x86_load_byte(x86_code *code, x86_register target, x86_operand memory); /* with zeros above */
void x86_store_al(x86_code *code, x86_operand memory);
void x86_load_address(x86_code *code, x86_register target, x86_operand memory);

void x86_combine(x86_code *code, x86_binary operation, x86_register target, x86_operand source);
void x86_combine_number(x86_code *code, x86_binary operation, x86_operand target, int32_t number);
void x86_multiply(x86_code *code, x86_register target, x86_operand source);
void x86_multiply_number(x86_code *code, x86_register target, x86_operand source, int32_t number);
void x86_apply(x86_code *code, x86_unary operation, x86_operand operand);
void x86_divide_32(x86_code *code, x86_operand divisor);
void x86_shift_by(x86_code *code, x86_shift shift, x86_register target, unsigned count);
void x86_test_number(x86_code *code, x86_operand operand, int32_t number);
void x86_extend_sign(x86_code *code); /* cqo */

void x86_push(x86_code *code, x86_register source);
void x86_pop(x86_code *code, x86_register target);
void x86_call(x86_code *code, uint32_t target);
void x86_call_register(x86_code *code, x86_register target);
void x86_jump_register(x86_code *code, x86_register target);
void x86_return(x86_code *code);

/* To a place that is already in the code. */
void x86_jump_back(x86_code *code, x86_condition condition, uint32_t target);
/* Returns what x86_aim() needs. */
uint32_t x86_jump_forward(x86_code *code, x86_condition condition);
void x86_aim(x86_code *code, uint32_t jump, uint32_t target);
/* Adds instructions that do nothing, up to a multiple of `alignment`. */
void x86_align(x86_code *code, unsigned alignment);

#endif
