#include "cli/riscv/cc.h"

#include "cli/job.h"
#include "cli/riscv/compiler_line.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* As a shell has them. */
enum { NOT_FOUND = 127, KILLED_BY = 128 };

typedef struct {
    cli *c;
    cli_compiler_line line;
    /* Files and folders, to be removed from the last to the first. */
    ph_strings temporaries;
    int status;
} launch;

static _Noreturn void become(char *const *command)
{
    (void)signal(SIGPIPE, SIG_DFL);
    (void)signal(SIGXFSZ, SIG_DFL);
    execvp(command[0], command);
    (void)fprintf(stderr, "pinhole: error: cannot run '%s': %s\n", command[0], strerror(errno));
    _exit(NOT_FOUND);
}

/* As in system(), Ctrl-C goes to the compiler alone, so that there is time to clean up. */
static int run_step(launch *l, ph_strings command)
{
    void (*on_interrupt)(int) = signal(SIGINT, SIG_IGN);
    (void)signal(SIGCHLD, SIG_DFL);
    pid_t child = fork();
    if (child == 0) {
        (void)signal(SIGINT, on_interrupt);
        become((char *const *)command.items);
    }
    int status = 0;
    int error = child < 0 || waitpid(child, &status, 0) < 0 ? errno : 0;
    (void)signal(SIGINT, on_interrupt);
    if (error)
        ph_fail(&l->c->context, PH_NO_POSITION, "cannot run the compiler: %s", strerror(error));
    return WIFEXITED(status) ? WEXITSTATUS(status) : KILLED_BY + WTERMSIG(status);
}

/* Each has a folder of its own, so that it can keep the name from which an object's is made. */
static const char *make_place_for(launch *l, const char *source)
{
    ph_context *context = &l->c->context;
    const char *parent = getenv("TMPDIR");
    ph_text folder = {0}, path = {0};
    ph_append(context, &folder, "%s/pinhole-XXXXXX", parent && *parent ? parent : "/tmp");
    if (!mkdtemp(folder.items))
        ph_fail(context, PH_NO_POSITION, "cannot make '%s': %s", folder.items, strerror(errno));
    PH_PUSH(context, l->temporaries, folder.items);
    ph_append(context, &path, "%s/%s", folder.items, cli_default_output(context, source, ".s"));
    PH_PUSH(context, l->temporaries, path.items);
    return path.items;
}

static bool optimize(launch *l, const cli_compiler_word *source)
{
    cli *c = l->c;
    const char *output = !l->line.wants_assembly ? source->assembly
                         : l->line.output        ? l->line.output
                                          : cli_default_output(&c->context, source->text, ".s");
    ph_selection selection = ph_select(&c->context, &c->settings.choices);
    cli_job job = {.c = c,
                   .input = source->assembly,
                   .output = output,
                   .messages = stderr,
                   .hides_remarks = !c->is_verbose};
    bool has_worked = cli_run_job(&job, &selection, NULL);
    ph_context_release(&job.context);
    return has_worked;
}

static void run_steps(void *argument)
{
    launch *l = argument;
    for (uint32_t i = 0; i < l->line.words.count; i++) {
        cli_compiler_word *source = &l->line.words.items[i];
        if (source->role != CLI_WORD_SOURCE)
            continue;
        source->assembly = make_place_for(l, source->text);
        l->status = run_step(l, cli_compile_step(&l->line, source));
        if (l->status)
            return;
        if (!optimize(l, source))
            ph_fail(&l->c->context, PH_NO_POSITION,
                    "cannot optimize what the compiler made of '%s'", source->text);
    }
    if (!l->line.wants_assembly)
        l->status = run_step(l, cli_final_step(&l->line));
}

static void parse_own_options(cli *c, ph_strings words, char *const *first, char *const *end)
{
    for (; first < end; first++)
        PH_PUSH(&c->context, words, *first);
    cli_parse_options(c, words,
                      PH_TAKES_TARGET | PH_TAKES_OPTIMIZATION | PH_TAKES_RULES | PH_TAKES_TRACE |
                          CLI_TAKES_OUTPUT);
    if (c->output || c->wants_help || c->settings.emit != PH_EMIT_SAME_LANGUAGE)
        ph_fail(&c->context, PH_NO_POSITION,
                "usage: pinhole cc [OPTION]... COMPILER [ARGUMENT]...");
}

void cli_launch_compiler(cli *c, char **arguments)
{
    char **command = arguments;
    while (*command && **command == '-')
        command += 1 + (strcmp(*command, "--rules") == 0 && command[1]);
    ph_strings words = {0};
    for (char **at = command; *at; at++)
        ph_expand_argument(&c->context, &c->settings, &words, *at);
    if (!words.count)
        ph_fail(&c->context, PH_NO_POSITION,
                "usage: pinhole cc [OPTION]... COMPILER [ARGUMENT]...");

    launch l = {.c = c, .line = cli_read_compiler_line(&c->context, words)};
    parse_own_options(c, l.line.implied_options, arguments, command);
    bool has_one_output_for_many =
        l.line.wants_assembly && l.line.output && l.line.source_count > 1;
    if (!l.line.source_count || l.line.wants_no_code || has_one_output_for_many)
        become(command);
    if (l.line.obstacle) {
        ph_warn(&c->context, PH_NO_POSITION, "nothing is optimized with %s", l.line.obstacle);
        become(command);
    }

    c->failure_status = CLI_BAD_INPUT;
    bool has_finished = ph_try(&c->context, run_steps, &l);
    while (l.temporaries.count)
        (void)remove(PH_POP(l.temporaries));
    if (l.status)
        c->failure_status = l.status;
    if (l.status || !has_finished)
        cli_fail_quietly(c);
}
