#include "library/call.h"

const char *ph_version(void)
{
    return PINHOLE_VERSION;
}

void ph_tell(ph_call *call, ph_diagnostic diagnostic, ph_position position)
{
    if (!call->listener)
        return;
    diagnostic.file = call->context.subject;
    diagnostic.offset = position == PH_NO_POSITION ? PH_NO_OFFSET : position;
    ph_place place = call->is_binary ? (ph_place){0} : ph_place_of(&call->context, position);
    if (place.source) {
        diagnostic.file = place.source->path;
        diagnostic.offset -= place.source->start;
        diagnostic.line = place.line;
        diagnostic.column = place.column;
    }
    ph_swap_modes(&call->callers_modes);
    call->listener(call->user, &diagnostic);
    ph_swap_modes(&call->callers_modes);
}

static void report(void *user, ph_severity severity, ph_position position, const char *message)
{
    static const ph_diagnostic_kind kinds[] = {[PH_ERROR] = PH_DIAGNOSTIC_ERROR,
                                               [PH_REMARK] = PH_DIAGNOSTIC_REMARK,
                                               [PH_WARNING] = PH_DIAGNOSTIC_WARNING,
                                               [PH_NOTE] = PH_DIAGNOSTIC_NOTE};
    ph_tell(user, (ph_diagnostic){.kind = kinds[severity], .message = message}, position);
}

void ph_start_call(ph_call *call, ph_listener *listener, void *user)
{
    *call = (ph_call){.listener = listener, .user = user, .failure = PH_BAD_OPTIONS};
    ph_context_init(&call->context, report, call);
    call->context.subject = "";
}

/* Code that only tries something may swallow a failure, but the result must not depend on memory.
 */
ph_status ph_run_call(ph_call *call, void (*body)(void *), void *argument)
{
    bool worked = ph_try_in_default_modes(&call->context, &call->callers_modes, body, argument);
    if (call->context.ran_out_of_memory)
        return worked ? ph_tell_no_memory(call->listener, call->user) : PH_NO_MEMORY;
    return worked ? PH_OK : call->failure;
}

ph_status ph_tell_no_memory(ph_listener *listener, void *user)
{
    ph_diagnostic diagnostic = {.message = "out of memory", .file = "", .offset = PH_NO_OFFSET};
    if (listener)
        listener(user, &diagnostic);
    return PH_NO_MEMORY;
}
