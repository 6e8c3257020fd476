/* The places of the frame, as x86 operands. */
#include "targets/stack/engine/x86/translator.h"

x86_register x86_register_for(sm_place place)
{
    static const x86_register registers[] = {
        X86_RBX, X86_RBP, X86_R12, X86_R13, X86_RSI, X86_RDI,
        X86_RCX, X86_R8,  X86_R9,  X86_R10, X86_R11, [SM_SWAP_PLACE] = X86_RDX,
    };
    return place < PH_COUNT_OF(registers) ? registers[place] : X86_NO_REGISTER;
}

x86_operand x86_operand_for(sm_place place)
{
    x86_register own = x86_register_for(place);
    return own != X86_NO_REGISTER ? x86_direct(own) : x86_in_frame(place);
}

bool x86_is_constant(const x86_translator *translator, sm_place place, sm_value *value)
{
    *value = translator->compiled->frame.items[place];
    return translator->compiled->is_constant.items[place];
}

bool x86_is_immediate(const x86_translator *translator, sm_place place, int32_t *value)
{
    sm_value constant;
    if (!x86_is_constant(translator, place, &constant) || !x86_fits_immediate(constant))
        return false;
    *value = (int32_t)constant;
    return true;
}

void x86_fetch(x86_translator *translator, x86_register target, sm_place source)
{
    sm_value constant;
    if (x86_is_constant(translator, source, &constant))
        x86_load_number(&translator->code, target, constant);
    else if (x86_register_for(source) != target)
        x86_load(&translator->code, target, x86_operand_for(source));
}

x86_register x86_in_register(x86_translator *translator, sm_place place, x86_register scratch)
{
    if (x86_register_for(place) != X86_NO_REGISTER)
        return x86_register_for(place);
    x86_fetch(translator, scratch, place);
    return scratch;
}

void x86_combine_place(x86_translator *translator, x86_binary operation, x86_register target,
                       sm_place source)
{
    int32_t number;
    if (x86_is_immediate(translator, source, &number))
        x86_combine_number(&translator->code, operation, x86_direct(target), number);
    else
        x86_combine(&translator->code, operation, target, x86_operand_for(source));
}

void x86_copy(x86_translator *translator, x86_register target, x86_register source)
{
    if (target != source)
        x86_load(&translator->code, target, x86_direct(source));
}

uint32_t x86_add_detour(x86_translator *translator, x86_condition condition, x86_detour_kind kind,
                        const sm_order *order)
{
    x86_detour detour = {.kind = kind,
                         .order = x86_number_of(translator, order),
                         .jump = x86_jump_forward(&translator->code, condition)};
    PH_PUSH(translator->code.context, translator->detours, detour);
    return translator->detours.count - 1;
}
