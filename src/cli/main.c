#include "cli/commands.h"
#include "cli/riscv/cc.h"

#include <errno.h>
#include <fenv.h>
#include <signal.h>
#include <stdio.h>

static const char usage[] =
    "usage: pinhole opt [OPTION]... INPUT -o OUTPUT   optimize\n"
    "       pinhole opt [OPTION]... [-j N] INPUT... --out-dir DIR\n"
    "                                                 optimize many files, N at a time\n"
    "       pinhole check INPUT                       read and check only\n"
    "       pinhole run INPUT                         run Whitespace, ETA or TEAL\n"
    "       pinhole compile INPUT -o OUTPUT           Whitespace and ETA to LLVM IR (.ll) or an\n"
    "                                                 executable; TEAL to bytecode\n"
    "       pinhole compare A.teal B.teal             look for a difference in behaviour\n"
    "       pinhole cc [OPTION]... COMPILER ARG...    compile for RISC-V, optimizing on the way\n"
    "       pinhole stats [--top=N] INPUT...          count what is left after optimizing\n"
    "       pinhole bisect --test CMD INPUT           name the rewrite that makes CMD fail;\n"
    "                                                 {} in CMD stands for the optimized file\n"
    "       pinhole rules [NAME]                      list the rules, or explain one\n"
    "       pinhole passes                            list the passes\n"
    "       pinhole prove [FILE.rules]...             prove rules; see 'pinhole prove --help'\n"
    "       pinhole --help | --version\n"
    "\n"
    "options:\n"
    "  -O                  every rule and pass (the default)\n"
    "  -Os                 the same, but inline and unroll only where that saves bytes\n"
    "  -O0                 none: check the input and copy it\n"
    "  -fNAME, -fno-NAME   switch a rule, a file of rules or a pass on or off, at any level;\n"
    "                      the last flag about it wins\n"
    "  --rules FILE        add the rules of FILE, which are proven first\n"
    "  --trust-rules       do not prove them, as on a machine with no solver\n"
    "  --target=NAME       the input's language, if its extension does not say\n"
    "  --json              report as JSON, on standard output\n"
    "  --depfile FILE      list the files that were read, for Make or Ninja\n"
    "  @FILE               read more arguments from FILE\n"
    "\n"
    "seeing what 'opt' does:\n"
    "  -v                  sum up the sizes and the rewrites\n"
    "  --report FILE.html  write a page with charts, rewrites, the code and its graphs\n"
    "  -fopt-info          print each rewrite\n"
    "  -fopt-info-missed   print each rewrite that was held back, and why\n"
    "  -ftime-report       print the time that each pass took\n"
    "  --print-after=PASS  print what PASS changed; PASS may be 'all'\n"
    "  --fuel=N            stop after N rewrites\n"
    "  --emit=ir, --emit=il\n"
    "                      write pinhole's own form of SPIR-V, or of Whitespace and ETA\n";

static void print_usage(FILE *stream)
{
    (void)fputs(usage, stream);
    (void)fputs("\ntargets:", stream);
    for (const ph_target *const *target = ph_targets; *target; target++)
        (void)fprintf(stream, " %s (%s)", (*target)->name, (*target)->extension);
    (void)fputc('\n', stream);
    for (const ph_target *const *target = ph_targets; *target; target++)
        if ((*target)->help && ph_leads_family(target))
            (void)fprintf(stream, "\noptions for %s:\n%s", (*target)->family, (*target)->help);
    (void)fputs("\nINPUT and OUTPUT may be - for standard input and output.\n"
                "Without -o, 'opt' writes text to standard output.\n"
                "Exit status: 0 done, 1 bad input or a failed check, 2 bad usage.\n",
                stream);
}

enum { OPTIMIZES = PH_TAKES_TARGET | PH_TAKES_OPTIMIZATION | PH_TAKES_RULES | CLI_TAKES_JSON };

static const struct {
    const char *name;
    void (*run)(cli *c);
    unsigned takes;
} commands[] = {
    {"opt", cli_optimize,
     OPTIMIZES | CLI_TAKES_OUTPUT | CLI_TAKES_DEPFILE | CLI_TAKES_BATCH | CLI_TAKES_REPORT |
         PH_TAKES_TRACE},
    {"bisect", cli_bisect, OPTIMIZES | CLI_TAKES_OUTPUT | CLI_TAKES_TEST},
    {"stats", cli_show_statistics, OPTIMIZES | CLI_TAKES_TOP},
    {"check", cli_check, PH_TAKES_TARGET},
    {"run", cli_run, OPTIMIZES},
    {"compile", cli_compile, OPTIMIZES | CLI_TAKES_OUTPUT | CLI_TAKES_DEPFILE},
    {"compare", cli_compare, PH_TAKES_TARGET | CLI_TAKES_JSON},
    {"rules", cli_list_rules, CLI_TAKES_JSON | PH_TAKES_RULES},
    {"prove", cli_prove, CLI_TAKES_JSON | CLI_TAKES_PROOF},
    {"passes", cli_list_passes, CLI_TAKES_JSON},
};

typedef struct {
    cli state;
    char **arguments;
} invocation;

static void run_command(cli *c, ph_strings words)
{
    ph_suggestion suggestion = ph_suggest_for(words.items[0]);
    for (size_t i = 0; i < PH_COUNT_OF(commands); i++) {
        ph_suggestion_offer(&suggestion, commands[i].name);
        if (strcmp(commands[i].name, words.items[0]) != 0)
            continue;
        cli_parse_options(c, (ph_strings){words.items + 1, words.count - 1, 0}, commands[i].takes);
        if (!c->wants_help)
            commands[i].run(c);
        else if (commands[i].takes & CLI_TAKES_PROOF)
            (void)fputs(cli_prove_usage, stdout);
        else
            print_usage(stdout);
        return;
    }
    ph_fail_unknown(&c->context, "command", words.items[0], "", suggestion.nearest);
}

static void run(void *argument)
{
    invocation *call = argument;
    cli *c = &call->state;
#ifdef PH_WITH_RISCV
    /* What follows is the compiler's, so it is not expanded here. */
    if (call->arguments[0] && strcmp(call->arguments[0], "cc") == 0) {
        cli_launch_compiler(c, call->arguments + 1);
        return;
    }
#endif
    ph_strings words = {0};
    for (char **at = call->arguments; *at; at++)
        ph_expand_argument(&c->context, &c->settings, &words, *at);
    if (words.count == 0) {
        print_usage(stderr);
        ph_fail(&c->context, PH_NO_POSITION, "no command was given");
    }

    const char *first = words.items[0];
    c->wants_help = !strcmp(first, "--help") || !strcmp(first, "-h") || !strcmp(first, "help");
    if (strcmp(first, "--version") == 0)
        (void)puts("pinhole " PINHOLE_VERSION);
    else if (c->wants_help)
        print_usage(stdout);
    else
        run_command(c, words);

    c->context.subject = "pinhole";
    c->failure_status = CLI_BAD_INPUT;
    if (fflush(stdout) != 0 || ferror(stdout))
        ph_fail(&c->context, PH_NO_POSITION, "cannot write to standard output: %s",
                strerror(errno));
}

int main(int count, char **arguments)
{
    /* A closed pipe or a limit on file size is then an error that can be reported and cleaned up.
     */
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
    /* A program that is linked with -ffast-math starts by flushing denormals. */
    (void)fesetenv(FE_DFL_ENV);

    invocation call = {.state = {.failure_status = CLI_BAD_USAGE},
                       .arguments = arguments + (count > 0)};
    ph_context_init(&call.state.context, cli_print_message, &call.state);
    call.state.context.subject = "pinhole";
    int status = ph_try(&call.state.context, run, &call) ? CLI_DONE : call.state.failure_status;
#ifdef PH_CHECKED
    ph_context_release(&call.state.context);
#endif
    return status;
}
