#include "cli/side_files.h"

typedef struct {
    const char *option, *path, *example;
} side_file;

static void protect(cli *c, side_file file, const char *what, const char *const *paths,
                    uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (ph_is_same_file(file.path, paths[i]))
            ph_fail(&c->context, PH_NO_POSITION, "%s would replace the %s '%s'", file.option, what,
                    paths[i]);
}

static void check(cli *c, side_file file, const char *const *outputs)
{
    if (!file.path)
        return;
    if (strcmp(file.path, "-") == 0) {
        if (c->wants_json || strcmp(outputs[0], "-") == 0)
            ph_fail(&c->context, PH_NO_POSITION, "%s - and %s cannot share standard output",
                    file.option, c->wants_json ? "--json" : "-o -");
        return;
    }
    /* This is what `--report *.spv` comes to. */
    if (ph_target_of(file.path))
        ph_fail(&c->context, PH_NO_POSITION,
                "%s needs the name of a file to write, such as %s, and not '%s'", file.option,
                file.example, file.path);
    protect(c, file, "input", c->operands.items, c->operands.count);
    protect(c, file, "input", c->settings.rule_files.items, c->settings.rule_files.count);
    protect(c, file, "input", c->settings.option_files.items, c->settings.option_files.count);
    protect(c, file, "output", outputs, c->operands.count);
}

void cli_check_side_files(cli *c, const char *const *outputs)
{
    side_file report = {"--report", c->report, "report.html"};
    check(c, report, outputs);
    check(c, (side_file){"--depfile", c->depfile, "out.d"}, outputs);
    if (c->report && c->depfile)
        protect(c, report, "output", &c->depfile, 1);
}
