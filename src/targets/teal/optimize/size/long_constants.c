/* Computes a long constant from short ones, such as `int 64; bzero`. */
#include "targets/teal/bytes.h"
#include "targets/teal/encodings.h"
#include "targets/teal/optimize/cost/slack.h"
#include "targets/teal/optimize/emit/pools.h"
#include "targets/teal/optimize/passes.h"

enum { NUMBER_LENGTH = 8, MOST_STEPS = 5, SHORTEST = 4 };

typedef struct {
    teal_graph *graph;
    teal_origin source;
    teal_step steps[MOST_STEPS];
    uint32_t count;
    /* It has two values on the stack at once. */
    bool needs_room;
} recipe;

static void add_op(recipe *r, teal_op op)
{
    r->steps[r->count++] = teal_make_step(op, r->source);
}

static void add_number(recipe *r, uint64_t number)
{
    r->steps[r->count++] = teal_make_push(teal_uint(r->graph->program, number), r->source);
}

static void add_bytes(recipe *r, const uint8_t *bytes, size_t size)
{
    r->steps[r->count++] = teal_make_push(teal_bytes(r->graph->program, bytes, size), r->source);
}

static void add_zeros(recipe *r, size_t count)
{
    if (count == TEAL_ADDRESS_SIZE) {
        add_op(r, TEAL_GLOBAL);
        r->steps[r->count - 1].immediates[0] =
            TEAL_FIELD_GLOBAL_ZERO_ADDRESS - TEAL_FIELD_GLOBAL_MIN_TXN_FEE;
        return;
    }
    add_number(r, count);
    add_op(r, TEAL_BZERO);
}

static void find_number_recipe(recipe *r, uint64_t number)
{
    if (number > INT64_MAX && number << 1) {
        add_number(r, ~number);
        add_op(r, TEAL_BIT_NOT);
        return;
    }
    unsigned shift = (unsigned)__builtin_ctzll(number);
    add_number(r, number >> shift);
    add_number(r, shift);
    add_op(r, TEAL_SHL);
    r->needs_room = true;
}

static size_t run_from(const uint8_t *start, size_t size, ptrdiff_t direction, uint8_t byte)
{
    size_t length = 0;
    while (length < size && start[(ptrdiff_t)length * direction] == byte)
        length++;
    return length;
}

static void find_string_recipe(recipe *r, const uint8_t *bytes, size_t size)
{
    size_t leading = run_from(bytes, size, 1, 0);
    size_t trailing = run_from(bytes + size - 1, size, -1, 0);
    if (leading == size || run_from(bytes, size, 1, UINT8_MAX) == size) {
        add_zeros(r, size);
        if (leading != size)
            add_op(r, TEAL_B_BIT_NOT);
    } else if (size == NUMBER_LENGTH) {
        add_number(r, teal_load_number(bytes, size));
        add_op(r, TEAL_ITOB);
    } else if (leading + trailing >= SHORTEST) {
        if (leading > trailing)
            add_zeros(r, leading);
        add_bytes(r, leading > trailing ? bytes + leading : bytes,
                  size - (leading > trailing ? leading : trailing));
        if (leading <= trailing)
            add_zeros(r, trailing);
        add_op(r, TEAL_CONCAT);
        r->needs_room = true;
    }
}

/* Each use is weighed as if all the others were replaced too, so only one that is free or alone is
 * replaced where cost may forbid that. */
static bool pays(const recipe *r, teal_block *block, const teal_step *push, uint32_t uses)
{
    teal_graph *graph = r->graph;
    teal_price price = teal_price_of(graph, r->steps, r->count);
    int64_t each = teal_push_bytes(graph, push->constant);
    int64_t size = teal_constant_size(push->constant);
    int64_t before = each * uses + (each <= 2 ? size : 0);
    if (r->count == 0 || (int64_t)price.bytes * uses >= before ||
        (r->needs_room && block->routine->is_tight))
        return false;
    return price.cost == 1 ||
           ((uses == 1 || teal_for_size(graph)) && teal_spend(graph, block, price.cost - 1));
}

typedef struct {
    teal_graph *graph;
    const uint32_t *uses; /* by a constant's index */
    /* The block's new steps, the last first. */
    teal_steps reversed;
} shortener;

static bool choose_recipe(const shortener *s, teal_block *block, uint32_t at, recipe *r)
{
    const teal_step *push = &block->steps.items[at];
    if (!teal_is_literal(push) || s->uses[push->constant->index] == 0 ||
        teal_constant_size(push->constant) < SHORTEST ||
        push->constant->bytes.size > TEAL_STRING_LIMIT || teal_must_be_pushed(s->graph, block, at))
        return false;
    *r = (recipe){.graph = s->graph, .source = push->source};
    if (push->op == TEAL_INT)
        find_number_recipe(r, push->constant->number);
    else
        find_string_recipe(r, push->constant->bytes.data, push->constant->bytes.size);
    return pays(r, block, push, s->uses[push->constant->index]) &&
           teal_permit(s->graph, TEAL_PASS_CONSTANTS, push->source);
}

static bool shorten_block(shortener *s, teal_block *block)
{
    bool changed = false;
    s->reversed.count = 0;
    for (uint32_t at = block->steps.count; at--;) {
        recipe r;
        if (!choose_recipe(s, block, at, &r)) {
            TEAL_PUSH(&s->graph->scratch, s->reversed, block->steps.items[at]);
            continue;
        }
        for (uint32_t i = r.count; i--;)
            TEAL_PUSH(&s->graph->scratch, s->reversed, r.steps[i]);
        changed = true;
    }
    if (!changed)
        return false;
    block->steps.count = 0;
    while (s->reversed.count)
        teal_append_step(s->graph, block, PH_POP(s->reversed));
    return true;
}

bool teal_shorten_constants(teal_graph *graph)
{
    teal_price_constants(graph);
    teal_open_accounts(graph);
    shortener s = {.graph = graph, .uses = teal_count_constants(graph)};
    bool changed = false;
    TEAL_EACH_BLOCK (block, graph)
        changed |= shorten_block(&s, block);
    return changed;
}
