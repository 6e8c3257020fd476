#include "cli/side_files.h"

#include <sys/stat.h>

bool cli_is_stream(const char *path)
{
    struct stat status;
    return ph_is_standard_output(path) ||
           (stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
}

static void protect(ph_context *context, const char *writer, const char *path, const char *role,
                    const char *const *others, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (ph_is_standard_output(path) ? ph_is_standard_output(others[i])
                                        : ph_is_same_file(path, others[i]))
            ph_fail(context, PH_NO_POSITION, "%s would replace the %s '%s'", writer, role,
                    others[i]);
}

void cli_protect_inputs(ph_context *context, const cli *c, ph_strings inputs, const char *writer,
                        const char *path)
{
    if (ph_is_standard_output(path))
        return;
    const ph_strings *lists[] = {&inputs, &c->settings.rule_files, &c->settings.option_files};
    for (size_t i = 0; i < PH_COUNT_OF(lists); i++)
        protect(context, writer, path, "input", lists[i]->items, lists[i]->count);
}

const char *cli_find_include(const ph_context *context, const char *path)
{
    const char *found = NULL;
    const ph_source *file = context->sources;
    for (; file && file->previous; file = file->previous)
        if (file->is_file && ph_is_same_file(path, file->path))
            found = file->path;
    /* The first source is the input, which `opt` may replace even if its includes lead back to it.
     */
    return found && !ph_is_same_file(path, file->path) ? found : NULL;
}

void cli_protect_includes(ph_context *context, const char *writer, const char *path)
{
    const char *included = path ? cli_find_include(context, path) : NULL;
    if (included)
        ph_fail(context, PH_NO_POSITION, "%s would replace the included file '%s'", writer,
                included);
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
    if (ph_is_standard_output(path)) {
        if (c->wants_json || ph_is_standard_output(outputs[0]))
            ph_fail(&c->context, PH_NO_POSITION, "%s - and %s cannot share standard output", option,
                    c->wants_json ? "--json" : "-o -");
        return;
    }
    /* This is what `--report *.spv` comes to. */
    if (ph_target_of(path))
        ph_fail(&c->context, PH_NO_POSITION,
                "%s needs the name of a file to write, such as %s, and not '%s'", option, example,
                path);
    cli_protect_inputs(&c->context, c, c->operands, option, path);
    cli_protect_outputs(&c->context, option, path, outputs, c->operands.count);
}

void cli_check_side_files(cli *c, const char *const *outputs)
{
    check(c, "--report", c->report, "report.html", outputs);
    check(c, "--depfile", c->depfile, "out.d", outputs);
    if (c->report && c->depfile)
        cli_protect_outputs(&c->context, "--report", c->report, &c->depfile, 1);
}
