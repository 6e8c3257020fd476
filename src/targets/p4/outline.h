/* A checked program's size and shape, for reports. What it includes is left out. */
#ifndef PH_TARGETS_P4_OUTLINE_H
#define PH_TARGETS_P4_OUTLINE_H

#include "targets/p4/program.h"
#include "targets/target.h"

void p4_measure(p4_program *program, ph_figures *figures);
/* A parser's blocks are its states. Any other body is one block, with its lines as written. */
ph_outline p4_outline(p4_program *program);

#endif
