/* Writes a program back in its own language. */
#ifndef PH_TARGETS_STACK_WRITE_WRITE_H
#define PH_TARGETS_STACK_WRITE_WRITE_H

#include "base/text.h"
#include "targets/stack/program.h"

/* The code must be as it was read, or optimized with SM_FOR_WRITING. If that cannot be written in
 * fewer bytes than the source without its comments, the latter is the result. */
ph_bytes sm_write(const sm_program *program);

/* For the above. The second fails on what is left of a literal that spans lines. */
void sm_write_whitespace(const sm_program *program, ph_text *text);
bool sm_write_eta(const sm_program *program, ph_text *text);

#endif
