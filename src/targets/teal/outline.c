#include "targets/teal/outline.h"

#include "base/bytes.h"
#include "targets/teal/paths.h"
#include "targets/teal/write.h"

/* Code that several subroutines reach is shown with the first of them. */
typedef struct {
    const teal_program *program;
    const uint32_t *places;
    /* By a block's first instruction: 1 + its function, or 0, and its place there. */
    uint32_t *functions, *blocks;
    ph_outline outline;
    /* The first instructions of the present function's blocks. */
    ph_words starts;
} outliner;

static void claim(outliner *o, uint32_t start)
{
    ph_context *context = o->program->context;
    if (start == o->program->code.count || o->functions[start])
        return;
    o->functions[start] = o->outline.count;
    o->blocks[start] = o->starts.count;
    PH_PUSH(context, o->starts, start);
}

static void add_successor(outliner *o, ph_outline_block *block, uint32_t start)
{
    claim(o, start);
    if (o->functions[start] == o->outline.count)
        PH_PUSH(o->program->context, block->successors, o->blocks[start]);
}

static const char *label_at(const teal_program *program, uint32_t at)
{
    const teal_instruction *instruction = &program->code.items[at];
    return instruction->op == TEAL_LABEL ? program->labels.items[instruction->label] : "";
}

static ph_outline_block outline_block(outliner *o, uint32_t at)
{
    const teal_program *program = o->program;
    ph_outline_block block = {.label = label_at(program, at)};
    ph_append_bytes(program->context, &block.code, "", 0);
    at += program->code.items[at].op == TEAL_LABEL;
    for (; at < program->code.count && program->code.items[at].op != TEAL_LABEL; at++) {
        const teal_instruction *instruction = &program->code.items[at];
        teal_append_instruction(program, &block.code, instruction);
        ph_append(program->context, &block.code, "\n");
        teal_targets targets =
            instruction->op == TEAL_CALLSUB ? (teal_targets){0} : teal_targets_of(instruction);
        for (uint32_t n = 0; n < targets.count; n++)
            add_successor(o, &block, o->places[targets.items[n]]);
        if (teal_has_trait(instruction->op, TEAL_TRAIT_ENDS))
            return block;
        if (targets.count) {
            at++;
            break;
        }
    }
    add_successor(o, &block, at);
    return block;
}

static void outline_function(outliner *o, const char *name, uint32_t entry)
{
    ph_context *context = o->program->context;
    if (entry == o->program->code.count || o->functions[entry])
        return;
    PH_PUSH(context, o->outline, (ph_outline_function){.name = name});
    o->starts.count = 0;
    claim(o, entry);
    for (uint32_t i = 0; i < o->starts.count; i++) {
        ph_outline_block block = outline_block(o, o->starts.items[i]);
        PH_PUSH(context, PH_LAST(o->outline).blocks, block);
    }
}

ph_outline teal_outline_of(const teal_program *program)
{
    const teal_code *code = &program->code;
    outliner o = {.program = program, .places = teal_place_labels(program, code)};
    o.functions = PH_NEW_ARRAY(program->arena, uint32_t, code->count + 1);
    o.blocks = PH_NEW_ARRAY(program->arena, uint32_t, code->count + 1);
    outline_function(&o, "main", 0);
    for (uint32_t i = 0; i < code->count; i++) {
        if (code->items[i].op == TEAL_CALLSUB)
            outline_function(&o, program->labels.items[code->items[i].label],
                             o.places[code->items[i].label]);
    }
    return o.outline;
}
