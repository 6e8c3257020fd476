/* Reads the IR's text form, which docs/ir-text.md describes. */
#ifndef PH_IR_TEXT_PARSE_H
#define PH_IR_TEXT_PARSE_H

#include "ir/function.h"

/* Bad text is a ph_fail(). Names, types and the ends of blocks are checked; the rest is left to the
 * verifier. The text need not end in a NUL, and origins are byte offsets into it. */
ph_module *ph_parse_module(ph_context *context, const char *text, size_t length);

#endif
