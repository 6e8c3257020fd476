/* A function in SSA form. A join gets a phi where the values that reach it differ, and a loop's
 * header one for each live register that the loop writes. */
#include "ir/analysis.h"
#include "ir/constant.h"
#include "targets/riscv/analysis/lift.h"

typedef struct {
    rv_lifted lifted;
    rv_lifter lifter;
    const rv_flow *flow;
    const rv_registers *live_in;
    /* Others may be live too, but no instruction asks for their values. */
    rv_registers named;
} lifting;

static bool branches_if_false(const rv_instruction *last)
{
    return last && rv_shape_of(last) == RV_SHAPE_BRANCH && (last->op - RV_BEQ) % 2;
}

static void link_block(lifting *l, uint32_t n)
{
    ph_function *function = l->lifted.function;
    const rv_block *source = &l->flow->blocks[n];
    ph_block *block = l->lifted.blocks[n];
    bool is_swapped = branches_if_false(rv_terminator(l->flow, source));
    block->origin = n;
    block->successors = block->few_successors;
    for (int side = 0; side < 2; side++)
        if (source->successors[side ^ is_swapped] != RV_NO_BLOCK)
            block->successors[block->successor_count++] =
                l->lifted.blocks[source->successors[side ^ is_swapped]];
    static const ph_op terminators[] = {PH_OP_RETURN, PH_OP_JUMP, PH_OP_BRANCH};
    ph_value *unknown = ph_undef(function->module, function->module->bool_type);
    ph_append_value(block, ph_new_value(function, terminators[block->successor_count],
                                        function->module->void_type, &unknown,
                                        block->successor_count == 2));
}

static void build_graph(lifting *l)
{
    ph_function *function = l->lifted.function;
    for (uint32_t n = 0; n < l->flow->count; n++)
        l->lifted.blocks[n] = ph_new_block(function);
    for (uint32_t n = 0; n < l->flow->count; n++)
        link_block(l, n);
    function->entry = l->lifted.blocks[0];
    ph_require(function, PH_DOMINATORS);
    memset(l->lifted.blocks, 0, l->flow->count * sizeof(ph_block *));
    PH_EACH_BLOCK (block, function)
        l->lifted.blocks[block->origin] = block;
}

static rv_registers changed_by(const rv_flow *flow, const rv_instruction *instruction)
{
    bool is_call = rv_shape_of(instruction) == RV_SHAPE_CALL;
    return rv_may_write(instruction) | (is_call ? flow->reserved & ~RV_SPECIAL : 0);
}

static void find_what_loops_write(lifting *l)
{
    const ph_loop_forest *forest = &l->lifted.forest;
    rv_registers *written = PH_NEW_ARRAY(l->flow->arena, rv_registers, forest->loop_count);
    PH_EACH_BLOCK (block, l->lifted.function) {
        const ph_loop *loop = ph_loop_of(forest, block);
        const rv_block *source = &l->flow->blocks[block->origin];
        for (uint32_t i = source->first; loop && i < source->end; i++)
            written[loop->index] |= changed_by(l->flow, &l->flow->code[i]);
    }
    for (uint32_t i = forest->loop_count; i--;)
        if (forest->loops[i]->parent)
            written[forest->loops[i]->parent->index] |= written[i];
    l->lifted.written = written;
}

/* What may be different on an edge from a block that has not been lifted yet. */
static rv_registers changed_by_later_edges(const lifting *l, const ph_block *block)
{
    rv_registers changed = 0;
    for (uint32_t n = 0; n < block->predecessor_count; n++) {
        const ph_block *from = block->predecessors[n];
        if (from->index >= block->index)
            changed |= ph_dominates(block, from)
                           ? l->lifted.written[ph_loop_of(&l->lifted.forest, block)->index]
                           : RV_ALL_REGISTERS;
    }
    return changed;
}

/* Until its operands are filled in, a phi's origin is its register. */
static void enter_block(lifting *l, ph_block *block)
{
    rv_values *values = &l->lifter.values;
    *values = (rv_values){0};
    if (!block->predecessor_count)
        return;
    rv_registers changed = changed_by_later_edges(l, block);
    RV_EACH_REGISTER (reg, l->live_in[block->origin] & l->named) {
        ph_value *value = l->lifted.at_end[block->predecessors[0]->index].of[reg];
        bool differs = changed >> reg & 1;
        for (uint32_t n = 1;
             n < block->predecessor_count && block->predecessors[n]->index < block->index; n++)
            differs |= l->lifted.at_end[block->predecessors[n]->index].of[reg] != value;
        if (differs) {
            value =
                ph_new_phi(l->lifted.function, block, l->lifter.whole, block->predecessor_count);
            value->origin = (ph_position)reg;
        }
        values->of[reg] = value;
    }
}

static void lift_instruction(lifting *l, uint32_t i)
{
    const rv_instruction *instruction = &l->flow->code[i];
    rv_lifter *lifter = &l->lifter;
    if (rv_is_plain_access(instruction))
        l->lifted.bases[i] = rv_value_in(lifter, instruction->rs1);
    if (rv_shape_of(instruction) == RV_SHAPE_CALL) {
        RV_EACH_REGISTER (reg, changed_by(l->flow, instruction))
            lifter->values.of[reg] = NULL;
    } else if (instruction->rd != RV_ZERO) {
        ph_value *result = rv_lift_result(lifter, instruction);
        if (result->index && !rv_is_move(instruction))
            result->origin = i;
        lifter->values.of[instruction->rd] = l->lifted.results[i] = result;
    }
}

static void lift_block(lifting *l, ph_block *block)
{
    const rv_block *source = &l->flow->blocks[block->origin];
    ph_value *terminator = block->last;
    ph_unlink(terminator);
    l->lifter.block = block;
    enter_block(l, block);
    for (uint32_t i = source->first; i < source->end; i++)
        lift_instruction(l, i);
    const rv_instruction *last = rv_terminator(l->flow, source);
    if (last && rv_shape_of(last) == RV_SHAPE_BRANCH && block->successor_count == 2)
        terminator->operands[0] = rv_lift_comparison(&l->lifter, last);

    /* Otherwise a loop could seem to define a value that it only reads. */
    rv_registers live = 0;
    for (uint32_t n = 0; n < block->successor_count; n++)
        live |= l->live_in[block->successors[n]->origin];
    RV_EACH_REGISTER (reg, live & l->named)
        rv_value_in(&l->lifter, (rv_register)reg);
    l->lifted.at_end[block->index] = l->lifter.values;
    ph_append_value(block, terminator);
}

static void fill_phis(lifting *l)
{
    PH_EACH_BLOCK (block, l->lifted.function)
        PH_EACH_PHI (phi, block) {
            for (uint32_t n = 0; n < phi->count; n++) {
                phi->operands[n] = l->lifted.at_end[block->predecessors[n]->index].of[phi->origin];
                phi->operands[phi->count + n] = block->predecessors[n]->last;
            }
            phi->origin = PH_NO_POSITION;
        }
}

rv_lifted rv_lift(ph_module *module, const rv_flow *flow, const rv_registers *live_in)
{
    uint32_t length = 0;
    for (uint32_t n = 0; n < flow->count; n++)
        length += flow->blocks[n].end - flow->blocks[n].first;
    ph_function *function = ph_new_function(module, module->void_type);
    lifting l = {.lifted = {.function = function,
                            .blocks = PH_RAW_ARRAY(flow->arena, ph_block *, flow->count),
                            .results = PH_NEW_ARRAY(flow->arena, ph_value *, length),
                            .bases = PH_NEW_ARRAY(flow->arena, ph_value *, length)},
                 .lifter = rv_start_lifting(function),
                 .flow = flow,
                 .live_in = live_in};
    for (uint32_t i = 0; i < length; i++)
        l.named |=
            (RV_BIT(flow->code[i].rs1) | RV_BIT(flow->code[i].rs2) | RV_BIT(flow->code[i].rd)) &
            ~RV_BIT(RV_ZERO);
    build_graph(&l);
    l.lifted.forest = ph_find_loops(function, flow->arena);
    l.lifted.at_end = PH_RAW_ARRAY(flow->arena, rv_values, function->blocks.count);
    find_what_loops_write(&l);
    PH_EACH_BLOCK (block, function)
        lift_block(&l, block);
    fill_phis(&l);
    return l.lifted;
}
