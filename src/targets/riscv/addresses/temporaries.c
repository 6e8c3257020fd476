/* A compiler spreads its temporaries over all the registers that it has to spare. Where one lives
 * and dies in a single block, it can move to a virtual register that many others share. */
#include "targets/riscv/addresses/draft.h"

enum { POOL_SIZE = 6, LONGEST_LIFE = 64 };

typedef struct {
    rv_draft *draft;
    rv_instruction *code;
    /* By an instruction. */
    rv_registers *live_after;
    /* Each loop has its own, since what is free differs from one to the next. */
    rv_register pools[PH_MOST_NESTED_LOOPS + 1][POOL_SIZE];
} gathering;

/* The last reader of what is written at `i`, or `end` if it cannot be renamed. */
static uint32_t end_of_life(const gathering *g, uint32_t i, uint32_t end)
{
    rv_register reg = g->code[i].rd;
    for (uint32_t at = i; at < end && at < i + LONGEST_LIFE; at++) {
        if (rv_shape_of(&g->code[at]) == RV_SHAPE_CALL ||
            (rv_reads(&g->code[at]) >> reg & 1 &&
             (!rv_is_editable(&g->code[at]) || g->code[at].flags & RV_LEAVES)))
            break;
        if (!(g->live_after[at] >> reg & 1) || (at > i && g->code[at].rd == reg))
            return at;
    }
    return end;
}

static void rename_life(gathering *g, uint32_t i, uint32_t last, rv_register to)
{
    rv_register from = g->code[i].rd;
    g->code[i].rd = to;
    g->code[i].flags |= RV_IS_CHANGED;
    for (uint32_t at = i + 1; at <= last; at++)
        rv_rename_sources(&g->code[at], from, to);
}

static void gather_in(gathering *g, const rv_block *block)
{
    uint32_t busy_until[POOL_SIZE] = {0};
    rv_register *pool = NULL; /* that of the block's first instruction */
    for (uint32_t i = block->first; i < block->end; i++) {
        const rv_instruction *at = &g->code[i];
        if (!rv_is_editable(at) || at->rd >= RV_REGISTER_COUNT ||
            g->draft->site->flow.reserved >> at->rd & 1)
            continue;
        pool = pool ? pool : g->pools[at->loop];
        uint32_t last = end_of_life(g, i, block->end), slot = 0;
        while (slot < POOL_SIZE && busy_until[slot] > i)
            slot++;
        if (last == block->end || slot == POOL_SIZE ||
            (!pool[slot] && g->draft->next_virtual == RV_VIRTUAL_END))
            continue;
        if (!pool[slot])
            pool[slot] = rv_new_virtual(g->draft);
        busy_until[slot] = last;
        rename_life(g, i, last, pool[slot]);
    }
}

void rv_gather_temporaries(rv_draft *draft, rv_code *code)
{
    rv_register next_virtual = draft->next_virtual;
    rv_flow flow = rv_find_flow(draft->site->arena, code, draft->site->flow.reserved);
    const rv_registers *live_out = rv_find_liveness(&flow);
    gathering g = {draft, code->items, PH_RAW_ARRAY(flow.arena, rv_registers, code->count), {{0}}};
    for (uint32_t n = 0; n < flow.count; n++) {
        rv_registers live = live_out[n];
        for (uint32_t i = flow.blocks[n].end; i-- > flow.blocks[n].first;) {
            g.live_after[i] = live;
            live = rv_live_before(&code->items[i], live, flow.reserved);
        }
        gather_in(&g, &flow.blocks[n]);
    }
    draft->next_virtual = next_virtual;
}
