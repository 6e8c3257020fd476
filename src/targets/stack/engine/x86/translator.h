/* The parts of the translation of compiled code to x86-64. */
#ifndef PH_TARGETS_STACK_ENGINE_X86_TRANSLATOR_H
#define PH_TARGETS_STACK_ENGINE_X86_TRANSLATOR_H

#include "targets/stack/engine/code.h"
#include "targets/stack/engine/x86/assembler.h"

/* rax and rdx hold nothing from one order to the next, bar SM_SWAP_PLACE in rdx. */
#define X86_FRAME X86_R14
#define X86_CELLS X86_R15

typedef enum {
    X86_EXIT,
    X86_UNDO_AND_EXIT,
    X86_LONG_DIVISION,
    X86_SERVICE,
    X86_TO_ORDER, /* has no code: it is a jump to an order that comes later */
} x86_detour_kind;

/* Code that seldom runs is written after all the rest. */
typedef struct {
    x86_detour_kind kind;
    uint32_t order;
    /* The jump to it, and where it goes back to. */
    uint32_t jump, resume;
} x86_detour;

typedef struct {
    const sm_compiled *compiled;
    x86_code code;
    PH_VECTOR(x86_detour) detours;
    /* The offsets of the orders, and of the routines that they share. */
    uint32_t *starts;
    uint32_t leave, serve;
} x86_translator;

/* operands.c */

static inline uint32_t x86_number_of(const x86_translator *translator, const sm_order *order)
{
    return (uint32_t)(order - translator->compiled->orders.items);
}

static inline x86_operand x86_in_frame(sm_place place)
{
    return x86_at(X86_FRAME, (int32_t)(place * sizeof(sm_value)));
}

x86_register x86_register_for(sm_place place);
/* A constant is in the frame too. */
x86_operand x86_operand_for(sm_place place);
bool x86_is_constant(const x86_translator *translator, sm_place place, sm_value *value);
bool x86_is_immediate(const x86_translator *translator, sm_place place, int32_t *value);
void x86_fetch(x86_translator *translator, x86_register target, sm_place source);
/* The place's own register, or else `scratch` with its value. */
x86_register x86_in_register(x86_translator *translator, sm_place place, x86_register scratch);
void x86_combine_place(x86_translator *translator, x86_binary operation, x86_register target,
                       sm_place source);
void x86_copy(x86_translator *translator, x86_register target, x86_register source);
/* Returns the detour's number. */
uint32_t x86_add_detour(x86_translator *translator, x86_condition condition, x86_detour_kind kind,
                        const sm_order *order);

/* arithmetic.c */

void x86_translate_compute(x86_translator *translator, const sm_order *order);
/* Gives back to the result's register what a sum or a difference that overflowed took from it. */
void x86_undo(x86_translator *translator, const sm_order *order);

/* division.c */

void x86_translate_division(x86_translator *translator, const sm_order *order);
void x86_translate_long_division(x86_translator *translator, const sm_order *order,
                                 uint32_t resume);

/* services.c */

void x86_add_serve_routine(x86_translator *translator);
void x86_translate_service(x86_translator *translator, const sm_order *order);
/* Leaves the result in rax. */
void x86_call_service(x86_translator *translator, const sm_order *order);

/* translate.c */

/* The code starts with a function of this type, which returns the order that left. */
typedef uint32_t x86_entrance(sm_value *frame, sm_value *cells, const void *start);

/* `starts` must have room for each order. */
void x86_translate(x86_translator *translator);

#endif
