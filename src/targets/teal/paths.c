#include "targets/teal/paths.h"

uint32_t *teal_place_labels(const teal_program *program, const teal_code *code)
{
    uint32_t *places = PH_NEW_ARRAY(program->arena, uint32_t, program->labels.count);
    for (uint32_t i = 0; i < code->count; i++) {
        if (code->items[i].op == TEAL_LABEL)
            places[code->items[i].label] = i;
    }
    return places;
}

typedef struct {
    const teal_program *program;
    const teal_code *code;
    const uint32_t *places;
} graph;

/* The zero of `int 0; return`. References do not know their constants if the source wrote them. */
static bool is_returned_zero(const graph *g, uint32_t at, const teal_instruction *block)
{
    const teal_instruction *instruction = &g->code->items[at];
    if (at + 1 == g->code->count || instruction[1].op != TEAL_RETURN)
        return false;
    const teal_constant *constant = instruction->op == TEAL_PUSHINT ? instruction->constant : NULL;
    int entry = teal_entry_read_by(instruction, TEAL_UINT);
    if (block && entry >= 0 && (uint32_t)entry < block->count)
        constant = block->constants[entry];
    return constant && !constant->template_name && constant->number == 0;
}

/* For each instruction, whether it rejects for certain. */
static bool *find_rejections(const graph *g)
{
    const teal_instruction *block = NULL;
    uint32_t block_count = 0;
    for (uint32_t i = 0; i < g->code->count; i++) {
        if (g->code->items[i].op == TEAL_INTCBLOCK)
            block = block_count++ ? NULL : &g->code->items[i];
    }
    bool *rejects = PH_NEW_ARRAY(g->program->arena, bool, g->code->count + 1);
    for (uint32_t i = 0; i < g->code->count; i++)
        rejects[i] = g->code->items[i].op == TEAL_ERR || is_returned_zero(g, i, block);
    return rejects;
}

/* A call leads both to its subroutine and to the next instruction, in that order. */
static bool successor(const graph *g, uint32_t at, uint32_t n, uint32_t *next)
{
    if (at == g->code->count)
        return false;
    const teal_instruction *instruction = &g->code->items[at];
    teal_targets targets = teal_targets_of(instruction);
    *next = n < targets.count ? g->places[targets.items[n]] : at + 1;
    return n < targets.count + !teal_has_trait(instruction->op, TEAL_TRAIT_ENDS);
}

/* Costs from an instruction on. */
enum { NO_PATH = -1 };
typedef struct {
    int64_t to_approve, to_leave; /* the program; the subroutine */
} costs;

static int64_t add(int64_t a, int64_t b)
{
    const int64_t most = INT64_MAX / 4;
    return a < 0 || b < 0 ? NO_PATH : a + b > most ? most : a + b;
}

static int64_t larger(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static costs costs_at(const graph *g, const costs *known, uint32_t at)
{
    if (at == g->code->count)
        return (costs){0, NO_PATH};
    const teal_instruction *instruction = &g->code->items[at];
    teal_op op = instruction->op;
    costs after = {op == TEAL_RETURN ? 0 : NO_PATH, op == TEAL_RETSUB ? 0 : NO_PATH};
    if (op == TEAL_CALLSUB) {
        costs callee = known[g->places[instruction->label]], rest = known[at + 1];
        after.to_approve = larger(callee.to_approve, add(callee.to_leave, rest.to_approve));
        after.to_leave = add(callee.to_leave, rest.to_leave);
    }
    for (uint32_t n = 0, next; op != TEAL_CALLSUB && successor(g, at, n, &next); n++)
        after = (costs){larger(after.to_approve, known[next].to_approve),
                        larger(after.to_leave, known[next].to_leave)};
    int64_t own = teal_least_cost(instruction, g->program->version);
    return (costs){add(own, after.to_approve), add(own, after.to_leave)};
}

typedef struct {
    uint32_t at, successors_seen;
} visit;

/* The reachable instructions, each after its successors but for those that close a loop. */
static ph_words postorder(const graph *g)
{
    ph_arena *arena = g->program->arena;
    uint32_t count = g->code->count + 1, depth = 1;
    ph_words order = {PH_RAW_ARRAY(arena, uint32_t, count), 0, count};
    visit *stack = PH_NEW_ARRAY(arena, visit, count);
    bool *is_seen = PH_NEW_ARRAY(arena, bool, count);
    is_seen[0] = true;
    while (depth > 0) {
        visit *top = &stack[depth - 1];
        uint32_t next;
        if (!successor(g, top->at, top->successors_seen++, &next)) {
            order.items[order.count++] = top->at;
            depth--;
        } else if (!is_seen[next]) {
            is_seen[next] = true;
            stack[depth++] = (visit){next, 0};
        }
    }
    return order;
}

static bool has_path(costs c)
{
    return c.to_approve >= 0 || c.to_leave >= 0;
}

/* One sweep leaves out the loops. Further ones, while they find new paths, let them in. */
static costs *sweep(const teal_program *program, const teal_assembly *assembly, bool follows_loops)
{
    graph g = {program, &assembly->code, teal_place_labels(program, &assembly->code)};
    const bool *rejects = find_rejections(&g);
    ph_words order = postorder(&g);
    costs *known = PH_RAW_ARRAY(program->arena, costs, g.code->count + 1);
    for (uint32_t i = 0; i <= g.code->count; i++)
        known[i] = (costs){NO_PATH, NO_PATH};
    bool has_grown;
    do {
        has_grown = false;
        for (uint32_t i = 0; i < order.count; i++) {
            uint32_t at = order.items[i];
            if (rejects[at])
                continue;
            costs found = costs_at(&g, known, at);
            has_grown |= (found.to_approve >= 0 && known[at].to_approve < 0) ||
                         (found.to_leave >= 0 && known[at].to_leave < 0);
            known[at] = found;
        }
    } while (follows_loops && has_grown);
    return known;
}

bool *teal_find_hopeful_code(const teal_program *program, const teal_assembly *assembly)
{
    const costs *known = sweep(program, assembly, true);
    bool *is_hopeful = PH_RAW_ARRAY(program->arena, bool, assembly->code.count + 1);
    for (uint32_t i = 0; i <= assembly->code.count; i++)
        is_hopeful[i] = has_path(known[i]);
    return is_hopeful;
}

uint64_t teal_dearest_path(const teal_program *program, const teal_assembly *assembly)
{
    return (uint64_t)larger(sweep(program, assembly, false)[0].to_approve, 0);
}
