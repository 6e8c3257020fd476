/* Removes values from the stack that nothing uses, across blocks and calls.
 *
 * A cell is a value from its push to its pop, wherever it is moved meanwhile. Cells that meet at a
 * join or a call stand or fall together. A `dig` ends its source and starts two cells, the copy and
 * the remainder: so a last `dig` turns into `uncover`, and the pop after it goes. */
#include "targets/teal/optimize/passes.h"

typedef struct {
    uint32_t cause, effect;
} implication;

typedef struct {
    uint32_t source, copy, remainder;
} copying;

typedef struct {
    teal_graph *graph;
    /* The first cell on entry to each block, and of each routine's arguments and results. */
    uint32_t *entries, *arguments, *results;
    uint32_t next_cell;
    ph_words stack;

    ph_words parents;
    ph_words needed;
    PH_VECTOR(implication) implications;
    PH_VECTOR(copying) copyings;

    bool *is_kept; /* for the root of each set */
    /* The implications of each root, as lists. */
    uint32_t *first_implication, *next_implication;
} census;

static ph_arena *scratch(const census *c)
{
    return &c->graph->scratch;
}

static uint32_t root_of(const census *c, uint32_t cell)
{
    uint32_t *parents = c->parents.items;
    while (parents[cell] != cell)
        cell = parents[cell] = parents[parents[cell]];
    return cell;
}

/* Both walks number the cells alike, and only the first makes them. */
static uint32_t new_cells(census *c, uint32_t count)
{
    uint32_t first = c->next_cell;
    c->next_cell += count;
    while (c->parents.count < c->next_cell)
        TEAL_PUSH(scratch(c), c->parents, c->parents.count);
    return first;
}

static uint32_t *cell_at(const census *c, uint32_t depth)
{
    return &c->stack.items[c->stack.count - 1 - depth];
}

static void push_cells(census *c, uint32_t first, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        TEAL_PUSH(scratch(c), c->stack, first + i);
}

static void advance(census *c, const teal_step *step)
{
    if (step->op == TEAL_DIG) {
        uint32_t first = new_cells(c, 2);
        *cell_at(c, step->depth) = first;
        push_cells(c, first + 1, 1);
    } else if (teal_is_move(step)) {
        c->stack.count = teal_apply_move(step, c->stack.items, c->stack.count);
    } else {
        teal_stack_use use = teal_step_use(step);
        c->stack.count -= use.takes;
        push_cells(c,
                   step->op == TEAL_CALLSUB ? c->results[step->callee->number]
                                            : new_cells(c, use.gives),
                   use.gives);
    }
}

static void enter(census *c, const teal_block *block)
{
    c->stack.count = 0;
    push_cells(c, c->entries[block->index], block->need);
}

/* The top of the stack becomes the cells from `first` on. */
static void hand_over(census *c, uint32_t first, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        c->parents.items[root_of(c, *cell_at(c, count - 1 - i))] = root_of(c, first + i);
}

static void need(census *c, uint32_t cell)
{
    TEAL_PUSH(scratch(c), c->needed, cell);
}

static void imply(census *c, uint32_t cause, uint32_t effect)
{
    TEAL_PUSH(scratch(c), c->implications, (implication){cause, effect});
}

static void study_dig(census *c, const teal_step *step)
{
    const teal_program *program = c->graph->program;
    copying dig = {*cell_at(c, step->depth), c->next_cell + 1, c->next_cell};
    TEAL_PUSH(scratch(c), c->copyings, dig);
    imply(c, dig.copy, dig.source);
    imply(c, dig.remainder, dig.source);
    if (step->depth > 0 && !teal_has_op(program, step->depth == 1 ? TEAL_SWAP : TEAL_UNCOVER))
        imply(c, dig.source, dig.remainder);
    /* Half of a dup2. */
    if (step->depth > 0 && !teal_has_op(program, TEAL_DIG))
        need(c, dig.copy);
}

static void study_operation(census *c, const teal_step *step)
{
    teal_stack_use use = teal_step_use(step);
    uint32_t first = c->next_cell;
    bool is_removable = teal_is_removable(step);
    for (uint32_t depth = 0; depth < use.takes; depth++) {
        if (!is_removable)
            need(c, *cell_at(c, depth));
        else if (use.gives)
            imply(c, first, *cell_at(c, depth));
    }
    if (!is_removable && use.gives)
        need(c, first);
    for (uint32_t i = 1; i < use.gives; i++) {
        imply(c, first, first + i);
        imply(c, first + i, first);
    }
}

/* What a recursion or a loop piles up stays, so that one which overflows the stack still does. */
static void need_all(census *c)
{
    for (uint32_t depth = 0; depth < c->stack.count; depth++)
        need(c, *cell_at(c, depth));
}

static void study_block(census *c, const teal_block *block)
{
    enter(c, block);
    TEAL_EACH_STEP (step, block) {
        if (step->op == TEAL_CALLSUB && step->callee->is_tight)
            need_all(c);
        if (step->op == TEAL_DIG)
            study_dig(c, step);
        else if (step->op == TEAL_BURY)
            imply(c, *cell_at(c, step->depth), *cell_at(c, 0));
        else if (step->op == TEAL_CALLSUB)
            hand_over(c, c->arguments[step->callee->number], step->callee->takes);
        else if (!teal_is_move(step))
            study_operation(c, step);
        advance(c, step);
    }
    for (uint32_t i = teal_exit_takes(block); i--;)
        need(c, PH_POP(c->stack));
    if (block->routine->is_tight && block->edge_count)
        need_all(c);
    if (block->exit == TEAL_EXIT_RETSUB)
        hand_over(c, c->results[block->routine->number], block->routine->gives);
    TEAL_EACH_EDGE (edge, block)
        hand_over(c, c->entries[edge->target->index], edge->target->need);
}

static void study_signature(census *c, const teal_routine *routine)
{
    uint32_t arguments = c->arguments[routine->number] = new_cells(c, routine->takes);
    c->results[routine->number] = new_cells(c, routine->gives);
    for (uint32_t cell = arguments; routine->has_fixed_signature && cell < c->next_cell; cell++)
        need(c, cell);
    TEAL_EACH_BLOCK (block, routine)
        c->entries[block->index] = block == routine->entry
                                       ? arguments + routine->takes - block->need
                                       : new_cells(c, block->need);
}

static void keep_needed(census *c)
{
    while (c->needed.count) {
        uint32_t root = root_of(c, PH_POP(c->needed));
        if (c->is_kept[root])
            continue;
        c->is_kept[root] = true;
        for (uint32_t i = c->first_implication[root]; i; i = c->next_implication[i - 1])
            need(c, c->implications.items[i - 1].effect);
    }
}

static bool is_kept(const census *c, uint32_t cell)
{
    return c->is_kept[root_of(c, cell)];
}

/* A source that stays though neither of its cells does would need a pop of its own. */
static bool keep_remainders(census *c)
{
    bool changed = false;
    for (uint32_t i = 0; i < c->copyings.count; i++) {
        const copying *dig = &c->copyings.items[i];
        if (is_kept(c, dig->source) && !is_kept(c, dig->copy) && !is_kept(c, dig->remainder)) {
            need(c, dig->remainder);
            keep_needed(c);
            changed = true;
        }
    }
    return changed;
}

/* Returns whether any cell can go. */
static bool choose_cells(census *c)
{
    c->is_kept = PH_NEW_ARRAY(scratch(c), bool, c->parents.count);
    c->first_implication = PH_NEW_ARRAY(scratch(c), uint32_t, c->parents.count);
    c->next_implication = PH_RAW_ARRAY(scratch(c), uint32_t, c->implications.count);
    for (uint32_t i = 0; i < c->implications.count; i++) {
        uint32_t *first = &c->first_implication[root_of(c, c->implications.items[i].cause)];
        c->next_implication[i] = *first;
        *first = i + 1;
    }
    keep_needed(c);
    for (unsigned sweep = 0; keep_remainders(c); sweep++)
        if (sweep == TEAL_MOST_SWEEPS)
            return false;
    for (uint32_t cell = 0; cell < c->parents.count; cell++)
        if (!is_kept(c, cell))
            return true;
    return false;
}

static uint32_t kept_among(const census *c, const uint32_t *cells, uint32_t count)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++)
        kept += is_kept(c, cells[i]);
    return kept;
}

static uint32_t kept_on_top(const census *c, uint32_t count)
{
    return count ? kept_among(c, cell_at(c, count - 1), count) : 0;
}

static teal_step adjusted_move(const census *c, const teal_step *step)
{
    teal_op op = step->op;
    uint32_t depth = op == TEAL_POP ? 0 : step->depth;
    uint32_t moved = *cell_at(c, op == TEAL_UNCOVER ? depth : 0);
    if (!is_kept(c, op == TEAL_DIG ? c->next_cell + 1 : moved))
        return teal_make_step(TEAL_NOTHING, step->source);
    if (op == TEAL_POP)
        return *step;
    uint32_t kept_depth = kept_on_top(c, depth + 1) - 1;
    if (op == TEAL_DIG && !is_kept(c, c->next_cell))
        op = TEAL_UNCOVER;
    else if (op == TEAL_BURY && !is_kept(c, *cell_at(c, depth)))
        op = TEAL_COVER;
    teal_step move = teal_make_move(op, kept_depth, step->source);
    move.source = step->source;
    return move;
}

static bool is_dead(const census *c, const teal_step *step)
{
    return step->op != TEAL_CALLSUB && teal_is_removable(step) &&
           (teal_step_use(step).gives == 0 || !is_kept(c, c->next_cell));
}

static void rewrite_block(census *c, teal_block *block, teal_steps *steps)
{
    enter(c, block);
    steps->count = 0;
    TEAL_EACH_STEP (step, block) {
        if (teal_is_move(step)) {
            teal_step move = adjusted_move(c, step);
            if (move.op != TEAL_NOTHING)
                TEAL_PUSH(scratch(c), *steps, move);
        } else if (!is_dead(c, step)) {
            TEAL_PUSH(scratch(c), *steps, *step);
        } else {
            for (uint32_t pops = kept_on_top(c, teal_step_use(step).takes); pops--;)
                TEAL_PUSH(scratch(c), *steps, teal_make_step(TEAL_POP, step->source));
        }
        advance(c, step);
    }
    teal_splice(c->graph, block, 0, block->steps.count, steps->items, steps->count);
}

static uint32_t kept_from(const census *c, uint32_t first, uint32_t count)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++)
        kept += is_kept(c, first + i);
    return kept;
}

bool teal_remove_dead_values(teal_graph *graph)
{
    census c = {
        .graph = graph,
        .entries = PH_RAW_ARRAY(&graph->scratch, uint32_t, graph->blocks.count),
        .arguments = PH_RAW_ARRAY(&graph->scratch, uint32_t, graph->routine_limit),
        .results = PH_RAW_ARRAY(&graph->scratch, uint32_t, graph->routine_limit),
    };
    TEAL_RESERVE(&graph->scratch, c.stack, 1 + (size_t)TEAL_STACK_LIMIT);
    TEAL_RESERVE(&graph->scratch, c.parents, 1 + (size_t)graph->blocks.count);
    TEAL_EACH_ROUTINE (routine, graph)
        study_signature(&c, routine);
    uint32_t first_step_cell = c.next_cell;
    TEAL_EACH_BLOCK (block, graph)
        if (!block->routine->is_frozen)
            study_block(&c, block);
    if (!choose_cells(&c) || !teal_permit(graph, TEAL_PASS_DEAD_CODE, (teal_origin){0}))
        return false;

    c.next_cell = first_step_cell;
    teal_steps steps = {0};
    TEAL_EACH_BLOCK (block, graph)
        if (!block->routine->is_frozen)
            rewrite_block(&c, block, &steps);
    TEAL_EACH_ROUTINE (routine, graph) {
        routine->takes = kept_from(&c, c.arguments[routine->number], routine->takes);
        routine->gives = kept_from(&c, c.results[routine->number], routine->gives);
    }
    return true;
}
