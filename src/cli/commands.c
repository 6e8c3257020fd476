#include "cli/commands.h"

#include "cli/job.h"
#include "cli/side_files.h"
#include "cli/stack/commands.h"
#include "cli/stack/run.h"
#include "cli/teal/commands.h"

static const cli_family families[] = {
    {.family = "spirv"},
#ifdef PH_WITH_STACK
    {.family = "stack",
     .run = cli_stack_run,
     .compile = cli_stack_compile,
     .stats = cli_stack_show_statistics},
#endif
#ifdef PH_WITH_TEAL
    {.family = "teal",
     .run = cli_teal_run,
     .compile = cli_teal_compile,
     .compare = cli_teal_compare,
     .stats = cli_teal_show_statistics},
#endif
};

static cli_family family_of(const ph_target *target)
{
    for (size_t i = 0; target && i < PH_COUNT_OF(families); i++)
        if (strcmp(families[i].family, target->family) == 0)
            return families[i];
    return (cli_family){0};
}

static void delegate(cli *c, cli_command *command, const char *name)
{
    if (!command)
        ph_fail(&c->context, PH_NO_POSITION, "'%s' does not apply to %s; see 'pinhole --help'",
                name, cli_first_target(c)->name);
    command(c);
}

void cli_run(cli *c)
{
    delegate(c, family_of(cli_first_target(c)).run, "run");
}

void cli_compile(cli *c)
{
    const ph_target *target = cli_sole_target(c);
    if (c->output) {
        cli_protect_inputs(&c->context, c, c->operands, "-o", c->output);
        cli_check_side_files(c, &c->output);
    }
    delegate(c, family_of(target).compile, "compile");
}

void cli_compare(cli *c)
{
    delegate(c, family_of(cli_first_target(c)).compare, "compare");
}

void cli_show_statistics(cli *c)
{
    const ph_target *target = c->settings.target;
    if (!target && c->operands.count)
        target = ph_target_of(c->operands.items[0]);
    cli_command *own = family_of(target).stats;
    (own ? own : cli_show_ir_statistics)(c);
}
