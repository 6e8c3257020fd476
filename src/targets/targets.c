#include "targets/target.h"

#include <strings.h>

extern const ph_target ph_spirv_target, ph_whitespace_target, ph_stn_target, ph_eta_target,
    ph_teal_target, ph_riscv_target, ph_p4_target;
#ifdef PH_ADDED_TARGETS
extern const ph_target PH_ADDED_TARGETS;
#endif

/* The build chooses them: see cmake/Targets.cmake. */
/* clang-format off */
const ph_target *const ph_targets[] = {
#ifdef PH_WITH_SPIRV
    &ph_spirv_target,
#endif
#ifdef PH_WITH_STACK
    &ph_whitespace_target, &ph_stn_target, &ph_eta_target,
#endif
#ifdef PH_WITH_TEAL
    &ph_teal_target,
#endif
#ifdef PH_WITH_RISCV
    &ph_riscv_target,
#endif
#ifdef PH_WITH_P4
    &ph_p4_target,
#endif
#ifdef PH_ADDED_TARGETS
    PH_ADDED_ENTRIES
#endif
    NULL,
};
/* clang-format on */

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

const ph_target *ph_target_compiled_from(const char *path)
{
    const char *extension = strrchr(path, '.');
    for (const ph_target *const *target = ph_targets; extension && *target; target++)
        for (const char *const *source = (*target)->source_extensions; source && *source; source++)
            if (strcasecmp(*source, extension) == 0)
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
