/* The cost model counts instructions, by how often each is thought to run. A `.uw` or a `w` form
 * costs what a plain one does, so a pointer pays only if the old index dies. */
#include "targets/riscv/addresses/draft.h"

/* A draft must save this share of the cost at least. */
enum { LEAST_SHARE = 100 };

/* By a loop's place in the nest, plus 1. The first is for what runs once. */
typedef struct {
    uint64_t of[PH_MOST_NESTED_LOOPS + 1], total;
} costs;

static void charge(costs *to, uint32_t loop, uint32_t weight, const rv_instruction *instruction)
{
    uint64_t cost = (uint64_t)weight * rv_size_of(instruction);
    to->of[loop] += cost;
    to->total += cost;
}

static costs cost_of_original(const rv_draft *draft)
{
    costs result = {0};
    for (const rv_draft_block *block = draft->blocks; block < draft->blocks + draft->block_count;
         block++)
        for (uint32_t i = block->source->first; i < block->source->end; i++)
            charge(&result, block->loop->index - draft->root->index + 1, block->weight,
                   &draft->site->flow.code[i]);
    return result;
}

/* An innermost loop may run far longer than is assumed, so nothing can make up for a loss there. */
static bool slows_an_innermost_loop(const rv_draft *draft, const costs *before, const costs *after)
{
    for (uint32_t n = 0; n < draft->loop_count; n++)
        if (!draft->site->lifted.forest.loops[draft->root->index + n]->first_child &&
            after->of[n + 1] > before->of[n + 1])
            return true;
    return false;
}

static void keep_code(rv_draft *draft, const rv_code *code)
{
    draft->code.items = PH_RAW_ARRAY(draft->site->arena, rv_instruction, code->count);
    for (const rv_instruction *at = code->items; at < code->items + code->count; at++)
        if (at->op != RV_DELETED && (at->op != RV_LABEL || at->target->use_count))
            draft->code.items[draft->code.count++] = *at;
}

bool rv_finish_draft(rv_draft *draft)
{
    rv_code *code = &draft->site->optimizer->draft;
    if (draft->failure)
        return false;
    rv_lay_out(draft, code);
    bool has_registers = rv_assign_registers(draft, code);
    if (!has_registers) {
        rv_gather_temporaries(draft, code);
        has_registers = rv_assign_registers(draft, code);
    }
    if (!has_registers) {
        rv_fail_draft(draft, "too few registers are free");
        return false;
    }
    rv_thread_jumps(NULL, draft->site->arena, code);

    costs before = cost_of_original(draft), after = {0};
    for (const rv_instruction *at = code->items; at < code->items + code->count; at++)
        charge(&after, at->loop, at->weight, at);
    if (after.total + before.total / LEAST_SHARE >= before.total ||
        slows_an_innermost_loop(draft, &before, &after)) {
        rv_fail_draft(draft, "pointers would not save what they cost");
        return false;
    }
    draft->saving = before.total - after.total;
    keep_code(draft, code);
    return true;
}
