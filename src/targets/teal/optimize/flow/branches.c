/* Cleans up control flow: skips empty blocks and tests whose outcome is known on the way to them,
 * and joins blocks that always run together. */
#include "targets/teal/optimize/graph/analyses.h"
#include "targets/teal/optimize/passes.h"

enum { MOST_HOPS = 8, MOST_ROUNDS = 4 };

/* Only the count of predecessors is kept from falling below the truth. */
static void redirect(teal_edge *edge, teal_block *target)
{
    edge->target = target;
    target->predecessors.count++;
}

/* Sends the edge on, to where one of its target's edges leads. */
static void skip_target(teal_edge *edge, const teal_edge *onward)
{
    edge->budget += edge->target->budget + onward->budget;
    if (edge->passage == TEAL_FALLS && onward->passage != TEAL_FALLS)
        edge->passage = TEAL_JUMPS;
    redirect(edge, onward->target);
}

static bool is_empty_goto(const teal_block *block)
{
    return block->exit == TEAL_EXIT_GOTO && block->steps.count == 0 &&
           block->edges[0].target != block;
}

static bool skip_empty_targets(teal_graph *graph, teal_block *block)
{
    bool changed = false;
    TEAL_EACH_EDGE (edge, block) {
        for (unsigned hops = 0; hops < MOST_HOPS && is_empty_goto(edge->target) &&
                                teal_permit(graph, TEAL_PASS_THREADING, block->exit_source);
             hops++) {
            teal_edge onward = edge->target->edges[0];
            skip_target(edge, &onward);
            changed = true;
        }
    }
    return changed;
}

/* Whether the block only branches on the top value, or on a copy of it. */
static bool only_tests(const teal_block *block, bool keeps_value)
{
    return block->exit == TEAL_EXIT_BRANCH && block->steps.count == keeps_value &&
           (!keeps_value || teal_is_dup(block->steps.items));
}

static bool starts_with(const teal_block *block, teal_op op)
{
    return block->steps.count && block->steps.items[0].op == op;
}

static bool thread_constant(teal_graph *graph, teal_block *block)
{
    const teal_step *last = teal_last_step(block);
    teal_edge *edge = block->edges;
    const teal_block *target = edge->target;
    if (!last || last->op != TEAL_INT || !teal_is_literal(last) || target == block)
        return false;
    bool only_returns =
        target->exit == TEAL_EXIT_RETURN && target->steps.count == 0 && last->constant->number == 0;
    if ((!only_returns && !only_tests(target, false) && !only_tests(target, true)) ||
        !teal_permit(graph, TEAL_PASS_THREADING, last->source))
        return false;
    if (only_returns) {
        teal_set_exit(graph, block, TEAL_EXIT_FAIL, NULL, 0);
        return true;
    }
    skip_target(edge, &target->edges[last->constant->number != 0]);
    block->steps.count -= target->steps.count == 0;
    return true;
}

/* Leads the edge past the test or assert of its value that starts its target. */
static void skip_test(teal_graph *graph, teal_edge *edge, bool is_true)
{
    teal_block *target = edge->target;
    if (target->steps.count == 0) {
        skip_target(edge, &target->edges[is_true]);
    } else if (is_true) {
        teal_block *rest = teal_split_block(graph, target, 1);
        rest->predecessors.count = 1;
        rest->need = target->need; /* or less */
        skip_target(edge, target->edges);
    } else {
        edge->target = teal_new_block(graph, target);
        edge->target->exit_source = target->steps.items[0].source;
    }
}

/* `a || b` is `a; dup; bnz end; pop; b; end:`, and often a test of the result follows. */
static bool thread_short_circuit(teal_graph *graph, teal_block *block, bool is_true)
{
    teal_edge *edge = &block->edges[is_true];
    teal_block *target = edge->target;
    teal_block *other = block->edges[!is_true].target;
    if (!block->steps.count || !teal_is_dup(teal_last_step(block)) || target == block ||
        other == block || other == target)
        return false;
    if (only_tests(target, true) && target->edges[is_true].target != target) {
        if (!teal_permit(graph, TEAL_PASS_THREADING, block->exit_source))
            return false;
        skip_target(edge, &target->edges[is_true]);
        return true;
    }
    bool is_ignored = !block->routine->is_frozen && other->need == 0;
    bool is_popped = other->predecessors.count == 1 && starts_with(other, TEAL_POP);
    if ((!is_ignored && !is_popped) ||
        (!only_tests(target, false) && !starts_with(target, TEAL_ASSERT)) ||
        !teal_permit(graph, TEAL_PASS_THREADING, block->exit_source))
        return false;
    block->steps.count--;
    teal_splice(graph, other, 0, is_popped, NULL, 0);
    skip_test(graph, edge, is_true);
    return true;
}

/* A branch checks its condition's type even if it goes to one place. */
static bool remove_needless_branch(teal_graph *graph, teal_block *block)
{
    teal_edge *edges = block->edges;
    bool both_fail = teal_only_fails(edges[0].target) && teal_only_fails(edges[1].target);
    const teal_step *last = teal_last_step(block);
    uint32_t results = last ? teal_opcodes[last->op].result_count : 0;
    bool is_number = results > 0 && teal_gives_number(last, results - 1);
    if (!both_fail && (edges[0].target != edges[1].target || !(is_number || teal_for_size(graph))))
        return false;
    if (!teal_permit(graph, TEAL_PASS_DEAD_BRANCHES, block->exit_source))
        return false;
    if (both_fail) {
        teal_join_comments(graph, &edges[0].target->exit_source, edges[1].target->exit_source);
        edges[1].target = edges[0].target;
        edges[0].target->predecessors.count++;
    }
    if (!is_number)
        teal_append_step(graph, block, teal_make_step(TEAL_NOT, block->exit_source));
    teal_append_step(graph, block, teal_make_step(TEAL_POP, block->exit_source));
    teal_edge edge = edges[edges[0].passage == TEAL_TAKEN];
    edge.budget = edges[0].budget < edges[1].budget ? edges[0].budget : edges[1].budget;
    teal_set_goto(graph, block, edge);
    return true;
}

/* What comes before a failure has no effect. But people read its logs and its asserts' comments. */
static bool clear_failing_block(teal_graph *graph, teal_block *block)
{
    TEAL_EACH_STEP (step, block)
        if (step->op == TEAL_LOG || step->op == TEAL_CALLSUB ||
            (step->op == TEAL_ASSERT && teal_comment_of(step->source)))
            return false;
    if (!block->steps.count || !teal_permit(graph, TEAL_PASS_DEAD_CODE, block->steps.items->source))
        return false;
    block->steps.count = 0;
    return true;
}

static bool simplify_goto(teal_graph *graph, teal_block *block)
{
    const teal_block *target = block->edges[0].target;
    bool spins = target == block && block->steps.count == 0;
    if (!spins && (!teal_only_fails(target) || teal_ends_at_checkpoint(block)))
        return thread_constant(graph, block);
    if (!teal_permit(graph, TEAL_PASS_THREADING, block->exit_source))
        return false;
    teal_set_exit(graph, block, TEAL_EXIT_FAIL, NULL, 0);
    block->exit_source = target->exit_source;
    return true;
}

static bool simplify_exit(teal_graph *graph, teal_block *block)
{
    bool changed = skip_empty_targets(graph, block);
    if (block->exit == TEAL_EXIT_BRANCH)
        changed |= remove_needless_branch(graph, block) ||
                   thread_short_circuit(graph, block, true) ||
                   thread_short_circuit(graph, block, false);
    if (block->exit == TEAL_EXIT_GOTO)
        changed |= simplify_goto(graph, block);
    return (block->exit == TEAL_EXIT_FAIL && clear_failing_block(graph, block)) || changed;
}

/* A block that only falls into the next is no different in the output, so that needs no permit. */
static bool join_blocks(teal_graph *graph)
{
    bool changed = false;
    TEAL_EACH_BLOCK (block, graph) {
        while (block->exit == TEAL_EXIT_GOTO && !teal_ends_at_checkpoint(block)) {
            teal_block *target = block->edges[0].target;
            if (target == block || target->predecessors.count != 1 ||
                (block->edges[0].passage != TEAL_FALLS &&
                 !teal_permit(graph, TEAL_PASS_LAYOUT, block->exit_source)))
                break;
            teal_absorb_target(graph, block);
            target->steps.count = 0;
            teal_set_exit(graph, target, TEAL_EXIT_FAIL, NULL, 0);
            changed = true;
        }
    }
    return changed;
}

bool teal_clean_branches(teal_graph *graph)
{
    bool changed = join_blocks(graph);
    for (unsigned round = 0; round < MOST_ROUNDS; round++) {
        bool simplified = false;
        for (uint32_t i = graph->blocks.count; i--;)
            simplified |= simplify_exit(graph, graph->blocks.items[i]);
        if (!simplified)
            break;
        teal_order(graph);
        join_blocks(graph);
        changed = true;
    }
    return changed;
}

bool teal_skip_empty_blocks(teal_graph *graph)
{
    bool changed = false;
    for (uint32_t i = graph->blocks.count; i--;)
        changed |= skip_empty_targets(graph, graph->blocks.items[i]);
    /* The budget of a skipped entry moves to the calls. */
    TEAL_EACH_BLOCK (block, graph)
        TEAL_EACH_STEP (step, block)
            if (step->op == TEAL_CALLSUB && is_empty_goto(step->callee->entry))
                block->budget += step->callee->entry->budget + step->callee->entry->edges[0].budget;
    for (uint32_t i = 1; i < graph->routines.count; i++) {
        teal_routine *routine = graph->routines.items[i];
        if (is_empty_goto(routine->entry)) {
            routine->entry = routine->entry->edges[0].target;
            changed = true;
        }
    }
    return changed;
}
