/* Finds where scratch slots are live, removes dead stores, and offers the rest to teal_carry(). */
#include "targets/teal/optimize/passes.h"
#include "targets/teal/optimize/stack/carry.h"

enum {
    WORD_BITS = 64,
    MOST_WORDS = 1 << 23,
    /* Within a block, moves that cost this much more than the slot mostly cancel later. */
    ALLOWANCE = 2,
};

typedef uint64_t *slot_bits;

typedef struct {
    teal_graph *graph;
    size_t words;
    uint32_t block_count;
    /* On entry to each block; and for each routine, what it may read before writing it, and what
     * is live after any call of it. */
    slot_bits live_in, exposed, live_after;
    slot_bits live;
    /* The first stage finds `exposed`, as if nothing were live after a retsub. */
    bool follows_returns;
    bool changed;
} liveness;

static slot_bits row(const liveness *l, slot_bits table, uint32_t index)
{
    return table + index * l->words;
}

static bool has(const uint64_t *bits, teal_slot slot)
{
    return bits[slot / WORD_BITS] >> slot % WORD_BITS & 1;
}

static void set(slot_bits bits, teal_slot slot, bool is_live)
{
    uint64_t bit = (uint64_t)1 << slot % WORD_BITS;
    bits[slot / WORD_BITS] = is_live ? bits[slot / WORD_BITS] | bit : bits[slot / WORD_BITS] & ~bit;
}

/* Returns whether it added any. */
static bool unite(const liveness *l, slot_bits bits, const uint64_t *others)
{
    uint64_t added = 0;
    for (size_t i = 0; i < l->words; i++) {
        added |= others[i] & ~bits[i];
        bits[i] |= others[i];
    }
    return added;
}

static void start_at_exit(liveness *l, const teal_block *block)
{
    memset(l->live, 0, l->words * sizeof *l->live);
    if (block->exit == TEAL_EXIT_RETURN)
        memcpy(l->live, &l->graph->program->kept_slots, sizeof(teal_slot_set));
    if (block->exit == TEAL_EXIT_RETSUB && l->follows_returns)
        unite(l, l->live, row(l, l->live_after, block->routine->number));
    TEAL_EACH_EDGE (edge, block)
        unite(l, l->live, row(l, l->live_in, edge->target->index));
}

static void pass_back(liveness *l, teal_step *step)
{
    switch (step->op) {
    case TEAL_LOAD:
    case TEAL_STORE:
        step->ends_slot = !has(l->live, step->slot);
        set(l->live, step->slot, step->op == TEAL_LOAD);
        break;
    case TEAL_LOADS:
        for (teal_slot slot = step->spared.first; teal_may_reach(step, slot); slot++)
            set(l->live, slot, true);
        break;
    case TEAL_CALLSUB:
        if (l->follows_returns)
            l->changed |= unite(l, row(l, l->live_after, step->callee->number), l->live);
        unite(l, l->live, row(l, l->exposed, step->callee->number));
        break;
    default: break;
    }
}

static void sweep_routine(liveness *l, const teal_routine *routine)
{
    for (uint32_t i = routine->blocks.count; i--;) {
        teal_block *block = routine->blocks.items[i];
        start_at_exit(l, block);
        for (uint32_t at = block->steps.count; at--;)
            pass_back(l, &block->steps.items[at]);
        l->changed |= unite(l, row(l, l->live_in, block->index), l->live);
    }
    if (!l->follows_returns)
        unite(l, row(l, l->exposed, routine->number), l->live);
}

static bool solve(liveness *l, bool follows_returns)
{
    const teal_routines *routines = &l->graph->routines;
    l->follows_returns = follows_returns;
    for (unsigned sweep = 0; sweep < TEAL_MOST_SWEEPS; sweep++) {
        l->changed = false;
        for (uint32_t i = 0; i < routines->count; i++)
            sweep_routine(l, routines->items[follows_returns ? i : routines->count - 1 - i]);
        if (!l->changed || !l->graph->has_cycles)
            return true;
    }
    return false;
}

static bool find_liveness(liveness *l)
{
    teal_graph *graph = l->graph;
    l->words = (TEAL_SLOT_COUNT + graph->program->slot_names.count + WORD_BITS - 1) / WORD_BITS;
    l->block_count = graph->blocks.count;
    if (l->words * (l->block_count + 2 * (size_t)graph->routine_limit) > MOST_WORDS)
        return false;
    l->live_in = PH_NEW_ARRAY(&graph->scratch, uint64_t, l->words * l->block_count);
    l->exposed = PH_NEW_ARRAY(&graph->scratch, uint64_t, l->words * graph->routine_limit);
    l->live_after = PH_NEW_ARRAY(&graph->scratch, uint64_t, l->words * graph->routine_limit);
    l->live = PH_NEW_ARRAY(&graph->scratch, uint64_t, l->words);
    return solve(l, false) && solve(l, true);
}

static bool is_live(const void *user, const teal_block *block, teal_slot slot)
{
    const liveness *l = user;
    /* A block that was put on an edge meanwhile only pops. */
    while (block->index >= l->block_count)
        block = block->edges[0].target;
    return has(row(l, l->live_in, block->index), slot);
}

static bool remove_dead_stores(teal_graph *graph)
{
    bool changed = false;
    TEAL_EACH_BLOCK (block, graph) {
        TEAL_EACH_STEP (step, block) {
            if (step->op == TEAL_STORE && step->ends_slot &&
                teal_permit(graph, TEAL_PASS_DEAD_STORES, step->source)) {
                *step = teal_make_step(TEAL_POP, step->source);
                changed = true;
            }
        }
    }
    return changed;
}

/* A slot that is never written holds 0. */
static bool replace_unwritten_slots(teal_graph *graph)
{
    bool changed = false;
    TEAL_EACH_BLOCK (block, graph) {
        TEAL_EACH_STEP (step, block) {
            if (step->op == TEAL_LOAD &&
                !teal_slot_set_has(&graph->main->written_slots, step->slot % TEAL_SLOT_COUNT) &&
                teal_permit(graph, TEAL_PASS_FORWARDING, step->source)) {
                *step = teal_make_push(teal_uint(graph->program, 0), step->source);
                changed = true;
            }
        }
    }
    return changed;
}

static bool carry_slots(const liveness *l)
{
    teal_graph *graph = l->graph;
    teal_trial *trial = PH_NEW(&graph->scratch, teal_trial);
    trial->graph = graph;
    trial->pass = TEAL_PASS_SLOTS;
    teal_carry_request request = {is_live, l, ALLOWANCE};
    bool changed = false;
    TEAL_EACH_BLOCK (block, graph) {
        if (block->routine->is_frozen || block->routine->is_tight)
            continue;
        for (uint32_t at = 0; at < block->steps.count; at++)
            if (block->steps.items[at].op == TEAL_STORE && !block->steps.items[at].ends_slot)
                changed |= teal_carry(trial, block, at, &request);
    }
    TEAL_EACH_BLOCK (block, graph)
        teal_sweep_steps(block);
    return changed;
}

bool teal_optimize_slots(teal_graph *graph)
{
    bool changed = replace_unwritten_slots(graph);
    if (!(graph->main->writes & TEAL_STATE_SCRATCH))
        return changed;
    bool carries = graph->is_on[TEAL_PASS_SLOTS] && graph->strategy.carries_slots;
    if (carries)
        teal_open_accounts(graph);
    liveness l = {.graph = graph};
    if (!find_liveness(&l)) {
        teal_missed(graph, TEAL_PASS_SLOTS, (teal_origin){0},
                    "there are too many slots and blocks");
        return changed;
    }
    changed |= remove_dead_stores(graph);
    return (carries && carry_slots(&l)) || changed;
}
