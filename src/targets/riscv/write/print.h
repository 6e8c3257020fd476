/* The text of instructions and labels. */
#ifndef PH_TARGETS_RISCV_WRITE_PRINT_H
#define PH_TARGETS_RISCV_WRITE_PRINT_H

#include "base/bytes.h"
#include "targets/riscv/program.h"

void rv_print_number(ph_context *context, ph_text *out, int64_t number);
/* By our name for it, if it has one. */
void rv_print_label(ph_context *context, ph_text *out, const rv_symbol *label);
/* With no indentation and no end of line. It is the input's own text unless it has changed. */
void rv_print_instruction(const rv_program *program, ph_text *out,
                          const rv_instruction *instruction);

static inline void rv_print(ph_context *context, ph_text *out, const char *text)
{
    ph_append_bytes(context, out, text, strlen(text));
}

#endif
