/* Runs a program: in the plain interpreter at first, and as compiled code once it is warm. */
#ifndef PH_TARGETS_STACK_ENGINE_ENGINE_H
#define PH_TARGETS_STACK_ENGINE_ENGINE_H

#include "passes/pass.h"
#include "targets/stack/engine/options.h"
#include "targets/stack/runtime/run.h"

/* The limits are the environment's. */
sm_outcome sm_run(const sm_program *program, const ph_selection *selection,
                  const sm_run_options *options, const sm_environment *environment);

#endif
