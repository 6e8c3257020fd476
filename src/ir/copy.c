#include "ir/copy.h"

#include "ir/cfg_edit.h"

/* Deeper chains of inlined calls are cut short in the debug information. */
enum { DEEPEST_CALL_CHAIN = 64 };

ph_copier ph_start_copying(const ph_function *from, ph_function *into)
{
    ph_arena *scratch = &into->module->scratch;
    return (ph_copier){.into = into,
                       .values = PH_NEW_ARRAY(scratch, ph_value *, from->value_limit),
                       .blocks = PH_NEW_ARRAY(scratch, ph_block *, from->block_limit),
                       .value_limit = from->value_limit};
}

static const ph_location *inlined_at(ph_module *module, const ph_location *location,
                                     const ph_location *call_site, unsigned depth)
{
    if (!location || depth == DEEPEST_CALL_CHAIN)
        return call_site;
    ph_location inlined = *location;
    if (location->scope && call_site->scope)
        inlined.inlined_at = inlined_at(module, location->inlined_at, call_site, depth + 1);
    return ph_intern_location(module, inlined);
}

static const ph_location *copy_location(ph_copier *copier, const ph_location *location)
{
    if (!copier->call_site)
        return location;
    if (location != copier->last_original || !copier->last_inlined) {
        copier->last_original = location;
        copier->last_inlined = inlined_at(copier->into->module, location, copier->call_site, 0);
    }
    return copier->last_inlined;
}

static ph_value *copy_without_operands(ph_function *function, const ph_value *value)
{
    ph_value *copy = ph_new_value(function, value->op, value->type, NULL, value->count);
    copy->memory = value->memory;
    copy->flags = value->flags;
    copy->detail = value->detail;
    copy->origin = value->origin;
    copy->location = value->location;
    return copy;
}

ph_value *ph_duplicate(ph_function *function, const ph_value *value)
{
    ph_value *copy = copy_without_operands(function, value);
    for (uint32_t i = 0; i < value->count; i++)
        copy->operands[i] = value->operands[i];
    return copy;
}

ph_value *ph_copy_value(ph_copier *copier, const ph_value *value)
{
    ph_value *copy = copy_without_operands(copier->into, value);
    copy->location = copy_location(copier, value->location);
    copy->is_settled = value->is_settled;
    for (uint32_t i = 0; value->op != PH_OP_PHI && i < value->count; i++) {
        ph_op original = value->operands[i]->op;
        copy->operands[i] = ph_copy_of(copier, value->operands[i]);
        /* These are what a caller puts other values in place of. */
        if (!copier->is_verbatim &&
            (original == PH_OP_PARAMETER || original == PH_OP_PHI || original == PH_OP_FORWARD))
            copy->is_settled = false;
    }
    copier->values[value->index] = copy;
    return copy;
}

static ph_block *copy_of_block(const ph_copier *copier, ph_block *block)
{
    return block && copier->blocks[block->index] ? copier->blocks[block->index] : block;
}

static void link_copy(ph_copier *copier, const ph_block *block)
{
    ph_block *copy = copier->blocks[block->index];
    copy->origin = block->origin;
    copy->header = block->header;
    copy->header.merge = copy_of_block(copier, block->header.merge);
    copy->header.continue_target = copy_of_block(copier, block->header.continue_target);
    ph_set_successors(copier->into, copy, block->successors, block->successor_count);
    for (uint32_t i = 0; i < copy->successor_count; i++)
        copy->successors[i] = copy_of_block(copier, copy->successors[i]);

    PH_EACH_PHI (phi, block) {
        ph_value *phi_copy = copier->values[phi->index];
        if (phi_copy->block != copy)
            continue;
        for (uint32_t i = 0; i < 2 * phi->count; i++)
            phi_copy->operands[i] = ph_copy_of(copier, phi->operands[i]);
    }
}

void ph_copy_blocks(ph_copier *copier, ph_block *const *blocks, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        ph_block *copy = copier->blocks[blocks[i]->index] = ph_new_block(copier->into);
        PH_EACH_VALUE (value, blocks[i])
            if (!copier->values[value->index])
                ph_append_value(copy, ph_copy_value(copier, value));
    }
    for (uint32_t i = 0; i < count; i++)
        link_copy(copier, blocks[i]);
}

void ph_compact(ph_function *function)
{
    ph_module *module = function->module;
    ph_arena_mark mark = ph_arena_save(&module->scratch);
    ph_copier copier = ph_start_copying(function, function);
    copier.is_verbatim = true;
    ph_function old = *function;
    function->arena = function->block_arena = ph_arena_create(module->context);
    function->blocks = (ph_blocks){0};
    function->value_limit = 1;
    function->block_limit = function->valid = 0;

    function->parameters = PH_RAW_ARRAY(&function->arena, ph_value *, old.parameter_count);
    for (uint32_t i = 0; i < old.parameter_count; i++)
        function->parameters[i] = ph_copy_value(&copier, old.parameters[i]);
    ph_copy_blocks(&copier, old.blocks.items, old.blocks.count);
    function->entry = function->blocks.items[0];

    PH_RELEASE(module->context, old.blocks);
    ph_arena_release(&old.arena);
    ph_arena_release(&old.block_arena);
    ph_arena_restore(&module->scratch, mark);
}
