/* The commands `opt` and `check`. */
#include "cli/cli.h"

static const ph_target *choose_target(cli *c)
{
    if (c->operands.count != 1)
        ph_fail(&c->context, PH_NO_POSITION,
                c->operands.count ? "more than one input was given" : "no input was given");
    const char *input = c->operands.items[0];
    const ph_target *target = c->target ? c->target : cli_target_of(input);
    if (!target && c->output && strcmp(input, "-") == 0)
        target = cli_target_of(c->output);
    if (!target)
        ph_fail(&c->context, PH_NO_POSITION,
                "cannot tell the language of '%s' from its extension; pass --target=spirv if it is "
                "a SPIR-V binary",
                input);
    return target;
}

static void read_input(cli *c, const ph_target *target)
{
    const char *input = c->operands.items[0];
    c->failure_status = CLI_BAD_INPUT;
    c->subject = strcmp(input, "-") == 0 ? "<stdin>" : input;
    c->subject_bytes = ph_read_file(&c->context, input);
    c->subject_target = target;
}

void cli_check(cli *c)
{
    const ph_target *target = choose_target(c);
    read_input(c, target);
    target->lift(&c->context, c->subject_bytes);
}

void cli_optimize(cli *c)
{
    const ph_target *target = choose_target(c);
    if (!c->output)
        ph_fail(&c->context, PH_NO_POSITION, "no output was given; pass -o FILE, or -o -");
    ph_selection selection = ph_select(&c->context, &c->choices);
    read_input(c, target);
    ph_request request = {.selection = &selection, .emit = c->emit};
    ph_bytes result = target->optimize(&c->context, c->subject_bytes, &request);
    c->subject = strcmp(c->output, "-") == 0 ? "<stdout>" : c->output;
    ph_write_file(&c->context, c->output, result);
}
