/* Watches one run over one module: counts and limits its rewrites, times its passes, and keeps what
 * was held back. A run without a trace pays for none of this. */
#ifndef PH_PASSES_TRACE_H
#define PH_PASSES_TRACE_H

#include "passes/own_pass.h"

#define PH_UNLIMITED_FUEL UINT64_MAX

enum { PH_LONGEST_REASON = 256 };

/* A rewrite that was made or held back. */
typedef struct {
    /* Null if it is the work of `pass` itself, which may be a step. */
    const ph_rule *rule;
    ph_pass_id pass;
    ph_position position;
    /* Why it was held back. */
    const char *reason;
    /* Not null if it is the work of a target's own pass. */
    const ph_own_pass *own;
} ph_event;

typedef PH_VECTOR(ph_event) ph_events;

typedef struct {
    const char *name;
    uint64_t runs, changes, nanoseconds;
} ph_pass_record;

/* The caller sets the first group, and zeroes the rest. */
struct ph_trace {
    ph_context *context;
    /* The run makes the first `fuel` of the rewrites that it would make without a limit. */
    uint64_t fuel;
    bool keeps_misses;
    /* Each may be null. The second is called once a pass has changed something, with no function
     * if it works on the whole module. */
    void (*on_rewrite)(void *user, const ph_event *event);
    void (*after_pass)(void *user, ph_pass_id pass, ph_module *module, ph_function *function);
    void *user;

    uint64_t rewrites;
    /* In the order of their first runs. */
    PH_VECTOR(ph_pass_record) passes;

    /* What each pass held back in each function, the last time that it ran there. */
    PH_VECTOR(struct ph_miss_list *) miss_lists;
    ph_table miss_lists_by_run;
    ph_arena miss_arena;
    ph_pass_id running_pass;
    const ph_function *running_on;
};

/* What follows -f in the flag that switches it. */
static inline const char *ph_event_name(const ph_event *event)
{
    if (event->rule)
        return event->rule->name;
    return event->own ? event->own->name : ph_passes[event->pass].name;
}

/* The rule as it was written, or what the pass does. */
static inline const char *ph_event_text(const ph_event *event)
{
    if (event->rule)
        return event->rule->text;
    return event->own ? event->own->summary : ph_passes[event->pass].summary;
}

static inline bool ph_has_fuel(const ph_trace *trace)
{
    return trace->rewrites < trace->fuel;
}

/* What was still held back at the end, in order of position and without repeats. */
ph_events ph_collect_misses(ph_context *context, const ph_trace *trace);

uint64_t ph_clock_nanoseconds(void);

/* For the manager and the simplify pass. */

/* Forgets what the pass held back in the function before. A module pass has no function. */
void ph_trace_start_pass(ph_trace *trace, ph_pass_id pass, const ph_function *function);
void ph_trace_end_pass(ph_trace *trace);
/* There must be fuel for it. */
void ph_trace_rewrite(ph_trace *trace, ph_event event);
/* Copies the reason. */
void ph_trace_miss(ph_trace *trace, ph_event event);
/* Adds a run that began at `start` to the pass's record. */
void ph_trace_time(ph_trace *trace, const char *pass, uint64_t start, bool changed);
/* Notes why rules and constant folding leave the function as it is. */
void ph_trace_unfolded(ph_optimizer *optimizer, ph_function *function);

/* Where the input has an instruction, or something close by if it is new. */
ph_position ph_position_near(const ph_function *function, const ph_value *value);

#endif
