/* A program's subroutines and blocks, for reports. */
#ifndef PH_TARGETS_TEAL_OUTLINE_H
#define PH_TARGETS_TEAL_OUTLINE_H

#include "targets/target.h"
#include "targets/teal/program.h"

ph_outline teal_outline_of(const teal_program *program);

#endif
