#include "targets/stack/optimize/optimizer.h"

#include "targets/stack/write/cost.h"

#include <stdlib.h>

static sm_cost total_cost(const sm_optimizer *optimizer, const sm_instruction *code, uint32_t count)
{
    if (optimizer->goal != SM_FOR_WRITING)
        return (sm_cost){.steps = count};
    sm_cost total = {0};
    for (uint32_t n = 0; n < count; n++) {
        sm_cost cost = sm_cost_in_source(optimizer->program, &code[n]);
        total.steps += cost.steps;
        total.bytes += cost.bytes;
    }
    return total;
}

sm_verdict sm_judge(const sm_optimizer *optimizer, const sm_instruction *proposed,
                    uint32_t proposed_count, const sm_instruction *present, uint32_t present_count)
{
    sm_cost after = total_cost(optimizer, proposed, proposed_count);
    sm_cost before = total_cost(optimizer, present, present_count);
    if (after.steps > before.steps || after.bytes > before.bytes)
        return SM_WORSE;
    return after.steps < before.steps || after.bytes < before.bytes ? SM_BETTER : SM_AS_GOOD;
}

void sm_remove(sm_optimizer *optimizer, uint32_t at)
{
    optimizer->program->code.items[at] = sm_counted(SM_NEED, 0, PH_NO_POSITION);
    optimizer->has_removals = true;
}

void sm_insert(sm_optimizer *optimizer, uint32_t before, sm_instruction instruction)
{
    sm_insertion insertion = {before, optimizer->insertions.count, instruction};
    PH_PUSH(optimizer->context, optimizer->insertions, insertion);
}

sm_label sm_insert_label(sm_optimizer *optimizer, uint32_t at)
{
    sm_label label = sm_new_label(optimizer->program);
    optimizer->program->places.items[label] = at;
    sm_insert(optimizer, at, (sm_instruction){SM_MARK, .label = label, .position = PH_NO_POSITION});
    return label;
}

static int compare_insertions(const void *left, const void *right)
{
    const sm_insertion *a = left, *b = right;
    if (a->before != b->before)
        return a->before < b->before ? -1 : 1;
    return a->order < b->order ? -1 : 1;
}

static void apply_insertions(sm_optimizer *optimizer)
{
    sm_code *code = &optimizer->program->code;
    sm_insertion *insertions = optimizer->insertions.items;
    uint32_t left = optimizer->insertions.count, end = code->count;
    qsort(insertions, left, sizeof *insertions, compare_insertions);
    PH_RESERVE(optimizer->context, *code, left);
    code->count += left;
    for (; left > 0; left--) {
        uint32_t start = insertions[left - 1].before;
        memmove(code->items + start + left, code->items + start,
                (end - start) * sizeof *code->items);
        code->items[start + left - 1] = insertions[left - 1].instruction;
        end = start;
    }
}

static void apply_removals(sm_code *code)
{
    uint32_t kept = 0;
    for (uint32_t at = 0; at < code->count; at++)
        if (!sm_is_removed(&code->items[at]))
            code->items[kept++] = code->items[at];
    code->count = kept;
}

void sm_finish_edits(sm_optimizer *optimizer)
{
    sm_code *code = &optimizer->program->code;
    if (!optimizer->insertions.count && !optimizer->has_removals)
        return;
    if (optimizer->insertions.count)
        apply_insertions(optimizer);
    if (optimizer->has_removals)
        apply_removals(code);
    /* What is left at the end cannot be reached, but must not lead nowhere. */
    if (sm_falls_through(&PH_LAST(*code)))
        PH_PUSH(optimizer->context, *code, (sm_instruction){SM_END, .position = PH_NO_POSITION});
    optimizer->insertions.count = 0;
    optimizer->has_removals = false;
    sm_place_labels(optimizer->program);
}
