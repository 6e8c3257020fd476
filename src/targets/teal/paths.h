/* What can be said about a program's paths without running it. */
#ifndef PH_TARGETS_TEAL_PATHS_H
#define PH_TARGETS_TEAL_PATHS_H

#include "targets/teal/assemble/assemble.h"

/* The index in `code` of each label. */
uint32_t *teal_place_labels(const teal_program *program, const teal_code *code);

/* For each instruction and then the end: false if every path from there rejects. */
bool *teal_find_hopeful_code(const teal_program *program, const teal_assembly *assembly);

/* The cost of the dearest path that may approve and that goes round no loop, or 0 if there is
 * none. Opcodes whose cost grows with a string count at their least. */
uint64_t teal_dearest_path(const teal_program *program, const teal_assembly *assembly);

#endif
