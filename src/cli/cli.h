/* The command line: the only code that prints or exits. */
#ifndef PH_CLI_CLI_H
#define PH_CLI_CLI_H

#include "driver/options.h"

#include <stdio.h>

enum { CLI_DONE = 0, CLI_BAD_INPUT = 1, CLI_BAD_USAGE = 2 };

/* Groups of options, besides the driver's. */
enum {
    CLI_TAKES_JSON = PH_TAKES_OTHER << 0,
    CLI_TAKES_OUTPUT = PH_TAKES_OTHER << 1, /* -o and -v */
    CLI_TAKES_DEPFILE = PH_TAKES_OTHER << 2,
    CLI_TAKES_BATCH = PH_TAKES_OTHER << 3,
    CLI_TAKES_TEST = PH_TAKES_OTHER << 4,
    CLI_TAKES_TOP = PH_TAKES_OTHER << 5,
    CLI_TAKES_PROOF = PH_TAKES_OTHER << 6,
    CLI_TAKES_REPORT = PH_TAKES_OTHER << 7,
};

typedef struct {
    ph_context context;
    /* What to exit with if something fails now. */
    int failure_status;

    ph_settings settings;
    ph_strings operands;
    const char *output, *output_folder, *depfile, *report, *test;
    ph_number threads, top;
    bool wants_json, wants_help, wants_times, is_verbose;
    ph_strings printed_passes;
    bool prints_after[PH_PASS_COUNT];
    ph_strings names_to_prove;
    const char *record_path;
    bool sweeps;
} cli;

/* A ph_reporter for a `cli`. */
void cli_print_message(void *user, ph_severity severity, ph_position position, const char *message);

/* Prints nothing if the position is in none of the context's sources. */
void cli_print_excerpt(FILE *stream, ph_context *context, ph_position position);

/* Fails with no message, for when the errors have been printed already. */
_Noreturn void cli_fail_quietly(cli *c);

/* It also loads and proves the rules of --rules. */
void cli_parse_options(cli *c, ph_strings words, unsigned takes);

/* Null if the environment names no place for it. */
const char *cli_proof_cache(cli *c);

extern const char cli_prove_usage[];

void cli_prove(cli *c);
void cli_optimize(cli *c);
void cli_check(cli *c);
void cli_bisect(cli *c);
void cli_show_ir_statistics(cli *c);
void cli_list_rules(cli *c);
void cli_list_passes(cli *c);

#endif
