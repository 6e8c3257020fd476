#include "cli/cli.h"

#include <strings.h>

const ph_target *const cli_targets[] = {&ph_spirv_target, NULL};

const ph_target *cli_target_named(cli *c, const char *name)
{
    ph_suggestion suggestion = ph_suggest_for(name);
    for (size_t i = 0; cli_targets[i]; i++) {
        if (strcmp(cli_targets[i]->name, name) == 0)
            return cli_targets[i];
        ph_suggestion_offer(&suggestion, cli_targets[i]->name);
    }
    cli_fail_unknown(c, "target", name, "", suggestion.nearest);
}

const ph_target *cli_target_of(const char *path)
{
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && cli_targets[i]; i++)
        if (strcasecmp(cli_targets[i]->extension, extension) == 0)
            return cli_targets[i];
    return NULL;
}
