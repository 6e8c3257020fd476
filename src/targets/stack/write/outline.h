/* A program's control-flow graph, for reports. */
#ifndef PH_TARGETS_STACK_WRITE_OUTLINE_H
#define PH_TARGETS_STACK_WRITE_OUTLINE_H

#include "targets/stack/program.h"
#include "targets/target.h"

/* One function. Computed jumps and returns have no edges. */
ph_outline sm_outline(const sm_program *program);

#endif
