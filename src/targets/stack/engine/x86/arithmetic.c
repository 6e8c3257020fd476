/* Sums, differences and products. Until its check has passed, an order must leave every register
 * as it found it, or be able to undo what it did. */
#include "targets/stack/engine/x86/translator.h"

static void check_overflow(x86_translator *translator, const sm_order *order, x86_detour_kind kind)
{
    if (order->exit)
        x86_add_detour(translator, X86_OVERFLOW, kind, order);
}

/* Returns false unless one `lea` does. */
static bool add_as_address(x86_translator *translator, const sm_order *order)
{
    x86_register a = x86_register_for(order->a), b = x86_register_for(order->b);
    bool adds = order->action.operation == SM_SUM;
    int32_t number;
    x86_operand sum;
    if (a == X86_NO_REGISTER || order->exit || order->result == order->a)
        return false;
    if (x86_is_immediate(translator, order->b, &number) && number != INT32_MIN)
        sum = x86_at(a, adds ? number : -number);
    else if (adds && b != X86_NO_REGISTER)
        sum = x86_indexed(a, b, 0, 0);
    else
        return false;
    x86_load_address(&translator->code, x86_register_for(order->result), sum);
    return true;
}

/* The operand that an order in place adds or subtracts, or SM_NO_PLACE. */
static sm_place change_in_place(const sm_order *order)
{
    if (order->a == order->b && order->exit)
        return SM_NO_PLACE;
    if (order->result == order->a)
        return order->b;
    return order->result == order->b && order->action.operation == SM_SUM ? order->a : SM_NO_PLACE;
}

void x86_undo(x86_translator *translator, const sm_order *order)
{
    x86_combine_place(translator, order->action.operation == SM_SUM ? X86_SUB : X86_ADD,
                      x86_register_for(order->result), change_in_place(order));
}

/* The result's register if it may be written at once, and otherwise rax. */
static x86_register working_register(const sm_order *order)
{
    bool must_wait = order->exit ? order->overwrites : order->result == order->b;
    return must_wait ? X86_RAX : x86_register_for(order->result);
}

static void add_or_subtract(x86_translator *translator, const sm_order *order)
{
    x86_binary operation = order->action.operation == SM_SUM ? X86_ADD : X86_SUB;
    x86_register result = x86_register_for(order->result), work = working_register(order);
    if (add_as_address(translator, order))
        return;
    if (change_in_place(order) != SM_NO_PLACE) {
        x86_combine_place(translator, operation, result, change_in_place(order));
        check_overflow(translator, order, X86_UNDO_AND_EXIT);
        return;
    }
    x86_fetch(translator, work, order->a);
    x86_combine_place(translator, operation, work, order->b);
    check_overflow(translator, order, X86_EXIT);
    x86_copy(translator, result, work);
}

/* Both factors are doubled, so one is halved first. */
static void multiply(x86_translator *translator, const sm_order *order)
{
    x86_code *code = &translator->code;
    x86_register work = working_register(order);
    sm_value factor;
    if (!x86_is_constant(translator, order->b, &factor)) {
        x86_fetch(translator, work, order->a);
        x86_shift_by(code, X86_SAR, work, 1);
        x86_multiply(code, work, x86_operand_for(order->b));
    } else if (x86_fits_immediate(sm_small_number(factor))) {
        x86_multiply_number(code, work, x86_operand_for(order->a),
                            (int32_t)sm_small_number(factor));
    } else {
        work = X86_RAX;
        x86_load_number(code, work, sm_small_number(factor));
        x86_multiply(code, work, x86_operand_for(order->a));
    }
    check_overflow(translator, order, X86_EXIT);
    x86_copy(translator, x86_register_for(order->result), work);
}

void x86_translate_compute(x86_translator *translator, const sm_order *order)
{
    if (order->action.operation <= SM_DIFFERENCE)
        add_or_subtract(translator, order);
    else if (order->action.operation == SM_PRODUCT)
        multiply(translator, order);
    else
        x86_translate_division(translator, order);
}
