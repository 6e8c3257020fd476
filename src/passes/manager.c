#include "ir/analysis.h"
#include "passes/trace.h"

#ifdef PH_CHECKED
#include "ir/text/print.h"
#include "ir/verify.h"

#include <stdio.h>
#include <stdlib.h>
#endif

enum { EVERYTHING = PH_CONTROL_FLOW | PH_USES };

/* Inlining and unrolling may add this many instructions, and so many more for each of the input. */
enum { BASE_GROWTH = 500000, GROWTH_PER_INSTRUCTION = 16 };

const ph_pass ph_passes[PH_PASS_COUNT] = {
#define PH_PASS(id, name, function, needs, keeps, summary)                                         \
    {name, summary, function, NULL, PH_PASS_##id, needs, keeps},
#define PH_STEP(id, name, host, summary) {name, summary, NULL, NULL, PH_PASS_##host, 0, 0},
#define PH_MODULE_PASS(id, name, function, needs, keeps, summary)                                  \
    {name, summary, NULL, function, PH_PASS_##id, needs, keeps},
#include "passes/passes.def"
};

#ifdef PH_CHECKED
/* Broken IR is a fault in pinhole itself, so this stops the program as an assertion would. */
static void verify_after(const ph_pass *pass, ph_function *function)
{
    function->valid = 0;
    ph_problem problem = ph_verify_values(function, true);
    if (!problem.message)
        problem = ph_verify_structure(function);
    if (!problem.message)
        return;
    ph_text text = {0};
    ph_print_function(function, &text);
    (void)fprintf(stderr, "%s\nafter the pass '%s', at byte %u of the input: %s\n", text.items,
                  pass->name, problem.position, problem.message);
    abort();
}
#endif

static void finish(const ph_pass *pass, ph_function *function)
{
    function->valid &= pass->keeps;
    ph_resolve_all(function);
#ifdef PH_CHECKED
    verify_after(pass, function);
#endif
}

static bool run_on_function(ph_optimizer *optimizer, const ph_pass *pass, ph_function *function)
{
    ph_require(function, pass->needs);
    ph_arena_mark mark = ph_arena_save(&optimizer->module->scratch);
    bool changed = pass->run_on_function(optimizer, function);
    ph_arena_restore(&optimizer->module->scratch, mark);
    if (changed)
        finish(pass, function);
    return changed;
}

static bool run_on_module(ph_optimizer *optimizer, const ph_pass *pass)
{
    ph_module *module = optimizer->module;
    for (uint32_t i = 0; i < module->functions.count; i++)
        if (module->functions.items[i]->entry)
            ph_require(module->functions.items[i], pass->needs);
    ph_arena_mark mark = ph_arena_save(&module->scratch);
    bool changed = pass->run_on_module(optimizer);
    ph_arena_restore(&module->scratch, mark);
    for (uint32_t i = 0; changed && i < module->functions.count; i++)
        if (module->functions.items[i]->entry)
            finish(pass, module->functions.items[i]);
    return changed;
}

/* A module pass has no function. */
static bool run_traced(ph_optimizer *optimizer, ph_pass_id id, ph_function *function)
{
    ph_trace *trace = optimizer->selection->trace;
    ph_module *module = optimizer->module;
    if (!ph_has_fuel(trace))
        return false;
    bool dropped_globals = module->drops_unused_globals;
    ph_trace_start_pass(trace, id, function);
    uint64_t start = ph_clock_nanoseconds();
    bool changed = function ? run_on_function(optimizer, &ph_passes[id], function)
                            : run_on_module(optimizer, &ph_passes[id]);
    /* A request to the target changes the output, though it changes no function. */
    bool mattered = changed || dropped_globals != module->drops_unused_globals;
    ph_trace_time(trace, ph_passes[id].name, start, mattered);
    ph_trace_end_pass(trace);
    if (!mattered)
        return false;
    /* The simplify pass counts its own rewrites. */
    if (id != PH_PASS_SIMPLIFY)
        ph_trace_rewrite(
            trace,
            (ph_event){.pass = id, .position = function ? function->origin : PH_NO_POSITION});
    if (trace->after_pass)
        trace->after_pass(trace->user, id, module, function);
    return changed;
}

bool ph_run_pass(ph_optimizer *optimizer, ph_pass_id id, ph_function *function)
{
    if (!ph_is_on(optimizer, id))
        return false;
    return optimizer->selection->trace ? run_traced(optimizer, id, function)
                                       : run_on_function(optimizer, &ph_passes[id], function);
}

bool ph_run_module_pass(ph_optimizer *optimizer, ph_pass_id id)
{
    if (!ph_is_on(optimizer, id))
        return false;
    return optimizer->selection->trace ? run_traced(optimizer, id, NULL)
                                       : run_on_module(optimizer, &ph_passes[id]);
}

ph_folder ph_folder_for(const ph_optimizer *optimizer, ph_function *function)
{
    return (ph_folder){.function = function,
                       .rules = optimizer->selection->rule_set,
                       .enabled = optimizer->selection->rules,
                       .evaluates_constants = ph_is_on(optimizer, PH_PASS_CONSTANT_FOLDING)};
}

ph_optimizer ph_start_optimizing(ph_module *module, const ph_selection *selection)
{
    if (selection->trace)
        ph_trace_end_pass(selection->trace);
    uint64_t limit = BASE_GROWTH;
    for (uint32_t i = 0; i < module->functions.count; i++)
        limit += (uint64_t)GROWTH_PER_INSTRUCTION * module->functions.items[i]->value_limit;
    return (ph_optimizer){
        .module = module, .selection = selection, .growth_left = limit, .growth_limit = limit};
}
