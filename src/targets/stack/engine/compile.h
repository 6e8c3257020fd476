/* The compiler's stages, in order. */
#ifndef PH_TARGETS_STACK_ENGINE_COMPILE_H
#define PH_TARGETS_STACK_ENGINE_COMPILE_H

#include "targets/stack/engine/code.h"

/* Compiles what a survey has chosen. `compiled` must have its machine, profile and arena, and
 * nothing else. Working memory is left in `scratch`. */
void sm_compile(sm_compiled *compiled, sm_survey *survey, ph_context *scratch);

/* Whether the program has so far kept to what the code assumes. */
bool sm_is_valid(const sm_compiled *compiled);

#endif
