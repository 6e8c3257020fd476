#include "cli/riscv/cc.h"

#include "cli/job.h"
#include "cli/riscv/compiler_line.h"
#include "cli/workspace.h"

#include <errno.h>
#include <unistd.h>

typedef struct {
    cli *c;
    cli_compiler_line line;
    cli_workspace workspace;

} launch;

static _Noreturn void fail_to_run(cli *c, const char *program, int error)
{
    ph_fail(&c->context, PH_NO_POSITION, "cannot run '%s': %s", program, strerror(error));
}

static _Noreturn void become(cli *c, char *const *command)
{
    (void)signal(SIGPIPE, SIG_DFL);
    (void)signal(SIGXFSZ, SIG_DFL);
    execvp(command[0], command);
    fail_to_run(c, command[0], errno);
}

static void run_step(launch *l, ph_strings command)
{
    int status = 0;
    int error = cli_run_child(&l->workspace, command.items, CLI_SHARE_STREAMS, &status);
    if (error)
        fail_to_run(l->c, command.items[0], error);
    if (status) {
        l->c->failure_status = status;
        cli_fail_quietly(l->c);
    }
}

/* An object takes its name from the assembly's. Sources that are linked may have the same name. */
static const char *make_place_for(launch *l, uint32_t word)
{
    ph_text name = {0};
    if (!l->line.wants_object)
        ph_append(&l->c->context, &name, "%u-", word);
    ph_append(&l->c->context, &name, "%s",
              cli_default_output(&l->c->context, l->line.words.items[word].text, ""));
    return cli_workspace_path(&l->workspace, name.items, ".s");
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
    cli_hold_interrupts(&l->workspace.interrupts);
    bool has_worked = cli_run_job(&job, &selection, NULL);
    cli_release_interrupts(&l->workspace.interrupts);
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
        source->assembly = make_place_for(l, i);
        run_step(l, cli_compile_step(&l->line, source));
        if (!optimize(l, source))
            ph_fail(&l->c->context, PH_NO_POSITION,
                    "cannot optimize what the compiler made of '%s'", source->text);
    }
    if (!l->line.wants_assembly)
        run_step(l, cli_final_step(&l->line));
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
    c->failure_status = CLI_BAD_INPUT;
    bool has_one_output_for_many =
        l.line.wants_assembly && l.line.output && l.line.source_count > 1;
    if (!l.line.source_count || l.line.wants_no_code || has_one_output_for_many)
        become(c, command);
    if (l.line.obstacle) {
        ph_warn(&c->context, PH_NO_POSITION, "nothing is optimized with %s", l.line.obstacle);
        become(c, command);
    }

    if (!cli_with_workspace(&c->context, &l.workspace, run_steps, &l))
        cli_fail_quietly(c);
}
