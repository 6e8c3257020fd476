#include "targets/stack/engine/x86/assembler.h"

enum {
    REX = 0x40,
    WIDE = 8, /* REX.W */
    NARROW = 0,
    ESCAPE = 0x0F,
    LONGEST_NOP = 8,
};

static void add_byte(x86_code *code, unsigned byte)
{
    PH_PUSH(code->context, code->bytes, (uint8_t)byte);
}

static void add_number(x86_code *code, int64_t number, unsigned size)
{
    for (unsigned i = 0; i < size; i++)
        add_byte(code, (unsigned)((uint64_t)number >> 8 * i));
}

static bool fits_byte(int64_t number)
{
    return number >= INT8_MIN && number <= INT8_MAX;
}

static void add_prefix(x86_code *code, unsigned width, unsigned reg, unsigned index, unsigned base)
{
    unsigned bits = width | (reg & 8) >> 1 | (index & 8) >> 2 | (base & 8) >> 3;
    if (bits)
        add_byte(code, REX | bits);
}

static void add_address(x86_code *code, unsigned reg, x86_operand memory)
{
    unsigned base = memory.base & 7;
    /* Without a displacement, the number of rbp stands for something else; that of rsp always. */
    unsigned mode = !memory.displacement && base != X86_RBP ? 0
                    : fits_byte(memory.displacement)        ? 1
                                                            : 2;
    bool has_index = memory.index != X86_NO_REGISTER;
    add_byte(code, mode << 6 | (reg & 7) << 3 | (has_index ? X86_RSP : base));
    if (has_index || base == X86_RSP)
        add_byte(code, (unsigned)memory.scale << 6 |
                           (has_index ? memory.index & 7U : X86_RSP) << 3 | base);
    add_number(code, memory.displacement, mode * mode);
}

/* `reg` is a register, or more of the opcode. */
static void encode(x86_code *code, unsigned width, unsigned opcode, unsigned reg,
                   x86_operand operand)
{
    add_prefix(code, width, reg, operand.is_memory ? operand.index : 0, operand.base);
    if (opcode >> 8)
        add_byte(code, opcode >> 8);
    add_byte(code, opcode);
    if (operand.is_memory)
        add_address(code, reg, operand);
    else
        add_byte(code, 0xC0 | (reg & 7) << 3 | (operand.base & 7U));
}

/* The opcode for a number of one byte is 2 more. */
static void encode_with_number(x86_code *code, unsigned opcode, unsigned reg, x86_operand operand,
                               int32_t number)
{
    encode(code, WIDE, fits_byte(number) ? opcode + 2 : opcode, reg, operand);
    add_number(code, number, fits_byte(number) ? 1 : 4);
}

static void encode_in_opcode(x86_code *code, unsigned width, unsigned opcode, x86_register which)
{
    add_prefix(code, width, 0, 0, which);
    add_byte(code, opcode | (which & 7));
}

void x86_load(x86_code *code, x86_register target, x86_operand source)
{
    encode(code, WIDE, 0x8B, target, source);
}

void x86_store(x86_code *code, x86_operand target, x86_register source)
{
    encode(code, WIDE, 0x89, source, target);
}

void x86_load_number(x86_code *code, x86_register target, int64_t number)
{
    bool is_narrow = number >= 0 && number <= UINT32_MAX;
    if (!is_narrow && x86_fits_immediate(number)) {
        x86_store_number(code, x86_direct(target), (int32_t)number);
        return;
    }
    encode_in_opcode(code, is_narrow ? NARROW : WIDE, 0xB8, target);
    add_number(code, number, is_narrow ? 4 : 8);
}

void x86_store_number(x86_code *code, x86_operand target, int32_t number)
{
    encode(code, WIDE, 0xC7, 0, target);
    add_number(code, number, 4);
}

void x86_load_byte(x86_code *code, x86_register target, x86_operand memory)
{
    encode(code, NARROW, ESCAPE << 8 | 0xB6, target, memory);
}

void x86_store_al(x86_code *code, x86_operand memory)
{
    encode(code, NARROW, 0x88, X86_RAX, memory);
}

void x86_load_address(x86_code *code, x86_register target, x86_operand memory)
{
    encode(code, WIDE, 0x8D, target, memory);
}

void x86_combine(x86_code *code, x86_binary operation, x86_register target, x86_operand source)
{
    encode(code, WIDE, operation << 3 | 3, target, source);
}

void x86_combine_number(x86_code *code, x86_binary operation, x86_operand target, int32_t number)
{
    encode_with_number(code, 0x81, operation, target, number);
}

void x86_multiply(x86_code *code, x86_register target, x86_operand source)
{
    encode(code, WIDE, ESCAPE << 8 | 0xAF, target, source);
}

void x86_multiply_number(x86_code *code, x86_register target, x86_operand source, int32_t number)
{
    encode_with_number(code, 0x69, target, source, number);
}

void x86_apply(x86_code *code, x86_unary operation, x86_operand operand)
{
    encode(code, WIDE, 0xF7, operation, operand);
}

void x86_divide_32(x86_code *code, x86_operand divisor)
{
    encode(code, NARROW, 0xF7, 6, divisor);
}

void x86_shift_by(x86_code *code, x86_shift shift, x86_register target, unsigned count)
{
    encode(code, WIDE, 0xC1, shift, x86_direct(target));
    add_byte(code, count);
}

void x86_test_number(x86_code *code, x86_operand operand, int32_t number)
{
    encode(code, WIDE, 0xF7, 0, operand);
    add_number(code, number, 4);
}

void x86_extend_sign(x86_code *code)
{
    add_byte(code, REX | WIDE);
    add_byte(code, 0x99);
}

void x86_push(x86_code *code, x86_register source)
{
    encode_in_opcode(code, NARROW, 0x50, source);
}

void x86_pop(x86_code *code, x86_register target)
{
    encode_in_opcode(code, NARROW, 0x58, target);
}

void x86_call(x86_code *code, uint32_t target)
{
    add_byte(code, 0xE8);
    add_number(code, 0, 4);
    x86_aim(code, code->bytes.count, target);
}

void x86_call_register(x86_code *code, x86_register target)
{
    encode(code, NARROW, 0xFF, 2, x86_direct(target));
}

void x86_jump_register(x86_code *code, x86_register target)
{
    encode(code, NARROW, 0xFF, 4, x86_direct(target));
}

void x86_return(x86_code *code)
{
    add_byte(code, 0xC3);
}

void x86_jump_back(x86_code *code, x86_condition condition, uint32_t target)
{
    int64_t distance = (int64_t)target - code->bytes.count - 2;
    if (fits_byte(distance)) {
        add_byte(code, condition == X86_ALWAYS ? 0xEB : 0x70 | condition);
        add_number(code, distance, 1);
    } else {
        x86_aim(code, x86_jump_forward(code, condition), target);
    }
}

uint32_t x86_jump_forward(x86_code *code, x86_condition condition)
{
    if (condition != X86_ALWAYS)
        add_byte(code, ESCAPE);
    add_byte(code, condition == X86_ALWAYS ? 0xE9 : 0x80 | condition);
    add_number(code, 0, 4);
    return code->bytes.count;
}

void x86_aim(x86_code *code, uint32_t jump, uint32_t target)
{
    for (unsigned i = 0; i < 4; i++)
        code->bytes.items[jump - 4 + i] = (uint8_t)((target - jump) >> 8 * i);
}

void x86_align(x86_code *code, unsigned alignment)
{
    static const uint8_t nops[LONGEST_NOP][LONGEST_NOP] = {
        {0x90},
        {0x66, 0x90},
        {0x0F, 0x1F, 0x00},
        {0x0F, 0x1F, 0x40, 0x00},
        {0x0F, 0x1F, 0x44, 0x00, 0x00},
        {0x66, 0x0F, 0x1F, 0x44, 0x00, 0x00},
        {0x0F, 0x1F, 0x80, 0x00, 0x00, 0x00, 0x00},
        {0x0F, 0x1F, 0x84, 0x00, 0x00, 0x00, 0x00, 0x00},
    };
    for (unsigned gap; (gap = -code->bytes.count % alignment);) {
        unsigned size = gap < LONGEST_NOP ? gap : LONGEST_NOP;
        for (unsigned i = 0; i < size; i++)
            add_byte(code, nops[size - 1][i]);
    }
}
