#include "cli/spirv_opt/spirv_opt.h"

#include <fenv.h>
#include <signal.h>
#include <stdio.h>
#include <time.h>

static const char usage[] =
    "usage: pinhole-spirv-opt [OPTION]... [INPUT] -o OUTPUT\n"
    "\n"
    "Optimizes a SPIR-V binary, with spirv-opt's command line. INPUT and OUTPUT may be - for\n"
    "standard input and output. A failure exits with 1, and leaves the old OUTPUT as it was.\n"
    "\n"
    "pinhole checks a module's structure, but is not a validator: see --validate-after-all.\n"
    "\n"
    "options:\n"
    "  -O                           optimize for speed\n"
    "  -Os                          optimize for size\n"
    "  -Oconfig=FILE                read more flags from FILE\n";

static const char usage_end[] =
    "  --validate-after-all         run spirv-val on the result, with the --target-env and any\n"
    "                               layout flags, such as --scalar-block-layout\n"
    "  --print-all                  list the input and the result with spirv-dis\n"
    "  --time-report                report the time taken\n"
    "  --help, --version\n"
    "\n"
    "spirv-opt's flags for single passes, such as --ssa-rewrite, select the like passes of\n"
    "pinhole, which orders them itself. Those that change a module's meaning in other ways, such\n"
    "as --graphics-robust-access, are refused. docs/spirv-opt.md lists them all.\n";

static void report(void *user, ph_severity severity, ph_position position, const char *message)
{
    const spirv_opt *s = user;
    char place[32] = "";
    if (position != PH_NO_POSITION)
        (void)snprintf(place, sizeof place, "word %zu: ", position / sizeof(uint32_t));
    (void)fprintf(stderr, "%s: %s%s%s%s\n", severity == PH_ERROR ? "error" : "warning",
                  s->subject ? s->subject : "", s->subject ? ": " : "", place, message);
}

static void print_module(spirv_opt *s, const char *title, ph_bytes module)
{
    (void)fprintf(stderr, "; %s\n", title);
    if (!spirv_opt_run_tool(&s->context, "spirv-dis", (spirv_opt_words){0}, module))
        ph_fail(&s->context, PH_NO_POSITION, "spirv-dis cannot list the module");
}

static void optimize(spirv_opt *s)
{
    if (!s->output)
        ph_fail(&s->context, PH_NO_POSITION, "no output was given; pass -o FILE, or -o -");
    const char *input = s->input ? s->input : "-";
    s->subject = strcmp(input, "-") == 0 ? "<stdin>" : input;
    ph_bytes module = ph_read_file(&s->context, input);
    if (s->prints)
        print_module(s, "IR before all passes", module);

    clock_t start = s->reports_time ? clock() : 0;
    ph_bytes result = compat_run(&s->context, &s->plan, module);
    if (s->reports_time)
        (void)fprintf(stderr, "all passes: %.6f s of CPU time\n",
                      (double)(clock() - start) / CLOCKS_PER_SEC);
    if (s->prints)
        print_module(s, "IR after last pass", result);
    if (s->validates && !spirv_opt_run_tool(&s->context, "spirv-val", s->validator_flags, result))
        ph_fail(&s->context, PH_NO_POSITION, "spirv-val rejects the result");
    s->subject = strcmp(s->output, "-") == 0 ? "<stdout>" : s->output;
    ph_write_file(&s->context, s->output, result);
}

static void run(void *argument)
{
    spirv_opt *s = argument;
    spirv_opt_parse(s);
    if (s->wants_version)
        (void)fputs("pinhole-spirv-opt " PINHOLE_VERSION "\n", stderr);
    else if (!s->wants_help)
        optimize(s);
    else if (printf("%s%s%s", usage, spv_options_help, usage_end) < 0 || fflush(stdout) != 0)
        ph_fail(&s->context, PH_NO_POSITION, "cannot write to standard output");
}

int main(int count, char **arguments)
{
    /* A closed pipe or a limit on file size is then an error that can be reported. */
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
    /* A program that is linked with -ffast-math starts by flushing denormals. */
    (void)fesetenv(FE_DFL_ENV);

    spirv_opt s = {.arguments = arguments + (count > 0)};
    ph_context_init(&s.context, report, &s);
    bool is_done = ph_try(&s.context, run, &s);
#ifdef PH_CHECKED
    ph_context_release(&s.context);
#endif
    return is_done ? 0 : 1;
}
