#include "cli/side_files.h"

static void protect(ph_context *context, const char *writer, const char *path, const char *role,
                    const char *const *others, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (ph_is_same_file(path, others[i]))
            ph_fail(context, PH_NO_POSITION, "%s would replace the %s '%s'", writer, role,
                    others[i]);
}

void cli_protect_inputs(ph_context *context, const cli *c, const char *writer, const char *path)
{
    if (strcmp(path, "-") == 0)
        return;
    const ph_strings *lists[] = {&c->operands, &c->settings.rule_files, &c->settings.option_files};
    for (size_t i = 0; i < PH_COUNT_OF(lists); i++)
        protect(context, writer, path, "input", lists[i]->items, lists[i]->count);
}

void cli_protect_outputs(ph_context *context, const char *writer, const char *path,
                         const char *const *outputs, uint32_t count)
{
    protect(context, writer, path, "output", outputs, count);
}

static void check(cli *c, const char *option, const char *path, const char *example,
                  const char *const *outputs)
{
    if (!path)
        return;
    if (strcmp(path, "-") == 0) {
        if (c->wants_json || strcmp(outputs[0], "-") == 0)
            ph_fail(&c->context, PH_NO_POSITION, "%s - and %s cannot share standard output", option,
                    c->wants_json ? "--json" : "-o -");
        return;
    }
    /* This is what `--report *.spv` comes to. */
    if (ph_target_of(path))
        ph_fail(&c->context, PH_NO_POSITION,
                "%s needs the name of a file to write, such as %s, and not '%s'", option, example,
                path);
    cli_protect_inputs(&c->context, c, option, path);
    cli_protect_outputs(&c->context, option, path, outputs, c->operands.count);
}

void cli_check_side_files(cli *c, const char *const *outputs)
{
    check(c, "--report", c->report, "report.html", outputs);
    check(c, "--depfile", c->depfile, "out.d", outputs);
    if (c->report && c->depfile)
        cli_protect_outputs(&c->context, "--report", c->report, &c->depfile, 1);
}
