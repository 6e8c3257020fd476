/* What `stats` does alike for every target: going through the files. */
#ifndef PH_CLI_SURVEY_H
#define PH_CLI_SURVEY_H

#include "cli/job.h"
#include "cli/json.h"

/* Each function is given the `counts` of cli_run_survey(). */
typedef struct {
    cli_job_body *add_file;
    /* `files` is how many were counted. */
    void (*print)(const cli *c, void *counts, uint32_t files);
    json_t *(*as_json)(const cli *c, void *counts, uint32_t files);
} cli_survey;

/* A bad file is left out, and makes the command fail once the rest are shown. */
void cli_run_survey(cli *c, const cli_survey *survey, void *counts);

#endif
