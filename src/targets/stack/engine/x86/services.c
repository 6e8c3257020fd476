/* Calls to the run-time support. The commonest cases are done in line, and only the rest call. */
#include "targets/stack/engine/x86/translator.h"

enum { FIRST_CALLER_SAVED = 4, LAST_ASCII = 0x7F };

/* Calls sm_serve() on rax and rdx, and changes no other register. */
void x86_add_serve_routine(x86_translator *translator)
{
    x86_code *code = &translator->code;
    enum { PUSHED = 1 + SM_REGISTER_COUNT - FIRST_CALLER_SAVED };
    _Static_assert(PUSHED % 2 == 0, "the stack stays aligned");
    for (sm_place place = FIRST_CALLER_SAVED; place < SM_REGISTER_COUNT; place++)
        x86_push(code, x86_register_for(place));
    x86_load(code, X86_RDI, x86_at(X86_RSP, PUSHED * sizeof(sm_value)));
    x86_load(code, X86_RSI, x86_direct(X86_RAX));
    x86_load(code, X86_RCX, x86_in_frame(SM_REQUEST_PLACE));
    x86_load_number(code, X86_RAX, (int64_t)(uintptr_t)sm_serve);
    x86_call_register(code, X86_RAX);
    for (sm_place place = SM_REGISTER_COUNT; place-- > FIRST_CALLER_SAVED;)
        x86_pop(code, x86_register_for(place));
    x86_return(code);
}

void x86_call_service(x86_translator *translator, const sm_order *order)
{
    if (order->a != SM_NO_PLACE)
        x86_fetch(translator, X86_RAX, order->a);
    if (order->b != SM_NO_PLACE)
        x86_fetch(translator, X86_RDX, order->b);
    x86_store_number(&translator->code, x86_in_frame(SM_REQUEST_PLACE),
                     (int32_t)x86_number_of(translator, order));
    x86_call(&translator->code, translator->serve);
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

/* A sum, a difference or a product that has met big numbers may still mostly meet small ones. */
static void compute_small(x86_translator *translator, const sm_order *order)
{
    x86_code *code = &translator->code;
    x86_fetch(translator, X86_RAX, order->a);
    x86_combine_place(translator, X86_OR, X86_RAX, order->b);
    x86_test_number(code, x86_direct(X86_RAX), 1);
    call_if(translator, X86_NOT_EQUAL, order);
    x86_fetch(translator, X86_RAX, order->a);
    if (order->action.operation == SM_PRODUCT) {
        x86_shift_by(code, X86_SAR, X86_RAX, 1);
        x86_multiply(code, X86_RAX, x86_operand_for(order->b));
    } else {
        x86_combine_place(translator, order->action.operation == SM_SUM ? X86_ADD : X86_SUB,
                          X86_RAX, order->b);
    }
    call_if(translator, X86_OVERFLOW, order);
}

void x86_translate_service(x86_translator *translator, const sm_order *order)
{
    uint32_t first_detour = translator->detours.count;
    sm_service service = order->action.service;
    if (service == SM_SERVE_WRITE_CHARACTER)
        write_ascii(translator, order);
    else if (service == SM_SERVE_READ_CHARACTER)
        read_ascii(translator, order);
    else if (service == SM_SERVE_COMPUTE && order->action.operation <= SM_PRODUCT)
        compute_small(translator, order);
    else
        x86_call_service(translator, order);
    for (uint32_t i = first_detour; i < translator->detours.count; i++)
        translator->detours.items[i].resume = translator->code.bytes.count;
    if (order->result != SM_NO_PLACE)
        x86_copy(translator, x86_register_for(order->result), X86_RAX);
}
