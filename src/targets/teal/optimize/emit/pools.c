#include "targets/teal/optimize/emit/pools.h"

#include <stdlib.h>

enum { HEADER_BYTES = 2 };

typedef struct {
    const teal_constant *constant;
    /* Over pushing it, with a long reference and with a short one. */
    int64_t long_gain, short_gain;
    bool is_required;
} candidate;

bool teal_must_be_pushed(const teal_graph *graph, const teal_block *block, uint32_t at)
{
    const teal_step *step = &block->steps.items[at];
    if (teal_for_size(graph) || !teal_is_literal(step))
        return false;
    return (at > 0 && step->is_grouped && step[-1].op == step->op) ||
           (at + 1 < block->steps.count && step[1].is_grouped && step[1].op == step->op);
}

uint32_t *teal_count_constants(teal_graph *graph)
{
    uint32_t *uses = PH_NEW_ARRAY(&graph->scratch, uint32_t, graph->program->constants.count);
    TEAL_EACH_BLOCK (block, graph)
        for (uint32_t at = 0; at < block->steps.count; at++)
            if (teal_is_push(&block->steps.items[at]) && !teal_must_be_pushed(graph, block, at))
                uses[block->steps.items[at].constant->index]++;
    return uses;
}

/* What a short reference gains over the better of the other two ways. */
static int64_t bid_of(const candidate *c)
{
    return c->short_gain - (c->long_gain > 0 || c->is_required ? c->long_gain : 0);
}

static int compare_bids(const void *left, const void *right)
{
    const candidate *a = left;
    const candidate *b = right;
    if (bid_of(a) != bid_of(b))
        return bid_of(a) > bid_of(b) ? -1 : 1;
    return a->constant->index < b->constant->index ? -1 : 1;
}

/* Deployment tools find a template by its place in a block that the source wrote out. */
static uint32_t pin_templates(const teal_input_pool *input, const teal_constant **entries)
{
    uint32_t end = 0;
    for (uint32_t i = 0; input->is_explicit && input->block && i < input->block->count; i++) {
        if (input->block->constants[i]->template_name) {
            entries[i] = input->block->constants[i];
            end = i + 1;
        }
    }
    return end;
}

/* The highest bid first. Returns how many there are. */
static uint32_t find_candidates(const teal_graph *graph, teal_type type, const uint32_t *uses,
                                candidate *candidates)
{
    const teal_program *program = graph->program;
    uint32_t count = 0;
    TEAL_EACH (const teal_constant, constant, program->constants) {
        int64_t n = uses[constant->index];
        if (constant->type != type || n == 0 ||
            (constant->template_name && graph->pools[type].is_explicit))
            continue;
        int64_t short_gain = (n - 1) * teal_constant_size(constant);
        /* A template may be of any size, so it is written just once. */
        bool is_required = (constant->template_name && n > 1) || constant->is_address ||
                           !teal_has_op(program, TEAL_PUSHINT);
        if (short_gain > 0 || is_required)
            candidates[count++] = (candidate){constant, short_gain - n, short_gain, is_required};
    }
    qsort(candidates, count, sizeof *candidates, compare_bids);
    return count;
}

static void fill(teal_pool *pool, const candidate *candidates, uint32_t count, uint32_t room)
{
    uint32_t required = 0;
    for (uint32_t i = 0; i < count; i++)
        required += candidates[i].is_required;
    uint32_t at = 0;
    for (const candidate *c = candidates; c < candidates + count; c++) {
        while (at < room && pool->entries[at])
            at++;
        int64_t gain = at < TEAL_SHORT_REFERENCES ? c->short_gain : c->long_gain;
        required -= c->is_required;
        if (at + required >= TEAL_POOL_LIMIT || (gain <= 0 && !c->is_required && at >= pool->count))
            continue;
        pool->entries[at++] = c->constant;
        pool->count = at > pool->count ? at : pool->count;
        pool->gain += gain;
        pool->is_required |= c->is_required;
    }
}

teal_pool teal_choose_pool(teal_graph *graph, teal_type type, const uint32_t *uses)
{
    const teal_input_pool *input = &graph->pools[type];
    uint32_t input_count = input->block ? input->block->count : 0;
    if (input->is_opaque)
        return (teal_pool){0};
    uint32_t room = input_count + TEAL_POOL_LIMIT;
    teal_pool pool = {.entries = PH_NEW_ARRAY(&graph->scratch, const teal_constant *, room)};
    if (!graph->is_on[TEAL_PASS_CONSTANTS]) {
        for (; pool.count < input_count; pool.count++)
            pool.entries[pool.count] = input->block->constants[pool.count];
        pool.is_required = true;
        return pool;
    }
    candidate *candidates =
        PH_RAW_ARRAY(&graph->scratch, candidate, graph->program->constants.count);
    uint32_t count = find_candidates(graph, type, uses, candidates);
    pool.count = pin_templates(input, pool.entries);
    pool.is_required = pool.count > 0;
    pool.gain = -HEADER_BYTES;
    fill(&pool, candidates, count, room);
    for (uint32_t i = 0; i < pool.count; i++)
        if (!pool.entries[i])
            pool.entries[i] = type == TEAL_UINT ? teal_uint(graph->program, 0)
                                                : teal_bytes(graph->program, "", 0);
    return pool.gain > 0 || pool.is_required ? pool : (teal_pool){0};
}
