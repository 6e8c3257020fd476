/* A program's code as the page shows it: its own text, its outline, or both. */
#ifndef PH_CLI_REPORT_LISTING_H
#define PH_CLI_REPORT_LISTING_H

#include "cli/job.h"

/* Browsers cannot scroll through many more lines than two such listings have. */
enum { CLI_MOST_LINES = 200000 };

typedef struct {
    ph_position position;
    uint32_t line;
} cli_listed_line;

typedef struct {
    /* The caller sets this group. */
    ph_bytes bytes;
    bool is_text;
    /* Null if the bytes are not a program, as after --emit=ir. */
    const ph_target *target;
    ph_request request;

    ph_context context;
    bool has_outline;
    ph_outline outline;
    /* In order of position. */
    PH_VECTOR(cli_listed_line) lines;
} cli_listing;

/* Never fails: a program that its target cannot outline just has no outline. The listing must then
 * stay where it is until it is closed. */
void cli_open_listing(cli_listing *listing);
void cli_close_listing(cli_listing *listing);

/* The line that a position of the job's input is on, from 1, or 0 if that is not known. In an
 * outline only instructions count as lines. */
uint32_t cli_line_of(const cli_listing *listing, cli_job *job, ph_position position);

/* As JSON: {text, outline}, which may each be null, and for each how many lines were cut off. */
void cli_write_listing(FILE *stream, const cli_listing *listing);

#endif
