/* Gives each virtual register a real one that is free wherever it is live. The compiler's own
 * choices stay as they are, and nothing is spilled. */
#include "targets/riscv/addresses/draft.h"

typedef struct {
    /* What each may not share a register with, and what it is copied from or to. */
    rv_registers conflicts[RV_VIRTUAL_END], partners[RV_VIRTUAL_END];
    rv_registers unassigned, usable;
    rv_register chosen[RV_VIRTUAL_END];
} assignment;

static void note_write(assignment *a, const rv_instruction *instruction, rv_registers live)
{
    if (rv_is_move(instruction)) {
        live &= ~RV_BIT(instruction->rs1);
        a->partners[instruction->rd] |= RV_BIT(instruction->rs1);
        a->partners[instruction->rs1] |= RV_BIT(instruction->rd);
    }
    rv_registers written = rv_may_write(instruction);
    if (instruction->rd >= RV_REGISTER_COUNT) {
        a->unassigned |= written;
        a->conflicts[instruction->rd] |= live;
    }
    RV_EACH_REGISTER (reg, written ? live & ~RV_ALL_REGISTERS : 0)
        a->conflicts[reg] |= written;
}

static void sweep(assignment *a, const rv_draft *draft, rv_code *code)
{
    rv_flow flow = rv_find_flow(draft->site->arena, code, draft->site->flow.reserved);
    const rv_registers *live_out = rv_find_liveness(&flow);
    for (uint32_t n = 0; n < flow.count; n++) {
        rv_registers live = live_out[n];
        for (uint32_t i = flow.blocks[n].end; i-- > flow.blocks[n].first;) {
            rv_instruction *instruction = &code->items[i];
            if (!rv_is_needed(instruction, live))
                rv_delete(instruction);
            note_write(a, instruction, live);
            live = rv_live_before(instruction, live, flow.reserved);
        }
        assert(n || !(live & ~RV_ALL_REGISTERS));
    }
}

static rv_register most_constrained(const assignment *a)
{
    rv_register best = 0;
    int fewest = RV_VIRTUAL_END;
    RV_EACH_REGISTER (reg, a->unassigned) {
        rv_registers free = a->usable & ~a->conflicts[reg];
        int count = a->partners[reg] & RV_ALL_REGISTERS & ~a->conflicts[reg]
                        ? 0
                        : __builtin_popcountll(free);
        if (count < fewest) {
            fewest = count;
            best = (rv_register)reg;
        }
    }
    return best;
}

static rv_registers preferring(rv_registers set, rv_registers better)
{
    return set & better ? set & better : set;
}

/* A register that its neighbours cannot have anyway costs them nothing. */
static rv_registers least_wanted(const assignment *a, rv_register reg, rv_registers free)
{
    RV_EACH_REGISTER (other, a->conflicts[reg] & a->unassigned)
        free = preferring(free, a->conflicts[other]);
    return free;
}

static bool assign(assignment *a, rv_register reg, rv_registers named)
{
    rv_registers free = a->usable & ~a->conflicts[reg];
    free = least_wanted(a, reg, preferring(free, a->partners[reg]));
    free = preferring(preferring(free, RV_COMPRESSIBLE), named);
    if (!free)
        return false;
    a->chosen[reg] = (rv_register)__builtin_ctzll(free);
    RV_EACH_REGISTER (other, a->conflicts[reg] & a->unassigned)
        a->conflicts[other] |= RV_BIT(a->chosen[reg]);
    RV_EACH_REGISTER (other, a->partners[reg] & a->unassigned)
        a->partners[other] |= RV_BIT(a->chosen[reg]);
    return true;
}

bool rv_assign_registers(const rv_draft *draft, rv_code *code)
{
    const rv_function *function = draft->site->function;
    assignment a = {
        .usable = (RV_ARGUMENTS | RV_TEMPORARIES | draft->site->saved[draft->entrance->index]) &
                  ~(function->reserved | function->spared)};
    sweep(&a, draft, code);
    RV_EACH_REGISTER (reg, a.unassigned)
        RV_EACH_REGISTER (other, a.conflicts[reg] & a.unassigned)
            a.conflicts[other] |= RV_BIT(reg);
    for (unsigned reg = 0; reg < RV_REGISTER_COUNT; reg++)
        a.chosen[reg] = (rv_register)reg;
    while (a.unassigned) {
        rv_register reg = most_constrained(&a);
        a.unassigned &= ~RV_BIT(reg);
        if (!assign(&a, reg, function->written))
            return false;
    }
    for (rv_instruction *at = code->items; at < code->items + code->count; at++) {
        at->rd = a.chosen[at->rd];
        at->rs1 = a.chosen[at->rs1];
        at->rs2 = a.chosen[at->rs2];
        if (rv_is_move(at) && at->rd == at->rs1)
            rv_delete(at);
    }
    return true;
}
