/* The blocks of some code, and problems about sets of registers on them. */
#ifndef PH_TARGETS_RISCV_ANALYSIS_FLOW_H
#define PH_TARGETS_RISCV_ANALYSIS_FLOW_H

#include "targets/riscv/program.h"

#define RV_NO_BLOCK UINT32_MAX

enum { RV_TAKEN, RV_NEXT };

typedef struct {
    /* Its labels and instructions are `first` to `end - 1` of the code. */
    uint32_t first, end;
    /* By RV_TAKEN and RV_NEXT. A jump is taken. */
    uint32_t successors[2];
    uint32_t *predecessors, predecessor_count;
    /* The code ends here, with no telling what comes next. */
    bool runs_off_end;
} rv_block;

/* Block 0 is the entry, and has no label. After the blocks of the code comes a chain of empty ones,
 * through which an indirect jump reaches each label that is in a table. */
typedef struct {
    ph_arena *arena;
    rv_instruction *code;
    rv_block *blocks;
    uint32_t count;
    /* Live everywhere. */
    rv_registers reserved;
} rv_flow;

/* Sets each label's `place` to its block. */
rv_flow rv_find_flow(ph_arena *arena, const rv_code *code, rv_registers reserved);

/* Every loop has such a branch. It overwrites each label's `place`. */
bool rv_has_backward_branch(const rv_code *code);

/* Null if the block does not end in a branch, a jump or an exit. */
static inline rv_instruction *rv_terminator(const rv_flow *flow, const rv_block *block)
{
    if (block->end == block->first)
        return NULL;
    rv_instruction *last = &flow->code[block->end - 1];
    return rv_ends_block(last) ? last : NULL;
}

/* Takes a set past one instruction. More in must never give less out. */
typedef uint64_t rv_transfer(const rv_instruction *instruction, uint64_t set,
                             rv_registers reserved);

/* The least sets that hold along all paths: at the start of each block, and at its end. */
uint64_t *rv_solve_forward(const rv_flow *flow, rv_transfer *transfer, uint64_t at_entry);
uint64_t *rv_solve_backward(const rv_flow *flow, rv_transfer *transfer, uint64_t off_end);

/* Whether an instruction matters, given what is live after it. */
static inline bool rv_is_needed(const rv_instruction *instruction, rv_registers live)
{
    return !rv_is_pure(instruction) || live & RV_BIT(instruction->rd);
}

/* What only feeds instructions that do not matter is not live. */
static inline rv_registers rv_live_before(const rv_instruction *instruction, rv_registers live,
                                          rv_registers reserved)
{
    if (!rv_is_needed(instruction, live))
        return live;
    return (live & ~rv_kills(instruction)) | rv_reads(instruction) | reserved;
}

/* What is live at the end of each block. */
rv_registers *rv_find_liveness(const rv_flow *flow);
rv_registers *rv_find_live_in(const rv_flow *flow, const rv_registers *live_out);

#endif
