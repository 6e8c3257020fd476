/* The address pass: tries each nest whole, and where that fails its inner loops. */
#include "targets/riscv/addresses/draft.h"

/* A jump reaches 1 MiB, and each nest may double. */
enum { LONGEST_FUNCTION = 60000 };

typedef struct {
    rv_draft *first, *last;
    uint64_t saving;
} choice;

static void add_to(choice *all, choice more)
{
    if (!more.first)
        return;
    *(all->last ? &all->last->next : &all->first) = more.first;
    all->last = more.last;
    all->saving += more.saving;
}

static ph_position position_of(const rv_site *site, const ph_loop *loop)
{
    return site->flow.code[site->flow.blocks[loop->header->origin].first].start;
}

/* From the most thorough way to the least. Splitting costs more on each entry than a guard, so it
 * is only for when there may be no copy. */
static rv_draft *try_whole(rv_site *site, const ph_loop *loop)
{
    const bool *is_on = site->optimizer->is_on;
    rv_draft *first = rv_start_draft(site, loop);
    if (first->failure)
        return first;
    rv_draft_pointers(first);
    if (rv_finish_draft(first))
        return first;
    for (uint32_t height = loop->height - 1; height && is_on[RV_PASS_GUARD_NESTS]; height--) {
        rv_draft *draft = rv_start_draft(site, loop);
        rv_draft_parts(draft, height);
        if (rv_finish_draft(draft))
            return draft;
    }
    if (loop->first_child || !is_on[RV_PASS_SPLIT_LOOPS] || is_on[RV_PASS_GUARD_LOOPS])
        return first;
    rv_draft *draft = rv_start_draft(site, loop);
    rv_draft_split(draft);
    rv_finish_draft(draft);
    return draft;
}

/* This goes no deeper than PH_DEEPEST_NEST. */
static choice choose_for(rv_site *site, const ph_loop *loop)
{
    if (rv_is_fallback(site, loop) || !rv_has_unsigned_address(site, loop))
        return (choice){0};
    rv_draft *whole = try_whole(site, loop);
    if (whole->failure)
        ph_own_missed(site->optimizer->selection, &rv_passes[RV_PASS_STEP_POINTERS],
                      position_of(site, loop), "this %s is left as it is: %s",
                      loop->first_child ? "nest" : "loop", whole->failure);
    choice parts = {0};
    for (const ph_loop *child = loop->first_child; child && (whole->failure || whole->is_partial);
         child = child->next_sibling)
        add_to(&parts, choose_for(site, child));
    parts.saving *= rv_assumed_trips(loop);
    return !whole->failure && whole->saving >= parts.saving ? (choice){whole, whole, whole->saving}
                                                            : parts;
}

/* Adds the draft, and the branch that may lead past it, to the function's `bytes` if they fit. */
static bool keeps_branches_in_reach(const rv_draft *draft, uint64_t *bytes)
{
    enum { BRANCH_BYTES = 4 };
    const rv_optimizer *optimizer = draft->site->optimizer;
    uint64_t grown = *bytes + rv_most_bytes(&draft->code) + BRANCH_BYTES;
    if (optimizer->program->has_short_branches && grown > RV_BRANCH_REACH) {
        ph_own_missed(optimizer->selection, &rv_passes[RV_PASS_STEP_POINTERS],
                      position_of(draft->site, draft->root), "this loop is left as it is: %s",
                      RV_OUT_OF_REACH);
        return false;
    }
    *bytes = grown;
    return true;
}

static rv_draft *choose_all(rv_site *site)
{
    const ph_loop_forest *forest = &site->lifted.forest;
    choice all = {0};
    for (uint32_t i = 0; i < forest->loop_count;) {
        const ph_loop *loop = forest->loops[i];
        bool is_too_deep = loop->height > PH_DEEPEST_NEST;
        if (!is_too_deep)
            add_to(&all, choose_for(site, loop));
        i = is_too_deep ? i + 1 : loop->index_end;
    }
    uint64_t bytes = rv_most_bytes(&site->function->code);
    for (rv_draft **link = &all.first; *link;) {
        if (keeps_branches_in_reach(*link, &bytes) &&
            rv_permit(site->optimizer, (*link)->strategy, position_of(site, (*link)->root)))
            link = &(*link)->next;
        else
            *link = (*link)->next;
    }
    return all.first;
}

/* A prologue may come after an early exit, so what is saved depends on the place. */
static void find_saved_registers(rv_site *site)
{
    const ph_function *function = site->lifted.function;
    site->saved = PH_RAW_ARRAY(site->arena, rv_registers, function->blocks.count);
    PH_EACH_BLOCK (block, function) {
        rv_registers saved = block->dominator ? site->saved[block->dominator->index] : 0;
        const rv_block *source = &site->flow.blocks[block->origin];
        for (uint32_t i = source->first; i < source->end; i++)
            if (rv_may_be_save(&site->flow.code[i]))
                saved |= RV_BIT(site->flow.code[i].rs2) & RV_CALLEE_SAVED;
        site->saved[block->index] = saved;
    }
}

/* A cheap look for an instruction that can zero-extend an index, in code that has a loop. */
static bool may_have_work(const rv_code *code)
{
    for (const rv_instruction *at = code->items; at < code->items + code->count; at++) {
        const rv_operation *operation = rv_operation_of(at);
        if ((operation->extension == RV_HAS_ZBA && operation->extend == RV_EXTEND_ZERO) ||
            (at->op == RV_SRLI && at->immediate <= 32) || at->op == RV_AND)
            return code->count <= LONGEST_FUNCTION && rv_has_backward_branch(code);
    }
    return false;
}

static void analyze(rv_site *site)
{
    site->flow = rv_find_flow(site->arena, &site->function->code, site->function->reserved);
    site->live_out = rv_find_liveness(&site->flow);
    site->live_in = rv_find_live_in(&site->flow, site->live_out);
    site->lifted = rv_lift(site->optimizer->module, &site->flow, site->live_in);
}

bool rv_step_pointers(rv_optimizer *optimizer, rv_function *function)
{
    if (!may_have_work(&function->code))
        return false;
    ph_arena_mark mark = ph_arena_save(&optimizer->scratch);
    rv_site site = {.optimizer = optimizer, .function = function, .arena = &optimizer->scratch};
    analyze(&site);
    bool has_new_entrances = rv_add_entrances(&site);
    if (has_new_entrances) {
        ph_remove_function(site.lifted.function);
        analyze(&site);
    }
    site.forms[0] = ph_new_form_table(site.lifted.function, site.arena);
    site.labels = PH_NEW_ARRAY(site.arena, rv_symbol *, site.flow.count);
    find_saved_registers(&site);

    rv_draft *drafts = choose_all(&site);
    if (drafts)
        rv_install_drafts(&site, drafts);
    if (has_new_entrances)
        rv_settle_entrances(&site, drafts);
    ph_remove_function(site.lifted.function);
    ph_arena_restore(site.arena, mark);
    return drafts != NULL;
}
