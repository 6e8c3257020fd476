#include "targets/riscv/analysis/flow.h"

static bool starts_block(const rv_instruction *code, uint32_t i)
{
    if (code[i].op == RV_LABEL)
        return i == 0 || code[i - 1].op != RV_LABEL;
    return i > 0 && rv_ends_block(&code[i - 1]);
}

static bool is_table_target(const rv_instruction *instruction)
{
    return instruction->op == RV_LABEL && instruction->target->is_in_data;
}

/* Returns how many blocks the code itself has. */
static uint32_t cut_into_blocks(rv_flow *flow, const rv_code *code)
{
    uint32_t count = 1, table_targets = 0;
    for (uint32_t i = 0; i < code->count; i++) {
        count += starts_block(code->items, i);
        table_targets += is_table_target(&code->items[i]);
    }
    flow->count = count + table_targets;
    flow->blocks = PH_NEW_ARRAY(flow->arena, rv_block, flow->count);
    rv_block *block = flow->blocks, *link = flow->blocks + count;
    for (uint32_t i = 0; i < code->count; i++) {
        if (starts_block(code->items, i))
            (++block)->first = i;
        block->end = i + 1;
        if (code->items[i].op == RV_LABEL)
            code->items[i].target->place = (uint32_t)(block - flow->blocks);
        if (is_table_target(&code->items[i]))
            link++->successors[RV_TAKEN] = (uint32_t)(block - flow->blocks);
    }
    return count;
}

static void link_successors(rv_flow *flow, uint32_t code_blocks)
{
    for (uint32_t n = 0; n < code_blocks; n++) {
        rv_block *block = &flow->blocks[n];
        const rv_instruction *last = rv_terminator(flow, block);
        bool goes_on = !last || !rv_never_falls_through(last);
        block->runs_off_end = goes_on && n + 1 == code_blocks;
        block->successors[RV_NEXT] = goes_on && !block->runs_off_end ? n + 1 : RV_NO_BLOCK;
        block->successors[RV_TAKEN] = RV_NO_BLOCK;
        if (last && rv_goes_to_label(last) && !(last->flags & RV_LEAVES))
            block->successors[RV_TAKEN] = last->target->place;
        else if (last && last->op == RV_DISPATCH && code_blocks < flow->count)
            block->successors[RV_TAKEN] = code_blocks;
    }
    for (uint32_t n = code_blocks; n < flow->count; n++)
        flow->blocks[n].successors[RV_NEXT] = n + 1 < flow->count ? n + 1 : RV_NO_BLOCK;
}

static void link_predecessors(rv_flow *flow)
{
    uint32_t *pool = PH_RAW_ARRAY(flow->arena, uint32_t, 2 * (size_t)flow->count);
    for (uint32_t n = 0; n < flow->count; n++)
        for (int side = 0; side < 2; side++)
            if (flow->blocks[n].successors[side] != RV_NO_BLOCK)
                flow->blocks[flow->blocks[n].successors[side]].predecessor_count++;
    for (rv_block *block = flow->blocks; block < flow->blocks + flow->count; block++) {
        block->predecessors = pool;
        pool += block->predecessor_count;
        block->predecessor_count = 0;
    }
    for (uint32_t n = 0; n < flow->count; n++)
        for (int side = 0; side < 2; side++) {
            if (flow->blocks[n].successors[side] == RV_NO_BLOCK)
                continue;
            rv_block *successor = &flow->blocks[flow->blocks[n].successors[side]];
            successor->predecessors[successor->predecessor_count++] = n;
        }
}

rv_flow rv_find_flow(ph_arena *arena, const rv_code *code, rv_registers reserved)
{
    rv_flow flow = {.arena = arena, .code = code->items, .reserved = reserved};
    link_successors(&flow, cut_into_blocks(&flow, code));
    link_predecessors(&flow);
    return flow;
}

bool rv_has_backward_branch(const rv_code *code)
{
    for (uint32_t i = 0; i < code->count; i++)
        if (code->items[i].op == RV_LABEL)
            code->items[i].target->place = i;
    for (uint32_t i = 0; i < code->count; i++)
        if (rv_goes_to_label(&code->items[i]) && code->items[i].target->place < i)
            return true;
    return false;
}

/* A block comes back only when its set has grown, which it can do once for each bit. */
typedef struct {
    uint64_t *sets;
    uint32_t *queue, head, length, capacity;
    bool *is_queued;
} worklist;

static inline worklist queue_all(const rv_flow *flow, bool is_backward)
{
    worklist work = {.sets = PH_NEW_ARRAY(flow->arena, uint64_t, flow->count),
                     .queue = PH_RAW_ARRAY(flow->arena, uint32_t, flow->count),
                     .length = flow->count,
                     .capacity = flow->count,
                     .is_queued = PH_RAW_ARRAY(flow->arena, bool, flow->count)};
    for (uint32_t n = 0; n < flow->count; n++) {
        work.queue[n] = is_backward ? flow->count - 1 - n : n;
        work.is_queued[n] = true;
    }
    return work;
}

static inline uint32_t take_next(worklist *work)
{
    uint32_t block = work->queue[work->head];
    work->head = work->head + 1 == work->capacity ? 0 : work->head + 1;
    work->length--;
    work->is_queued[block] = false;
    return block;
}

static inline void add_to(worklist *work, uint32_t block, uint64_t set)
{
    if (!(set & ~work->sets[block]))
        return;
    work->sets[block] |= set;
    if (work->is_queued[block])
        return;
    uint32_t tail = work->head + work->length++;
    work->queue[tail < work->capacity ? tail : tail - work->capacity] = block;
    work->is_queued[block] = true;
}

uint64_t *rv_solve_forward(const rv_flow *flow, rv_transfer *transfer, uint64_t at_entry)
{
    worklist work = queue_all(flow, false);
    work.sets[0] = at_entry;
    while (work.length) {
        uint32_t n = take_next(&work);
        const rv_block *block = &flow->blocks[n];
        uint64_t set = work.sets[n];
        for (uint32_t i = block->first; i < block->end; i++)
            set = transfer(&flow->code[i], set, flow->reserved);
        for (int side = 0; side < 2; side++)
            if (block->successors[side] != RV_NO_BLOCK)
                add_to(&work, block->successors[side], set);
    }
    return work.sets;
}

/* Inline, so that liveness, which every function needs, calls its transfer directly. */
static inline uint64_t *solve_backward(const rv_flow *flow, rv_transfer *transfer, uint64_t off_end)
{
    worklist work = queue_all(flow, true);
    for (uint32_t n = 0; n < flow->count; n++)
        work.sets[n] = flow->blocks[n].runs_off_end ? off_end : flow->reserved;
    while (work.length) {
        uint32_t n = take_next(&work);
        const rv_block *block = &flow->blocks[n];
        uint64_t set = work.sets[n];
        for (uint32_t i = block->end; i-- > block->first;)
            set = transfer(&flow->code[i], set, flow->reserved);
        for (uint32_t p = 0; p < block->predecessor_count; p++)
            add_to(&work, block->predecessors[p], set);
    }
    return work.sets;
}

uint64_t *rv_solve_backward(const rv_flow *flow, rv_transfer *transfer, uint64_t off_end)
{
    return solve_backward(flow, transfer, off_end);
}

rv_registers *rv_find_liveness(const rv_flow *flow)
{
    return solve_backward(flow, rv_live_before, RV_ALL_REGISTERS);
}

rv_registers *rv_find_live_in(const rv_flow *flow, const rv_registers *live_out)
{
    rv_registers *live = PH_COPY_ARRAY(flow->arena, rv_registers, live_out, flow->count);
    for (uint32_t n = 0; n < flow->count; n++)
        for (uint32_t i = flow->blocks[n].end; i-- > flow->blocks[n].first;)
            live[n] = rv_live_before(&flow->code[i], live[n], flow->reserved);
    return live;
}
