/* --report: one HTML page about a run of `opt`.
 *
 * Each job fills an entry, on its own thread. The page holds the entries as JSON, which the scripts
 * in page/ draw. */
#ifndef PH_CLI_REPORT_REPORT_H
#define PH_CLI_REPORT_REPORT_H

#include "cli/observation.h"

/* Null without --report. `outputs` are those of the operands. */
cli_report *cli_new_report(cli *c, const char *const *outputs);

/* An operand's entry. Null if the report is. */
cli_report_entry *cli_entry_of(cli_report *report, uint32_t index);

/* Before and after a job's work. The output is null if that failed. Neither of these fails. */
void cli_start_entry(cli_report_entry *entry, cli_job *job);
void cli_finish_entry(cli_report_entry *entry, const cli_observation *observation,
                      const ph_selection *selection, const ph_bytes *output);

/* Drops what the page has no room for. Entries must come in order, so that the page does not depend
 * on which job finished first. */
void cli_admit_entry(cli_report *report, uint32_t index);

/* Frees the entries, too. Returns false after reporting an error. */
bool cli_write_report(cli_report *report);

#endif
