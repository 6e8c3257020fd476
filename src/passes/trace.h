/* Watches one run over one module: counts and limits its rewrites, times its passes, and keeps what
 * was held back. A run without a trace pays for none of this. */
#ifndef PH_PASSES_TRACE_H
#define PH_PASSES_TRACE_H

#include "passes/pass.h"

#define PH_UNLIMITED_FUEL UINT64_MAX

/* A rewrite that was made or held back. */
typedef struct {
    /* Null if it is the work of `pass` itself, which may be a step. */
    const ph_rule *rule;
    ph_pass_id pass;
    ph_position position;
    /* Why it was held back. */
    const char *reason;
} ph_event;

typedef PH_VECTOR(ph_event) ph_events;

typedef struct {
    uint64_t runs, changes, nanoseconds;
} ph_pass_record;

/* The caller sets the first group, and zeroes the rest. */
struct ph_trace {
    /* The run makes the first `fuel` of the rewrites that it would make without a limit. */
    uint64_t fuel;
    bool keeps_misses;
    /* Each may be null. The first gives the place in the input for one in the module. The last is
     * called once a pass has changed something, with no function if it works on the whole module.
     */
    ph_position (*locate)(void *user, ph_position position);
    void (*on_rewrite)(void *user, const ph_event *event);
    void (*after_pass)(void *user, ph_pass_id pass, ph_module *module, ph_function *function);
    void *user;

    uint64_t rewrites;
    ph_pass_record passes[PH_PASS_COUNT];

    /* What each pass held back in each function, the last time that it ran there. */
    PH_VECTOR(struct ph_miss_list *) miss_lists;
    ph_table miss_lists_by_run;
    ph_pass_id running_pass;
    const ph_function *running_on;
};

/* What follows -f in the flag that switches it. */
static inline const char *ph_event_name(const ph_event *event)
{
    return event->rule ? event->rule->name : ph_passes[event->pass].name;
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
void ph_trace_miss(ph_optimizer *optimizer, ph_event event);
/* Notes why rules and constant folding leave the function as it is. */
void ph_trace_unfolded(ph_optimizer *optimizer, ph_function *function);

/* Where the input has an instruction, or something close by if it is new. */
ph_position ph_position_near(const ph_function *function, const ph_value *value);

#endif
