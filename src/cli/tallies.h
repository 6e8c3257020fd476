/* Shows tallies as tables or as JSON, with as many entries as --top asks for. Each function ranks
 * the tallies that it is given. */
#ifndef PH_CLI_TALLIES_H
#define PH_CLI_TALLIES_H

#include "cli/cli.h"
#include "cli/json.h"

void cli_print_tally(const cli *c, ph_tally *tally, const char *heading);
json_t *cli_tally_as_json(const cli *c, ph_tally *tally);

/* The same for all four tallies of a ph_statistics. The second adds fields to an object. */
void cli_print_statistics(const cli *c, ph_statistics *statistics);
void cli_statistics_to_json(const cli *c, ph_statistics *statistics, json_t **object);

#endif
