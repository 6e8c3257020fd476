/* The part of the page's data that is always read: the options, and each file's totals. */
#ifndef PH_CLI_REPORT_SUMMARY_H
#define PH_CLI_REPORT_SUMMARY_H

#include "cli/report/entry.h"

/* As JSON. There is an entry for each operand. */
void cli_write_summary(FILE *stream, cli *c, const cli_report_entry *entries);

#endif
