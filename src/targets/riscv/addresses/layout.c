/* Puts a draft's blocks and edges in a row, in the order that the input had. */
#include "targets/riscv/addresses/draft.h"

#include <stdlib.h>

typedef struct {
    rv_draft *draft;
    rv_code *code;
    /* Code for a taken branch, which goes after all the blocks. */
    PH_VECTOR(struct detour {
        const rv_draft_block *from;
        rv_symbol *label;
    })
    detours;
    /* What is emitted now is charged to this loop, and is reported at this instruction. */
    const ph_loop *loop;
    uint32_t weight;
    const rv_instruction *near;
} layout;

static void emit(layout *l, rv_instruction instruction)
{
    instruction.flags =
        (uint8_t)((instruction.flags | RV_IS_INSERTED) & ~(RV_CHANGES_FRAME | RV_IS_ALIGNED));
    instruction.weight = l->weight;
    instruction.loop = l->loop ? (uint8_t)(l->loop->index - l->draft->root->index + 1) : 0;
    if (!instruction.length) {
        instruction.start = l->near->start;
        instruction.location = l->near->location;
    }
    PH_PUSH(l->draft->site->arena->context, *l->code, instruction);
}

static void emit_all(layout *l, rv_sequence sequence)
{
    for (const rv_link *link = sequence.first; link; link = link->next)
        emit(l, link->instruction);
}

static void emit_label(layout *l, rv_symbol *label)
{
    emit(l, (rv_instruction){.op = RV_LABEL, .target = label});
}

static rv_symbol *label_outside(rv_site *site, uint32_t block)
{
    const rv_instruction *first = &site->flow.code[site->flow.blocks[block].first];
    if (!site->labels[block]) {
        site->labels[block] =
            first->op == RV_LABEL ? first->target : rv_new_label(site->optimizer->program);
        site->labels[block]->place = block;
    }
    return site->labels[block];
}

static void emit_transfer(layout *l, rv_instruction transfer, const ph_block *to)
{
    rv_site *site = l->draft->site;
    transfer.flags |= RV_IS_CHANGED;
    if (rv_is_in(l->draft, l->draft->root, to)) {
        transfer.target = rv_draft_block_of(l->draft, to)->label;
    } else {
        transfer.target = label_outside(site, to->origin);
        transfer.flags |= RV_LEAVES;
        transfer.immediate = (int64_t)site->live_in[to->origin];
    }
    emit(l, transfer);
}

/* What an edge owes the loop whose header it leads to. */
static rv_sequence code_for_header(const layout *l, const rv_draft_block *from, const ph_block *to)
{
    const ph_loop *loop =
        rv_is_in(l->draft, l->draft->root, to) ? rv_draft_block_of(l->draft, to)->loop : NULL;
    if (!loop || loop->header != to)
        return (rv_sequence){0};
    if (!rv_is_in(l->draft, loop, from->block))
        return rv_draft_loop_of(l->draft, loop)->on_entry;
    bool has_stepped = from->loop == loop && (from->makes_steps || from->follows_steps);
    return has_stepped ? (rv_sequence){0} : rv_draft_loop_of(l->draft, loop)->steps;
}

static void emit_edge(layout *l, const rv_draft_block *from, int side, const rv_draft_block *next)
{
    const ph_block *to = rv_edge_target(l->draft, from, side);
    const ph_loop *left = rv_loop_left(l->draft, from, to);
    l->loop = left == l->draft->root ? NULL : left ? left->parent : from->loop;
    l->weight = left ? rv_draft_loop_of(l->draft, left)->entry_weight : from->weight;
    if (!left && rv_draft_block_of(l->draft, to)->weight < l->weight)
        l->weight = rv_draft_block_of(l->draft, to)->weight;
    l->near = &from->code[from->count - 1];
    emit_all(l, from->on_edge[side]);
    emit_all(l, code_for_header(l, from, to));
    if (!next || next->block != to)
        emit_transfer(l, (rv_instruction){.op = RV_JUMP}, to);
}

static void emit_branch(layout *l, const rv_draft_block *from, rv_instruction branch)
{
    const ph_block *to = rv_edge_target(l->draft, from, RV_TAKEN);
    rv_sequence owed = code_for_header(l, from, to);
    /* An inner loop's set-up writes only its own registers, so it may run in any case. */
    bool enters_child = owed.first && rv_draft_block_of(l->draft, to)->loop->parent == from->loop;
    if (enters_child)
        emit_all(l, owed);
    if (!from->on_edge[RV_TAKEN].first && (enters_child || !owed.first)) {
        emit_transfer(l, branch, to);
        return;
    }
    branch.target = rv_new_label(l->draft->site->optimizer->program);
    branch.flags |= RV_IS_CHANGED;
    emit(l, branch);
    l->detours.items[l->detours.count++] = (struct detour){from, branch.target};
}

static void emit_block(layout *l, const rv_draft_block *block, const rv_draft_block *next)
{
    const rv_instruction *last = &block->code[block->count - 1];
    l->loop = block->loop;
    l->weight = block->weight;
    l->near = last;
    emit_label(l, block->label);
    for (const rv_instruction *at = block->code; at <= last; at++)
        if (at->op != RV_LABEL && !rv_goes_to_label(at))
            emit(l, *at);
    if (block->makes_steps)
        emit_all(l, rv_draft_loop_of(l->draft, block->loop)->steps);
    if (rv_shape_of(last) == RV_SHAPE_BRANCH)
        emit_branch(l, block, *last);
    emit_edge(l, block, last->op == RV_JUMP ? RV_TAKEN : RV_NEXT, next);
}

static int by_place_in_input(const void *first, const void *second)
{
    const rv_draft_block *const *a = first, *const *b = second;
    return (*a)->source < (*b)->source ? -1 : 1;
}

void rv_lay_out(rv_draft *draft, rv_code *code)
{
    rv_site *site = draft->site;
    const rv_draft_block **order =
        PH_NEW_ARRAY(site->arena, const rv_draft_block *, draft->block_count + 1);
    for (uint32_t n = 0; n < draft->block_count; n++) {
        draft->blocks[n].label = rv_new_label(site->optimizer->program);
        order[n] = &draft->blocks[n];
    }
    qsort(order, draft->block_count, sizeof *order, by_place_in_input);

    layout l = {.draft = draft,
                .code = code,
                .detours = {.items = PH_RAW_ARRAY(site->arena, struct detour, draft->block_count)},
                .weight = draft->loops[0].entry_weight,
                .near = &draft->blocks[0].code[draft->blocks[0].count - 1]};
    code->count = 0;
    emit_all(&l, draft->guard);
    emit_all(&l, draft->loops[0].on_entry);
    if (order[0] != &draft->blocks[0])
        emit_transfer(&l, (rv_instruction){.op = RV_JUMP}, draft->root->header);
    for (uint32_t n = 0; n < draft->block_count; n++)
        emit_block(&l, order[n], order[n + 1]);
    for (uint32_t n = 0; n < l.detours.count; n++) {
        emit_label(&l, l.detours.items[n].label);
        emit_edge(&l, l.detours.items[n].from, RV_TAKEN, NULL);
    }
}
