/* What the targets for Whitespace and ETA share. */
#ifndef PH_FUZZ_STACK_H
#define PH_FUZZ_STACK_H

#include "harness.h"

/* Each of the two defines this for the mutator. */
extern const char fuzz_stack_target[];

/* Like fuzz_program(), and also runs the program before and after. */
void fuzz_stack_program(const char *target, ph_bytes input);

#endif
