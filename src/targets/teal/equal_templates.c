#include "targets/teal/equal_templates.h"

#include "targets/teal/assemble/assemble.h"

static uint32_t size_of(const teal_program *program, teal_code code)
{
    teal_program variant = *program;
    variant.code = code;
    return teal_measure(&variant);
}

static bool is_pooled_template(const teal_instruction *instruction, teal_type type)
{
    return instruction->op == teal_constant_ops_of[type].pseudo &&
           instruction->constant->template_name;
}

/* Elsewhere a template already counts as its default. */
static uint32_t size_with_defaults(teal_program *program, teal_code code, teal_type type)
{
    const teal_constant *blank =
        type == TEAL_UINT ? teal_uint(program, 0) : teal_bytes(program, NULL, 0);
    code.items = PH_COPY_ARRAY(program->arena, teal_instruction, code.items, code.count);
    for (uint32_t i = 0; i < code.count; i++) {
        if (is_pooled_template(&code.items[i], type))
            code.items[i].constant = blank;
    }
    return size_of(program, code);
}

static bool has_pooled_template(const teal_code *code, teal_type type)
{
    for (uint32_t i = 0; i < code->count; i++) {
        if (is_pooled_template(&code->items[i], type))
            return true;
    }
    return false;
}

/* The assembler's block costs what one at the start does, but split pushes would cost more. */
static bool can_unpool_for_free(const teal_code *code, teal_type type)
{
    bool starts_with_block = false;
    for (uint32_t i = 0; i < code->count; i++) {
        starts_with_block |= i < 2 && code->items[i].op == teal_constant_ops_of[type].block &&
                             teal_opcodes[code->items[0].op].writes == TEAL_STATE_POOLS;
        if (code->items[i].op == teal_constant_ops_of[type].push_many)
            return false;
    }
    return starts_with_block;
}

void teal_allow_for_equal_templates(teal_program *program, const teal_code *source)
{
    for (teal_type type = TEAL_UINT; type <= TEAL_BYTES; type++) {
        if (!has_pooled_template(source, type) || !can_unpool_for_free(&program->code, type))
            continue;
        teal_code written = program->code;
        uint32_t limit = size_with_defaults(program, *source, type);
        if (size_with_defaults(program, written, type) <= limit ||
            !teal_unpool_constants(program, type))
            continue;
        if (size_with_defaults(program, program->code, type) > limit ||
            teal_measure(program) > size_of(program, *source))
            program->code = written;
    }
}
