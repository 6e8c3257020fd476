/* --depfile: what each output was made from, as rules for Make or Ninja. */
#ifndef PH_CLI_DEPFILE_H
#define PH_CLI_DEPFILE_H

#include "cli/job.h"

/* The rule for a job that has read all that it will. It belongs to the job's context. */
ph_text cli_dependency_rule(cli_job *job);

#endif
