#include "targets/target.h"

#include <strings.h>

extern const ph_target ph_spirv_target;
extern const ph_target ph_teal_target;
extern const ph_target ph_whitespace_target, ph_stn_target, ph_eta_target;

const ph_target *const ph_targets[] = {
    &ph_spirv_target, &ph_whitespace_target, &ph_stn_target, &ph_eta_target, &ph_teal_target, NULL,
};

const ph_target *ph_target_named(const char *name)
{
    for (const ph_target *const *target = ph_targets; *target; target++)
        if (strcmp((*target)->name, name) == 0 || strcmp((*target)->extension + 1, name) == 0)
            return *target;
    return NULL;
}

const ph_target *ph_target_of(const char *path)
{
    const char *extension = strrchr(path, '.');
    for (const ph_target *const *target = ph_targets; extension && *target; target++)
        if (strcasecmp((*target)->extension, extension) == 0)
            return *target;
    return NULL;
}

bool ph_is_own_pass_name(const char *name)
{
    for (const ph_target *const *target = ph_targets; *target; target++)
        for (const ph_own_pass *pass = (*target)->passes; pass && pass->name; pass++)
            if (strcmp(pass->name, name) == 0)
                return true;
    return false;
}

void ph_set_figure(ph_context *context, ph_figures *figures, const char *name, uint64_t value)
{
    uint32_t n = 0;
    while (n < figures->count && strcmp(figures->items[n].name, name) != 0)
        n++;
    if (n == PH_MOST_FIGURES)
        ph_fail(context, PH_NO_POSITION, "there is no room for the figure '%s'", name);
    figures->items[n] = (struct ph_figure){name, value};
    figures->count += n == figures->count;
}
