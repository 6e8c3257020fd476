/* Which instructions control can come to, whatever the values are. */
#ifndef PH_TARGETS_STACK_REACHABLE_H
#define PH_TARGETS_STACK_REACHABLE_H

#include "base/arena.h"
#include "targets/stack/program.h"

/* `is_line_target` says which lines a computed jump may go to, and is null if all. */
const bool *sm_find_reachable(const sm_program *program, const bool *is_line_target,
                              ph_arena *arena);

/* Reports the bad source that a run may come to, and fails if every run does. */
void sm_report_bad_source(const sm_program *program);

#endif
