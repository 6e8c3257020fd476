/* Finds what must fail for want of a value, or of one of the right type. */
#ifndef PH_TARGETS_TEAL_TYPE_CHECK_H
#define PH_TARGETS_TEAL_TYPE_CHECK_H

#include "targets/teal/program.h"

/* Warns of the first such instruction, unless a pragma says not to. go-algorand's assembler refuses
 * it, but the bytecode is valid. Only straight-line code is looked at. */
void teal_check_types(const teal_program *program);

#endif
