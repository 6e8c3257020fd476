#include "passes/own_pass.h"

#include "passes/flags.h"
#include "passes/trace.h"

#include <stdarg.h>
#include <stdio.h>

bool ph_own_is_on(const ph_selection *selection, const ph_own_pass *pass)
{
    const ph_flag_choices *choices = selection->choices;
    for (uint32_t i = choices->flags.count; i--;)
        if (strcmp(choices->flags.items[i].name, pass->name) == 0)
            return choices->flags.items[i].is_on;
    return choices->level != PH_LEVEL_NONE &&
           pass->levels & (choices->level == PH_LEVEL_SIZE ? PH_AT_SIZE : PH_AT_SPEED);
}

static bool permit(ph_trace *trace, ph_event event)
{
    if (!trace)
        return true;
    if (!ph_has_fuel(trace))
        return false;
    ph_trace_rewrite(trace, event);
    return true;
}

bool ph_permit_own(const ph_selection *selection, const ph_own_pass *pass, ph_position position)
{
    return permit(selection->trace, (ph_event){.own = pass, .position = position});
}

bool ph_permit_rule(const ph_selection *selection, const ph_rule *rule, ph_position position)
{
    ph_pass_id pass = rule ? PH_PASS_SIMPLIFY : PH_PASS_CONSTANT_FOLDING;
    return permit(selection->trace, (ph_event){.rule = rule, .pass = pass, .position = position});
}

void ph_own_missed(const ph_selection *selection, const ph_own_pass *pass, ph_position position,
                   const char *format, ...)
{
    if (!selection->trace || !selection->trace->keeps_misses)
        return;
    char reason[PH_LONGEST_REASON];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    ph_trace_miss(selection->trace,
                  (ph_event){.own = pass, .position = position, .reason = reason});
}

uint64_t ph_own_start(const ph_selection *selection)
{
    return selection->trace ? ph_clock_nanoseconds() : 0;
}

void ph_own_finish(const ph_selection *selection, const ph_own_pass *pass, uint64_t start,
                   bool changed)
{
    if (selection->trace)
        ph_trace_time(selection->trace, pass->name, start, changed);
}
