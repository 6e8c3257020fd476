/* Scenarios and outcomes as JSON. docs/teal.md describes the format. */
#ifndef PH_CLI_TEAL_SCENARIO_H
#define PH_CLI_TEAL_SCENARIO_H

#include "base/source.h"
#include "cli/json.h"
#include "targets/teal/eval/run.h"

/* Adds the file's facts, and sets `*budget` if the file has one. */
void cli_teal_read_scenario(ph_context *context, const ph_source *source, teal_scenario *scenario,
                            uint64_t *budget);

/* Reading this back gives the same facts. */
json_t *cli_teal_scenario_json(ph_context *context, teal_scenario *scenario, uint64_t budget);

/* `approved`, `cost`, `logs` and the rest, but not where it stopped. */
json_t *cli_teal_outcome_json(ph_context *context, teal_scenario *scenario,
                              const teal_outcome *outcome);

#endif
