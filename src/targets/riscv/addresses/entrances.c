/* A loop that is entered from several places, as gcc's unrolled ones are, is given an empty block
 * in front of it. That leaves no trace unless a draft is put there. */
#include "targets/riscv/addresses/draft.h"

/* A block that loops by itself is the inner loop, and any longer way round belongs to an outer one
 * that shares its header. */
static bool is_entry(const rv_site *site, const ph_loop *loop, const ph_block *from)
{
    uint32_t header = loop->header->origin;
    if (site->flow.blocks[header].successors[RV_TAKEN] == header)
        return from != loop->header;
    return !ph_loop_has(&site->lifted.forest, loop, from);
}

static bool needs_entrance(const rv_site *site, const ph_loop *loop)
{
    uint32_t entries = 0;
    for (uint32_t n = 0; n < loop->header->predecessor_count; n++) {
        const ph_block *from = loop->header->predecessors[n];
        const rv_block *source = &site->flow.blocks[from->origin];
        bool is_from_table = from->origin && source->first == source->end;
        bool falls_in = source->successors[RV_NEXT] == loop->header->origin;
        if (is_from_table || (falls_in && !is_entry(site, loop, from)))
            return false;
        entries += is_entry(site, loop, from);
    }
    return entries > 1 && !rv_is_fallback(site, loop) && loop->height <= PH_DEEPEST_NEST &&
           rv_has_unsigned_address(site, loop);
}

/* The new label is an alias of the header's until rv_settle_entrances(). */
static rv_symbol *redirect_entries(rv_site *site, const ph_loop *loop)
{
    rv_symbol *label = rv_new_label(site->optimizer->program);
    label->alias = site->flow.code[site->flow.blocks[loop->header->origin].first].target;
    for (uint32_t n = 0; n < loop->header->predecessor_count; n++) {
        const ph_block *from = loop->header->predecessors[n];
        const rv_block *source = &site->flow.blocks[from->origin];
        if (is_entry(site, loop, from) && source->successors[RV_TAKEN] == loop->header->origin)
            rv_terminator(&site->flow, source)->target = label;
    }
    return label;
}

bool rv_add_entrances(rv_site *site)
{
    const ph_loop_forest *forest = &site->lifted.forest;
    rv_symbol **labels = PH_NEW_ARRAY(site->arena, rv_symbol *, site->flow.count);
    size_t added = 0;
    for (uint32_t i = 0; i < forest->loop_count; i++)
        if (needs_entrance(site, forest->loops[i])) {
            labels[forest->loops[i]->header->origin] = redirect_entries(site, forest->loops[i]);
            added += 2;
        }
    if (!added)
        return false;

    rv_code code = {.items = PH_RAW_ARRAY(&site->optimizer->program->arena, rv_instruction,
                                          site->function->code.count + added)};
    for (uint32_t n = 0; n < site->flow.count; n++) {
        const rv_block *block = &site->flow.blocks[n];
        if (labels[n]) {
            const rv_instruction *first = &site->flow.code[block->first];
            rv_instruction mark = {.op = RV_LABEL,
                                   .flags = RV_IS_INSERTED,
                                   .start = first->start,
                                   .location = first->location,
                                   .target = labels[n]};
            code.items[code.count++] = mark;
            /* Two labels in a row would be one block. */
            rv_delete(&mark);
            code.items[code.count++] = mark;
        }
        for (uint32_t i = block->first; i < block->end; i++)
            code.items[code.count++] = site->flow.code[i];
    }
    site->function->code = code;
    return true;
}

void rv_settle_entrances(rv_site *site, const rv_draft *drafts)
{
    for (; drafts; drafts = drafts->next) {
        const rv_block *entrance = &site->flow.blocks[drafts->entrance->origin];
        if (entrance->first < entrance->end && site->flow.code[entrance->first].op == RV_LABEL)
            site->flow.code[entrance->first].target->alias = NULL;
    }
    const rv_code *code = &site->function->code;
    for (rv_instruction *at = code->items; at < code->items + code->count; at++) {
        if (!rv_goes_to_label(at) || at->target->name)
            continue;
        if (at->target->alias)
            at->target = at->target->alias;
        else
            at->flags |= RV_IS_CHANGED;
    }
}
