/* Walks each routine's dominator tree, and gives the rewriter what holds on entry to each block.
 *
 * Facts cross calls in one direction a run: from arguments into routines, or from their results
 * out. Both at once could let a check vouch for itself. */
#include "targets/teal/optimize/graph/analyses.h"
#include "targets/teal/optimize/passes.h"
#include "targets/teal/optimize/values/rewriter.h"

/* A value, with what was known of it at some point. */
typedef struct {
    teal_number *value;
    teal_facts facts;
} sighting;

/* How a block ended. */
typedef struct {
    bool is_walked;
    teal_number *condition;
    sighting *stack; /* the top first, without what the exit pops */
    uint32_t eras[TEAL_STATE_KINDS];
    uint32_t slot_count;
    teal_slot_content *slots;
    teal_facts *slot_facts;
} ending;

typedef struct {
    teal_rewriter r;
    bool passes_arguments;
    ending *endings; /* by a block's index */
    PH_VECTOR(const ending *) arrivals;
} walker;

static bool leads_to(const teal_block *from, const teal_block *to)
{
    if (from->edge_count > 2)
        return true; /* it has not been simplified, and a long list is not worth searching */
    TEAL_EACH_EDGE (edge, from)
        if (edge->target == to)
            return true;
    return false;
}

/* Returns whether a back edge leads here too. */
static bool find_arrivals(walker *w, const teal_block *block)
{
    bool is_loop_head = false;
    w->arrivals.count = 0;
    TEAL_EACH (teal_block, predecessor, block->predecessors) {
        const ending *arrival = &w->endings[predecessor->index];
        if (predecessor->index >= block->index)
            is_loop_head = true;
        else if (arrival->is_walked && leads_to(predecessor, block))
            TEAL_PUSH(&w->r.graph->scratch, w->arrivals, arrival);
    }
    return is_loop_head;
}

static void join(sighting *joined, teal_number *value, const teal_facts *facts)
{
    joined->value = joined->value == value ? value : NULL;
    joined->facts = teal_either_facts(&joined->facts, facts);
}

static teal_number *settle(walker *w, sighting joined)
{
    teal_number *value = joined.value ? joined.value : teal_new_numbers(&w->r.numbering, 1);
    teal_learn_facts(&w->r.numbering, value, joined.facts);
    return value;
}

static bool join_slot(const walker *w, teal_slot slot, sighting *joined)
{
    for (uint32_t i = 1; i < w->arrivals.count; i++) {
        const ending *arrival = w->arrivals.items[i];
        uint32_t at = 0;
        while (at < arrival->slot_count && arrival->slots[at].slot != slot)
            at++;
        if (at == arrival->slot_count)
            return false;
        join(joined, arrival->slots[at].value, &arrival->slot_facts[at]);
    }
    return true;
}

static void join_memory(walker *w)
{
    teal_memory *memory = &w->r.numbering.memory;
    const ending *first = w->arrivals.items[0];
    memcpy(memory->eras, first->eras, sizeof memory->eras);
    unsigned differing = 0;
    TEAL_EACH (const ending, arrival, w->arrivals)
        for (unsigned i = 0; arrival != first && i < TEAL_STATE_KINDS; i++)
            differing |= (unsigned)(arrival->eras[i] != first->eras[i]) << i;
    if (differing)
        teal_change_state(&w->r.numbering, differing);
    memory->slot_count = 0;
    for (uint32_t i = 0; i < first->slot_count; i++) {
        sighting joined = {first->slots[i].value, first->slot_facts[i]};
        if (join_slot(w, first->slots[i].slot, &joined))
            memory->slots[memory->slot_count++] =
                (teal_slot_content){first->slots[i].slot, settle(w, joined)};
    }
}

static void join_stack(walker *w, uint32_t need)
{
    for (uint32_t depth = need; depth--;) {
        sighting joined = w->arrivals.items[0]->stack[depth];
        TEAL_EACH (const ending, arrival, w->arrivals)
            join(&joined, arrival->stack[depth].value, &arrival->stack[depth].facts);
        teal_push_value(&w->r, settle(w, joined));
    }
}

/* Nothing is known but `stack`, which may be null. */
static void start_afresh(walker *w, const teal_block *block, const teal_facts *stack)
{
    teal_change_state(&w->r.numbering, (1U << TEAL_STATE_KINDS) - 1);
    w->r.numbering.memory.slot_count = 0;
    for (uint32_t depth = block->need; depth--;)
        teal_push_value(&w->r, settle(w, (sighting){NULL, stack ? stack[depth] : (teal_facts){0}}));
}

/* Returns false if the block can no longer be reached. */
static bool enter(walker *w, teal_block *block)
{
    const teal_routine *routine = block->routine;
    teal_start_block(&w->r, block);
    if (block == routine->entry) {
        bool knows_calls =
            w->passes_arguments && !routine->is_recursive && !routine->has_fixed_signature;
        start_afresh(w, block, knows_calls ? w->r.summaries[routine->number].arguments : NULL);
        return true;
    }
    if (find_arrivals(w, block)) {
        /* Even with no arrival yet, a later block may lead here. */
        start_afresh(w, block, NULL);
        return true;
    }
    if (w->arrivals.count == 0)
        return false;
    join_memory(w);
    join_stack(w, block->need);
    const teal_block *from = block->predecessors.items[0];
    if (block->predecessors.count == 1 && from->exit == TEAL_EXIT_BRANCH)
        teal_assume(&w->r.numbering, w->arrivals.items[0]->condition,
                    from->edges[1].target == block);
    return true;
}

static void note_results(walker *w, const teal_routine *routine)
{
    teal_summary *summary = &w->r.summaries[routine->number];
    bool is_first = !summary->results;
    if (is_first)
        summary->results = PH_RAW_ARRAY(&w->r.graph->scratch, teal_facts, routine->gives);
    for (uint32_t depth = 0; depth < routine->gives; depth++) {
        const teal_facts *facts = teal_facts_at(&w->r, depth);
        summary->results[depth] =
            is_first ? *facts : teal_either_facts(&summary->results[depth], facts);
    }
}

static void note_ending(walker *w, const teal_block *block)
{
    ph_arena *scratch = &w->r.graph->scratch;
    const teal_memory *memory = &w->r.numbering.memory;
    ending *end = &w->endings[block->index];
    uint32_t popped = teal_exit_takes(block);
    uint32_t height = teal_exit_need(block) - popped;
    end->is_walked = true;
    end->condition = popped ? teal_cell_at(&w->r, 0)->value : NULL;
    end->stack = PH_RAW_ARRAY(scratch, sighting, height);
    for (uint32_t depth = 0; depth < height; depth++) {
        teal_number *value = teal_cell_at(&w->r, popped + depth)->value;
        end->stack[depth] = (sighting){value, value->facts};
    }
    memcpy(end->eras, memory->eras, sizeof end->eras);
    end->slot_count = memory->slot_count;
    end->slots = PH_COPY_ARRAY(scratch, teal_slot_content, memory->slots, memory->slot_count);
    end->slot_facts = PH_RAW_ARRAY(scratch, teal_facts, memory->slot_count);
    for (uint32_t i = 0; i < memory->slot_count; i++)
        end->slot_facts[i] = memory->slots[i].value->facts;
}

static void rewrite_block(walker *w, teal_block *block)
{
    teal_rewriter *r = &w->r;
    while (r->upcoming != r->end)
        teal_feed(r, *r->upcoming++);
    teal_rewrite_exit(r);
    teal_splice(r->graph, block, 0, block->steps.count, r->steps.items, r->steps.count);
    if (r->has_failed) {
        teal_set_exit(r->graph, block, TEAL_EXIT_FAIL, NULL, 0);
        block->exit_source = r->failure;
    } else if (block->exit == TEAL_EXIT_RETSUB) {
        note_results(w, block->routine);
    } else if (block->edge_count) {
        note_ending(w, block);
    }
}

typedef struct {
    uint32_t tree_end, lesson_count;
} scope;

static void walk_routine(walker *w, teal_routine *routine)
{
    teal_numbering *numbering = &w->r.numbering;
    teal_block **preorder = teal_find_dominators(w->r.graph, routine);
    scope *scopes = PH_RAW_ARRAY(&w->r.graph->scratch, scope, routine->blocks.count);
    uint32_t depth = 0;
    for (uint32_t i = 0; i < routine->blocks.count; i++) {
        while (depth && scopes[depth - 1].tree_end <= i)
            teal_forget_since(numbering, scopes[--depth].lesson_count);
        scopes[depth++] = (scope){preorder[i]->tree_end, numbering->lessons.count};
        if (enter(w, preorder[i]))
            rewrite_block(w, preorder[i]);
        else
            teal_set_exit(w->r.graph, preorder[i], TEAL_EXIT_FAIL, NULL, 0);
    }
    teal_forget_since(numbering, 0);
    w->r.summaries[routine->number].is_done = !w->passes_arguments;
}

bool teal_simplify(teal_graph *graph, teal_rule_engine *rules, bool passes_arguments)
{
    walker w = {
        .r = {.graph = graph, .rules = rules, .numbering = {.graph = graph}},
        .passes_arguments = passes_arguments,
        .endings = PH_NEW_ARRAY(&graph->scratch, ending, graph->blocks.count),
    };
    w.r.summaries = PH_NEW_ARRAY(&graph->scratch, teal_summary, graph->routine_limit);
    teal_change_state(&w.r.numbering, 0);
    for (uint32_t i = 0; i < graph->routines.count; i++) {
        teal_routine *routine =
            graph->routines.items[passes_arguments ? i : graph->routines.count - 1 - i];
        if (!routine->is_frozen)
            walk_routine(&w, routine);
    }
    graph->value_limit = w.r.numbering.count + 1;
    ph_table_release(graph->program->context, &w.r.numbering.table);
    return w.r.changed;
}
