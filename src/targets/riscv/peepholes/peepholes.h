/* Rewrites within a block. None moves or removes a load or a store, writes a register that was not
 * written before, or changes what is live at the block's end. */
#ifndef PH_TARGETS_RISCV_PEEPHOLES_PEEPHOLES_H
#define PH_TARGETS_RISCV_PEEPHOLES_PEEPHOLES_H

#include "ir/value.h"
#include "targets/riscv/analysis/flow.h"
#include "targets/riscv/passes.h"

/* How many instructions a rewrite looks past. */
enum { RV_FARTHEST_LOOK = 24 };

typedef struct {
    rv_optimizer *optimizer;
    const rv_function *function;
    rv_flow flow;
    const rv_registers *live_out;
} rv_peepholes;

typedef bool rv_peephole(const rv_peepholes *work);

rv_peephole rv_simplify, rv_drop_unread_extensions, rv_propagate_copies, rv_remove_dead_code;

/* Whether the register may be read, before it is written, from place `i` of block `n` on. */
bool rv_may_be_read(const rv_peepholes *work, uint32_t n, uint32_t i, rv_register reg);

/* The values that an instruction could read. */
typedef struct {
    struct {
        ph_value *value;
        rv_register reg;
    } items[4];
    uint32_t count;
} rv_holders;

/* Finds one machine instruction for a value. The caller sets its `rd`. */
bool rv_select(const ph_value *value, const rv_holders *holders, unsigned extensions,
               rv_instruction *out);

#endif
