/* The work on one input. Jobs share nothing that changes, so each may have a thread of its own. */
#ifndef PH_CLI_JOB_H
#define PH_CLI_JOB_H

#include "cli/cli.h"
#include "cli/interrupts.h"

#include <stdio.h>

typedef struct {
    const cli *c;
    const char *input, *output;
    bool writes_executable;
    /* Where its messages and reports go. */
    FILE *messages;
    /* May be null. It gets a copy of each message. */
    FILE *transcript;
    /* All but errors. */
    bool hides_remarks;
    /* Null unless its command watches for them. */
    cli_interrupts *interrupts;
    ph_context context;
    /* The file that messages with no position are about at present. */
    const char *subject;
    /* From cli_read_input(). */
    const ph_target *target;
    ph_bytes bytes;
    ph_attachments attachments;
    /* With --json: its report, for the caller to free(). Null if memory ran out. */
    char *json;
    /* In a batch with --depfile: its rule, for the caller to free(). */
    char *dependencies;
} cli_job;

/* The job must then stay where it is, until its context is released. */
void cli_start_job(cli_job *job);
void cli_read_input(cli_job *job);
/* What the command line asks of the job's target, with that target's own rules switched on. */
ph_request cli_request_for(cli_job *job, const ph_selection *selection);
ph_bytes cli_optimize_input(cli_job *job, const ph_selection *selection);
void cli_write_file(cli_job *job, const char *path, ph_bytes bytes);
/* Writes the job's output, and its attachments. */
void cli_write_output(cli_job *job, ph_bytes bytes);

/* Reads an input in a job of its own, and calls `body`. If that fails through the job's context,
 * the command fails with CLI_BAD_INPUT. Calls may be nested, for a command with two inputs. */
typedef void cli_job_body(cli_job *job, const ph_request *request, void *user);
void cli_with_job(cli *c, const char *input, cli_job_body *body, void *user);

typedef struct cli_report cli_report;
typedef struct cli_report_entry cli_report_entry;

/* Reads, optimizes and writes, with the reports that were asked for. Returns whether it worked.
 * The entry is null without --report. */
bool cli_run_job(cli_job *job, const ph_selection *selection, cli_report_entry *entry);

/* Runs `opt` on each operand, and returns how many failed. Messages come in the order of the
 * operands, and so do the items of a JSON array, whatever the number of threads. */
uint32_t cli_run_batch(cli *c, const char *const *outputs, const ph_selection *selection,
                       cli_report *report);

/* A file's name, and what follows it in a message, such as ":3:14" or ": word 12". */
typedef struct {
    const char *file;
    char text[64];
} cli_place;

cli_place cli_place_of(cli_job *job, ph_position position);

/* The target of the command's first input. The second also refuses further inputs. */
const ph_target *cli_first_target(cli *c);
const ph_target *cli_sole_target(cli *c);

#endif
