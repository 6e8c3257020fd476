/* Keeps a copy of a value on the stack, where computing it again would take more bytes. */
#include "targets/teal/optimize/graph/analyses.h"
#include "targets/teal/optimize/passes.h"
#include "targets/teal/optimize/stack/carry.h"

#include <stdlib.h>

enum { LONGEST_EXPRESSION = 64, LEAST_BYTES = 3, MOST_FIRSTS = 16 };

/* A value that is computed several times. */
typedef struct {
    uint32_t value;
    int32_t bytes; /* the most that computing it again takes */
    uint32_t count;
    teal_blocks blocks; /* in reverse postorder */
} repeat;

typedef struct {
    teal_graph *graph;
    teal_trial trial;
    teal_blocks pending;
} reuser;

/* Where the steps start that give the value at `root` and may simply go. Otherwise `root + 1`. */
static uint32_t start_of(const teal_block *block, uint32_t root)
{
    uint32_t missing = 1;
    for (uint32_t at = root + 1; at-- && root - at < LONGEST_EXPRESSION;) {
        const teal_step *step = &block->steps.items[at];
        if (step->op == TEAL_NOTHING)
            continue;
        teal_stack_use use = teal_step_effect(step);
        if (!teal_is_removable(step) || use.gives != 1)
            break;
        missing += use.takes - 1;
        if (missing == 0)
            return at;
    }
    return root + 1;
}

static void note_repeat(teal_graph *graph, repeat *r, teal_block *block, uint32_t at)
{
    r->value = block->steps.items[at].value;
    if (r->blocks.count == 0 || PH_LAST(r->blocks) != block)
        TEAL_PUSH(&graph->scratch, r->blocks, block);
    if (r->count++ == 0)
        return;
    uint32_t start = start_of(block, at);
    int32_t bytes = teal_price_of(graph, block->steps.items + start, at + 1 - start).bytes;
    r->bytes = bytes > r->bytes ? bytes : r->bytes;
}

static int compare_repeats(const void *left, const void *right)
{
    const repeat *a = left;
    const repeat *b = right;
    if (a->bytes != b->bytes)
        return a->bytes > b->bytes ? -1 : 1;
    return a->value < b->value ? -1 : 1;
}

/* The longest first. Returns how many there are. */
static uint32_t find_repeats(teal_graph *graph, repeat *repeats)
{
    TEAL_EACH_BLOCK (block, graph)
        for (uint32_t at = 0; at < block->steps.count; at++)
            if (block->steps.items[at].value && !block->routine->is_tight &&
                !block->routine->is_frozen)
                note_repeat(graph, &repeats[block->steps.items[at].value], block, at);
    uint32_t count = 0;
    for (uint32_t value = 0; value < graph->value_limit; value++)
        if (repeats[value].bytes >= LEAST_BYTES)
            repeats[count++] = repeats[value];
    qsort(repeats, count, sizeof *repeats, compare_repeats);
    return count;
}

static bool is_live(const void *user, const teal_block *block, teal_slot slot)
{
    (void)slot;
    return block->stamp == ((const teal_graph *)user)->stamp;
}

static teal_step spare_slot_step(teal_op op, teal_origin source)
{
    teal_step step = teal_make_step(op, source);
    step.slot = TEAL_SPARE_SLOT;
    return step;
}

/* Turns the value's computations from `from` on into loads. Returns whether there were any. */
static bool load_instead(reuser *u, teal_block *block, uint32_t from, uint32_t value)
{
    bool found = false;
    for (uint32_t at = from; at < block->steps.count; at++) {
        uint32_t start = block->steps.items[at].value == value ? start_of(block, at) : at + 1;
        if (start > at || start < from || !teal_save_block(&u->trial, block))
            continue;
        teal_origin source = block->steps.items[at].source;
        for (uint32_t i = start; i < at; i++)
            block->steps.items[i] = teal_make_step(TEAL_NOTHING, source);
        block->steps.items[at] = spare_slot_step(TEAL_LOAD, source);
        found = true;
    }
    return found;
}

/* Stamps the blocks on the way from the first to those that are pending. */
static bool mark_live_blocks(reuser *u, const teal_block *first)
{
    for (uint32_t count = 0; u->pending.count;) {
        teal_block *block = PH_POP(u->pending);
        if (block == first || block->stamp == u->graph->stamp)
            continue;
        if (++count == TEAL_LONGEST_CARRY)
            return false;
        block->stamp = u->graph->stamp;
        TEAL_EACH (teal_block, predecessor, block->predecessors)
            TEAL_PUSH(&u->graph->scratch, u->pending, predecessor);
    }
    return true;
}

static void mark_last_load(const teal_graph *graph, teal_block *block)
{
    TEAL_EACH_EDGE (edge, block)
        if (edge->target->stamp == graph->stamp)
            return;
    for (uint32_t at = block->steps.count; at--;) {
        teal_step *step = &block->steps.items[at];
        if (step->op == TEAL_LOAD && step->slot == TEAL_SPARE_SLOT) {
            step->ends_slot = true;
            return;
        }
    }
}

/* Tries to have the computation at `at` serve the later ones in its block, or all that it
 * dominates. */
static bool try_reuse(reuser *u, const repeat *r, teal_block *first, uint32_t at, bool goes_far)
{
    teal_graph *graph = u->graph;
    graph->stamp++;
    u->pending.count = 0;
    bool has_near_use = load_instead(u, first, at + 1, r->value);
    TEAL_EACH_BLOCK (block, r)
        if (goes_far && block != first && block->routine == first->routine &&
            teal_dominates(first, block) && load_instead(u, block, 0, r->value))
            TEAL_PUSH(&graph->scratch, u->pending, block);
    if (!(goes_far ? u->pending.count > 0 : has_near_use) || !mark_live_blocks(u, first) ||
        !teal_save_block(&u->trial, first)) {
        teal_undo_trial(&u->trial);
        return false;
    }
    for (uint32_t i = 0; i < u->trial.count; i++)
        mark_last_load(graph, u->trial.saved[i].block);
    teal_origin source = first->steps.items[at].source;
    teal_step save[] = {teal_make_move(TEAL_DIG, 0, source), spare_slot_step(TEAL_STORE, source)};
    teal_splice(graph, first, at + 1, 0, save, PH_COUNT_OF(save));
    teal_carry_request request = {.is_live = is_live, .user = graph};
    return teal_carry(&u->trial, first, at + 2, &request);
}

static bool reuse(reuser *u, const repeat *r)
{
    bool changed = false;
    unsigned firsts = 0;
    TEAL_EACH_BLOCK (block, r) {
        for (uint32_t at = 0; at < block->steps.count; at++) {
            const teal_step *step = &block->steps.items[at];
            if (step->value != r->value || teal_is_checkpoint(step))
                continue;
            if (++firsts > MOST_FIRSTS || !teal_do_work(u->graph, r->count + block->steps.count))
                return changed;
            changed |= (r->blocks.count > 1 && try_reuse(u, r, block, at, true)) ||
                       try_reuse(u, r, block, at, false);
        }
    }
    return changed;
}

bool teal_reuse_values(teal_graph *graph)
{
    if (!graph->strategy.reuses_values)
        return false;
    teal_open_accounts(graph);
    repeat *repeats = PH_NEW_ARRAY(&graph->scratch, repeat, graph->value_limit);
    uint32_t count = find_repeats(graph, repeats);
    TEAL_EACH_ROUTINE (routine, graph)
        teal_find_dominators(graph, routine);
    reuser *u = PH_NEW(&graph->scratch, reuser);
    u->graph = u->trial.graph = graph;
    u->trial.pass = TEAL_PASS_REUSE;
    bool changed = false;
    for (uint32_t i = 0; i < count; i++)
        changed |= reuse(u, &repeats[i]);
    TEAL_EACH_BLOCK (block, graph)
        teal_sweep_steps(block);
    return changed;
}
