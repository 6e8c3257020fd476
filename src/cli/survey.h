/* What `stats` does alike for every target: going through the files, and showing tallies. */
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

/* Each ranks the tally, and shows as many of its entries as --top asks for. */
void cli_print_tally(const cli *c, ph_tally *tally, const char *heading);
json_t *cli_tally_as_json(const cli *c, ph_tally *tally);

/* The same for all four tallies of a ph_statistics. The second adds fields to an object. */
void cli_print_statistics(const cli *c, ph_statistics *statistics);
void cli_statistics_to_json(const cli *c, ph_statistics *statistics, json_t **object);

#endif
