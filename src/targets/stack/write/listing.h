/* The stack machine's code as text, with HelMA's names where it has them. */
#ifndef PH_TARGETS_STACK_WRITE_LISTING_H
#define PH_TARGETS_STACK_WRITE_LISTING_H

#include "base/text.h"
#include "targets/stack/program.h"

typedef struct {
    char text[16];
} sm_mnemonic;

/* Such as "subIC": the operation, and where its operands come from. */
sm_mnemonic sm_mnemonic_of(const sm_instruction *instruction);

/* Appends one line. */
void sm_list_instruction(const sm_program *program, ph_text *text,
                         const sm_instruction *instruction);
ph_text sm_list(const sm_program *program);

#endif
