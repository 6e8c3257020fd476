/* Describing a failure in the source's terms. */
#ifndef PH_TARGETS_STACK_FAULTS_H
#define PH_TARGETS_STACK_FAULTS_H

#include "targets/stack/program.h"

/* Such as "division by zero". */
const char *sm_fault_text(sm_fault fault);

/* The source instruction that starts at `position`, such as "div" or "Halibut". Null if none does,
 * as for bad source. */
const char *sm_source_name(const sm_program *program, ph_position position);

#endif
