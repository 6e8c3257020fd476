/* Where new bytes mean something new, though the program behaves the same. */
#ifndef PH_TARGETS_TEAL_WARNINGS_H
#define PH_TARGETS_TEAL_WARNINGS_H

#include "targets/teal/program.h"

/* `code` is the input's. */
void teal_warn_of_new_bytes(const teal_program *program, const teal_code *code,
                            bool has_source_map);

#endif
