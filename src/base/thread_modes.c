#include "base/thread_modes.h"

static ph_thread_modes current_modes(void)
{
    ph_thread_modes modes = {.locale = uselocale((locale_t)0)};
    (void)fegetenv(&modes.floats);
    return modes;
}

void ph_swap_modes(ph_thread_modes *others)
{
    ph_thread_modes current = current_modes();
    (void)fesetenv(&others->floats);
    uselocale(others->locale);
    *others = current;
}

static void fail_for_memory(void *context)
{
    ph_fail_for_memory(context);
}

bool ph_try_in_default_modes(ph_context *context, ph_thread_modes *others, void (*body)(void *),
                             void *argument)
{
    *others = current_modes();
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        return ph_try(context, fail_for_memory, context);
    (void)fesetenv(FE_DFL_ENV);
    uselocale(plain);
    bool worked = ph_try(context, body, argument);
    ph_swap_modes(others);
    freelocale(plain);
    return worked;
}
