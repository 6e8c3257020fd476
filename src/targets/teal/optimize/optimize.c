/* Optimizes a program in a few ways, and keeps the smallest result that keeps every promise. */
#include "targets/teal/optimize/optimize.h"

#include "targets/teal/optimize/cost/slack.h"
#include "targets/teal/optimize/emit/emit.h"
#include "targets/teal/optimize/graph/analyses.h"
#include "targets/teal/optimize/passes.h"

enum { MOST_INSTRUCTIONS = 100000, LEAST_WORK = 8000000, WORK_PER_INSTRUCTION = 200 };

const ph_own_pass teal_passes[] = {
#define TEAL_PASS(id, name, levels, summary) {name, PH_AT_##levels, summary, NULL},
#include "targets/teal/optimize/passes.def"
#undef TEAL_PASS
    {0},
};

/* In the order of trying. A fallback is tried only if none before it has kept the promises, and the
 * others after the first only if bytes come first. */
static const struct {
    teal_strategy strategy;
    bool is_fallback;
} strategies[] = {
    {.strategy = {.reuses_values = true, .carries_slots = true}},
    /* A value that waits on the stack makes the code around it differ, which hides repeats. */
    {.strategy = {.carries_slots = true}},
    {.strategy = {0}},
    {.strategy = {.is_cautious = true, .carries_slots = true}, .is_fallback = true},
    {.strategy = {.leaves_stack_alone = true}, .is_fallback = true},
};

typedef struct {
    teal_program *program;
    teal_assembly input;
    teal_rule_engine rules;
} job;

typedef struct {
    /* Null if the code will do. */
    const char *obstacle;
    ph_position position;
    teal_code code;
    uint32_t bytes;
    int64_t slack, salted_slack;
} attempt;

static bool has_trait(const teal_code *code, teal_trait trait)
{
    for (uint32_t i = 0; i < code->count; i++)
        if (teal_has_trait(code->items[i].op, trait))
            return true;
    return false;
}

static uint64_t total_cost(const teal_code *code, unsigned version)
{
    uint64_t cost = 0;
    for (uint32_t i = 0; i < code->count; i++)
        cost += teal_least_cost(&code->items[i], version);
    return cost;
}

/* How often each constant is written out, by its index. */
static uint32_t *count_constants(const teal_program *program, const teal_code *code)
{
    uint32_t *counts = PH_NEW_ARRAY(program->arena, uint32_t, program->constants.count);
    for (uint32_t i = 0; i < code->count; i++) {
        teal_constants constants = teal_constants_of(&code->items[i]);
        for (uint32_t n = 0; n < constants.count; n++)
            counts[constants.items[n]->index]++;
    }
    return counts;
}

/* A template may be of any size. Even in dead code, it gives a logic signature its address. */
static const char *judge_templates(const job *j, const teal_code *code)
{
    const teal_program *program = j->program;
    const uint32_t *before = count_constants(program, &j->input.code);
    const uint32_t *after = count_constants(program, code);
    for (uint32_t i = 0; i < program->constants.count; i++) {
        if (!program->constants.items[i]->template_name)
            continue;
        if (after[i] > before[i])
            return "a template would be copied";
        if (before[i] && !after[i] && program->mode != TEAL_MODE_APPLICATION)
            return "a template would be lost, and a logic signature's address depends on it";
    }
    return NULL;
}

/* Returns the promise that the attempt breaks, or null. */
static const char *judge(const job *j, bool for_size, attempt *a)
{
    teal_program output = *j->program;
    output.code = a->code;
    if (teal_measure(&output) == TEAL_UNASSEMBLABLE)
        return "the result would not assemble";
    teal_assembly assembly = teal_assemble(&output);
    a->bytes = (uint32_t)assembly.bytecode.size;
    if (a->bytes > j->input.bytecode.size)
        return "the result would be larger";
    bool ends_with_salt = assembly.first + a->code.count < assembly.code.count;
    if (ends_with_salt)
        a->slack = a->salted_slack;
    /* Old versions charge for every instruction, whether it runs or not. */
    bool is_dearer_in_all =
        output.version < TEAL_LOOPS_VERSION &&
        total_cost(&assembly.code, output.version) > total_cost(&j->input.code, output.version);
    if (is_dearer_in_all || (a->slack < 0 && !for_size))
        return "a path would get dearer";
    if (has_trait(&j->input.code, TEAL_TRAIT_SIG) && !has_trait(&a->code, TEAL_TRAIT_SIG))
        return "the result would be valid as an application";
    return judge_templates(j, &assembly.code);
}

/* Returns false if it gave up. */
static bool transform(job *j, teal_graph *graph, teal_lowering *lowering)
{
    if (setjmp(graph->escape))
        return false;
    teal_lift(graph, &j->input);
    teal_run_passes(graph, &j->rules);
    *lowering = teal_lower(graph);
    return true;
}

static attempt try_strategy(job *j, const ph_selection *selection, teal_strategy strategy)
{
    ph_context *context = j->program->context;
    teal_graph graph = {
        .program = j->program,
        .selection = selection,
        .strategy = strategy,
        .arena = ph_arena_create(context),
        .scratch = ph_arena_create(context),
        .work_left = LEAST_WORK + (int64_t)WORK_PER_INSTRUCTION * j->input.code.count,
    };
    for (teal_pass pass = 0; pass < TEAL_PASS_COUNT; pass++)
        graph.is_on[pass] = ph_own_is_on(selection, &teal_passes[pass]);
    attempt a = {.position = PH_NO_POSITION};
    teal_lowering lowering;
    if (transform(j, &graph, &lowering)) {
        PH_RESERVE(context, a.code, lowering.code.count);
        for (uint32_t i = 0; i < lowering.code.count; i++)
            a.code.items[a.code.count++] = lowering.code.items[i];
        a.slack = lowering.slack;
        a.salted_slack = lowering.salted_slack;
        a.obstacle = judge(j, selection->for_size, &a);
    } else {
        a.obstacle = graph.obstacle;
        a.position = graph.obstacle_position;
    }
    ph_arena_release(&graph.arena);
    ph_arena_release(&graph.scratch);
    return a;
}

static bool is_better(const attempt *a, const attempt *b)
{
    if (a->obstacle || b->obstacle)
        return !a->obstacle;
    return a->bytes != b->bytes ? a->bytes < b->bytes : a->slack > b->slack;
}

/* A trace sees only the attempt that wins, which is made again for it. */
static attempt try_strategies(job *j, const ph_selection *selection)
{
    ph_selection unwatched = *selection;
    unwatched.trace = NULL;
    attempt best = try_strategy(j, &unwatched, strategies[0].strategy);
    const attempt first = best;
    size_t winner = 0;
    for (size_t i = 1; i < PH_COUNT_OF(strategies); i++) {
        if (strategies[i].is_fallback ? !best.obstacle : !selection->for_size)
            continue;
        attempt next = try_strategy(j, &unwatched, strategies[i].strategy);
        if (is_better(&next, &best)) {
            attempt worse = best;
            best = next;
            next = worse;
            winner = i;
        }
        PH_RELEASE(j->program->context, next.code);
    }
    if (!selection->trace || best.obstacle)
        return best;
    PH_RELEASE(j->program->context, best.code);
    if (strategies[winner].is_fallback)
        ph_own_missed(selection, &teal_passes[TEAL_PASS_SCHEDULE], first.position,
                      "less is done to the whole program: %s", first.obstacle);
    return try_strategy(j, selection, strategies[winner].strategy);
}

static bool selects_anything(const ph_selection *selection)
{
    for (teal_pass pass = 0; pass < TEAL_PASS_COUNT; pass++)
        if (ph_own_is_on(selection, &teal_passes[pass]))
            return true;
    return !ph_selects_nothing(selection);
}

uint64_t teal_optimize(teal_program *program, const ph_selection *selection)
{
    if (!selects_anything(selection))
        return 0;
    attempt best = {.obstacle = "it has too many instructions", .position = PH_NO_POSITION};
    if (program->code.count <= MOST_INSTRUCTIONS) {
        job j = {program, teal_assemble(program),
                 teal_new_rule_engine(program->context, selection)};
        best = try_strategies(&j, selection);
    }
    if (best.obstacle) {
        ph_own_missed(selection, &teal_passes[TEAL_PASS_SIMPLIFY], best.position,
                      "the program is left alone: %s", best.obstacle);
        return 0;
    }
    program->code = best.code;
    program->tracks_types = false;
    if (best.slack >= 0 || program->version < TEAL_LOOPS_VERSION)
        return 0;
    return best.slack == -TEAL_ENDLESS_SLACK ? TEAL_UNBOUNDED_COST : (uint64_t)-best.slack;
}
