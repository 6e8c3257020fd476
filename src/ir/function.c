#include "ir/function.h"

#include <assert.h>

ph_function *ph_new_function(ph_module *module, const ph_type *return_type)
{
    ph_function *function = PH_NEW(&module->arena, ph_function);
    function->module = module;
    function->arena = function->block_arena = ph_arena_create(module->context);
    function->return_type = return_type;
    function->value_limit = 1;
    function->index = module->functions.count;
    function->origin = PH_NO_POSITION;
    PH_PUSH(module->context, module->functions, function);
    return function;
}

void ph_remove_function(ph_function *function)
{
    ph_context *context = function->module->context;
    ph_arena_release(&function->arena);
    ph_arena_release(&function->block_arena);
    PH_RELEASE(context, function->blocks);
    PH_RELEASE(context, function->tree_order);
    PH_RELEASE(context, function->predecessor_pool);
    function->entry = NULL;
    function->parameters = NULL;
    function->parameter_count = 0;
    function->is_removed = true;
}

ph_block *ph_new_block(ph_function *function)
{
    ph_block *block = PH_NEW(&function->block_arena, ph_block);
    block->origin = block->header.origin = PH_NO_POSITION;
    block->index = function->block_limit++;
    PH_PUSH(function->module->context, function->blocks, block);
    function->valid &= ~(unsigned)PH_CONTROL_FLOW;
    return block;
}

ph_value *ph_new_value(ph_function *function, ph_op op, const ph_type *type,
                       ph_value *const *operands, uint32_t count)
{
    /* The operands follow the instruction, in the same cache lines. */
    size_t slots = op == PH_OP_PHI ? 2 * (size_t)count : count;
    ph_value *value =
        ph_arena_allocate(&function->arena, sizeof(ph_value) + slots * sizeof(ph_value *), 1);
    *value = (ph_value){.op = (uint8_t)op,
                        .type = type,
                        .operands = (ph_value **)(value + 1),
                        .count = count,
                        .index = function->value_limit++,
                        .origin = PH_NO_POSITION};
    for (uint32_t i = 0; operands && i < count; i++) {
        value->operands[i] = operands[i];
        operands[i]->uses++;
    }
    return value;
}

ph_value *ph_new_phi(ph_function *function, ph_block *block, const ph_type *type, uint32_t count)
{
    ph_value *phi = ph_new_value(function, PH_OP_PHI, type, NULL, count);
    phi->location = block->first ? block->first->location : NULL;
    ph_prepend_value(block, phi);
    return phi;
}

ph_value *ph_new_variable(ph_function *function, const ph_type *pointee)
{
    const ph_type *pointer = ph_local_pointer_type(function->module, pointee);
    ph_value *variable = ph_new_value(function, PH_OP_VARIABLE, pointer, NULL, 0);
    variable->memory = PH_MEMORY_PRIVATE;
    ph_prepend_value(function->entry, variable);
    return variable;
}

ph_value *ph_emit_before(ph_function *function, ph_value *place, ph_op op, const ph_type *type,
                         ph_value *const *operands, uint32_t count)
{
    ph_value *value = ph_new_value(function, op, type, operands, count);
    value->location = place->location;
    ph_insert_before(place, value);
    return value;
}

static void link_between(ph_block *block, ph_value *previous, ph_value *value, ph_value *next)
{
    value->block = block;
    value->previous = previous;
    value->next = next;
    *(previous ? &previous->next : &block->first) = value;
    *(next ? &next->previous : &block->last) = value;
}

void ph_append_value(ph_block *block, ph_value *value)
{
    link_between(block, block->last, value, NULL);
}

void ph_prepend_value(ph_block *block, ph_value *value)
{
    link_between(block, NULL, value, block->first);
}

void ph_insert_before(ph_value *place, ph_value *value)
{
    link_between(place->block, place->previous, value, place);
}

void ph_unlink(ph_value *value)
{
    ph_block *block = value->block;
    *(value->previous ? &value->previous->next : &block->first) = value->next;
    *(value->next ? &value->next->previous : &block->last) = value->previous;
    value->block = NULL;
}

void ph_rewrite(ph_function *function, ph_value *value, ph_op op, ph_value *const *operands,
                uint32_t count)
{
    assert(op != PH_OP_PHI);
    for (uint32_t i = 0; i < count; i++)
        operands[i]->uses++;
    for (uint32_t i = 0; i < value->count; i++)
        value->operands[i]->uses--;

    if (count > value->count)
        value->operands = PH_COPY_ARRAY(&function->arena, ph_value *, operands, count);
    else if (count)
        memmove(value->operands, operands, count * sizeof(ph_value *));
    value->op = (uint8_t)op;
    value->count = count;
    value->detail = NULL;
    value->is_settled = false;
}

void ph_replace(ph_function *function, ph_value *value, ph_value *replacement)
{
    assert(value != replacement && ph_same_shape(value->type, replacement->type));
    if (value->block)
        ph_unlink(value);
    replacement->uses += value->uses;
    for (uint32_t i = 0; i < value->count; i++)
        value->operands[i]->uses--;
    value->op = PH_OP_FORWARD;
    value->count = 0;
    value->replacement = replacement;
    function->has_forwards = true;
}

void ph_resolve_all(ph_function *function)
{
    if (!function->has_forwards)
        return;
    PH_EACH_BLOCK (block, function)
        PH_EACH_VALUE (value, block)
            ph_resolve_operands(value);
    function->has_forwards = false;
}

void ph_resolve_phis(ph_function *function)
{
    PH_EACH_BLOCK (block, function)
        PH_EACH_PHI (phi, block)
            ph_resolve_operands(phi);
    function->has_forwards = false;
}

ph_value *ph_first_after_phis(const ph_block *block)
{
    ph_value *value = block->first;
    while (value && value->op == PH_OP_PHI)
        value = value->next;
    return value;
}

ph_block *ph_selected_successor(const ph_block *block, const ph_value *constant)
{
    const ph_value *end = block->last;
    if (end->op == PH_OP_BRANCH)
        return block->successors[!constant->lanes[0]];
    for (uint32_t i = 1; i < end->count; i++)
        if (end->operands[i] == constant)
            return block->successors[i];
    return block->successors[0];
}
