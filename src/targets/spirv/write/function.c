#include "ir/constant.h"
#include "targets/spirv/lower/lower.h"
#include "targets/spirv/write/write.h"

static uint32_t label_of(const spv_writer *w, const ph_block *block)
{
    return w->blocks[block->index].label;
}

static void write_phi(spv_writer *w, const ph_value *phi)
{
    const ph_block *block = phi->block;
    ph_words *out = &w->code;
    uint32_t start = spv_begin(w, out, SpvOpPhi);
    spv_put(w, out, spv_type_id(w, phi->type));
    spv_put(w, out, spv_result_id(w, phi));
    for (uint32_t i = 0; i < phi->count; i++) {
        spv_put(w, out, spv_operand_id(w, phi, i));
        spv_put(w, out, label_of(w, block->predecessors[i]));
    }
    for (const spv_dead_block *dead = w->blocks[block->index].dead_predecessors; dead;
         dead = dead->next_to_same_block) {
        spv_put(w, out, spv_constant_id(w, ph_undef(w->module, phi->type), phi->type));
        spv_put(w, out, dead->label);
    }
    spv_end(w, out, start);
}

static void write_merge(spv_writer *w, const ph_block *block)
{
    const ph_header *header = &block->header;
    const spv_block_plan *plan = &w->blocks[block->index];
    ph_words *out = &w->code;
    bool is_loop = header->kind == PH_LOOP;
    uint32_t opcode = is_loop ? SpvOpLoopMerge : SpvOpSelectionMerge;
    uint32_t start = spv_begin(w, out, opcode);
    spv_put(w, out, header->merge ? label_of(w, header->merge) : plan->dead_merge->label);
    if (is_loop)
        spv_put(w, out,
                ph_repeats(block) ? label_of(w, header->continue_target)
                                  : plan->dead_continue->label);

    const uint32_t *original =
        header->origin == PH_NO_POSITION ? NULL : spv_at_position(w->binary, header->origin);
    uint32_t control = out->count - start;
    if (original && spv_opcode(original) == opcode)
        ph_append_words(w->context, out, original + control, spv_length(original) - control);
    else
        spv_put(w, out, 0);
    spv_end(w, out, start);
}

static void write_switch(spv_writer *w, const ph_block *block)
{
    const ph_value *end = block->last;
    ph_words *out = &w->code;
    if (end->op == PH_OP_JUMP) {
        uint32_t zero = spv_uint_id(w, 0);
        SPV_EMIT(w, out, SpvOpSwitch, zero, label_of(w, block->successors[0]));
        return;
    }
    /* The cases of a narrow selector are extended by its sign, so that must be known. */
    ph_value *selector = end->operands[0];
    bool is_constant = ph_is_constant(selector) || selector->op == PH_OP_UNDEF;
    uint32_t start = spv_begin(w, out, SpvOpSwitch);
    spv_put(w, out,
            is_constant ? spv_constant_id(w, selector, selector->type) : spv_operand_id(w, end, 0));
    for (uint32_t i = 0; i < block->successor_count; i++) {
        if (i)
            spv_put_number(w, out, end->operands[i]->lanes[0], selector->type);
        spv_put(w, out, label_of(w, block->successors[i]));
    }
    spv_end(w, out, start);
}

static void write_terminator(spv_writer *w, const ph_block *block)
{
    const ph_value *end = block->last;
    ph_words *out = &w->code;
    if (end->location)
        spv_write_location(w, end->location);
    if (block->header.kind != PH_PLAIN)
        write_merge(w, block);

    if (end->op == PH_OP_SWITCH || block->header.kind == PH_SWITCH) {
        write_switch(w, block);
    } else if (end->op == PH_OP_JUMP) {
        SPV_EMIT(w, out, SpvOpBranch, label_of(w, block->successors[0]));
    } else if (end->op == PH_OP_BRANCH) {
        uint32_t start = spv_begin(w, out, SpvOpBranchConditional);
        spv_put(w, out, spv_operand_id(w, end, 0));
        spv_put(w, out, label_of(w, block->successors[0]));
        spv_put(w, out, label_of(w, block->successors[1]));
        ph_append_words(w->context, out, end->detail, end->detail ? 2 : 0);
        spv_end(w, out, start);
    } else {
        spv_write_instruction(w, end);
    }
}

static void write_prologue(spv_writer *w, const ph_block *entry)
{
    PH_EACH_VALUE (value, entry)
        if (value->op == PH_OP_VARIABLE)
            spv_write_instruction(w, value);
    const uint32_t *definition = w->program->facts[w->function->index].debug_definition;
    if (definition) {
        spv_use_mentions(w, definition);
        spv_copy(w, &w->code, definition);
    }
}

static void write_block(spv_writer *w, const ph_block *block)
{
    SPV_EMIT(w, &w->code, SpvOpLabel, label_of(w, block));
    w->line = (spv_line){0};
    w->place = (ph_location){0};
    if (block == w->function->entry)
        write_prologue(w, block);

    const ph_location *written = NULL;
    for (const ph_value *value = block->first; value->next; value = value->next) {
        ph_prefetch_near(value, 1);
        if (value->op == PH_OP_PHI) {
            write_phi(w, value);
        } else if (value->op != PH_OP_VARIABLE) {
            if (value->location != written)
                spv_write_location(w, written = value->location);
            if (ph_op_is(value->op, PH_TRAIT_ANNOTATION))
                spv_write_annotation(w, value);
            else
                spv_write_instruction(w, value);
        }
    }
    write_terminator(w, block);
}

static void write_dead_block(spv_writer *w, const spv_dead_block *dead)
{
    if (!dead)
        return;
    SPV_EMIT(w, &w->code, SpvOpLabel, dead->label);
    if (dead->target)
        SPV_EMIT(w, &w->code, SpvOpBranch, dead->target);
    else
        SPV_EMIT(w, &w->code, SpvOpUnreachable);
}

static void write_blocks(spv_writer *w)
{
    const ph_blocks *blocks = &w->function->blocks;
    const ph_block **open = PH_RAW_ARRAY(&w->module->scratch, const ph_block *, blocks->count);
    uint32_t depth = 0;
    for (uint32_t i = 0; i <= blocks->count; i++) {
        const ph_block *block = i < blocks->count ? blocks->items[i] : NULL;
        /* A construct's dead blocks follow its last live one. */
        for (; depth && (!block || open[depth - 1]->nesting >= block->nesting); depth--) {
            write_dead_block(w, w->blocks[open[depth - 1]->index].dead_continue);
            write_dead_block(w, w->blocks[open[depth - 1]->index].dead_merge);
        }
        if (!block)
            break;
        write_block(w, block);
        if (block->header.kind != PH_PLAIN)
            open[depth++] = block;
    }
}

void spv_write_function(spv_writer *w, ph_function *function)
{
    spv_lower(w->program, function);
    ph_arena_mark mark = ph_arena_save(&w->module->scratch);
    w->function = function;
    w->value_ids = PH_NEW_ARRAY(&w->module->scratch, uint32_t, function->value_limit);
    spv_plan_blocks(w);

    const uint32_t *declaration = spv_at_position(w->binary, function->origin);
    uint32_t signature = function->has_new_parameters ? spv_function_type_id(w, function)
                                                      : spv_use(w, declaration[4]);
    SPV_EMIT(w, &w->code, SpvOpFunction, spv_use(w, declaration[1]), spv_use(w, declaration[2]),
             declaration[3], signature);
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        const ph_value *parameter = function->parameters[i];
        uint32_t type = spv_type_id(w, parameter->type);
        SPV_EMIT(w, &w->code, SpvOpFunctionParameter, type, spv_result_id(w, parameter));
    }
    write_blocks(w);
    SPV_EMIT(w, &w->code, SpvOpFunctionEnd);
    w->function = NULL;
    ph_arena_restore(&w->module->scratch, mark);
}
