#include "cli/cli.h"

#include <strings.h>

static const ph_target *const targets[] = {&ph_spirv_target};

const ph_target *cli_target_named(cli *c, const char *name)
{
    ph_suggestion suggestion = ph_suggest_for(name);
    for (size_t i = 0; i < PH_COUNT_OF(targets); i++) {
        if (strcmp(targets[i]->name, name) == 0)
            return targets[i];
        ph_suggestion_offer(&suggestion, targets[i]->name);
    }
    cli_fail_unknown(c, "target", name, "", suggestion.nearest);
}

const ph_target *cli_target_of(const char *path)
{
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && i < PH_COUNT_OF(targets); i++)
        if (strcasecmp(targets[i]->extension, extension) == 0)
            return targets[i];
    return NULL;
}
