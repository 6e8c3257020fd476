/* Calls to the run-time support. The commonest cases are done in line, and only the rest call. */
#include "targets/stack/engine/x86/translator.h"

enum { LAST_ASCII = 0x7F };

static const x86_register caller_saved[] = {X86_RSI, X86_RDI, X86_R8, X86_R9, X86_R10, X86_R11};

/* Calls sm_serve() on rax, rdx and rcx. It changes only those registers. */
void x86_add_serve_routine(x86_translator *translator)
{
    x86_code *code = &translator->code;
    /* The caller has pushed rcx, and then the return address. */
    enum { PUSHED = 2 + PH_COUNT_OF(caller_saved) };
    _Static_assert(PUSHED % 2 == 0, "the stack stays aligned");
    for (size_t i = 0; i < PH_COUNT_OF(caller_saved); i++)
        x86_push(code, caller_saved[i]);
    x86_load_number(code, X86_RDI, (int64_t)(uintptr_t)translator->compiled);
    x86_load(code, X86_RSI, x86_direct(X86_RAX));
    x86_load_number(code, X86_RAX, (int64_t)(uintptr_t)sm_serve);
    x86_call_register(code, X86_RAX);
    for (size_t i = PH_COUNT_OF(caller_saved); i--;)
        x86_pop(code, caller_saved[i]);
    x86_return(code);
}

void x86_call_service(x86_translator *translator, const sm_order *order)
{
    x86_code *code = &translator->code;
    if (order->a != SM_NO_PLACE)
        x86_fetch(translator, X86_RAX, order->a);
    if (order->b != SM_NO_PLACE)
        x86_fetch(translator, X86_RDX, order->b);
    x86_push(code, X86_RCX);
    x86_load_number(code, X86_RCX, (int64_t)(uintptr_t)&order->action);
    x86_call(code, translator->serve);
    x86_pop(code, X86_RCX);
}

static void call_if(x86_translator *translator, x86_condition condition, const sm_order *order)
{
    x86_add_detour(translator, condition, X86_SERVICE, order);
}

/* Puts the buffer's `next` in rdx, unless it is at the end. Returns that field, by way of rax. */
static x86_operand find_next_byte(x86_translator *translator, const sm_order *order,
                                  const sm_buffer *buffer)
{
    x86_operand next = x86_at(X86_RAX, offsetof(sm_buffer, next));
    x86_load_number(&translator->code, X86_RAX, (int64_t)(uintptr_t)buffer);
    x86_load(&translator->code, X86_RDX, next);
    x86_combine(&translator->code, X86_CMP, X86_RDX, x86_at(X86_RAX, offsetof(sm_buffer, end)));
    call_if(translator, X86_EQUAL, order);
    return next;
}

static void advance(x86_code *code, x86_operand next)
{
    x86_combine_number(code, X86_ADD, x86_direct(X86_RDX), 1);
    x86_store(code, next, X86_RDX);
}

/* Without a sign, negative and big numbers are above any character. */
static void write_ascii(x86_translator *translator, const sm_order *order)
{
    x86_code *code = &translator->code;
    x86_combine_number(code, X86_CMP, x86_operand_for(order->a), 2 * LAST_ASCII);
    call_if(translator, X86_ABOVE, order);
    advance(code, find_next_byte(translator, order, &translator->compiled->machine->output));
    x86_fetch(translator, X86_RAX, order->a);
    x86_shift_by(code, X86_SHR, X86_RAX, 1);
    x86_store_al(code, x86_at(X86_RDX, -1));
}

static void read_ascii(x86_translator *translator, const sm_order *order)
{
    x86_code *code = &translator->code;
    const sm_buffer *input = &translator->compiled->machine->input;
    x86_operand next = find_next_byte(translator, order, input);
    x86_load_byte(code, X86_RAX, x86_at(X86_RDX, 0));
    x86_combine_number(code, X86_CMP, x86_direct(X86_RAX), LAST_ASCII);
    call_if(translator, X86_ABOVE, order);
    x86_load_number(code, X86_RAX, (int64_t)(uintptr_t)input);
    advance(code, next);
    x86_load_byte(code, X86_RAX, x86_at(X86_RDX, -1));
    x86_combine(code, X86_ADD, X86_RAX, x86_direct(X86_RAX));
}

/* An instruction that has met big numbers may still mostly meet small ones. */
static void call_unless_small(x86_translator *translator, const sm_order *order)
{
    x86_fetch(translator, X86_RAX, order->a);
    x86_combine_place(translator, X86_OR, X86_RAX, order->b);
    x86_test_number(&translator->code, x86_direct(X86_RAX), 1);
    call_if(translator, X86_NOT_EQUAL, order);
}

static void compute_small(x86_translator *translator, const sm_order *order, sm_operation operation)
{
    call_unless_small(translator, order);
    x86_fetch(translator, X86_RAX, order->a);
    if (operation == SM_PRODUCT) {
        x86_shift_by(&translator->code, X86_SAR, X86_RAX, 1);
        x86_multiply(&translator->code, X86_RAX, x86_operand_for(order->b));
    } else {
        x86_combine_place(translator, operation == SM_SUM ? X86_ADD : X86_SUB, X86_RAX, order->b);
    }
    call_if(translator, X86_OVERFLOW, order);
}

/* With a positive divisor it cannot overflow. */
static void divide_small(x86_translator *translator, const sm_order *order)
{
    call_unless_small(translator, order);
    x86_combine_number(&translator->code, X86_CMP, x86_operand_for(order->b), 0);
    call_if(translator, X86_LESS_OR_EQUAL, order);
    x86_translate_division(translator, order);
    x86_fetch(translator, X86_RAX, order->result);
}

void x86_translate_service(x86_translator *translator, const sm_order *order)
{
    uint32_t first_detour = translator->detours.count;
    sm_service service = order->action.service;
    if (service == SM_SERVE_WRITE_CHARACTER)
        write_ascii(translator, order);
    else if (service == SM_SERVE_READ_CHARACTER)
        read_ascii(translator, order);
    else if (service == SM_SERVE_COMPARE)
        compute_small(translator, order, SM_DIFFERENCE);
    else if (service == SM_SERVE_COMPUTE && order->action.operation <= SM_PRODUCT)
        compute_small(translator, order, order->action.operation);
    else if (service == SM_SERVE_COMPUTE)
        divide_small(translator, order);
    else
        x86_call_service(translator, order);
    for (uint32_t i = first_detour; i < translator->detours.count; i++)
        if (translator->detours.items[i].kind == X86_SERVICE)
            translator->detours.items[i].resume = translator->code.bytes.count;
    if (order->result != SM_NO_PLACE)
        x86_copy(translator, x86_register_for(order->result), X86_RAX);
}
