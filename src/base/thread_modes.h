/* What a program that links pinhole may have changed about its thread's arithmetic: rounding,
 * traps, the flushing of denormals, and the locale's decimal point. No result may depend on them.
 */
#ifndef PH_BASE_THREAD_MODES_H
#define PH_BASE_THREAD_MODES_H

#include "base/context.h"

#include <fenv.h>
#include <locale.h>

typedef struct {
    fenv_t floats;
    locale_t locale;
} ph_thread_modes;

/* ph_try() in the modes that a C program starts with. The caller's wait in `others` meanwhile. */
bool ph_try_in_default_modes(ph_context *context, ph_thread_modes *others, void (*body)(void *),
                             void *argument);

/* Exchanges the thread's modes for these. It goes before and after a call to the caller's code. */
void ph_swap_modes(ph_thread_modes *others);

#endif
