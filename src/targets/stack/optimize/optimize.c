/* The order of the passes. */
#include "passes/flags.h"
#include "targets/stack/optimize/optimizer.h"

enum {
    MOST_ROUNDS = 8,
    /* Beyond this many instructions, a full optimization would delay the start of a run. */
    MOST_TO_OPTIMIZE_BEFORE_RUNNING = 20000,
};

const ph_own_pass sm_passes[] = {
#define PASS(id, flag, text) {.name = (flag), .levels = PH_AT_ANY_LEVEL, .summary = (text)},
#include "targets/stack/optimize/passes.def"
#undef PASS
    {0},
};

bool sm_selects_anything(const ph_selection *selection)
{
    for (const ph_own_pass *pass = sm_passes; pass->name; pass++)
        if (ph_own_is_on(selection, pass))
            return true;
    return !ph_selects_nothing(selection);
}

/* Returns whether it changed anything. Its time is reported under the name of `host`. */
static bool run(sm_optimizer *optimizer, void (*pass)(sm_optimizer *), sm_pass host)
{
    uint64_t rewrites = optimizer->rewrites, start = ph_own_start(optimizer->selection);
    ph_arena_mark mark = ph_arena_save(&optimizer->scratch);
    pass(optimizer);
    sm_finish_edits(optimizer);
    ph_arena_restore(&optimizer->scratch, mark);
    bool changed = optimizer->rewrites != rewrites;
    ph_own_finish(optimizer->selection, &sm_passes[host], start, changed);
    return changed;
}

static void simplify(sm_optimizer *optimizer)
{
    bool changed = true;
    for (unsigned round = 0; changed && round < MOST_ROUNDS; round++) {
        changed = run(optimizer, sm_simplify_locally, SM_PASS_SIMPLIFY);
        changed |= run(optimizer, sm_propagate_constants, SM_PASS_CONSTANT_PROPAGATION);
        changed |= run(optimizer, sm_simplify_jumps, SM_PASS_THREAD_JUMPS);
        changed |= run(optimizer, sm_remove_unreachable, SM_PASS_DEAD_CODE);
    }
}

static void optimize_fully(sm_optimizer *optimizer)
{
    simplify(optimizer);
    if (run(optimizer, sm_resolve_addresses, SM_PASS_FIND_ADDRESSES))
        simplify(optimizer);
    if (run(optimizer, sm_multiply_loops, SM_PASS_MULTIPLY_LOOPS))
        simplify(optimizer);
    run(optimizer, sm_fuse, SM_PASS_IMMEDIATE_OPERANDS);
    run(optimizer, sm_merge_constants, SM_PASS_MERGE_CONSTANTS);
}

/* The engine folds what it compiles, so this does only what that cannot. */
static void optimize_quickly(sm_optimizer *optimizer)
{
    if (optimizer->program->language != SM_ETA)
        return;
    optimizer->is_on[SM_PASS_SIMPLIFY] = optimizer->is_on[SM_PASS_SCHEDULE] = false;
    run(optimizer, sm_simplify_locally, SM_PASS_SIMPLIFY);
    run(optimizer, sm_simplify_jumps, SM_PASS_THREAD_JUMPS);
    run(optimizer, sm_multiply_loops, SM_PASS_MULTIPLY_LOOPS);
}

void sm_optimize(sm_program *program, const ph_selection *selection, sm_goal goal)
{
    if (!sm_selects_anything(selection))
        return;
    sm_optimizer optimizer = {.program = program,
                              .context = program->context,
                              .selection = selection,
                              .goal = goal,
                              .scratch = ph_arena_create(program->context)};
    for (sm_pass pass = 0; pass < SM_PASS_COUNT; pass++)
        optimizer.is_on[pass] = ph_own_is_on(selection, &sm_passes[pass]);
    /* The core switches its pass of this name on for any rule that a flag asks for. */
    optimizer.is_on[SM_PASS_SIMPLIFY] |= selection->passes[PH_PASS_SIMPLIFY];

    if (goal == SM_FOR_RUNNING && program->code.count > MOST_TO_OPTIMIZE_BEFORE_RUNNING)
        optimize_quickly(&optimizer);
    else
        optimize_fully(&optimizer);
    ph_arena_release(&optimizer.scratch);
}
