/* The assembler pools `int TMPL_A` with `int TMPL_B` if they get one value. A block that has been
 * written out keeps them apart, so a program that is smaller in general may then be larger. */
#ifndef PH_TARGETS_TEAL_EQUAL_TEMPLATES_H
#define PH_TARGETS_TEAL_EQUAL_TEMPLATES_H

#include "targets/teal/program.h"

/* Hands the constants back to the assembler if that cures it, for templates that all take their
 * defaults. `source` is the code before it was optimized. */
void teal_allow_for_equal_templates(teal_program *program, const teal_code *source);

#endif
