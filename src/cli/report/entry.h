/* What the page says about one input. */
#ifndef PH_CLI_REPORT_ENTRY_H
#define PH_CLI_REPORT_ENTRY_H

#include "cli/report/fragment.h"
#include "cli/report/report.h"

/* How often one rule or pass fired, and was held back. */
typedef struct {
    /* Any of its events. */
    ph_event event;
    uint32_t fired, missed;
} cli_use;

/* The bulky parts of an entry. Each is JSON that the page parses only when it is looked at. */
typedef enum { CLI_DETAIL_MISSES, CLI_DETAIL_CODE, CLI_DETAIL_COUNT } cli_detail;

struct cli_report_entry {
    const char *input;
    /* Null if the input could not be read. */
    const ph_target *target;
    bool worked, ran_out_of_memory;
    /* The input includes the file that the page would replace. */
    bool includes_page;
    cli_fragment messages;
    ph_figures before, after;
    /* The details refer to these by index. */
    cli_use *uses;
    uint32_t use_count;
    cli_fragment details[CLI_DETAIL_COUNT];
};

/* The same for all events of one rule or pass. */
uint64_t cli_key_of(const ph_event *event);

void cli_free_entry(cli_report_entry *entry);

#endif
