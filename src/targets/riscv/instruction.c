#include "targets/riscv/instruction.h"

const rv_operation rv_operations[RV_OP_COUNT] = {
#define RV_OPERATION(id, mnemonic, shape, extension, meaning, width, extend, shift)                \
    {mnemonic, RV_SHAPE_##shape, RV_HAS_##extension, PH_OP_##meaning, width, RV_EXTEND_##extend,   \
     shift},
#include "targets/riscv/operations.def"
#undef RV_OPERATION
};

/* Whether the low half of the result depends only on the low halves of the sources. */
static bool carries_only_upward(const rv_instruction *instruction)
{
    switch (rv_operation_of(instruction)->meaning) {
    case PH_OP_ADD:
    case PH_OP_SUB:
    case PH_OP_MUL:
    case PH_OP_AND:
    case PH_OP_OR:
    case PH_OP_XOR:
    case PH_OP_SHL: return true;
    default:
        return instruction->op == RV_ANDN || instruction->op == RV_ORN ||
               instruction->op == RV_XNOR;
    }
}

rv_registers rv_reads_upper_half(const rv_instruction *instruction, bool of_result)
{
    const rv_operation *operation = rv_operation_of(instruction);
    if (operation->shape == RV_SHAPE_STORE && operation->width < 64)
        return RV_BIT(instruction->rs1);
    if (operation->shape > RV_SHAPE_UNARY)
        return rv_reads(instruction);
    if (operation->width < 64 || (!of_result && carries_only_upward(instruction)) ||
        (instruction->op == RV_ANDI && instruction->immediate >= 0) ||
        (instruction->op == RV_SLLI && instruction->immediate >= 32))
        return 0;
    if (operation->extend == RV_EXTEND_ZERO)
        return RV_BIT(instruction->rs2);
    return ph_op_is((ph_op)operation->meaning, PH_TRAIT_SHIFT) ? RV_BIT(instruction->rs1)
                                                               : rv_reads(instruction);
}

unsigned rv_size_of(const rv_instruction *instruction)
{
    enum { TYPICAL_LONG_CONSTANT = 4 };
    int64_t number = instruction->immediate;
    if (instruction->op != RV_LI || rv_fits_immediate(number))
        return rv_shape_of(instruction) != RV_SHAPE_NOTHING;
    if (number < INT32_MIN || number > INT32_MAX)
        return TYPICAL_LONG_CONSTANT;
    return number % 4096 ? 2 : 1;
}

uint64_t rv_most_bytes(const rv_code *code)
{
    enum { ONE = 4, PAIR = 8, LONGEST_CONSTANT = 32, PADDING = 64 };
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < code->count; i++) {
        const rv_instruction *at = &code->items[i];
        if (rv_shape_of(at) == RV_SHAPE_NOTHING)
            bytes += at->flags & RV_IS_ALIGNED ? PADDING : 0;
        else if (rv_size_of(at) > 1)
            bytes += LONGEST_CONSTANT;
        else if (rv_shape_of(at) == RV_SHAPE_CALL || at->op == RV_TAIL)
            bytes += PAIR;
        else
            bytes += at->flags & RV_IS_SYMBOLIC ? PAIR : ONE;
    }
    return bytes;
}

rv_op rv_scaled_add(unsigned shift, bool is_unsigned_word)
{
    static const uint8_t ops[2][4] = {{RV_ADD, RV_SH1ADD, RV_SH2ADD, RV_SH3ADD},
                                      {RV_ADD_UW, RV_SH1ADD_UW, RV_SH2ADD_UW, RV_SH3ADD_UW}};
    return (rv_op)ops[is_unsigned_word][shift % 4];
}

void rv_change(rv_instruction *instruction, rv_instruction model)
{
    instruction->op = model.op;
    instruction->rd = model.rd;
    instruction->rs1 = model.rs1;
    instruction->rs2 = model.rs2;
    instruction->immediate = model.immediate;
    instruction->target = model.target;
    instruction->flags =
        (uint8_t)((instruction->flags & ~RV_LEAVES) | (model.flags & RV_LEAVES) | RV_IS_CHANGED);
}

void rv_delete(rv_instruction *instruction)
{
    rv_change(instruction, (rv_instruction){.op = RV_DELETED});
}

void rv_rename_sources(rv_instruction *instruction, rv_register from, rv_register to)
{
    if (instruction->rs1 != from && instruction->rs2 != from)
        return;
    instruction->rs1 = instruction->rs1 == from ? to : instruction->rs1;
    instruction->rs2 = instruction->rs2 == from ? to : instruction->rs2;
    instruction->flags |= RV_IS_CHANGED;
}
