/* The tables of `stats`. Each shows as many of a ranked tally's entries as --top asks for. */
#ifndef PH_CLI_TALLIES_H
#define PH_CLI_TALLIES_H

#include "cli/json.h"

void cli_print_tally(const cli *c, const ph_tally *tally, const char *heading);
json_t *cli_tally_as_json(const cli *c, const ph_tally *tally);

#endif
