#include "ir/loops.h"

#include "ir/analysis.h"

/* A block with more predecessors than this is not searched for what a branch says about it. */
enum { MOST_BACK_EDGES = 16 };

typedef struct {
    ph_loop_forest forest;
    ph_arena *arena;
    /* By a header's index: a loop around its loop, or that loop itself if none is known yet. */
    ph_loop **above;
    ph_block **pending;
    uint32_t pending_count;
} search;

static ph_loop *outermost_so_far(search *s, ph_loop *loop)
{
    while (s->above[loop->header->index] != loop) {
        ph_loop **link = &s->above[loop->header->index];
        *link = s->above[(*link)->header->index];
        loop = *link;
    }
    return loop;
}

/* Adds the block to `loop`, or the whole of an inner loop that it is in. Until the loops are
 * placed, `end` and `index_end` count blocks and loops. */
static void absorb(search *s, ph_loop *loop, ph_block *block)
{
    ph_loop *inner = s->forest.innermost[block->index];
    if (!inner) {
        s->forest.innermost[block->index] = loop;
        loop->end++;
        s->pending[s->pending_count++] = block;
        return;
    }
    inner = outermost_so_far(s, inner);
    if (inner == loop)
        return;
    inner->parent = s->above[inner->header->index] = loop;
    loop->end += inner->end;
    loop->index_end += inner->index_end;
    if (loop->height <= inner->height)
        loop->height = inner->height + 1;
    s->pending[s->pending_count++] = inner->header;
}

static void find_loop_at(search *s, ph_block *header)
{
    ph_loop *loop = NULL;
    for (uint32_t n = 0; n < header->predecessor_count; n++) {
        if (!ph_dominates(header, header->predecessors[n]))
            continue;
        if (!loop) {
            loop = PH_NEW(s->arena, ph_loop);
            *loop = (ph_loop){.header = header, .end = 1, .index_end = 1, .height = 1};
            s->forest.innermost[header->index] = s->above[header->index] = loop;
            s->forest.loop_count++;
        }
        absorb(s, loop, header->predecessors[n]);
    }
    while (s->pending_count) {
        const ph_block *block = s->pending[--s->pending_count];
        for (uint32_t n = 0; n < block->predecessor_count; n++)
            absorb(s, loop, block->predecessors[n]);
    }
}

/* Each loop takes its ranges from its parent's, and its own `end` and `index_end` then grow back
 * to their full size as what is in it is placed. */
static void place_blocks(ph_loop_forest *forest, const ph_function *function)
{
    ph_loop top = {0};
    PH_EACH_BLOCK (block, function) {
        ph_loop *loop = forest->innermost[block->index];
        if (loop && loop->header == block) {
            ph_loop *parent = loop->parent ? loop->parent : &top;
            loop->depth = parent->depth + 1;
            loop->first = parent->end;
            loop->index = parent->index_end;
            parent->end += loop->end;
            parent->index_end += loop->index_end;
            loop->end = loop->first;
            loop->index_end = loop->index + 1;
            forest->loops[loop->index] = loop;
        }
        uint32_t place = (loop ? loop : &top)->end++;
        forest->places[block->index] = place;
        forest->order[place] = block;
    }
}

static void mark_irreducible(ph_loop_forest *forest, const ph_function *function)
{
    PH_EACH_BLOCK (block, function)
        for (uint32_t n = 0; n < block->successor_count; n++) {
            const ph_block *successor = block->successors[n];
            ph_loop *loop = forest->innermost[block->index];
            if (loop && successor->index <= block->index && !ph_dominates(successor, block))
                loop->is_irreducible = true;
        }
}

static void link_children(ph_loop_forest *forest)
{
    for (uint32_t i = forest->loop_count; i--;) {
        ph_loop *loop = forest->loops[i];
        if (!loop->parent)
            continue;
        loop->next_sibling = loop->parent->first_child;
        loop->parent->first_child = loop;
        loop->parent->is_irreducible |= loop->is_irreducible;
    }
}

ph_loop_forest ph_find_loops(const ph_function *function, ph_arena *arena)
{
    uint32_t count = function->blocks.count;
    search s = {.forest = {.order = PH_RAW_ARRAY(arena, ph_block *, count),
                           .places = PH_RAW_ARRAY(arena, uint32_t, count),
                           .innermost = PH_NEW_ARRAY(arena, ph_loop *, count)},
                .arena = arena,
                .above = PH_RAW_ARRAY(arena, ph_loop *, count),
                .pending = PH_RAW_ARRAY(arena, ph_block *, count)};
    /* An inner loop's header comes after the outer's. */
    for (uint32_t i = count; i--;)
        find_loop_at(&s, function->blocks.items[i]);
    s.forest.loops = PH_RAW_ARRAY(arena, ph_loop *, s.forest.loop_count);
    place_blocks(&s.forest, function);
    mark_irreducible(&s.forest, function);
    link_children(&s.forest);
    return s.forest;
}

bool ph_runs_each_iteration(const ph_loop_forest *forest, const ph_loop *loop,
                            const ph_block *block)
{
    for (uint32_t n = 0; n < loop->header->predecessor_count; n++) {
        const ph_block *from = loop->header->predecessors[n];
        if (ph_loop_has(forest, loop, from) && !ph_dominates(block, from))
            return false;
    }
    return true;
}

static bool is_sole_entry(const ph_block *from, const ph_block *to)
{
    if (to->predecessor_count > MOST_BACK_EDGES || ph_dominates(to, from))
        return false;
    for (uint32_t n = 0; n < to->predecessor_count; n++)
        if (to->predecessors[n] != from && !ph_dominates(to, to->predecessors[n]))
            return false;
    return true;
}

int ph_side_entered(const ph_block *branch, const ph_block *block)
{
    if (branch->last->op != PH_OP_BRANCH || branch->successors[0] == branch->successors[1])
        return -1;
    for (int side = 0; side < 2; side++)
        if (ph_dominates(branch->successors[side], block) &&
            is_sole_entry(branch, branch->successors[side]))
            return side;
    return -1;
}
