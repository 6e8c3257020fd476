/* The value gets a place of its own on the stack, beneath all that is popped while it is there.
 * Its store becomes `cover`, its loads `dig`, the last of them `uncover`, and moves that reach past
 * it reach one further. Depths here count the other values above it. */
#include "targets/teal/optimize/stack/carry.h"

#include "targets/teal/optimize/graph/analyses.h"

enum { MOST_ATTEMPTS = 12, MOST_POPPING_EDGES = 8, UNKNOWN = -1 };

/* The part of a block in which the value is live. */
typedef struct segment {
    teal_block *block;
    /* A store is the step before `from`. Without one, the value comes from the predecessors. */
    bool has_store;
    uint32_t from, to;
    bool leaves_block;
    int32_t depth, depth_out;
    /* The store that decided the depth. */
    struct segment *cause;
} segment;

typedef struct {
    teal_block *block;
    teal_edge *edge;
    teal_step steps[2];
    teal_price price;
} popping_edge;

typedef struct {
    teal_trial *trial;
    teal_graph *graph;
    const teal_carry_request *request;
    teal_slot slot;
    teal_origin source;
    segment segments[TEAL_LONGEST_CARRY];
    uint32_t count;
    popping_edge pops[MOST_POPPING_EDGES];
    uint32_t pop_count;
} web;

static bool is_live_into(const web *w, const teal_block *block)
{
    return w->request->is_live(w->request->user, block, w->slot);
}

static segment *find_segment(web *w, const teal_block *block, uint32_t from)
{
    for (uint32_t i = 0; i < w->count; i++)
        if (w->segments[i].block == block && w->segments[i].from == from)
            return &w->segments[i];
    return NULL;
}

static bool add_segment(web *w, teal_block *block, uint32_t from)
{
    if (find_segment(w, block, from))
        return true;
    if (w->count == TEAL_LONGEST_CARRY)
        return false;
    w->segments[w->count++] = (segment){.block = block, .has_store = from > 0, .from = from};
    return true;
}

static bool needs_real_slot(const teal_step *step, teal_slot slot)
{
    switch (step->op) {
    case TEAL_STORE: return step->slot == slot;
    case TEAL_LOADS:
    case TEAL_STORES: return teal_may_reach(step, slot);
    case TEAL_CALLSUB:
        if (slot == TEAL_SPARE_SLOT)
            return false;
        return teal_slot_set_has(&step->callee->read_slots, slot % TEAL_SLOT_COUNT) ||
               teal_slot_set_has(&step->callee->written_slots, slot % TEAL_SLOT_COUNT);
    default: return false;
    }
}

static bool follow_forward(web *w, segment *s)
{
    const teal_block *block = s->block;
    for (s->to = s->from; s->to < block->steps.count;) {
        const teal_step *step = &block->steps.items[s->to++];
        if (step->op == TEAL_LOAD && step->slot == w->slot && step->ends_slot)
            return true;
        if (needs_real_slot(step, w->slot) ||
            (teal_is_approving_call(step) &&
             teal_slot_set_has(&w->graph->program->kept_slots, w->slot)))
            return false;
    }
    s->leaves_block = true;
    TEAL_EACH_EDGE (edge, block)
        if (is_live_into(w, edge->target) && !add_segment(w, edge->target, 0))
            return false;
    return block->edge_count > 0;
}

static bool follow_backward(web *w, const teal_block *block)
{
    TEAL_EACH (teal_block, predecessor, block->predecessors) {
        uint32_t from = predecessor->steps.count;
        while (from && (predecessor->steps.items[from - 1].op != TEAL_STORE ||
                        predecessor->steps.items[from - 1].slot != w->slot))
            from--;
        if (!teal_do_work(w->graph, predecessor->steps.count - from + w->count) ||
            !add_segment(w, predecessor, from))
            return false;
    }
    return block != block->routine->entry;
}

static bool find_segments(web *w)
{
    for (uint32_t i = 0; i < w->count; i++) {
        segment *s = &w->segments[i];
        if (!follow_forward(w, s) || !teal_do_work(w->graph, s->to - s->from) ||
            (!s->has_store && !follow_backward(w, s->block)))
            return false;
    }
    return true;
}

/* Makes sure that there are enough values above it, and notes by how many there were not. */
static void take(int32_t *depth, uint32_t count, int32_t *shortfall)
{
    if (*depth < (int32_t)count) {
        *shortfall += (int32_t)count - *depth;
        *depth = (int32_t)count;
    }
}

/* Returns the step as it will be. */
static teal_step pass_step(const web *w, const teal_step *step, int32_t *depth, int32_t *shortfall)
{
    if (step->op == TEAL_LOAD && step->slot == w->slot)
        return teal_make_move(step->ends_slot ? TEAL_UNCOVER : TEAL_DIG, (uint32_t)(*depth)++,
                              step->source);
    if (!teal_has_depth(step)) {
        teal_stack_use use = teal_step_use(step);
        take(depth, use.takes, shortfall);
        *depth += (int32_t)use.gives - (int32_t)use.takes;
        return *step;
    }
    bool takes_top = step->op == TEAL_COVER || step->op == TEAL_BURY;
    take(depth, takes_top, shortfall);
    bool reaches_past = (int32_t)step->depth >= *depth;
    teal_step moved = *step;
    moved.depth += reaches_past;
    if (step->op == TEAL_DIG || (step->op == TEAL_UNCOVER && reaches_past))
        ++*depth;
    else if (step->op == TEAL_BURY || (step->op == TEAL_COVER && reaches_past))
        --*depth;
    return moved;
}

/* Returns by how much the value must lie deeper. */
static int32_t pass_segment(const web *w, segment *s, bool rewrites)
{
    int32_t depth = s->depth;
    int32_t shortfall = 0;
    for (uint32_t at = s->from; at < s->to; at++) {
        teal_step step = pass_step(w, &s->block->steps.items[at], &depth, &shortfall);
        if (rewrites)
            s->block->steps.items[at] = step;
    }
    if (s->leaves_block) {
        take(&depth, teal_exit_takes(s->block), &shortfall);
        s->depth_out = depth - (int32_t)teal_exit_takes(s->block);
    }
    return shortfall;
}

typedef enum { DEPTHS_FIT, DEPTHS_RAISED, DEPTHS_CLASH } fitting;

static fitting fit_successors(web *w, const segment *s, segment **queue, uint32_t *queued)
{
    TEAL_EACH_EDGE (edge, s->block) {
        segment *next = find_segment(w, edge->target, 0);
        if (!next || next->depth == s->depth_out)
            continue;
        if (next->depth == UNKNOWN) {
            next->depth = s->depth_out;
            next->cause = s->cause;
            queue[(*queued)++] = next;
            continue;
        }
        if (next->cause == s->cause)
            return DEPTHS_CLASH;
        if (next->depth < s->depth_out)
            next->cause->depth += s->depth_out - next->depth;
        else
            s->cause->depth += next->depth - s->depth_out;
        return DEPTHS_RAISED;
    }
    return DEPTHS_FIT;
}

static fitting fit_depths_once(web *w)
{
    segment *queue[TEAL_LONGEST_CARRY];
    uint32_t queued = 0;
    for (segment *s = w->segments; s < w->segments + w->count; s++) {
        if (s->has_store)
            queue[queued++] = s->cause = s;
        else
            s->depth = UNKNOWN;
    }
    for (uint32_t i = 0; i < queued; i++) {
        segment *s = queue[i];
        int32_t shortfall = pass_segment(w, s, false);
        s->cause->depth += shortfall;
        fitting fit = shortfall ? DEPTHS_RAISED : DEPTHS_FIT;
        if (fit == DEPTHS_FIT && s->leaves_block)
            fit = fit_successors(w, s, queue, &queued);
        if (fit != DEPTHS_FIT)
            return fit;
    }
    return queued == w->count ? DEPTHS_FIT : DEPTHS_CLASH;
}

static bool fit_depths(web *w)
{
    fitting fit = DEPTHS_RAISED;
    for (unsigned attempt = 0; fit == DEPTHS_RAISED && attempt < MOST_ATTEMPTS; attempt++)
        fit = fit_depths_once(w);
    /* A store may only put it beneath values that are sure to be there. */
    for (const segment *s = w->segments; fit == DEPTHS_FIT && s < w->segments + w->count; s++)
        if (s->has_store && s->depth > 0 &&
            s->depth > (int32_t)s->block->need + teal_height_change(s->block->steps.items, s->from))
            return false;
    return fit == DEPTHS_FIT;
}

/* On an edge where the value dies unread, it is popped unless nothing will ever see it. */
static bool plan_pop(web *w, const segment *s, teal_edge *edge)
{
    const teal_block *target = edge->target;
    if (!target->routine->is_tidy && !target->can_return &&
        !(s->block->in_loop && target->in_loop) && s->depth_out >= (int32_t)target->need)
        return true;
    if (w->pop_count == MOST_POPPING_EDGES)
        return false;
    popping_edge *pop = &w->pops[w->pop_count++];
    *pop = (popping_edge){s->block, edge,
                          .steps = {teal_make_move(TEAL_UNCOVER, (uint32_t)s->depth_out, w->source),
                                    teal_make_step(TEAL_POP, w->source)}};
    pop->price = teal_price_of(w->graph, pop->steps, 2);
    if (edge->passage == TEAL_TAKEN && target->predecessors.count > 1) {
        int32_t copy = target->edge_count || target->steps.count > TEAL_JUMP_BYTES
                           ? TEAL_JUMP_BYTES
                           : teal_price_of_block(w->graph, target).bytes;
        pop->price.bytes += copy < TEAL_JUMP_BYTES ? copy : TEAL_JUMP_BYTES;
        pop->price.cost++;
    }
    return true;
}

static bool rewrite_segments(web *w)
{
    for (segment *s = w->segments; s < w->segments + w->count; s++) {
        if (!teal_save_block(w->trial, s->block))
            return false;
        pass_segment(w, s, true);
        if (s->has_store) {
            teal_step *store = &s->block->steps.items[s->from - 1];
            *store = teal_make_move(TEAL_COVER, (uint32_t)s->depth, store->source);
        }
        if (s->leaves_block)
            TEAL_EACH_EDGE (edge, s->block)
                if (!find_segment(w, edge->target, 0) && !plan_pop(w, s, edge))
                    return false;
    }
    return true;
}

static void charge_pops(const web *w, int32_t sign)
{
    for (uint32_t i = 0; i < w->pop_count; i++)
        w->pops[i].edge->budget -= sign * w->pops[i].price.cost;
}

static bool pays(web *w)
{
    teal_price change = {0};
    bool adds_cost = w->pop_count > 0;
    for (uint32_t i = 0; i < w->pop_count; i++)
        change = teal_add_prices(change, w->pops[i].price);
    for (uint32_t i = 0; i < w->trial->count; i++) {
        const struct teal_saved_block *saved = &w->trial->saved[i];
        teal_block *block = saved->block;
        teal_price own = teal_subtract_prices(
            teal_price_of(w->graph, block->steps.items, block->steps.count), saved->price);
        block->cost += own.cost;
        adds_cost |= own.cost > 0;
        change = teal_add_prices(change, own);
    }
    int32_t allowance = w->count == 1 && !w->segments[0].leaves_block ? w->request->allowance : 0;
    if (change.bytes > allowance || (change.bytes == allowance && change.cost >= 0))
        return false;
    charge_pops(w, 1);
    bool is_affordable = !adds_cost || teal_can_afford(w->graph);
    charge_pops(w, -1);
    return is_affordable;
}

static uint32_t need_with_value(uint32_t need, int32_t depth)
{
    return (need > (uint32_t)depth ? need : (uint32_t)depth) + 1;
}

static void add_popping_block(const web *w, const popping_edge *pop)
{
    teal_graph *graph = w->graph;
    teal_block *target = pop->edge->target;
    teal_block *middle = teal_split_edge(graph, pop->block, pop->edge);
    teal_append_step(graph, middle, pop->steps[0]);
    teal_append_step(graph, middle, pop->steps[1]);
    if (target->predecessors.count == 1)
        middle->edges[0].passage = TEAL_FALLS;
    middle->need = need_with_value(target->need, (int32_t)pop->steps[0].depth);
    middle->can_return = target->can_return;
    middle->in_loop = pop->block->in_loop && target->in_loop;
    middle->index = graph->blocks.count;
    TEAL_PUSH(&graph->arena, graph->blocks, middle);
    TEAL_PUSH(&graph->arena, middle->predecessors, pop->block);
    uint32_t n = 0;
    while (target->predecessors.items[n] != pop->block)
        n++;
    target->predecessors.items[n] = middle;
    teal_account_for(graph, middle);
}

bool teal_carry(teal_trial *trial, teal_block *block, uint32_t at,
                const teal_carry_request *request)
{
    const teal_step *store = &block->steps.items[at];
    web w; /* too large to clear for each store */
    w.trial = trial;
    w.graph = trial->graph;
    w.request = request;
    w.slot = store->slot;
    w.source = store->source;
    w.count = w.pop_count = 0;
    if (!add_segment(&w, block, at + 1) || !find_segments(&w) || !fit_depths(&w) ||
        !rewrite_segments(&w) || !pays(&w) || !teal_permit(w.graph, trial->pass, w.source)) {
        teal_undo_trial(trial);
        return false;
    }
    for (uint32_t i = 0; i < w.pop_count; i++)
        add_popping_block(&w, &w.pops[i]);
    for (const segment *s = w.segments; s < w.segments + w.count; s++)
        if (!s->has_store)
            s->block->need = need_with_value(s->block->need, s->depth);
    trial->count = 0;
    return true;
}
