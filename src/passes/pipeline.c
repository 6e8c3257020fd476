/* The order of the passes. */
#include "ir/analysis.h"
#include "ir/copy.h"
#include "passes/call_graph.h"
#include "passes/trace.h"

/* Ordinary code settles in three or four rounds. Each level of a nest of unrolled loops takes one
 * more. */
enum { MOST_ROUNDS = 32, MOST_CALL_ROUNDS = 6 };

#define ON(id) ((uint64_t)1 << PH_PASS_##id)
#define EVERY_PASS UINT64_MAX
#define CLEAN_UP (ON(SIMPLIFY) | ON(DEAD_CODE) | ON(MERGE_BLOCKS))
#define BRANCH_WORK (ON(MERGE_BLOCKS) | ON(COMMON_CODE) | ON(IF_CONVERSION) | ON(UNROLL))
_Static_assert(PH_PASS_COUNT <= 64, "a set of passes is one word");

typedef enum {
    GO_ON,
    COMPACT,    /* it may have removed most of the function */
    START_OVER, /* what it made is not worth a look until it is simplified */
} sequel;

/* A pass, and what follows if it changes something: others may then find more to do. */
typedef struct {
    ph_pass_id pass;
    sequel then;
    uint64_t wakes;
} stage;

static const stage main_stages[] = {
    {PH_PASS_MERGE_BLOCKS, GO_ON, BRANCH_WORK | ON(SIMPLIFY) | ON(THREAD_JUMPS) | ON(DEAD_STORES)},
    {PH_PASS_SSA, GO_ON, EVERY_PASS & ~ON(SSA)},
    {PH_PASS_SIMPLIFY, COMPACT, EVERY_PASS & ~ON(SIMPLIFY)},
    {PH_PASS_DEAD_CODE, GO_ON, BRANCH_WORK | ON(SSA) | ON(DEAD_STORES) | ON(DEAD_LANES)},
    {PH_PASS_MERGE_BLOCKS, GO_ON, BRANCH_WORK | ON(SIMPLIFY) | ON(THREAD_JUMPS) | ON(DEAD_STORES)},
    {PH_PASS_INVARIANCE, GO_ON, ON(SIMPLIFY)},
    {PH_PASS_UNROLL, START_OVER, EVERY_PASS},
    {PH_PASS_COMMON_CODE, GO_ON, ON(SIMPLIFY) | ON(DEAD_CODE) | BRANCH_WORK},
    {PH_PASS_IF_CONVERSION, GO_ON, ON(SIMPLIFY) | ON(DEAD_CODE) | BRANCH_WORK},
};

/* These seldom find anything, so they wait until the others are done. */
static const stage late_stages[] = {
    {PH_PASS_THREAD_JUMPS, GO_ON, CLEAN_UP},
    {PH_PASS_RANGES, GO_ON, CLEAN_UP},
    {PH_PASS_SCCP, GO_ON, CLEAN_UP | ON(UNROLL)},
    {PH_PASS_FORWARD_ARRAYS, GO_ON, CLEAN_UP | ON(SSA)},
    {PH_PASS_DEAD_STORES, GO_ON, ON(DEAD_CODE)},
    {PH_PASS_DEAD_LANES, GO_ON, ON(SIMPLIFY) | ON(DEAD_CODE)},
};

/* Once a function no longer fits the processor's cache, the gaps that removed instructions leave
 * make every walk slow. */
static void compact_if_sparse(ph_function *function)
{
    enum { CACHE_SIZE = 1 << 20, USUAL_INSTRUCTION_SIZE = sizeof(ph_value) + 32 };
    size_t size = ph_arena_size(&function->arena);
    if (size < CACHE_SIZE)
        return;
    ph_require(function, PH_CFG);
    ph_count_uses(function);
    if ((size_t)function->value_limit * USUAL_INSTRUCTION_SIZE < size / 2)
        ph_compact(function);
}

static bool run_round(ph_optimizer *optimizer, ph_function *function, const stage *stages,
                      size_t count, uint64_t *awake)
{
    bool changed = false;
    for (size_t i = 0; i < count; i++) {
        uint64_t self = (uint64_t)1 << stages[i].pass;
        if (!(*awake & self))
            continue;
        *awake &= ~self;
        if (!ph_run_pass(optimizer, stages[i].pass, function))
            continue;
        *awake |= stages[i].wakes;
        changed = true;
        if (stages[i].then == COMPACT)
            compact_if_sparse(function);
        if (stages[i].then == START_OVER)
            break;
    }
    return changed;
}

static void optimize_function(ph_optimizer *optimizer, ph_function *function, bool is_final)
{
    uint64_t awake = EVERY_PASS;
    for (unsigned round = 0; round < MOST_ROUNDS; round++)
        if (!run_round(optimizer, function, main_stages, PH_COUNT_OF(main_stages), &awake) &&
            !(is_final &&
              run_round(optimizer, function, late_stages, PH_COUNT_OF(late_stages), &awake)))
            return;
    if (is_final)
        ph_remark(function->module->context, function->origin,
                  "this function could be optimized further, but the passes have reached their "
                  "limit of %d rounds",
                  MOST_ROUNDS);
}

static bool can_run(const ph_function *function)
{
    return function->entry && (function->is_exported || function->call_count);
}

static void report_recursion(ph_module *module)
{
    for (uint32_t i = 0; i < module->functions.count; i++)
        if (module->functions.items[i]->is_recursive)
            ph_remark(module->context, module->functions.items[i]->origin,
                      "this function is recursive, so calls to it are not inlined");
}

static void inline_everything(ph_optimizer *optimizer, ph_function_order order)
{
    bool *done = PH_NEW_ARRAY(&optimizer->module->scratch, bool, order.count);

    /* What will be copied several times is made small first. The rest is inlined from the top
     * down, so that a long chain of calls is copied once and not once for each link. */
    for (uint32_t i = 0; i < order.count; i++) {
        ph_function *function = order.items[i];
        if (function->entry && function->call_count > 1) {
            ph_run_pass(optimizer, PH_PASS_INLINE, function);
            optimize_function(optimizer, function, false);
            /* Each copy takes a table the size of the function's numbering. */
            ph_require(function, PH_CFG);
            ph_count_uses(function);
            done[i] = true;
        }
    }
    for (uint32_t i = order.count; i--;)
        if (!done[i] && can_run(order.items[i]))
            ph_run_pass(optimizer, PH_PASS_INLINE, order.items[i]);
}

static void optimize_functions(ph_optimizer *optimizer)
{
    const ph_module *module = optimizer->module;
    for (uint32_t i = 0; i < module->functions.count; i++)
        if (module->functions.items[i]->entry)
            optimize_function(optimizer, module->functions.items[i], true);
}

/* Returns whether calls remain. */
static bool optimize_calls(ph_optimizer *optimizer)
{
    ph_module *module = optimizer->module;
    ph_function_order order = ph_walk_call_graph(module);
    if (ph_is_on(optimizer, PH_PASS_INLINE))
        inline_everything(optimizer, order);
    ph_run_module_pass(optimizer, PH_PASS_PRIVATE_TO_LOCAL);
    optimize_functions(optimizer);

    uint32_t bodies = 0;
    for (uint32_t i = 0; i < module->functions.count; i++)
        bodies += module->functions.items[i]->entry && !module->functions.items[i]->is_exported;
    return bodies > 0;
}

static void finish_function(ph_optimizer *optimizer, ph_function *function)
{
    ph_run_pass(optimizer, PH_PASS_TIGHTEN_LOOPS, function);
    if (ph_wants_misses(optimizer) && ph_is_on(optimizer, PH_PASS_SIMPLIFY))
        ph_trace_unfolded(optimizer, function);
}

void ph_optimize(ph_module *module, const ph_selection *selection)
{
    ph_optimizer optimizer = ph_start_optimizing(module, selection);
    ph_arena_mark mark = ph_arena_save(&module->scratch);
    ph_run_module_pass(&optimizer, PH_PASS_DEAD_FUNCTIONS);

    /* Where calls stay, simpler arguments and smaller bodies can make more worth inlining. */
    for (unsigned round = 1; optimize_calls(&optimizer); round++) {
        bool changed = ph_run_module_pass(&optimizer, PH_PASS_DEAD_FUNCTIONS);
        if (round == MOST_CALL_ROUNDS)
            break;
        changed |= ph_run_module_pass(&optimizer, PH_PASS_ARGUMENTS);
        if (!changed && !(selection->for_size && round == 1))
            break;
    }
    for (uint32_t i = 0; i < module->functions.count; i++)
        if (module->functions.items[i]->entry)
            finish_function(&optimizer, module->functions.items[i]);
    ph_run_module_pass(&optimizer, PH_PASS_DEAD_GLOBALS);
    report_recursion(module);
    ph_arena_restore(&module->scratch, mark);
}
