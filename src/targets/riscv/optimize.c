#include "targets/riscv/analysis/conventions.h"
#include "targets/riscv/peepholes/peepholes.h"

#include "base/text.h"

const ph_own_pass rv_passes[RV_PASS_COUNT + 1] = {
    [RV_PASS_STEP_POINTERS] =
        {"step-pointers", PH_AT_ANY_LEVEL,
         "replace a loop's unsigned indices with pointers, by one of the next four",
         "loops, liveness"},
    [RV_PASS_PROVE_NO_WRAP] = {"prove-no-wrap", PH_AT_ANY_LEVEL,
                               "step pointers where no index can wrap", "step-pointers"},
    [RV_PASS_GUARD_NESTS] =
        {"guard-nests", PH_AT_SPEED,
         "step pointers in a copy of a nest, behind one test that no index wraps", "step-pointers"},
    [RV_PASS_GUARD_LOOPS] = {"guard-loops", PH_AT_SPEED,
                             "step pointers in a copy of a loop, behind a test that no index wraps",
                             "step-pointers"},
    [RV_PASS_SPLIT_LOOPS] = {"split-loops", PH_AT_ANY_LEVEL,
                             "step pointers as far as the wrap, and then start again",
                             "step-pointers"},
    [RV_PASS_SIMPLIFY] = {"simplify", PH_AT_ANY_LEVEL,
                          "apply the rules to an instruction and the one that feeds it",
                          "liveness"},
    [RV_PASS_UNREAD_EXTENSIONS] = {"unread-extensions", PH_AT_ANY_LEVEL,
                                   "drop a sext.w or zext.w whose upper half nothing reads", NULL},
    [RV_PASS_COPY_PROPAGATION] = {"copy-propagation", PH_AT_ANY_LEVEL,
                                  "remove copies between registers", "liveness"},
    [RV_PASS_DEAD_CODE] = {"dead-code", PH_AT_ANY_LEVEL,
                           "remove arithmetic whose result is never read", "liveness"},
    [RV_PASS_THREAD_JUMPS] = {"thread-jumps", PH_AT_ANY_LEVEL,
                              "skip jumps to jumps, and remove jumps that lead nowhere else", NULL},
};

static void finish(const rv_optimizer *optimizer, rv_pass pass, uint64_t start, bool changed)
{
    ph_own_finish(optimizer->selection, &rv_passes[pass], start, changed);
}

static void run_peephole(const rv_peepholes *work, rv_pass pass, rv_peephole *peephole)
{
    if (!work->optimizer->is_on[pass])
        return;
    uint64_t start = ph_own_start(work->optimizer->selection);
    finish(work->optimizer, pass, start, peephole(work));
}

/* A global register variable can still look like a saved register, and peepholes lose next to
 * nothing by allowing for that. */
static void let_calls_read_saved_registers(const rv_code *code)
{
    for (uint32_t i = 0; i < code->count; i++)
        if (code->items[i].op == RV_CALL)
            code->items[i].immediate |= (int64_t)RV_CALLEE_SAVED;
}

/* No peephole adds to what is live between blocks, so one liveness serves for them all. */
static void run_peepholes(rv_optimizer *optimizer, rv_function *function)
{
    let_calls_read_saved_registers(&function->code);
    rv_peepholes work = {optimizer, function,
                         rv_find_flow(&optimizer->scratch, &function->code, function->reserved),
                         NULL};
    work.live_out = rv_find_liveness(&work.flow);
    run_peephole(&work, RV_PASS_SIMPLIFY, rv_simplify);
    run_peephole(&work, RV_PASS_UNREAD_EXTENSIONS, rv_drop_unread_extensions);
    run_peephole(&work, RV_PASS_COPY_PROPAGATION, rv_propagate_copies);
    run_peephole(&work, RV_PASS_DEAD_CODE, rv_remove_dead_code);
}

static void optimize_function(rv_optimizer *optimizer, rv_function *function)
{
    if (optimizer->is_on[RV_PASS_STEP_POINTERS]) {
        uint64_t start = ph_own_start(optimizer->selection);
        finish(optimizer, RV_PASS_STEP_POINTERS, start, rv_step_pointers(optimizer, function));
    }
    run_peepholes(optimizer, function);
    if (optimizer->is_on[RV_PASS_THREAD_JUMPS]) {
        uint64_t start = ph_own_start(optimizer->selection);
        finish(optimizer, RV_PASS_THREAD_JUMPS, start,
               rv_thread_jumps(optimizer, &optimizer->scratch, &function->code));
    }
}

static void remark_on(const rv_program *program, const rv_function *function)
{
    char name[80] = "this code";
    if (function->name)
        ph_printable(name, sizeof name, function->name->name, function->name->length);
    const char *quote = function->name ? "'" : "";
    ph_remark(program->context, function->obstacle_position, "%s%s%s is left alone: %s", quote,
              name, quote, function->obstacle);
}

void rv_remark_on_obstacles(const rv_program *program)
{
    if (program->obstacle)
        ph_remark(program->context, program->obstacle_position, "the file is left alone: %s",
                  program->obstacle);
    for (uint32_t i = 0; i < program->functions.count && !program->obstacle; i++)
        if (program->functions.items[i]->obstacle)
            remark_on(program, program->functions.items[i]);
}

static bool choose_passes(rv_optimizer *optimizer)
{
    bool has_any = false;
    for (unsigned pass = 0; pass < RV_PASS_COUNT; pass++)
        has_any |= optimizer->is_on[pass] = ph_own_is_on(optimizer->selection, &rv_passes[pass]);
    optimizer->is_on[RV_PASS_SIMPLIFY] |= optimizer->selection->passes[PH_PASS_SIMPLIFY];
    return has_any || optimizer->is_on[RV_PASS_SIMPLIFY];
}

void rv_optimize(rv_program *program, const ph_selection *selection, rv_registers fixed)
{
    enum { FIRST_SCRATCH = 1 << 15 };
    ph_context *context = program->context;
    rv_optimizer optimizer = {
        .program = program, .selection = selection, .scratch = ph_arena_create(context)};
    if (!choose_passes(&optimizer))
        return;
    rv_remark_on_obstacles(program);
    if (program->obstacle)
        return;
    optimizer.module = ph_new_module(context);
    /* Most functions then fit in one chunk, which is never given back. */
    ph_arena_allocate(&optimizer.scratch, FIRST_SCRATCH, 1);
    ph_arena_allocate(&optimizer.scratch, 1, 1);
    rv_settle_conventions(program, fixed, &optimizer.scratch);
    for (uint32_t i = 0; i < program->functions.count; i++) {
        rv_function *function = program->functions.items[i];
        ph_arena_mark mark = ph_arena_save(&optimizer.scratch);
        if (!function->obstacle)
            optimize_function(&optimizer, function);
        ph_arena_restore(&optimizer.scratch, mark);
    }
    ph_arena_release(&optimizer.scratch);
}
