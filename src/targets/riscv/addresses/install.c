/* Puts each draft on the edge by which its nest is entered. The frame is the same there as in the
 * nest, so what unwinders are told stays true. */
#include "targets/riscv/addresses/draft.h"

typedef struct {
    rv_site *site;
    rv_code code;
    /* By a block of the flow: the draft that it is the header of, and those that it leads into. */
    rv_draft **headed, **entered[2];
} installer;

static void add(installer *in, rv_instruction instruction)
{
    in->code.items[in->code.count++] = instruction;
}

static void add_label(installer *in, rv_symbol *label)
{
    add(in, (rv_instruction){.op = RV_LABEL, .flags = RV_IS_INSERTED, .target = label});
}

static void add_draft(installer *in, const rv_draft *draft)
{
    add_label(in, draft->entry_label);
    for (uint32_t i = 0; i < draft->code.count; i++) {
        rv_instruction instruction = draft->code.items[i];
        if (instruction.flags & RV_LEAVES) {
            const rv_draft *next =
                instruction.target->is_fallback ? NULL : in->headed[instruction.target->place];
            instruction.target = next ? next->entry_label : instruction.target;
            instruction.flags &= (uint8_t)~RV_LEAVES;
            instruction.immediate = 0;
        }
        add(in, instruction);
    }
}

/* The jump or the branch that led to the nest gives way to the draft. */
static void add_in_place_of(installer *in, rv_instruction transfer, const rv_draft *draft)
{
    rv_symbol *past = rv_shape_of(&transfer) == RV_SHAPE_BRANCH
                          ? rv_new_label(in->site->optimizer->program)
                          : NULL;
    if (past) {
        rv_instruction opposite = transfer;
        opposite.op = (uint8_t)rv_opposite_branch((rv_op)transfer.op);
        opposite.flags = RV_IS_INSERTED | RV_IS_CHANGED;
        opposite.target = past;
        add(in, opposite);
    }
    add_draft(in, draft);
    if (past)
        add_label(in, past);
    rv_delete(&transfer);
    add(in, transfer);
}

static void add_block(installer *in, uint32_t n)
{
    const rv_flow *flow = &in->site->flow;
    const rv_block *block = &flow->blocks[n];
    if (in->headed[n] && in->headed[n]->fallback)
        add_label(in, in->headed[n]->fallback);
    if (in->site->labels[n] && flow->code[block->first].op != RV_LABEL)
        add_label(in, in->site->labels[n]);
    for (uint32_t i = block->first; i < block->end; i++) {
        if (i + 1 == block->end && in->entered[RV_TAKEN][n])
            add_in_place_of(in, flow->code[i], in->entered[RV_TAKEN][n]);
        else
            add(in, flow->code[i]);
    }
    if (in->entered[RV_NEXT][n])
        add_draft(in, in->entered[RV_NEXT][n]);
}

static void delete_original(const rv_draft *draft)
{
    for (const rv_draft_block *block = draft->blocks; block < draft->blocks + draft->block_count;
         block++)
        for (uint32_t i = block->source->first; i < block->source->end; i++)
            if (draft->site->flow.code[i].op != RV_LABEL)
                rv_delete(&draft->site->flow.code[i]);
}

void rv_install_drafts(rv_site *site, rv_draft *drafts)
{
    enum { MOST_EXTRA_FOR_A_DRAFT = 4 };
    uint32_t count = site->flow.count;
    installer in = {.site = site,
                    .headed = PH_NEW_ARRAY(site->arena, rv_draft *, count),
                    .entered = {PH_NEW_ARRAY(site->arena, rv_draft *, count),
                                PH_NEW_ARRAY(site->arena, rv_draft *, count)}};
    size_t room = (size_t)site->function->code.count + count;
    for (rv_draft *draft = drafts; draft; draft = draft->next) {
        uint32_t header = draft->root->header->origin, entrance = draft->entrance->origin;
        in.headed[header] =
            in.entered[site->flow.blocks[entrance].successors[RV_NEXT] == header][entrance] = draft;
        draft->entry_label = rv_new_label(site->optimizer->program);
        room += draft->code.count + MOST_EXTRA_FOR_A_DRAFT;
        if (!draft->fallback)
            delete_original(draft);
    }
    in.code.items = PH_RAW_ARRAY(&site->optimizer->program->arena, rv_instruction, room);
    for (uint32_t n = 0; n < count; n++)
        add_block(&in, n);
    site->function->code = in.code;
}
