/* `pinhole run` for Whitespace and ETA. */
#ifndef PH_CLI_STACK_RUN_H
#define PH_CLI_STACK_RUN_H

#include "cli/job.h"
#include "targets/stack/engine/options.h"
#include "targets/stack/runtime/run.h"

void cli_stack_run(cli *c);

sm_run_options cli_stack_run_options(ph_context *context, const ph_request *request);
/* With the standard streams. */
sm_environment cli_stack_environment(const sm_run_options *options);

#endif
