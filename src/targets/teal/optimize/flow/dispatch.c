/* Chooses how to branch many ways: by a chain of comparisons, by `switch` or by `match`. */
#include "targets/teal/optimize/cost/slack.h"
#include "targets/teal/optimize/passes.h"
#include "targets/teal/transaction_names.h"

/* A value compared with constants in turn. The first that is equal wins. */
typedef struct {
    teal_graph *graph;
    teal_block *block;
    /* The steps from `start` to before `end` compute the value. What follows them is replaced. */
    uint32_t start, end;
    teal_step cases[TEAL_CASE_LIMIT];
    teal_edge edges[1 + TEAL_CASE_LIMIT];
    uint32_t count;
    /* Of all from `start` on, as it is. */
    int32_t bytes;
} dispatch;

/* How a block ends in a comparison with a constant. */
typedef struct {
    uint32_t start, end;
    teal_step constant;
    bool is_safe, hits_if_true;
} comparison;

static bool is_lone_dig(const teal_block *block, uint32_t end)
{
    return end > 0 && block->steps.items[end - 1].op == TEAL_DIG;
}

static uint32_t subject_start(const teal_block *block, uint32_t end)
{
    return is_lone_dig(block, end) ? end - 1 : teal_expression_start(block, end);
}

static bool find_comparison(teal_graph *graph, const teal_block *block, comparison *c)
{
    if (block->exit != TEAL_EXIT_BRANCH || block->steps.count == 0)
        return false;
    const teal_step *last = teal_last_step(block);
    uint32_t count = block->steps.count;
    if ((last->op == TEAL_EQ || last->op == TEAL_NE) && count > 2 && teal_is_literal(last - 1))
        *c = (comparison){0, count - 2, last[-1], last->is_safe, last->op == TEAL_EQ};
    else
        *c = (comparison){0, count, teal_make_push(teal_uint(graph->program, 0), last->source),
                          false, false};
    c->start = subject_start(block, c->end);
    return c->start < c->end;
}

static void add_case(dispatch *d, teal_step constant, teal_edge edge)
{
    constant.is_grouped = d->count > 0;
    edge.passage = TEAL_TAKEN;
    d->cases[d->count++] = constant;
    d->edges[d->count] = edge;
}

/* `==` fails on a value of the other type, where `match` goes on. Some comparison shows the type
 * only if it is the first: a later one may know it just because the first has not failed. */
static bool has_known_type(const dispatch *d, const comparison *first)
{
    const teal_step *root = &d->block->steps.items[first->end - 1];
    return first->is_safe || (first->constant.op == TEAL_INT && teal_gives_number(root, 0));
}

static bool find_chain(dispatch *d)
{
    comparison first;
    if (!find_comparison(d->graph, d->block, &first))
        return false;
    d->start = first.start;
    d->end = first.end;
    const teal_step *subject = d->block->steps.items + d->start;
    d->bytes = -teal_price_of(d->graph, d->block->steps.items, d->start).bytes;
    int32_t budget = -d->block->budget;
    comparison c = first;
    for (const teal_block *link = d->block;;) {
        budget += link->budget;
        d->bytes += teal_price_of_block(d->graph, link).bytes;
        teal_edge hit = link->edges[c.hits_if_true];
        hit.budget += budget;
        add_case(d, c.constant, hit);
        d->edges[0] = link->edges[!c.hits_if_true];
        budget = d->edges[0].budget += budget;
        link = d->edges[0].target;
        if (d->count == TEAL_CASE_LIMIT || link == d->block || link->predecessors.count != 1 ||
            !find_comparison(d->graph, link, &c) || c.start != 0 || c.end != d->end - d->start ||
            c.constant.op != first.constant.op ||
            !teal_same_steps(link->steps.items, subject, c.end))
            break;
    }
    return d->count > 1 && (has_known_type(d, &first) || teal_only_fails(d->edges[0].target));
}

/* How many labels a switch would need, or 0 if it cannot do. */
static uint32_t switch_length(const dispatch *d)
{
    uint32_t length = 0;
    for (uint32_t i = 0; i < d->count; i++) {
        const teal_constant *constant = d->cases[i].constant;
        if (constant->type != TEAL_UINT || constant->number >= TEAL_CASE_LIMIT)
            return 0;
        length = constant->number >= length ? (uint32_t)constant->number + 1 : length;
    }
    return length;
}

static int32_t match_bytes(const dispatch *d)
{
    int32_t bytes = 2 + 2 + 2 * (int32_t)d->count;
    for (uint32_t i = 0; i < d->count; i++)
        bytes += (int32_t)teal_constant_size(d->cases[i].constant);
    return bytes + is_lone_dig(d->block, d->end);
}

static void write_switch(dispatch *d, uint32_t length)
{
    teal_edge edges[1 + TEAL_CASE_LIMIT];
    for (uint32_t i = 0; i <= length; i++) {
        edges[i] = d->edges[0];
        edges[i].passage = i ? TEAL_TAKEN : edges[i].passage;
    }
    for (uint32_t i = d->count; i--;)
        edges[1 + d->cases[i].constant->number] = d->edges[1 + i];
    teal_set_exit(d->graph, d->block, TEAL_EXIT_SWITCH, edges, length + 1);
}

static void write_match(dispatch *d)
{
    if (is_lone_dig(d->block, d->end))
        d->block->steps.items[d->start].depth += d->count;
    teal_splice(d->graph, d->block, d->start, 0, d->cases, d->count);
    teal_set_exit(d->graph, d->block, TEAL_EXIT_MATCH, d->edges, d->count + 1);
}

/* Writes the smaller of the two, if that is smaller than what is there. */
static bool write_table(dispatch *d, int32_t match_cost)
{
    teal_graph *graph = d->graph;
    teal_block *block = d->block;
    const teal_step *subject = block->steps.items + d->start;
    int32_t room = d->bytes - teal_price_of(graph, subject, d->end - d->start).bytes;
    uint32_t length = switch_length(d);
    int32_t by_switch = length ? 2 + 2 * (int32_t)length : TEAL_UNWRITABLE;
    bool can_match = !block->routine->is_tight &&
                     !(is_lone_dig(block, d->end) && subject->depth + d->count > UINT8_MAX);
    int32_t by_match = can_match ? match_bytes(d) : TEAL_UNWRITABLE;
    bool matches = by_match < by_switch;
    if ((matches ? by_match : by_switch) >= room ||
        (matches && !teal_spend(graph, block, match_cost)) ||
        !teal_permit(graph, TEAL_PASS_DISPATCH, block->exit_source))
        return false;
    if (d->edges[0].passage == TEAL_TAKEN)
        d->edges[0].passage = TEAL_JUMPS;
    block->steps.count = d->end;
    if (matches)
        write_match(d);
    else
        write_switch(d, length);
    return true;
}

static bool is_default(const teal_block *block, uint32_t edge)
{
    const teal_block *fallback = block->edges[0].target;
    const teal_block *target = block->edges[edge].target;
    return target == fallback || (teal_only_fails(target) && teal_only_fails(fallback));
}

/* The default then stands for the case too. */
static void drop_case(teal_graph *graph, teal_block *block, teal_edge *fallback, uint32_t edge)
{
    const teal_edge *dropped = &block->edges[edge];
    fallback->budget = dropped->budget < fallback->budget ? dropped->budget : fallback->budget;
    if (dropped->target != fallback->target)
        teal_join_comments(graph, &fallback->target->exit_source, dropped->target->exit_source);
}

static bool can_drop_cases(const teal_graph *graph, const teal_block *block)
{
    return block->edges[0].passage == TEAL_FALLS || teal_only_fails(block->edges[0].target) ||
           teal_for_size(graph);
}

static bool trim_switch(teal_graph *graph, teal_block *block)
{
    uint32_t count = block->edge_count;
    while (count > 2 && is_default(block, count - 1) && can_drop_cases(graph, block))
        count--;
    if ((count == block->edge_count && count != 2) ||
        !teal_permit(graph, TEAL_PASS_DISPATCH, block->exit_source))
        return false;
    while (block->edge_count > count)
        drop_case(graph, block, block->edges, --block->edge_count);
    if (count == 2) {
        teal_edge edges[] = {block->edges[1], block->edges[0]};
        teal_set_exit(graph, block, TEAL_EXIT_BRANCH, edges, 2);
    }
    return true;
}

/* With one case, and a default that fails, a mismatch of types fails either way. */
static bool write_check(teal_graph *graph, teal_block *block, const teal_step *constant,
                        teal_edge hit)
{
    if (hit.target->predecessors.count > 1 || (constant && block->routine->is_tight) ||
        !teal_spend(graph, block, constant ? 2 : 1) ||
        !teal_permit(graph, TEAL_PASS_DISPATCH, block->exit_source))
        return false;
    if (constant)
        teal_append_step(graph, block, *constant);
    teal_append_step(graph, block, teal_make_step(TEAL_EQ, block->exit_source));
    teal_step check = teal_make_step(TEAL_ASSERT, block->exit_source);
    if (teal_comment_of(block->edges[0].target->exit_source))
        check.source = block->edges[0].target->exit_source;
    teal_append_step(graph, block, check);
    hit.passage = TEAL_FALLS;
    teal_set_goto(graph, block, hit);
    return true;
}

/* A switch whose other cases all fail. */
static bool thin_switch(dispatch *d)
{
    teal_block *block = d->block;
    if (!teal_only_fails(block->edges[0].target))
        return false;
    d->edges[0] = block->edges[0];
    for (uint32_t i = 1; i < block->edge_count; i++) {
        const teal_constant *number = teal_uint(d->graph->program, i - 1);
        if (!is_default(block, i))
            add_case(d, teal_make_push(number, block->exit_source), block->edges[i]);
        else if (teal_comment_of(block->edges[i].target->exit_source))
            drop_case(d->graph, block, d->edges, i);
    }
    if (d->count == 1)
        return write_check(d->graph, block, d->cases, d->edges[1]);
    d->end = block->steps.count;
    d->start = subject_start(block, d->end);
    if (d->count == 0 || d->start == d->end)
        return false;
    d->bytes = teal_price_of(d->graph, block->steps.items + d->start, d->end - d->start).bytes +
               teal_price_of_exit(block).bytes;
    return write_table(d, 1);
}

/* A switch on OnCompletion, with the labels from `first` on. */
static teal_edge switch_on_part(teal_graph *graph, const teal_block *block, uint32_t first,
                                uint32_t count)
{
    teal_edge edges[1 + TEAL_CASE_LIMIT];
    edges[0] = (teal_edge){.target = block->edges[0].target, .passage = TEAL_JUMPS};
    for (uint32_t i = 0; i < count; i++) {
        edges[1 + i] = block->edges[1 + first + i < block->edge_count ? 1 + first + i : 0];
        edges[1 + i].passage = TEAL_TAKEN;
    }
    teal_block *part = teal_new_block(graph, block);
    teal_append_step(graph, part, teal_last_step(block)[-1]);
    teal_set_exit(graph, part, TEAL_EXIT_SWITCH, edges, count + 1);
    return (teal_edge){.target = part, .passage = first ? TEAL_TAKEN : TEAL_FALLS};
}

/* `a; !; int 6; *; txn OnCompletion; +; switch` is two switches, chosen by `a`. Most of their
 * cases fail, and can then go. */
static bool split_switch(teal_graph *graph, teal_block *block)
{
    enum { LENGTH = 5, ON_COMPLETIONS = TEAL_ACTION_COUNT };
    if (block->steps.count < LENGTH || !teal_only_fails(block->edges[0].target))
        return false;
    const teal_step *steps = teal_last_step(block) + 1 - LENGTH;
    if (steps[0].op != TEAL_NOT || !teal_pushes_number(&steps[1], ON_COMPLETIONS) ||
        steps[2].op != TEAL_MUL || steps[3].op != TEAL_TXN ||
        steps[3].immediates[0] != TEAL_FIELD_TXN_ON_COMPLETION || steps[4].op != TEAL_ADD ||
        !teal_permit(graph, TEAL_PASS_DISPATCH, block->exit_source))
        return false;
    teal_edge edges[] = {switch_on_part(graph, block, ON_COMPLETIONS, ON_COMPLETIONS),
                         switch_on_part(graph, block, 0, ON_COMPLETIONS)};
    block->steps.count -= LENGTH;
    teal_set_exit(graph, block, TEAL_EXIT_BRANCH, edges, 2);
    trim_switch(graph, edges[0].target);
    trim_switch(graph, edges[1].target);
    return true;
}

static bool choose(dispatch *d)
{
    teal_block *block = d->block;
    switch (block->exit) {
    case TEAL_EXIT_BRANCH: return find_chain(d) && write_table(d, 0);
    case TEAL_EXIT_SWITCH:
        return block->edge_count > 1 &&
               (split_switch(d->graph, block) || trim_switch(d->graph, block) || thin_switch(d));
    case TEAL_EXIT_MATCH:
        return block->edge_count == 2 && teal_only_fails(block->edges[0].target) &&
               write_check(d->graph, block, NULL, block->edges[1]);
    default: return false;
    }
}

bool teal_choose_dispatch(teal_graph *graph)
{
    if (!teal_has_op(graph->program, TEAL_MATCH))
        return false;
    teal_open_accounts(graph);
    dispatch *d = PH_NEW(&graph->scratch, dispatch);
    d->graph = graph;
    bool changed = false;
    /* The links of a chain that has been replaced can no longer be reached. */
    uint32_t reached = ++graph->stamp;
    TEAL_EACH_BLOCK (block, graph) {
        d->block = block;
        d->count = 0;
        if (block != block->routine->entry && block->stamp != reached)
            continue;
        changed |= choose(d);
        TEAL_EACH_EDGE (edge, block)
            edge->target->stamp = reached;
    }
    return changed;
}
