/* The command line: the only code that prints or exits. */
#ifndef PH_CLI_CLI_H
#define PH_CLI_CLI_H

#include "passes/flags.h"
#include "targets/target.h"

#include <stdio.h>

enum { CLI_DONE = 0, CLI_BAD_INPUT = 1, CLI_BAD_USAGE = 2 };

/* Which options a command takes. */
enum { CLI_TAKES_TARGET = 1 << 0, CLI_TAKES_OPTIMIZATION = 1 << 1, CLI_TAKES_JSON = 1 << 2 };
enum {
    CLI_TAKES_OUTPUT = 1 << 3, /* -o and -v */
    CLI_TAKES_BATCH = 1 << 4,
    CLI_TAKES_REPORTS = 1 << 5,
    CLI_TAKES_TEST = 1 << 6,
    CLI_TAKES_TOP = 1 << 7,
    CLI_TAKES_RULES = 1 << 8,
    CLI_TAKES_PROOF = 1 << 9,
};

typedef PH_VECTOR(const char *) cli_words;

/* A number from the command line. */
typedef struct {
    bool is_given;
    uint64_t value;
} cli_number;

typedef struct {
    ph_context context;
    /* What messages are about at present. */
    const char *subject;
    /* What to exit with if something fails now. */
    int failure_status;

    cli_words operands;
    const char *output;
    const ph_target *target;
    cli_words rule_files;
    bool trusts_rules;
    ph_flag_choices choices;
    ph_emit emit;
    bool wants_json, wants_help;
    cli_words target_options;
    const char *output_folder, *test;
    cli_number threads, fuel, top;
    bool is_verbose, wants_rewrites, wants_misses, wants_times;
    bool prints_after[PH_PASS_COUNT];
    cli_words names_to_prove;
    const char *record_path;
    bool sweeps;
} cli;

/* A ph_reporter for a `cli`. */
void cli_report(void *user, ph_severity severity, ph_position position, const char *message);

/* Prints nothing if the position is in none of the context's sources. */
void cli_print_excerpt(FILE *stream, ph_context *context, ph_position position);

/* Fails with "unknown WHAT 'NAME'", and suggests `prefix` and `nearest` if there is one. */
_Noreturn void cli_fail_unknown(cli *c, const char *what, const char *name, const char *prefix,
                                const char *nearest);

/* Fails with no message, for when the errors have been printed already. */
_Noreturn void cli_fail_quietly(cli *c);

/* Appends an argument, or the words of the file if it is @FILE. */
void cli_expand_argument(cli *c, cli_words *words, const char *argument);
void cli_parse_options(cli *c, const char *const *words, uint32_t count, unsigned takes);

/* By ph_emit. */
extern const char *const cli_emit_names[];

/* The built-in rules and those of `rule_files`, which are proven unless they are trusted. */
const ph_rule_set *cli_load_rules(cli *c);

extern const char cli_prove_usage[];

void cli_prove(cli *c);
void cli_optimize(cli *c);
void cli_check(cli *c);
void cli_bisect(cli *c);
void cli_show_ir_statistics(cli *c);
void cli_list_rules(cli *c);
void cli_list_passes(cli *c);

#endif
