#include "cli/riscv/cc.h"

#include "cli/job.h"
#include "cli/riscv/compiler_line.h"
#include "cli/workspace.h"

#include <errno.h>
#include <unistd.h>

#define USAGE "usage: pinhole cc [OPTION]... COMPILER [ARGUMENT]..."

static const char help[] =
    USAGE "\n\n"
          "Runs gcc or clang, and optimizes the RISC-V assembly that it makes of each C or C++\n"
          "source. The options are those of 'pinhole opt'; see 'pinhole --help'.\n";

typedef struct {
    cli *c;
    cli_compiler_line line;
    cli_workspace workspace;
    /* That of the first step that failed. */
    int status;
    bool has_warned;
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

static bool run_step(launch *l, ph_strings command)
{
    int status = 0;
    int error = cli_run_child(&l->workspace, command.items, CLI_SHARE_STREAMS, &status);
    if (error)
        fail_to_run(l->c, command.items[0], error);
    l->status = l->status ? l->status : status;
    return status == 0;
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

static const char *destination_of(launch *l, const cli_compiler_word *source)
{
    if (!l->line.wants_assembly)
        return source->assembly;
    return l->line.output ? l->line.output : cli_default_output(&l->c->context, source->text, ".s");
}

static void optimize(launch *l, const cli_compiler_word *source)
{
    cli *c = l->c;
    ph_selection selection = ph_select(&c->context, &c->settings.choices);
    cli_job job = {.c = c,
                   .input = source->assembly,
                   .output = destination_of(l, source),
                   .messages = stderr,
                   .hides_remarks = !c->is_verbose};
    cli_hold_interrupts(&l->workspace.interrupts);
    bool has_worked = cli_run_job(&job, &selection, NULL);
    cli_release_interrupts(&l->workspace.interrupts);
    ph_context_release(&job.context);
    if (!has_worked)
        ph_fail(&c->context, PH_NO_POSITION, "cannot optimize what the compiler made of '%s'",
                source->text);
}

/* A build may well use one launcher for its own tools too. */
static void pass_on(launch *l, const cli_compiler_word *source, ph_bytes assembly)
{
    ph_context *context = &l->c->context;
    if (!l->has_warned)
        ph_warn(context, PH_NO_POSITION, "nothing is optimized: the code is not marked as rv64");
    l->has_warned = true;
    if (!l->line.wants_assembly)
        return;
    context->subject = destination_of(l, source);
    ph_write_file(context, context->subject, assembly);
    context->subject = "pinhole";
}

/* Other processors' assembly can look like RISC-V's, so this takes the compiler's word for it. The
 * two spellings are gcc's and clang's. */
static bool is_for_rv64(const launch *l, const char *assembly)
{
    return l->line.architecture || strstr(assembly, "\t.attribute arch, \"rv64i") ||
           strstr(assembly, "\t.attribute\t5, \"rv64i");
}

static bool make_assembly(launch *l, const cli_compiler_word *source)
{
    if (!run_step(l, cli_compile_step(&l->line, source)))
        return false;
    ph_bytes assembly = ph_read_file(&l->c->context, source->assembly);
    if (is_for_rv64(l, assembly.data))
        optimize(l, source);
    else
        pass_on(l, source, assembly);
    return true;
}

/* Like the compiler, it goes on after a bad source, and then makes what it can short of linking. */
static void run_steps(void *argument)
{
    launch *l = argument;
    bool has_input = l->line.has_other_input;
    for (uint32_t i = 0; i < l->line.words.count; i++) {
        cli_compiler_word *source = &l->line.words.items[i];
        if (source->role != CLI_WORD_SOURCE)
            continue;
        source->assembly = make_place_for(l, i);
        if (make_assembly(l, source))
            has_input = true;
        else
            source->role = CLI_WORD_BAD_SOURCE;
    }
    if (!l->line.wants_assembly && (l->line.wants_object ? has_input : !l->status))
        run_step(l, cli_final_step(&l->line));
}

static bool takes_a_value(const char *option)
{
    static const char *const options[] = {"--rules", "--target", "--fuel", "--print-after"};
    for (size_t i = 0; i < PH_COUNT_OF(options); i++)
        if (strcmp(option, options[i]) == 0)
            return true;
    return false;
}

/* Returns the compiler's command, which follows them. */
static char **take_own_options(cli *c, char **arguments, ph_strings *options)
{
    for (bool is_value = false; *arguments; arguments++) {
        if (!is_value && **arguments != '-' && **arguments != '@')
            break;
        ph_expand_argument(&c->context, &c->settings, options, *arguments);
        is_value = !is_value && takes_a_value(*arguments);
    }
    return arguments;
}

static void parse_options(cli *c, ph_strings implied, ph_strings given)
{
    for (uint32_t i = 0; i < given.count; i++)
        PH_PUSH(&c->context, implied, given.items[i]);
    cli_parse_options(c, implied,
                      PH_TAKES_TARGET | PH_TAKES_OPTIMIZATION | PH_TAKES_RULES | PH_TAKES_TRACE |
                          CLI_TAKES_OUTPUT);
    if (c->output || c->operands.count || c->settings.emit != PH_EMIT_SAME_LANGUAGE)
        ph_fail(&c->context, PH_NO_POSITION, USAGE);
}

static void launch_compiler(launch *l, char *const *command)
{
    cli *c = l->c;
    const cli_compiler_line *line = &l->line;
    c->failure_status = CLI_BAD_INPUT;
    if (!line->source_count || line->wants_no_code || line->is_mistaken)
        become(c, command);
    if (line->obstacle) {
        ph_warn(&c->context, PH_NO_POSITION, "nothing is optimized with %s", line->obstacle);
        become(c, command);
    }
    if (!cli_with_workspace(&c->context, &l->workspace, run_steps, l))
        cli_fail_quietly(c);
    if (l->status) {
        c->failure_status = l->status;
        cli_fail_quietly(c);
    }
}

void cli_launch_compiler(cli *c, char **arguments)
{
    ph_strings options = {0};
    char **command = take_own_options(c, arguments, &options);
    launch l = {.c = c};
    if (*command)
        l.line = cli_read_compiler_line(&c->context, command);
    parse_options(c, l.line.implied_options, options);
    if (c->wants_help)
        (void)fputs(help, stdout);
    else if (*command)
        launch_compiler(&l, command);
    else
        ph_fail(&c->context, PH_NO_POSITION, USAGE);
}
