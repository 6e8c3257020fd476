/* Matches a folded value against the instructions, by their meanings in operations.def. */
#include "targets/riscv/peepholes/peepholes.h"

enum { DEEPEST_COMPARISON = 3 };

typedef struct {
    const rv_holders *holders;
    unsigned extensions;
    rv_instruction *out;
} selection;

static bool is_constant(const ph_value *value, uint64_t bits)
{
    return value->op == PH_OP_CONSTANT && value->lanes[0] == bits;
}

static bool is_same(const ph_value *a, const ph_value *b, unsigned depth)
{
    if (a == b)
        return true;
    if (!depth || a->op != b->op || a->type != b->type || !ph_op_is((ph_op)a->op, PH_TRAIT_PURE))
        return false;
    for (uint32_t i = 0; i < a->count; i++)
        if (!is_same(a->operands[i], b->operands[i], depth - 1))
            return false;
    return true;
}

/* Looks through whatever keeps the low `width` bits. */
static const ph_value *source_of_low_bits(const ph_value *value, unsigned width)
{
    for (;; value = value->operands[0]) {
        bool converts =
            value->op == PH_OP_TRUNC || value->op == PH_OP_SEXT || value->op == PH_OP_ZEXT;
        bool masks =
            value->op == PH_OP_AND && is_constant(value->operands[1], ph_width_mask(width));
        if (!(converts || masks) || value->operands[0]->type->width < width)
            return value;
    }
}

/* A register whose low `width` bits are the value's. */
static rv_register holder_of(const selection *s, const ph_value *value, unsigned width)
{
    if (is_constant(value, 0))
        return RV_ZERO;
    value = source_of_low_bits(value, width);
    for (uint32_t i = 0; i < s->holders->count; i++) {
        const ph_value *held = source_of_low_bits(s->holders->items[i].value, width);
        bool is_same_number = held->op == PH_OP_CONSTANT && value->op == PH_OP_CONSTANT &&
                              !((held->lanes[0] ^ value->lanes[0]) & ph_width_mask(width));
        if (is_same_number || is_same(held, value, DEEPEST_COMPARISON))
            return s->holders->items[i].reg;
    }
    return RV_NO_REGISTER;
}

static bool choose(const selection *s, rv_op op, rv_register rs1, rv_register rs2,
                   int64_t immediate)
{
    if (rs1 == RV_NO_REGISTER || rs2 == RV_NO_REGISTER ||
        !(s->extensions & rv_operations[op].extension))
        return false;
    *s->out = (rv_instruction){.op = (uint8_t)op, .rs1 = rs1, .rs2 = rs2, .immediate = immediate};
    return true;
}

static const ph_value *zero_extended_from(const ph_value *value, unsigned width)
{
    bool extends = value->op == PH_OP_ZEXT && value->operands[0]->type->width == width;
    bool masks = value->op == PH_OP_AND && is_constant(value->operands[1], ph_width_mask(width));
    return extends || masks ? value->operands[0] : NULL;
}

static const ph_value *shifted_left(const ph_value *value, unsigned *shift)
{
    if (value->op != PH_OP_SHL || value->operands[1]->op != PH_OP_CONSTANT)
        return NULL;
    *shift = (unsigned)value->operands[1]->lanes[0];
    return value->operands[0];
}

/* What a value is the zero-extended low half of, after a shift to the left by `shift`. */
static const ph_value *scaled_unsigned_word(const ph_value *value, unsigned *shift)
{
    *shift = 0;
    if (value->op == PH_OP_LSHR && value->operands[1]->op == PH_OP_CONSTANT) {
        const ph_value *source = shifted_left(value->operands[0], shift);
        bool is_pair = source && *shift == 32 && value->operands[1]->lanes[0] <= 32;
        *shift = is_pair ? 32 - (unsigned)value->operands[1]->lanes[0] : 0;
        return is_pair ? source : NULL;
    }
    const ph_value *source = shifted_left(value, shift);
    return zero_extended_from(source ? source : value, 32);
}

static bool select_scaled_add(const selection *s, const ph_value *scaled, const ph_value *base)
{
    unsigned shift = 0;
    const ph_value *index = scaled_unsigned_word(scaled, &shift);
    if (index && shift <= 3 &&
        choose(s, rv_scaled_add(shift, true), holder_of(s, index, 32), holder_of(s, base, 64), 0))
        return true;
    index = shifted_left(scaled, &shift);
    return index && shift <= 3 &&
           choose(s, rv_scaled_add(shift, false), holder_of(s, index, 64), holder_of(s, base, 64),
                  0);
}

static rv_op operation_for(ph_op meaning, unsigned width, bool takes_number)
{
    for (unsigned op = 0; rv_operations[op].shape <= RV_SHAPE_UNARY; op++) {
        const rv_operation *row = &rv_operations[op];
        if (row->meaning == meaning && row->width == width && row->extend != RV_EXTEND_ZERO &&
            !row->shift && (row->shape != RV_SHAPE_REGISTERS) == takes_number)
            return (rv_op)op;
    }
    return RV_OP_COUNT;
}

static bool select_with_number(const selection *s, ph_op meaning, unsigned width, const ph_value *a,
                               const ph_value *constant)
{
    uint64_t bits = meaning == PH_OP_SUB ? 0 - constant->lanes[0] : constant->lanes[0];
    int64_t number = ph_sign_extend(bits & ph_width_mask(width), width);
    rv_op op = operation_for(meaning == PH_OP_SUB ? PH_OP_ADD : meaning, width, true);
    bool fits = ph_op_is(meaning, PH_TRAIT_SHIFT) ? bits < width : rv_fits_immediate(number);
    return op != RV_OP_COUNT && fits && choose(s, op, holder_of(s, a, width), RV_ZERO, number);
}

/* The instruction works on `width` bits, which may be fewer than the value has. */
static bool select_operator(const selection *s, const ph_value *value, unsigned width)
{
    ph_op meaning = (ph_op)value->op;
    if (meaning == PH_OP_NEG)
        return choose(s, width == 64 ? RV_SUB : RV_SUBW, RV_ZERO,
                      holder_of(s, value->operands[0], width), 0);
    if (meaning == PH_OP_NOT && width == 64)
        return choose(s, RV_XORI, holder_of(s, value->operands[0], width), RV_ZERO, -1);
    if (value->count != 2 ||
        (width < value->type->width && (meaning == PH_OP_LSHR || meaning == PH_OP_ASHR)))
        return false;
    const ph_value *a = value->operands[0], *b = value->operands[1];
    if (b->op == PH_OP_CONSTANT && select_with_number(s, meaning, width, a, b))
        return true;
    if (a->op == PH_OP_CONSTANT && ph_op_is(meaning, PH_TRAIT_COMMUTES) &&
        select_with_number(s, meaning, width, b, a))
        return true;
    rv_op op = operation_for(meaning, width, false);
    return op != RV_OP_COUNT && !ph_op_is(meaning, PH_TRAIT_SHIFT) &&
           choose(s, op, holder_of(s, a, width), holder_of(s, b, width), 0);
}

static bool select_sign_extension(const selection *s, const ph_value *narrow)
{
    unsigned width = narrow->type->width;
    rv_op op = width == 32 ? RV_ADDIW : width == 16 ? RV_SEXT_H : RV_SEXT_B;
    return choose(s, op, holder_of(s, narrow, width), RV_ZERO, 0) ||
           (width == 32 && select_operator(s, source_of_low_bits(narrow, width), width));
}

static bool select_zero_extension(const selection *s, const ph_value *value)
{
    unsigned shift = 0;
    const ph_value *source = scaled_unsigned_word(value, &shift);
    if (source && shift < 64 &&
        choose(s, shift ? RV_SLLI_UW : RV_ADD_UW, holder_of(s, source, 32), RV_ZERO, shift))
        return true;
    source = zero_extended_from(value, 16);
    return source && choose(s, RV_ZEXT_H, holder_of(s, source, 16), RV_ZERO, 0);
}

bool rv_select(const ph_value *value, const rv_holders *holders, unsigned extensions,
               rv_instruction *out)
{
    const selection s = {holders, extensions, out};
    if (value->op == PH_OP_CONSTANT)
        return choose(&s, RV_LI, RV_ZERO, RV_ZERO, (int64_t)value->lanes[0]) &&
               rv_size_of(out) == 1;
    if (choose(&s, RV_ADDI, holder_of(&s, value, 64), RV_ZERO, 0))
        return true;
    if (value->op == PH_OP_SEXT)
        return select_sign_extension(&s, value->operands[0]);
    if (select_operator(&s, value, 64) || select_zero_extension(&s, value))
        return true;
    return value->op == PH_OP_ADD &&
           (select_scaled_add(&s, value->operands[0], value->operands[1]) ||
            select_scaled_add(&s, value->operands[1], value->operands[0]));
}
