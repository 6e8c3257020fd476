#include "cli/observation.h"

static json_t *number(uint64_t value)
{
    return json_integer((json_int_t)value);
}

json_t *cli_event_as_json(cli_job *job, const ph_event *event, uint64_t rewrite)
{
    bool is_placed = event->position != PH_NO_POSITION;
    cli_place place = cli_place_of(job, event->position);
    json_t *object = json_pack("{sssssoss?}", "name", ph_event_name(event), "kind",
                               event->rule ? "rule" : "pass", "offset",
                               is_placed ? number(event->position) : json_null(), "place",
                               is_placed ? place.text + strspn(place.text, ": ") : NULL);
    if (event->reason)
        cli_json_set(&object, "reason", cli_json_text(event->reason));
    else
        cli_json_set(&object, "number", number(rewrite));
    return object;
}

static json_t *events_as_json(cli_job *job, ph_events events)
{
    json_t *list = json_array();
    for (uint32_t i = 0; i < events.count; i++)
        cli_json_append(&list, cli_event_as_json(job, &events.items[i], i + (uint64_t)1));
    return list;
}

static json_t *figures_as_json(const ph_figures *figures)
{
    json_t *object = json_pack("{snsn}", "bytes", "instructions");
    for (uint32_t i = 0; i < figures->count; i++)
        cli_json_set(&object, figures->items[i].name, number(figures->items[i].value));
    return object;
}

static json_t *summary_as_json(const cli_observation *o)
{
    json_t *firings = json_object();
    for (uint32_t i = 0; i < o->firings.entries.count; i++)
        cli_json_set(&firings, o->firings.entries.items[i]->text,
                     number(o->firings.entries.items[i]->count));
    return json_pack("{sosososo}", "before", figures_as_json(&o->before), "after",
                     figures_as_json(&o->after), "rewrites", number(o->trace.rewrites), "firings",
                     firings);
}

static json_t *times_as_json(const cli_observation *o)
{
    json_t *passes = json_array();
    for (uint32_t i = 0; i < o->trace.passes.count; i++) {
        const ph_pass_record *record = &o->trace.passes.items[i];
        cli_json_append(&passes,
                        json_pack("{sssososo}", "name", record->name, "nanoseconds",
                                  number(record->nanoseconds), "runs", number(record->runs),
                                  "changes", number(record->changes)));
    }
    return json_pack("{soso}", "nanoseconds", number(o->nanoseconds), "passes", passes);
}

void cli_observation_to_json(const cli_observation *observation, json_t **object)
{
    cli_job *job = observation->job;
    if (job->c->settings.wants_rewrites)
        cli_json_set(object, "rewrites", events_as_json(job, observation->rewrites));
    if (job->c->settings.wants_misses)
        cli_json_set(object, "missed", events_as_json(job, observation->misses));
    if (job->c->is_verbose)
        cli_json_set(object, "summary", summary_as_json(observation));
    if (job->c->wants_times)
        cli_json_set(object, "time", times_as_json(observation));
}
