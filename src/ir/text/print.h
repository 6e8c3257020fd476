/* Writes the IR's text form, which docs/ir-text.md describes. Needs no analysis, changes nothing,
 * and copes with IR that the verifier would reject. */
#ifndef PH_IR_TEXT_PRINT_H
#define PH_IR_TEXT_PRINT_H

#include "base/text.h"
#include "ir/function.h"

/* Both append to `text`. */
void ph_print_module(ph_module *module, ph_text *text);
/* The function, after the types and globals that it mentions. */
void ph_print_function(ph_function *function, ph_text *text);

#endif
