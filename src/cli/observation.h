/* What `opt` tells of its work on one input: -v, -fopt-info and the like. */
#ifndef PH_CLI_OBSERVATION_H
#define PH_CLI_OBSERVATION_H

#include "cli/job.h"
#include "cli/json.h"
#include "passes/trace.h"

typedef struct {
    cli_job *job;
    ph_trace trace;
    uint64_t nanoseconds;
    /* Rewrites are kept only for JSON and --report. As text, they are printed as they come. */
    ph_events rewrites, misses;
    /* With -v. */
    ph_tally firings;
    /* With -v or --report. */
    ph_figures before, after;
} cli_observation;

/* Optimizes the job's input, and gathers what the options ask for. */
ph_bytes cli_observe(cli_observation *observation, const ph_selection *selection);

void cli_print_observation(const cli_observation *observation);
/* Adds fields to an object. */
void cli_observation_to_json(const cli_observation *observation, json_t **object);

/* `rewrite` is the number of a rewrite, from 1; one that was held back has none. */
json_t *cli_event_as_json(cli_job *job, const ph_event *event, uint64_t rewrite);

#endif
