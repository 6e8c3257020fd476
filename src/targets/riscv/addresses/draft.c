#include "targets/riscv/addresses/draft.h"

enum { LONGEST_NEST = 1000 };
/* The weight of entering the nest, which leaves room to halve it. */
enum { ENTRY_WEIGHT = 4 };
enum { MOST_KNOWN_TRIPS = 16 };

void rv_fail_draft(rv_draft *draft, const char *reason)
{
    if (!draft->failure)
        draft->failure = reason;
}

rv_register rv_new_virtual(rv_draft *draft)
{
    if (draft->next_virtual < RV_VIRTUAL_END)
        return draft->next_virtual++;
    rv_fail_draft(draft, "it needs too many new values");
    return RV_VIRTUAL_END - 1;
}

void rv_append(rv_draft *draft, rv_sequence *sequence, rv_instruction instruction)
{
    if (!(rv_operation_of(&instruction)->extension & draft->site->function->extensions))
        rv_fail_draft(draft, "it would need an extension that is not allowed");
    instruction.flags |= RV_IS_CHANGED;
    rv_link *link = PH_COPY_ARRAY(draft->site->arena, rv_link, (&(rv_link){instruction, NULL}), 1);
    *(sequence->last ? &sequence->last->next : &sequence->first) = link;
    sequence->last = link;
}

rv_register rv_compute(rv_draft *draft, rv_sequence *sequence, rv_op op, rv_register rd,
                       rv_register rs1, rv_register rs2, int64_t immediate)
{
    const rv_instruction made = {
        .op = (uint8_t)op, .rd = rd, .rs1 = rs1, .rs2 = rs2, .immediate = immediate};
    rv_append(draft, sequence, made);
    return rd;
}

const ph_loop *rv_loop_left(const rv_draft *draft, const rv_draft_block *from, const ph_block *to)
{
    const ph_loop *left = NULL;
    for (const ph_loop *loop = from->loop;
         loop != draft->root->parent && !rv_is_in(draft, loop, to); loop = loop->parent)
        left = loop;
    return left;
}

static void find_entrance(rv_draft *draft)
{
    const ph_block *header = draft->root->header;
    for (uint32_t n = 0; n < header->predecessor_count; n++) {
        const ph_block *from = header->predecessors[n];
        if (rv_is_in(draft, draft->root, from))
            continue;
        if (draft->entrance ||
            (from->successor_count == 2 && from->successors[0] == from->successors[1]))
            rv_fail_draft(draft, "it is entered from more than one place");
        draft->entrance = from;
    }
}

static const char *obstacle_to_copying(const rv_draft *draft, const rv_draft_block *block,
                                       const rv_instruction *instruction)
{
    if (instruction->flags & RV_IS_UNIQUE)
        return "it holds an auipc, which its label ties down";
    if (instruction->op == RV_DISPATCH ||
        (instruction->op == RV_LABEL && instruction->target->is_in_data))
        return "it is part of a jump table";
    /* After a jump or at a label, directives only say again what held before. */
    bool is_fallen_into =
        block->block == draft->root->header &&
        draft->entrance->origin + 1 == block->block->origin &&
        draft->site->flow.blocks[draft->entrance->origin].successors[RV_NEXT] != RV_NO_BLOCK;
    bool restates = instruction->op == RV_JUMP || (instruction->op == RV_LABEL && !is_fallen_into);
    if (rv_may_write(instruction) >> RV_SP & 1 ||
        (instruction->flags & RV_CHANGES_FRAME && !restates))
        return "it changes the frame";
    return NULL;
}

static void copy_blocks(rv_draft *draft)
{
    const rv_site *site = draft->site;
    uint32_t length = 0;
    for (uint32_t n = 0; n < draft->block_count && !draft->failure; n++) {
        const ph_block *block = site->lifted.forest.order[draft->root->first + n];
        const rv_block *source = &site->flow.blocks[block->origin];
        rv_draft_block *copy = &draft->blocks[n];
        *copy = (rv_draft_block){.block = block,
                                 .source = source,
                                 .loop = ph_loop_of(&site->lifted.forest, block),
                                 .count = source->end - source->first};
        length += copy->count;
        if (length > LONGEST_NEST || source->runs_off_end) {
            rv_fail_draft(draft, source->runs_off_end ? "it runs off the function's end"
                                                      : "it is too long");
            return;
        }
        copy->code = PH_COPY_ARRAY(site->arena, rv_instruction, site->flow.code + source->first,
                                   copy->count);
        for (uint32_t i = 0; i < copy->count && !draft->failure; i++)
            draft->failure = obstacle_to_copying(draft, copy, &copy->code[i]);
    }
}

rv_draft *rv_start_draft(rv_site *site, const ph_loop *root)
{
    rv_draft *draft = PH_NEW(site->arena, rv_draft);
    *draft = (rv_draft){.site = site,
                        .root = root,
                        .block_count = root->end - root->first,
                        .loop_count = root->index_end - root->index,
                        .next_virtual = RV_REGISTER_COUNT};
    if (root->is_irreducible)
        rv_fail_draft(draft, "it holds a cycle with two entries");
    if (draft->block_count > LONGEST_NEST || draft->loop_count > PH_MOST_NESTED_LOOPS)
        rv_fail_draft(draft, "it is too long");
    find_entrance(draft);
    assert(draft->entrance);
    if (draft->failure)
        return draft;
    draft->blocks = PH_RAW_ARRAY(site->arena, rv_draft_block, draft->block_count);
    draft->loops = PH_NEW_ARRAY(site->arena, rv_draft_loop, draft->loop_count);
    copy_blocks(draft);
    return draft;
}

uint32_t rv_assumed_trips(const ph_loop *loop)
{
    /* The deeper it is, the more likely it is to be over a few taps or channels. */
    static const uint32_t by_depth[] = {32, 12, 8, 3};
    return by_depth[loop->depth < PH_COUNT_OF(by_depth) ? loop->depth - 1
                                                        : PH_COUNT_OF(by_depth) - 1];
}

void rv_weigh_draft(rv_draft *draft, const uint32_t *trips)
{
    const ph_loop_forest *forest = &draft->site->lifted.forest;
    for (uint32_t n = 0; n < draft->loop_count; n++) {
        const ph_loop *loop = forest->loops[draft->root->index + n];
        uint32_t entries = n ? rv_draft_loop_of(draft, loop->parent)->weight : ENTRY_WEIGHT;
        bool is_short = trips && trips[n] && trips[n] <= MOST_KNOWN_TRIPS;
        draft->loops[n].entry_weight = entries;
        draft->loops[n].weight = entries * (is_short ? trips[n] : rv_assumed_trips(loop));
    }
    for (rv_draft_block *block = draft->blocks; block < draft->blocks + draft->block_count; block++)
        block->weight = rv_draft_loop_of(draft, block->loop)->weight /
                        (ph_runs_each_iteration(forest, block->loop, block->block) ? 1 : 2);
}
