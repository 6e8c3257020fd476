/* The passes, and the manager that runs them. */
#ifndef PH_PASSES_PASS_H
#define PH_PASSES_PASS_H

#include "ir/function.h"
#include "rules/fold.h"

typedef enum {
#define PH_PASS(id, ...) PH_PASS_##id,
#define PH_STEP PH_PASS
#define PH_MODULE_PASS PH_PASS
#include "passes/passes.def"
#undef PH_PASS
#undef PH_STEP
#undef PH_MODULE_PASS
    PH_PASS_COUNT
} ph_pass_id;

typedef struct ph_trace ph_trace;

/* What is switched on. */
typedef struct {
    /* What it was made from. */
    const struct ph_flag_choices *choices;
    bool passes[PH_PASS_COUNT];
    const ph_rule_set *rule_set;
    const bool *rules;
    /* Bytes come before speed. */
    bool for_size;
    /* Null unless the run is watched: see trace.h. A trace serves one run. */
    ph_trace *trace;
} ph_selection;

bool ph_selects_nothing(const ph_selection *selection);

/* One run over one module. */
typedef struct {
    ph_module *module;
    const ph_selection *selection;
    /* How many more instructions inlining and unrolling may create. */
    uint64_t growth_left;
    uint64_t growth_limit;
    bool reported_inlining_limit, reported_unrolling_limit, reported_nesting_limit;
} ph_optimizer;

/* A pass returns whether it changed anything. What it takes from the scratch arena is given back
 * for it, and so are its replaced values resolved. */
typedef bool ph_function_pass(ph_optimizer *optimizer, ph_function *function);
typedef bool ph_module_pass(ph_optimizer *optimizer);

#define PH_PASS(id, name, function, ...) ph_function_pass function;
#define PH_STEP(...)
#define PH_MODULE_PASS(id, name, function, ...) ph_module_pass function;
#include "passes/passes.def"
#undef PH_PASS
#undef PH_STEP
#undef PH_MODULE_PASS

typedef struct {
    const char *name;
    const char *summary;
    /* A step has neither function, and its host is another pass. */
    ph_function_pass *run_on_function;
    ph_module_pass *run_on_module;
    ph_pass_id host;
    unsigned needs, keeps; /* ph_analysis bits */
} ph_pass;

extern const ph_pass ph_passes[PH_PASS_COUNT];

static inline bool ph_is_on(const ph_optimizer *optimizer, ph_pass_id pass)
{
    return optimizer->selection->passes[pass];
}

/* Says for -fopt-info-missed why a pass or a step left something alone, as in "the trip count is
 * not known". Say it on every run: only the last run of a pass on a function counts, and repeats
 * are dropped. It returns at once unless that option is on. */
void ph_missed(ph_optimizer *optimizer, ph_pass_id pass, ph_position position, const char *format,
               ...) PH_PRINTF(4);
/* For a reason that takes work to find. */
bool ph_wants_misses(const ph_optimizer *optimizer);

/* These do nothing if the pass is off, or if the fuel has run out. */
bool ph_run_pass(ph_optimizer *optimizer, ph_pass_id id, ph_function *function);
bool ph_run_module_pass(ph_optimizer *optimizer, ph_pass_id id);

/* The folder that the selection asks for. */
ph_folder ph_folder_for(const ph_optimizer *optimizer, ph_function *function);

ph_optimizer ph_start_optimizing(ph_module *module, const ph_selection *selection);

/* The whole pipeline. */
void ph_optimize(ph_module *module, const ph_selection *selection);

#endif
