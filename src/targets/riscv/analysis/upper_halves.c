#include "targets/riscv/analysis/upper_halves.h"

/* Both together mean a number below 2^31. */
enum { SIGNED = 1, UNSIGNED = 2, SMALL = SIGNED | UNSIGNED };

static unsigned kind_of_register(rv_doubts doubts, rv_register reg)
{
    return (rv_is_sign_extended(doubts, reg) ? SIGNED : 0U) |
           (rv_is_zero_extended(doubts, reg) ? UNSIGNED : 0U);
}

static unsigned kind_of_number(int64_t number)
{
    return (number >= INT32_MIN && number <= INT32_MAX ? SIGNED : 0U) |
           (number >= 0 && number <= UINT32_MAX ? UNSIGNED : 0U);
}

static unsigned kind_of_and(unsigned a, unsigned b)
{
    return a == SMALL || b == SMALL ? SMALL : (a & b) | ((a | b) & UNSIGNED);
}

static unsigned kind_of_right_shift(const rv_instruction *instruction, unsigned source)
{
    bool is_signed = instruction->op == RV_SRAI;
    if (source & UNSIGNED && instruction->immediate > 0)
        return SMALL;
    if (instruction->immediate < 32)
        return is_signed ? source & SIGNED : 0;
    return is_signed ? SIGNED : instruction->immediate > 32 ? SMALL : UNSIGNED;
}

static unsigned kind_of_result(const rv_instruction *instruction, rv_doubts doubts)
{
    const rv_operation *operation = rv_operation_of(instruction);
    unsigned a = kind_of_register(doubts, instruction->rs1);
    unsigned b = operation->shape == RV_SHAPE_REGISTERS ? kind_of_register(doubts, instruction->rs2)
                                                        : kind_of_number(instruction->immediate);
    if (rv_is_word_extension(instruction) && a == SMALL)
        return SMALL;
    switch (instruction->op) {
    case RV_LI: return b;
    case RV_ADDI: return instruction->immediate ? 0 : a;
    case RV_ADD_UW: return instruction->rs2 == RV_ZERO ? UNSIGNED : 0;
    case RV_AND:
    case RV_ANDI: return kind_of_and(a, b);
    case RV_OR:
    case RV_ORI:
    case RV_XOR:
    case RV_XORI:
    case RV_MIN:
    case RV_MAX:
    case RV_MINU:
    case RV_MAXU: return a & b;
    case RV_SRLI:
    case RV_SRAI: return kind_of_right_shift(instruction, a);
    case RV_SRLIW: return instruction->immediate ? SMALL : SIGNED;
    case RV_SLT:
    case RV_SLTU:
    case RV_SLTI:
    case RV_SLTIU:
    case RV_BEXT:
    case RV_BEXTI: return SMALL;
    default: break;
    }
    if (operation->width == 64 || operation->extend == RV_EXTEND_NONE)
        return 0;
    return operation->extend == RV_EXTEND_SIGN ? SIGNED : operation->width < 32 ? SMALL : UNSIGNED;
}

uint64_t rv_doubts_after(const rv_instruction *instruction, uint64_t doubts, rv_registers reserved)
{
    if (rv_shape_of(instruction) == RV_SHAPE_CALL) {
        rv_registers changed = rv_may_write(instruction) | reserved;
        return (doubts | changed | changed << 32) & RV_EVERY_DOUBT;
    }
    if (instruction->rd == RV_ZERO)
        return doubts;
    unsigned kind = kind_of_result(instruction, doubts);
    rv_doubts of_sign = RV_BIT(instruction->rd), of_zero = of_sign << 32;
    return (doubts & ~(of_sign | of_zero)) | (kind & SIGNED ? 0 : of_sign) |
           (kind & UNSIGNED ? 0 : of_zero);
}

uint64_t rv_upper_halves_read_before(const rv_instruction *instruction, uint64_t read,
                                     rv_registers reserved)
{
    bool of_result = instruction->rd == RV_ZERO || read & RV_BIT(instruction->rd);
    return (read & ~rv_kills(instruction)) | rv_reads_upper_half(instruction, of_result) | reserved;
}
