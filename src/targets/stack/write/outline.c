#include "targets/stack/write/outline.h"

#include "targets/stack/write/listing.h"

static bool starts_block(const sm_program *program, uint32_t at)
{
    const sm_instruction *instruction = &program->code.items[at];
    return at == 0 || sm_is_control(instruction - 1) ||
           (instruction->op == SM_MARK && instruction[-1].op != SM_MARK);
}

ph_outline sm_outline(const sm_program *program)
{
    ph_context *context = program->context;
    ph_outline_function function = {.name = "main"};
    ph_words block_of = {0};
    for (uint32_t at = 0; at < program->code.count; at++) {
        if (starts_block(program, at))
            PH_PUSH(context, function.blocks, (ph_outline_block){0});
        PH_PUSH(context, block_of, function.blocks.count - 1);
        ph_outline_block *block = &PH_LAST(function.blocks);
        sm_list_instruction(program, &block->code, &program->code.items[at]);
        PH_PUSH(context, block->positions, program->code.items[at].position);
    }
    for (uint32_t at = 0; at < block_of.count; at++) {
        const sm_instruction *instruction = &program->code.items[at];
        ph_words *successors = &function.blocks.items[block_of.items[at]].successors;
        if (sm_has_target(instruction))
            PH_PUSH(context, *successors, block_of.items[sm_target_of(program, instruction)]);
        if (sm_falls_through(instruction) && starts_block(program, at + 1))
            PH_PUSH(context, *successors, block_of.items[at] + 1);
    }
    PH_RELEASE(context, block_of);
    ph_outline outline = {0};
    PH_PUSH(context, outline, function);
    return outline;
}
