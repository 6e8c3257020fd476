#include "targets/riscv/write/outline.h"

#include "targets/riscv/analysis/flow.h"
#include "targets/riscv/write/print.h"

static const char *name_of(rv_program *program, const rv_symbol *symbol)
{
    ph_text name = {0};
    rv_print_label(program->context, &name, symbol);
    return name.items;
}

static ph_outline_block outline_block(rv_program *program, const rv_flow *flow,
                                      const rv_block *block)
{
    ph_context *context = program->context;
    ph_outline_block shown = {.label = ""};
    rv_print(context, &shown.code, "");
    for (uint32_t i = block->first; i < block->end; i++) {
        if (flow->code[i].op == RV_LABEL) {
            shown.label = name_of(program, flow->code[i].target);
            continue;
        }
        rv_print_instruction(program, &shown.code, &flow->code[i]);
        rv_print(context, &shown.code, "\n");
        PH_PUSH(context, shown.positions, flow->code[i].start);
    }
    for (int side = 0; side < 2; side++)
        if (block->successors[side] != RV_NO_BLOCK)
            PH_PUSH(context, shown.successors, block->successors[side]);
    return shown;
}

ph_outline rv_outline_of(rv_program *program)
{
    ph_context *context = program->context;
    ph_outline all = {0};
    for (uint32_t f = 0; f < program->functions.count && !program->obstacle; f++) {
        const rv_function *function = program->functions.items[f];
        if (function->obstacle)
            continue;
        rv_flow flow = rv_find_flow(&program->arena, &function->code, 0);
        ph_outline_function shown = {.name = name_of(program, function->name)};
        for (uint32_t n = 0; n < flow.count; n++)
            PH_PUSH(context, shown.blocks, outline_block(program, &flow, &flow.blocks[n]));
        PH_PUSH(context, all, shown);
    }
    return all;
}
