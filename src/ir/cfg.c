/* Block order and predecessors, and phis to match.
 *
 * Passes edit only successors. Whatever that leaves unreachable goes here, with the phi operands
 * of the edges that are gone; a new edge that a phi says nothing about brings an undefined value.
 */
#include "ir/analysis.h"
#include "ir/constant.h"

#include <assert.h>

/* Returns how many blocks are reachable, and counts the edges to each as its predecessors. */
static uint32_t mark_reachable(ph_function *function, uint32_t reachable, uint32_t *edges)
{
    ph_block **found = PH_RAW_ARRAY(&function->module->scratch, ph_block *, function->blocks.count);
    uint32_t count = 0;
    found[count++] = function->entry;
    function->entry->visit_stamp = reachable;
    function->entry->predecessor_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        ph_prefetch_near(found[i], 1);
        *edges += found[i]->successor_count;
        for (uint32_t n = 0; n < found[i]->successor_count; n++) {
            ph_block *successor = found[i]->successors[n];
            if (successor->visit_stamp != reachable) {
                successor->visit_stamp = reachable;
                successor->predecessor_count = 0;
                found[count++] = successor;
            }
            successor->predecessor_count++;
        }
    }
    return count;
}

typedef struct {
    ph_block *block;
    uint32_t step;
} search_frame;

/* What is visited first ends up last: the merge block, the continue target, the last successor. */
static ph_block *next_to_visit(search_frame *frame, uint32_t unvisited)
{
    const ph_block *block = frame->block;
    while (frame->step < block->successor_count + 2) {
        uint32_t step = frame->step++;
        ph_block *next = step == 0   ? block->header.merge
                         : step == 1 ? block->header.continue_target
                                     : block->successors[block->successor_count + 1 - step];
        if (next && next->visit_stamp == unvisited)
            return next;
    }
    return NULL;
}

static void forget_unreachable(ph_header *header, uint32_t reachable)
{
    if (header->merge && header->merge->visit_stamp < reachable)
        header->merge = NULL;
    if (header->continue_target && header->continue_target->visit_stamp < reachable)
        header->continue_target = NULL;
}

/* Also gives each block room for its predecessors. */
static void order_blocks(ph_function *function)
{
    uint32_t unvisited = ++function->visit_stamp;
    uint32_t visited = ++function->visit_stamp;
    uint32_t edges = 0;
    uint32_t count = mark_reachable(function, unvisited, &edges);
    function->blocks.count = function->block_limit = count;
    PH_RESERVE(function->module->context, function->predecessor_pool, (size_t)edges + 1);

    search_frame *stack = PH_RAW_ARRAY(&function->module->scratch, search_frame, count);
    uint32_t depth = 0;
    for (ph_block *next = function->entry; next || depth;) {
        if (next) {
            ph_prefetch_near(next, 1);
            next->visit_stamp = visited;
            forget_unreachable(&next->header, unvisited);
            stack[depth++] = (search_frame){next, 0};
        } else {
            ph_block *done = stack[--depth].block;
            ph_prefetch_near(done, -1);
            edges -= done->predecessor_count;
            done->predecessors = function->predecessor_pool.items + edges;
            done->predecessor_count = 0;
            done->merge_of = done->continue_of = NULL;
            done->index = --count;
            function->blocks.items[count] = done;
        }
        next = depth ? next_to_visit(&stack[depth - 1], unvisited) : NULL;
    }
}

static void link_predecessors(ph_function *function)
{
    PH_EACH_BLOCK (block, function) {
        if (block->header.merge)
            block->header.merge->merge_of = block;
        if (block->header.continue_target)
            block->header.continue_target->continue_of = block;
        for (uint32_t i = 0; i < block->successor_count; i++) {
            ph_block *successor = block->successors[i];
            uint32_t count = successor->predecessor_count;
            if (count == 0 || successor->predecessors[count - 1] != block)
                successor->predecessors[successor->predecessor_count++] = block;
        }
    }
}

uint32_t ph_predecessor_index(const ph_block *block, const ph_block *predecessor)
{
    uint32_t low = 0;
    uint32_t high = block->predecessor_count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (block->predecessors[middle]->index < predecessor->index)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool follows_predecessors(const ph_value *phi)
{
    const ph_block *block = phi->block;
    if (phi->count != block->predecessor_count)
        return false;
    for (uint32_t i = 0; i < phi->count; i++)
        if (ph_phi_edge(phi, i) != block->predecessors[i]->last)
            return false;
    return true;
}

static void align_phi(ph_function *function, ph_value *phi)
{
    const ph_block *block = phi->block;
    uint32_t count = block->predecessor_count;
    ph_arena_mark mark = ph_arena_save(&function->module->scratch);
    ph_value **values = PH_NEW_ARRAY(&function->module->scratch, ph_value *, count);
    for (uint32_t i = 0; i < phi->count; i++) {
        const ph_block *from = ph_phi_edge(phi, i)->block;
        uint32_t at = from ? ph_predecessor_index(block, from) : count;
        if (at < count && block->predecessors[at] == from)
            values[at] = phi->operands[i];
    }

    if (count > phi->count)
        phi->operands = PH_RAW_ARRAY(&function->arena, ph_value *, 2 * (size_t)count);
    phi->count = count;
    for (uint32_t i = 0; i < count; i++) {
        phi->operands[i] = values[i] ? values[i] : ph_undef(function->module, phi->type);
        phi->operands[count + i] = block->predecessors[i]->last;
    }
    ph_arena_restore(&function->module->scratch, mark);
}

void ph_compute_cfg(ph_function *function)
{
    assert(function->entry);
    ph_arena_mark mark = ph_arena_save(&function->module->scratch);
    order_blocks(function);
    link_predecessors(function);
    PH_EACH_BLOCK (block, function)
        PH_EACH_PHI (phi, block)
            if (!follows_predecessors(phi))
                align_phi(function, phi);
    ph_arena_restore(&function->module->scratch, mark);
}
