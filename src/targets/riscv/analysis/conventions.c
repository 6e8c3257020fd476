/* A compiler that sees both sides of a call may bend the rules. clang passes more arguments in
 * temporaries to a static function, and with interprocedural allocation a caller keeps values in
 * registers that it knows the callee to leave alone, and may save others in its stead. */
#include "targets/riscv/analysis/conventions.h"

#include "targets/riscv/analysis/flow.h"

typedef struct call_edge {
    rv_function *other;
    struct call_edge *next;
} call_edge;

typedef struct {
    rv_program *program;
    ph_arena *scratch;
    /* By a function's index. */
    call_edge **callers, **callees;
    bool *has_loop, *keeps_nothing;
} call_graph;

static void add_edge(call_graph *graph, call_edge **list, rv_function *other)
{
    *list = PH_COPY_ARRAY(graph->scratch, call_edge, (&(call_edge){other, *list}), 1);
}

/* A function that copies a global register variable to a local one seems to save it, but its
 * callees read and change it. Compilers put true saves right below ra's: s0, then s1, and so on. */
static rv_registers saved_by_prologue(const rv_code *code)
{
    const rv_instruction *link = code->items, *end = code->items + code->count;
    while (link < end && !(rv_may_be_save(link) && link->rs2 == RV_RA))
        link++;
    rv_registers saved = 0;
    for (const rv_instruction *at = code->items; link < end && at < end; at++) {
        if (!rv_may_be_save(at))
            continue;
        int64_t rank = __builtin_popcountll(RV_CALLEE_SAVED & (RV_BIT(at->rs2) - 1));
        if (at->immediate == link->immediate - 8 * (rank + 1))
            saved |= RV_BIT(at->rs2);
    }
    return saved;
}

/* Nothing can be carried across a function whose first block calls one from elsewhere. */
static bool starts_with_plain_call(const rv_code *code)
{
    for (const rv_instruction *at = code->items; at < code->items + code->count; at++)
        if (rv_shape_of(at) >= RV_SHAPE_BRANCH && rv_shape_of(at) <= RV_SHAPE_CALL)
            return at->op == RV_CALL && !rv_callee_of(at);
    return false;
}

/* A saved register that the function does not save may be a global variable. */
static rv_registers find_reserved(const rv_code *code)
{
    rv_registers reserved = RV_SPECIAL, saved = 0;
    bool makes_calls = false;
    for (const rv_instruction *at = code->items; at < code->items + code->count; at++) {
        saved |= rv_may_be_save(at) ? RV_BIT(at->rs2) : 0;
        makes_calls |= rv_shape_of(at) == RV_SHAPE_CALL;
        bool sets_frame_pointer = at->rd == RV_S0 && at->rs1 == RV_SP && rv_is_pure(at);
        reserved |= sets_frame_pointer ? RV_BIT(RV_S0) : 0;
    }
    if (makes_calls && saved & RV_CALLEE_SAVED)
        saved = saved_by_prologue(code);
    return reserved | (RV_CALLEE_SAVED & ~saved);
}

/* Saving a temporary before writing it is the mark of a function that must preserve them all. */
static bool preserves_temporaries(const rv_code *code)
{
    rv_registers unwritten = RV_TEMPORARIES;
    for (const rv_instruction *at = code->items; unwritten && at < code->items + code->count;
         at++) {
        if (rv_may_be_save(at) && unwritten >> at->rs2 & 1)
            return true;
        unwritten &= ~rv_may_write(at);
    }
    return false;
}

static void survey(call_graph *graph, rv_function *function, rv_registers fixed)
{
    const rv_code *code = &function->code;
    bool preserves_all = preserves_temporaries(code);
    function->reserved = find_reserved(code) | fixed;
    for (rv_instruction *at = code->items; at < code->items + code->count; at++) {
        rv_function *callee = rv_callee_of(at);
        if (callee) {
            add_edge(graph, &graph->callers[callee->index], function);
            add_edge(graph, &graph->callees[function->index], callee);
        }
        if (preserves_all && rv_shape_of(at) == RV_SHAPE_EXIT)
            at->immediate = RV_ALL_REGISTERS;
    }
    if (function->obstacle)
        return;
    graph->keeps_nothing[function->index] = !preserves_all && starts_with_plain_call(code);
    graph->has_loop[function->index] = rv_has_backward_branch(code);
}

/* A spill looks like a save, so one register that is written before it is stored condemns all. */
static rv_registers find_clobbered(const rv_function *function)
{
    rv_registers unsaved = RV_CALLEE_SAVED;
    for (uint32_t i = 0; i < function->code.count; i++) {
        const rv_instruction *instruction = &function->code.items[i];
        if (unsaved >> instruction->rd & 1)
            return function->written & RV_CALLEE_SAVED;
        if (rv_may_be_save(instruction))
            unsaved &= ~RV_BIT(instruction->rs2);
    }
    return 0;
}

/* In the order of the text, and by name: a call or an indirect jump only might read a register. */
static rv_registers read_before_written(const rv_code *code)
{
    rv_registers read = 0, written = 0;
    for (const rv_instruction *at = code->items; at < code->items + code->count; at++) {
        read |= (RV_BIT(at->rs1) | RV_BIT(at->rs2)) & ~written;
        written |= RV_BIT(at->rd);
    }
    return read;
}

static rv_registers find_extra_arguments(const call_graph *graph, const rv_function *function)
{
    if (!graph->callers[function->index])
        return 0;
    rv_registers candidates = function->mentioned & RV_TEMPORARIES & ~RV_CALL_READS;
    /* It must show that it breaks the psABI, as clang's checks for -fsanitize=hwaddress do. */
    if (function->name && function->name->is_global)
        candidates &= function->obstacle ? 0 : read_before_written(&function->code);
    if (!candidates || function->obstacle)
        return candidates;
    ph_arena_mark mark = ph_arena_save(graph->scratch);
    rv_flow flow = rv_find_flow(graph->scratch, &function->code, function->reserved);
    candidates &= rv_find_live_in(&flow, rv_find_liveness(&flow))[0];
    ph_arena_restore(graph->scratch, mark);
    return candidates;
}

static rv_registers *extra_arguments_of(rv_function *function)
{
    return &function->extra_arguments;
}

static rv_registers *clobbered_of(rv_function *function)
{
    return &function->clobbered;
}

static rv_registers *spared_of(rv_function *function)
{
    return &function->spared;
}

/* Adds each function's set to those of all that its edges lead to. */
static void spread(call_graph *graph, call_edge **edges, rv_registers *(*set_of)(rv_function *))
{
    call_edge *pending = NULL;
    for (uint32_t i = 0; i < graph->program->functions.count; i++)
        if (edges[i] && *set_of(graph->program->functions.items[i]))
            add_edge(graph, &pending, graph->program->functions.items[i]);
    while (pending) {
        rv_function *from = pending->other;
        pending = pending->next;
        for (const call_edge *edge = edges[from->index]; edge; edge = edge->next)
            if (*set_of(from) & ~*set_of(edge->other)) {
                *set_of(edge->other) |= *set_of(from);
                add_edge(graph, &pending, edge->other);
            }
    }
}

/* The registers that may hold something which the function has been given or has computed. */
static uint64_t holding_after(const rv_instruction *instruction, uint64_t holding,
                              rv_registers reserved)
{
    (void)reserved;
    bool is_call = rv_shape_of(instruction) == RV_SHAPE_CALL;
    return (holding & ~rv_kills(instruction)) | RV_BIT(instruction->rd) |
           (is_call ? RV_RESULTS : 0);
}

static void spare(rv_function *callee, rv_registers carried)
{
    callee->spared |= carried & ~callee->written & (RV_ARGUMENTS | RV_TEMPORARIES);
}

/* A register is carried across a call if it holds something before and may be read after. */
static void spare_what_is_carried(const call_graph *graph, const rv_function *caller)
{
    ph_arena_mark mark = ph_arena_save(graph->scratch);
    rv_flow flow = rv_find_flow(graph->scratch, &caller->code, caller->reserved);
    const rv_registers *live_out = rv_find_liveness(&flow);
    /* A nested function, which is given t2, is never global. */
    rv_registers given = caller->name->is_global ? RV_ARGUMENTS : RV_CALL_READS;
    const rv_registers *holding_in =
        rv_solve_forward(&flow, holding_after, given | caller->extra_arguments);
    rv_registers *holding = PH_RAW_ARRAY(graph->scratch, rv_registers, caller->code.count + 1);
    for (uint32_t n = 0; n < flow.count; n++) {
        const rv_block *block = &flow.blocks[n];
        holding[block->first] = holding_in[n];
        for (uint32_t i = block->first; i < block->end; i++)
            holding[i + 1] = holding_after(&flow.code[i], holding[i], 0);
        rv_registers live = live_out[n];
        for (uint32_t i = block->end; i-- > block->first;) {
            if (rv_callee_of(&flow.code[i]))
                spare(rv_callee_of(&flow.code[i]), live & holding[i]);
            live = rv_live_before(&flow.code[i], live, flow.reserved);
        }
    }
    ph_arena_restore(graph->scratch, mark);
}

/* Only the address pass takes new registers, so this matters only on the way to a loop. */
static void spare_for(const call_graph *graph, rv_function *caller)
{
    bool matters = false;
    for (const call_edge *edge = graph->callees[caller->index]; edge; edge = edge->next) {
        matters |= graph->has_loop[edge->other->index] || graph->callees[edge->other->index];
        if (caller->obstacle)
            spare(edge->other, caller->mentioned | RV_CALL_READS);
    }
    if (matters && !caller->obstacle)
        spare_what_is_carried(graph, caller);
}

static void settle_calls(const call_graph *graph, const rv_function *caller)
{
    for (uint32_t i = 0; graph->callees[caller->index] && i < caller->code.count; i++) {
        rv_instruction *call = &caller->code.items[i];
        const rv_function *callee = rv_callee_of(call);
        if (!callee)
            continue;
        call->immediate |= (int64_t)callee->extra_arguments;
        if (graph->keeps_nothing[callee->index])
            call->flags &= (uint8_t)~RV_SPARES_REGISTERS;
    }
}

void rv_settle_conventions(rv_program *program, rv_registers fixed, ph_arena *scratch)
{
    ph_arena_mark mark = ph_arena_save(scratch);
    uint32_t count = program->functions.count;
    rv_function **functions = program->functions.items;
    call_graph graph = {.program = program,
                        .scratch = scratch,
                        .callers = PH_NEW_ARRAY(scratch, call_edge *, count),
                        .callees = PH_NEW_ARRAY(scratch, call_edge *, count),
                        .has_loop = PH_NEW_ARRAY(scratch, bool, count),
                        .keeps_nothing = PH_NEW_ARRAY(scratch, bool, count)};
    for (uint32_t f = 0; f < count; f++)
        survey(&graph, functions[f], fixed);
    for (uint32_t f = 0; f < count; f++)
        functions[f]->clobbered = graph.callers[f] ? find_clobbered(functions[f]) : 0;
    spread(&graph, graph.callers, clobbered_of);
    for (uint32_t f = 0; f < count; f++) {
        functions[f]->reserved |= functions[f]->clobbered;
        functions[f]->extra_arguments = find_extra_arguments(&graph, functions[f]);
    }
    spread(&graph, graph.callers, extra_arguments_of);
    for (uint32_t f = 0; f < count; f++) {
        settle_calls(&graph, functions[f]);
        spare_for(&graph, functions[f]);
    }
    spread(&graph, graph.callees, spared_of);
    for (uint32_t f = 0; f < count; f++)
        functions[f]->spared &= ~functions[f]->written;
    ph_arena_restore(scratch, mark);
}
