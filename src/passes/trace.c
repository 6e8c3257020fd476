#include "passes/trace.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { FARTHEST_NEIGHBOUR = 16 };

typedef struct ph_miss_list {
    const ph_function *function;
    ph_events misses;
} miss_list;

uint64_t ph_clock_nanoseconds(void)
{
    struct timespec now = {0};
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

ph_position ph_position_near(const ph_function *function, const ph_value *value)
{
    /* A new instruction stands just before the one that it was made for. */
    const ph_value *at = value;
    for (unsigned steps = 0; steps < FARTHEST_NEIGHBOUR; steps++) {
        if (at->origin != PH_NO_POSITION)
            return at->origin;
        if (!at->block || !at->next)
            break;
        at = at->next;
    }
    return value->block && value->block->origin != PH_NO_POSITION ? value->block->origin
                                                                  : function->origin;
}

void ph_trace_rewrite(ph_trace *trace, ph_event event)
{
    trace->rewrites++;
    event.position = ph_locate(trace->context, event.position);
    if (trace->on_rewrite)
        trace->on_rewrite(trace->user, &event);
}

static uint64_t key_of_run(const ph_trace *trace)
{
    return (trace->running_on ? trace->running_on->index + (uint64_t)1 : 0) << 16 |
           trace->running_pass;
}

void ph_trace_start_pass(ph_trace *trace, ph_pass_id pass, const ph_function *function)
{
    trace->running_pass = pass;
    trace->running_on = function;
    miss_list *earlier = ph_table_get(&trace->miss_lists_by_run, key_of_run(trace));
    if (earlier)
        earlier->misses.count = 0;
}

void ph_trace_end_pass(ph_trace *trace)
{
    trace->running_pass = PH_PASS_COUNT;
    trace->running_on = NULL;
}

void ph_trace_time(ph_trace *trace, const char *pass, uint64_t start, bool changed)
{
    uint64_t end = ph_clock_nanoseconds();
    uint32_t n = 0;
    while (n < trace->passes.count && strcmp(trace->passes.items[n].name, pass) != 0)
        n++;
    if (n == trace->passes.count)
        PH_PUSH(trace->context, trace->passes, ((ph_pass_record){.name = pass}));
    ph_pass_record *record = &trace->passes.items[n];
    record->nanoseconds += end - start;
    record->runs++;
    record->changes += changed;
}

void ph_trace_miss(ph_trace *trace, ph_event event)
{
    ph_context *context = trace->context;
    trace->miss_arena.context = context;
    miss_list *list = ph_table_get(&trace->miss_lists_by_run, key_of_run(trace));
    if (!list) {
        list = PH_NEW(&trace->miss_arena, miss_list);
        ph_table_add(context, &trace->miss_lists_by_run, key_of_run(trace), list);
        PH_PUSH(context, trace->miss_lists, list);
    }
    list->function = trace->running_on;
    event.position = ph_locate(context, event.position);
    event.reason = PH_COPY_ARRAY(&trace->miss_arena, char, event.reason, strlen(event.reason) + 1);
    PH_PUSH(context, list->misses, event);
}

bool ph_wants_misses(const ph_optimizer *optimizer)
{
    return optimizer->selection->trace && optimizer->selection->trace->keeps_misses;
}

void ph_missed(ph_optimizer *optimizer, ph_pass_id pass, ph_position position, const char *format,
               ...)
{
    if (!ph_wants_misses(optimizer))
        return;
    char reason[PH_LONGEST_REASON];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    ph_trace_miss(optimizer->selection->trace,
                  (ph_event){.pass = pass, .position = position, .reason = reason});
}

static int compare_misses(const void *first, const void *second)
{
    const ph_event *a = first, *b = second;
    if (a->position != b->position)
        return a->position < b->position ? -1 : 1;
    int by_name = strcmp(ph_event_name(a), ph_event_name(b));
    return by_name ? by_name : strcmp(a->reason, b->reason);
}

ph_events ph_collect_misses(ph_context *context, const ph_trace *trace)
{
    ph_events all = {0};
    for (uint32_t i = 0; i < trace->miss_lists.count; i++) {
        const miss_list *list = trace->miss_lists.items[i];
        if (list->function && list->function->is_removed)
            continue;
        for (uint32_t n = 0; n < list->misses.count; n++)
            PH_PUSH(context, all, list->misses.items[n]);
    }
    if (!all.items)
        return all;

    /* Inlining and unrolling make many copies of one place. */
    qsort(all.items, all.count, sizeof *all.items, compare_misses);
    uint32_t kept = 1;
    for (uint32_t i = 1; i < all.count; i++)
        if (compare_misses(&all.items[kept - 1], &all.items[i]) != 0)
            all.items[kept++] = all.items[i];
    all.count = kept;
    return all;
}
