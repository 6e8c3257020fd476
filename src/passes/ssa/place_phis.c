/* A part gets a phi at the iterated dominance frontier of its stores, except where no load can
 * see one. */
#include "ir/analysis.h"
#include "passes/ssa/parts.h"

typedef struct {
    ph_promotion *promotion;
    ph_arena *scratch;
    /* These are by block index. */
    ph_block_list **frontiers;
    uint32_t *earliest_reachable;
    const ph_part **queued_for, **has_phi_for;
    ph_block **queue;
} placer;

static void compute_frontiers(placer *p)
{
    const ph_function *function = p->promotion->function;
    PH_EACH_BLOCK (join, function) {
        for (uint32_t i = 0; join->predecessor_count > 1 && i < join->predecessor_count; i++) {
            for (ph_block *runner = join->predecessors[i]; runner != join->dominator;
                 runner = runner->dominator) {
                ph_block_list **frontier = &p->frontiers[runner->index];
                if (*frontier && (*frontier)->block == join)
                    break;
                ph_block_list *entry = PH_RAW_ARRAY(p->scratch, ph_block_list, 1);
                *entry = (ph_block_list){join, *frontier};
                *frontier = entry;
            }
        }
    }
}

/* A bound on the lowest index that each block can reach: the start of the run of overlapping
 * back edges that it is in. */
static void compute_earliest_reachable(placer *p)
{
    const ph_function *function = p->promotion->function;
    uint32_t start = 0;
    uint32_t end = 0;
    PH_EACH_BLOCK (block, function) {
        if (block->index > end)
            start = end = block->index;
        uint32_t count = block->predecessor_count;
        if (count && block->predecessors[count - 1]->index > end)
            end = block->predecessors[count - 1]->index;
        p->earliest_reachable[block->index] = start;
    }
}

static ph_accesses combine(ph_accesses outer, ph_accesses inner)
{
    if (!outer.first_serial || !inner.first_serial)
        return outer.first_serial ? outer : inner;
    ph_accesses both = outer.first_serial < inner.first_serial ? outer : inner;
    both.last_block = outer.last_block->tree_start > inner.last_block->tree_start
                          ? outer.last_block
                          : inner.last_block;
    both.latest_load =
        outer.latest_load > inner.latest_load ? outer.latest_load : inner.latest_load;
    return both;
}

static uint32_t enqueue(placer *p, const ph_part *part, ph_block *block, uint32_t count)
{
    if (p->queued_for[block->index] == part)
        return count;
    p->queued_for[block->index] = part;
    p->queue[count] = block;
    return count + 1;
}

static void place_for(placer *p, ph_part *part, ph_accesses accesses)
{
    /* If one store comes before all else on every path, nothing is live outside what follows it. */
    const ph_block *start = accesses.first_block;
    bool is_confined = accesses.first_overwrites && ph_dominates(start, accesses.last_block);
    if (is_confined && start == accesses.last_block)
        return;

    uint32_t count = 0;
    for (const ph_part *holder = part; holder; holder = holder->parent)
        for (const ph_block_list *store = holder->stored_in; store; store = store->next)
            count = enqueue(p, part, store->block, count);

    for (uint32_t i = 0; i < count; i++) {
        for (const ph_block_list *at = p->frontiers[p->queue[i]->index]; at; at = at->next) {
            ph_block *join = at->block;
            if (p->has_phi_for[join->index] == part ||
                p->earliest_reachable[join->index] > accesses.latest_load ||
                (is_confined && (join == start || !ph_dominates(start, join))))
                continue;
            p->has_phi_for[join->index] = part;
            part->root->in_memory |= part->type->unmergeable;
            ph_pending_phi *pending = PH_RAW_ARRAY(p->scratch, ph_pending_phi, 1);
            *pending = (ph_pending_phi){.part = part, .next = p->promotion->phis[join->index]};
            p->promotion->phis[join->index] = pending;
            count = enqueue(p, part, join, count);
        }
    }
}

static void place_below(placer *p, ph_part *part, ph_accesses outer)
{
    if (part->in_memory)
        return;
    ph_accesses accesses = combine(outer, part->accesses);
    if (part->is_needed && ph_has_base(part))
        place_for(p, part, accesses);
    for (ph_part *child = part->first_child; child; child = child->next_sibling)
        place_below(p, child, accesses);
}

void ph_place_phis(ph_promotion *promotion)
{
    ph_arena *scratch = &promotion->function->module->scratch;
    uint32_t count = promotion->function->blocks.count;
    promotion->phis = PH_NEW_ARRAY(scratch, ph_pending_phi *, count);
    placer p = {.promotion = promotion,
                .scratch = scratch,
                .frontiers = PH_NEW_ARRAY(scratch, ph_block_list *, count),
                .earliest_reachable = PH_RAW_ARRAY(scratch, uint32_t, count),
                .queued_for = PH_NEW_ARRAY(scratch, const ph_part *, count),
                .has_phi_for = PH_NEW_ARRAY(scratch, const ph_part *, count),
                .queue = PH_RAW_ARRAY(scratch, ph_block *, count)};
    compute_frontiers(&p);
    compute_earliest_reachable(&p);
    for (uint32_t i = 0; i < promotion->root_count; i++)
        place_below(&p, promotion->roots[i], (ph_accesses){0});
}
