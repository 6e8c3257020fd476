/* Lets blocks that end alike share one copy of that end, even across routines: a retsub or a frame
 * slot means the same wherever it stands. */
#include "targets/teal/optimize/cost/slack.h"
#include "targets/teal/optimize/passes.h"

#include <stdlib.h>

typedef struct {
    /* The second gives up its last `length` steps and its exit, and goes to the first's. */
    teal_block *kept, *cut;
    uint32_t length;
    teal_price change;
} merger;

static int compare_numbers(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

static int compare_exits(const teal_block *a, const teal_block *b)
{
    if (a->exit != b->exit || a->edge_count != b->edge_count)
        return a->exit != b->exit ? compare_numbers(a->exit, b->exit)
                                  : compare_numbers(a->edge_count, b->edge_count);
    for (uint32_t i = 0; i < a->edge_count; i++)
        if (a->edges[i].target != b->edges[i].target)
            return compare_numbers(a->edges[i].target->index, b->edges[i].target->index);
    return 0;
}

static const teal_step *from_end(const teal_block *block, uint32_t back)
{
    return &block->steps.items[block->steps.count - 1 - back];
}

static uint32_t common_length(const teal_block *a, const teal_block *b)
{
    uint32_t length = 0;
    while (length < a->steps.count && length < b->steps.count &&
           teal_same_steps(from_end(a, length), from_end(b, length), 1))
        length++;
    return length;
}

/* Read backwards, so that blocks which end alike are neighbours. */
static int compare_tails(const void *left, const void *right)
{
    const teal_block *a = *(teal_block *const *)left;
    const teal_block *b = *(teal_block *const *)right;
    int order = compare_exits(a, b);
    if (order)
        return order;
    uint32_t length = common_length(a, b);
    if (length < a->steps.count && length < b->steps.count)
        return compare_numbers(teal_step_key(from_end(a, length)),
                               teal_step_key(from_end(b, length)));
    order = compare_numbers(a->steps.count, b->steps.count);
    return order ? order : compare_numbers(a->index, b->index);
}

static bool can_start_tail(const teal_graph *graph, const teal_step *step)
{
    return step->op != TEAL_PROTO && (!step->is_grouped || teal_for_size(graph));
}

/* Whether something falls into the block, and could not just as well fall elsewhere. */
static bool is_fallen_into(const teal_graph *graph, const teal_block *block, bool counts_branches)
{
    if (block == graph->main->entry)
        return true;
    TEAL_EACH (teal_block, from, block->predecessors) {
        bool is_branch = from->exit == TEAL_EXIT_BRANCH;
        uint32_t loose = is_branch && from->edges[0].passage == TEAL_TAKEN;
        if (from->edges[loose].passage == TEAL_FALLS && from->edges[loose].target == block)
            return !is_branch || counts_branches ||
                   from->edges[!loose].target->predecessors.count > 1;
    }
    return false;
}

/* What the cut block's edges may pass on, of the budget that they have beyond the others'. */
static int32_t spare_budget(const merger *m)
{
    int32_t spare = m->cut->edge_count ? INT32_MAX : 0;
    for (uint32_t i = 0; i < m->cut->edge_count; i++) {
        int32_t difference = m->cut->edges[i].budget - m->kept->edges[i].budget;
        spare = difference < spare ? difference : spare;
    }
    return spare > 0 && teal_ends_at_checkpoint(m->cut) ? 0 : spare;
}

static merger weigh(const teal_graph *graph, teal_block *kept, teal_block *cut, uint32_t length)
{
    merger m = {kept, cut, length, {0}};
    bool is_whole = length == cut->steps.count && graph->is_on[TEAL_PASS_THREADING];
    if (length)
        m.change.bytes -= teal_price_of(graph, from_end(cut, length - 1), length).bytes;
    m.change.bytes -= teal_price_of_exit(cut).bytes;
    m.change.bytes += !is_whole || is_fallen_into(graph, cut, false) ? TEAL_JUMP_BYTES : 0;

    int32_t spare = spare_budget(&m);
    for (uint32_t i = 0; i < cut->edge_count; i++) {
        bool jumped = cut->edges[i].passage == TEAL_JUMPS;
        int32_t loss = (kept->edges[i].passage == TEAL_JUMPS) - jumped + cut->edges[i].budget -
                       kept->edges[i].budget - spare;
        m.change.cost = i == 0 || loss > m.change.cost ? loss : m.change.cost;
        m.change.bytes -= jumped ? TEAL_JUMP_BYTES : 0;
    }
    if (teal_ends_at_checkpoint(cut) && m.change.cost < -spare)
        m.change.cost = -spare;
    m.change.cost += (!is_whole || is_fallen_into(graph, cut, true)) + cut->ends_open;
    return m;
}

static merger best_merger(const teal_graph *graph, teal_block *a, teal_block *b)
{
    uint32_t length = common_length(a, b);
    while (length && !(can_start_tail(graph, from_end(a, length - 1)) &&
                       can_start_tail(graph, from_end(b, length - 1))))
        length--;
    if (length == 0 && (a->exit == TEAL_EXIT_GOTO || a->exit == TEAL_EXIT_NEVER))
        return (merger){0};
    merger one = weigh(graph, a, b, length);
    merger other = weigh(graph, b, a, length);
    bool is_other_better = other.change.bytes != one.change.bytes
                               ? other.change.bytes < one.change.bytes
                               : other.change.cost < one.change.cost;
    return is_other_better ? other : one;
}

static int compare_mergers(const void *left, const void *right)
{
    const merger *a = left;
    const merger *b = right;
    if (a->change.bytes != b->change.bytes)
        return a->change.bytes < b->change.bytes ? -1 : 1;
    return a->cut != b->cut ? compare_numbers(a->cut->index, b->cut->index)
                            : compare_numbers(a->kept->index, b->kept->index);
}

static void merge(teal_graph *graph, const merger *m)
{
    teal_edge edge = {.budget = spare_budget(m), .passage = TEAL_JUMPS};
    teal_block *tail = teal_split_block(graph, m->kept, m->kept->steps.count - m->length);
    if (m->kept->steps.count == 0)
        tail->label = m->kept->label;
    if (m->length)
        teal_join_steps(graph, tail->steps.items, from_end(m->cut, m->length - 1), m->length);
    if (tail->exit == TEAL_EXIT_FAIL)
        teal_join_comments(graph, &tail->exit_source, m->cut->exit_source);
    tail->can_end_open &= m->cut->can_end_open;
    m->cut->steps.count -= m->length;
    edge.target = tail;
    teal_set_goto(graph, m->cut, edge);
}

/* The mergers of neighbours that would save bytes, the best first. Returns how many there are. */
static uint32_t find_mergers(teal_graph *graph, merger *mergers)
{
    uint32_t block_count = graph->blocks.count;
    teal_block **sorted =
        PH_COPY_ARRAY(&graph->scratch, teal_block *, graph->blocks.items, block_count);
    qsort(sorted, block_count, sizeof *sorted, compare_tails);
    uint32_t count = 0;
    for (uint32_t i = 1; i < block_count; i++) {
        if (compare_exits(sorted[i - 1], sorted[i]) == 0) {
            mergers[count] = best_merger(graph, sorted[i - 1], sorted[i]);
            count += mergers[count].change.bytes < 0;
        }
    }
    qsort(mergers, count, sizeof *mergers, compare_mergers);
    return count;
}

/* A block takes part in one merger a run. All are paid for before any is made, since the accounts
 * cannot follow the edits. */
bool teal_merge_tails(teal_graph *graph)
{
    teal_open_accounts(graph);
    merger *mergers = PH_RAW_ARRAY(&graph->scratch, merger, graph->blocks.count);
    uint32_t count = find_mergers(graph, mergers);
    uint32_t chosen = 0;
    uint32_t busy = ++graph->stamp;
    for (const merger *m = mergers; m < mergers + count; m++) {
        if (m->kept->stamp == busy || m->cut->stamp == busy)
            continue;
        if (!teal_spend(graph, m->cut, m->change.cost)) {
            teal_missed(graph, TEAL_PASS_TAILS, m->cut->exit_source, "a path would get dearer");
        } else if (teal_permit(graph, TEAL_PASS_TAILS, m->cut->exit_source)) {
            m->kept->stamp = m->cut->stamp = busy;
            mergers[chosen++] = *m;
        }
    }
    for (uint32_t i = 0; i < chosen; i++)
        merge(graph, &mergers[i]);
    return chosen > 0;
}

/* A call that ends a routine, or does not come back, is a jump, and perhaps not even that. */
bool teal_make_tail_calls(teal_graph *graph)
{
    bool changed = false;
    TEAL_EACH_BLOCK (block, graph) {
        const teal_step *call = teal_last_step(block);
        if ((block->exit != TEAL_EXIT_RETSUB && block->exit != TEAL_EXIT_NEVER) || !call ||
            call->op != TEAL_CALLSUB || call->callee->is_frozen ||
            (call->callee->entry == block && block->steps.count == 1) ||
            !teal_permit(graph, TEAL_PASS_TAILS, call->source))
            continue;
        block->steps.count--;
        teal_set_goto(graph, block,
                      (teal_edge){.target = call->callee->entry, .passage = TEAL_JUMPS});
        changed = true;
    }
    return changed;
}
