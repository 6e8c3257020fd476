/* Quotients and remainders. Dividing one doubled number by another gives the quotient as it is, and
 * the remainder doubled. */
#include "targets/stack/engine/x86/translator.h"

static bool wants_quotient(const sm_order *order)
{
    return order->action.operation == SM_FLOORED_QUOTIENT ||
           order->action.operation == SM_TRUNCATED_QUOTIENT;
}

static bool is_floored(const sm_order *order)
{
    return order->action.operation <= SM_FLOORED_REMAINDER;
}

static void combine_number(x86_translator *translator, x86_binary operation, x86_register target,
                           int64_t number)
{
    if (x86_fits_immediate(number)) {
        x86_combine_number(&translator->code, operation, x86_direct(target), (int32_t)number);
    } else {
        x86_load_number(&translator->code, X86_RAX, number);
        x86_combine(&translator->code, operation, target, x86_direct(X86_RAX));
    }
}

static void divide_by_power_of_two(x86_translator *translator, const sm_order *order,
                                   sm_value divisor)
{
    x86_register result = x86_register_for(order->result);
    x86_fetch(translator, result, order->a);
    if (wants_quotient(order))
        x86_shift_by(&translator->code, X86_SAR, result,
                     (unsigned)__builtin_ctzll((uint64_t)divisor) - 1);
    combine_number(translator, X86_AND, result, wants_quotient(order) ? -2 : divisor - 1);
}

/* The least number above 2^(63 + bits) / divisor, where the divisor has that many bits. Then the
 * product's bits from 63 + bits up are the quotient, for every dividend below 2^63 (Granlund and
 * Montgomery, 1994, theorem 4.2). */
static uint64_t reciprocal(uint64_t divisor, unsigned bits)
{
    uint64_t quotient = 0, remainder = 1;
    for (unsigned i = 0; i < 63 + bits; i++) {
        remainder *= 2;
        quotient = 2 * quotient + (remainder >= divisor);
        remainder -= remainder >= divisor ? divisor : 0;
    }
    return quotient + 1;
}

/* Inverts rdx if the dividend is negative: floor(a / d) is ~(~a / d) then. */
static void invert_if_negative(x86_translator *translator, const sm_order *order)
{
    if (order->action.is_unsigned)
        return;
    x86_fetch(translator, X86_RAX, order->a);
    x86_shift_by(&translator->code, X86_SAR, X86_RAX, 63);
    x86_combine(&translator->code, X86_XOR, X86_RDX, x86_direct(X86_RAX));
}

static void divide_by_constant(x86_translator *translator, const sm_order *order, sm_value divisor)
{
    x86_code *code = &translator->code;
    x86_register result = x86_register_for(order->result);
    unsigned bits = 64 - (unsigned)__builtin_clzll((uint64_t)divisor);
    x86_fetch(translator, X86_RDX, order->a);
    invert_if_negative(translator, order);
    x86_load_number(code, X86_RAX, (int64_t)reciprocal((uint64_t)divisor, bits));
    x86_apply(code, X86_MUL, x86_direct(X86_RDX));
    x86_shift_by(code, X86_SHR, X86_RDX, bits - 1);
    invert_if_negative(translator, order);
    if (wants_quotient(order)) {
        x86_load_address(code, result, x86_indexed(X86_RDX, X86_RDX, 0, 0));
        return;
    }
    if (x86_fits_immediate(divisor))
        x86_multiply_number(code, X86_RDX, x86_direct(X86_RDX), (int32_t)divisor);
    else
        x86_multiply(code, X86_RDX, x86_operand_for(order->b));
    x86_fetch(translator, result, order->a);
    x86_combine(code, X86_SUB, result, x86_direct(X86_RDX));
}

/* Most divisions fit 32 bits without a sign, and are much quicker so. */
static void divide(x86_translator *translator, const sm_order *order)
{
    x86_code *code = &translator->code;
    x86_fetch(translator, X86_RAX, order->a);
    x86_fetch(translator, X86_RDX, order->b);
    x86_combine_place(translator, X86_OR, X86_RDX, order->a);
    x86_shift_by(code, X86_SHR, X86_RDX, 32);
    uint32_t detour = x86_add_detour(translator, X86_NOT_EQUAL, X86_LONG_DIVISION, order);
    x86_divide_32(code, x86_operand_for(order->b));
    translator->detours.items[detour].resume = code->bytes.count;
    if (wants_quotient(order))
        x86_combine(code, X86_ADD, X86_RAX, x86_direct(X86_RAX));
    if (wants_quotient(order) && order->exit)
        x86_add_detour(translator, X86_OVERFLOW, X86_EXIT, order);
    x86_copy(translator, x86_register_for(order->result),
             wants_quotient(order) ? X86_RAX : X86_RDX);
}

void x86_translate_long_division(x86_translator *translator, const sm_order *order, uint32_t resume)
{
    x86_code *code = &translator->code;
    x86_operand divisor = x86_operand_for(order->b);
    x86_extend_sign(code);
    x86_apply(code, X86_IDIV, divisor);
    if (is_floored(order)) {
        /* It went the wrong way if the remainder is not 0, and its sign is not the divisor's. */
        x86_register unwanted = wants_quotient(order) ? X86_RDX : X86_RAX;
        x86_combine_number(code, X86_CMP, x86_direct(X86_RDX), 0);
        x86_jump_back(code, X86_EQUAL, resume);
        x86_copy(translator, unwanted, X86_RDX);
        x86_combine(code, X86_XOR, unwanted, divisor);
        x86_jump_back(code, X86_NO_SIGN, resume);
        if (wants_quotient(order))
            x86_combine_number(code, X86_SUB, x86_direct(X86_RAX), 1);
        else
            x86_combine(code, X86_ADD, X86_RDX, divisor);
    }
    x86_jump_back(code, X86_ALWAYS, resume);
}

void x86_translate_division(x86_translator *translator, const sm_order *order)
{
    sm_value divisor;
    if (!x86_is_constant(translator, order->b, &divisor) || divisor <= 0 || !sm_is_small(divisor) ||
        !(is_floored(order) || order->action.is_unsigned))
        divide(translator, order);
    else if (divisor & (divisor - 1))
        divide_by_constant(translator, order, divisor);
    else
        divide_by_power_of_two(translator, order, divisor);
}
