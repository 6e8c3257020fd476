/* One call into the library: a context whose messages go to the caller's listener. */
#ifndef PH_LIBRARY_CALL_H
#define PH_LIBRARY_CALL_H

/* All else is hidden. */
#pragma GCC visibility push(default)
#include "pinhole.h"
#pragma GCC visibility pop

#include "base/thread_modes.h"
#include "driver/settings.h"

typedef struct {
    ph_context context;
    ph_listener *listener;
    void *user;
    ph_thread_modes callers_modes;
    /* Set if positions are not in lines of text. */
    bool is_binary;
    /* What to return if something fails now. */
    ph_status failure;
} ph_call;

struct ph_options {
    /* Its context owns the settings, and is never used again once they are made. */
    ph_call call;
    ph_settings settings;
};

/* The call must then stay where it is. */
void ph_start_call(ph_call *call, ph_listener *listener, void *user);
ph_status ph_run_call(ph_call *call, void (*body)(void *), void *argument);

/* Fills in the place, and passes it to the listener. */
void ph_tell(ph_call *call, ph_diagnostic diagnostic, ph_position position);
/* For memory that belongs to the caller, and so to no context. */
ph_status ph_tell_no_memory(ph_listener *listener, void *user);

#endif
