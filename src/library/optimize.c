#include "library/call.h"

#include <stdlib.h>

typedef struct {
    ph_call call;
    const ph_settings *settings;
    ph_input input;
    ph_bytes result;
} optimization;

static void tell_event(ph_call *call, const ph_event *event)
{
    ph_diagnostic diagnostic = {.kind =
                                    event->reason ? PH_DIAGNOSTIC_MISSED : PH_DIAGNOSTIC_REWRITE,
                                .message = event->reason ? event->reason : ph_event_text(event),
                                .flag = ph_event_name(event)};
    ph_tell(call, diagnostic, event->position);
}

static void on_rewrite(void *call, const ph_event *event)
{
    tell_event(call, event);
}

static void run_target(optimization *o, const ph_target *target, const ph_source *source)
{
    ph_context *context = &o->call.context;
    const ph_settings *settings = o->settings;
    ph_selection selection = ph_select(context, &settings->choices);
    ph_trace trace = ph_trace_for(context, settings);
    trace.on_rewrite = settings->wants_rewrites ? on_rewrite : NULL;
    trace.user = &o->call;
    if (settings->fuel.is_given || settings->wants_rewrites || settings->wants_misses)
        selection.trace = &trace;

    ph_request request = ph_request_for(context, settings, target, &selection, source->path, NULL);
    o->result = target->optimize(context, source->bytes, &request);
    ph_events misses = ph_collect_misses(context, &trace);
    for (uint32_t i = 0; i < misses.count; i++)
        tell_event(&o->call, &misses.items[i]);
}

static void optimize(void *argument)
{
    optimization *o = argument;
    ph_context *context = &o->call.context;
    const char *name = context->subject = o->input.name ? o->input.name : "<input>";
    const ph_target *target = ph_target_for(context, o->settings, name, NULL);

    o->call.failure = PH_BAD_INPUT;
    o->call.is_binary = target->is_binary;
    if (!o->input.data && o->input.size)
        ph_fail(context, PH_NO_POSITION, "the input is null");
    const ph_source *source =
        ph_copy_source(context, name, (ph_bytes){o->input.data, o->input.size});
    ph_check_encoding(context, target, source);
    run_target(o, target, source);
}

static bool hand_over(ph_bytes result, ph_output *output)
{
    char *copy = malloc(result.size + 1);
    if (!copy)
        return false;
    if (result.size)
        memcpy(copy, result.data, result.size);
    copy[result.size] = '\0';
    *output = (ph_output){copy, result.size};
    return true;
}

ph_status ph_optimize_buffer(const ph_options *options, ph_input input, ph_output *output,
                             ph_listener *listener, void *user)
{
    *output = (ph_output){0};
    ph_options *defaults = NULL;
    ph_status status =
        options ? PH_OK : ph_options_create(&defaults, NULL, 0, NULL, 0, listener, user);
    if (status != PH_OK)
        return status;

    optimization o = {.settings = &(options ? options : defaults)->settings, .input = input};
    ph_start_call(&o.call, listener, user);
    status = ph_run_call(&o.call, optimize, &o);
    if (status == PH_OK && !hand_over(o.result, output))
        status = ph_tell_no_memory(listener, user);
    ph_context_release(&o.call.context);
    ph_options_destroy(defaults);
    return status;
}

void ph_output_free(ph_output *output)
{
    free(output->data);
    *output = (ph_output){0};
}
