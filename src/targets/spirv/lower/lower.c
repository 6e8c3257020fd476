#include "targets/spirv/lower/lower.h"

#include "ir/analysis.h"
#include "ir/cfg_edit.h"
#include "ir/copy.h"
#include "ir/memory.h"
#include "passes/value_table.h"

enum { DEEPEST_IMAGE_CHAIN = 4 };

static bool is_image_handle(const ph_value *value)
{
    return (value->flags & PH_BLOCK_BOUND) && value->type->unmergeable && ph_is_repeatable(value);
}

/* Image handles must be made in the block that uses them. `copies` has the latest copy of each. */
static void bring_handles_to(ph_function *function, ph_value *user, ph_value **copies,
                             uint32_t limit, unsigned depth)
{
    for (uint32_t i = 0; i < user->count; i++) {
        ph_value *handle = user->operands[i];
        if (!handle->block || handle->block == user->block || handle->index >= limit ||
            !is_image_handle(handle))
            continue;
        ph_value **copy = &copies[handle->index];
        if (!*copy || (*copy)->block != user->block) {
            *copy = ph_duplicate(function, handle);
            (*copy)->location = user->location;
            ph_insert_before(user, *copy);
            for (uint32_t n = 0; n < handle->count; n++)
                handle->operands[n]->uses++;
            if (depth < DEEPEST_IMAGE_CHAIN)
                bring_handles_to(function, *copy, copies, limit, depth + 1);
        }
        handle->uses--;
        (*copy)->uses++;
        user->operands[i] = *copy;
    }
}

static void remove_unused_handles(ph_function *function)
{
    for (uint32_t i = function->blocks.count; i--;) {
        PH_EACH_VALUE_REVERSE (value, function->blocks.items[i]) {
            if (value->uses || !is_image_handle(value))
                continue;
            for (uint32_t n = 0; n < value->count; n++)
                value->operands[n]->uses--;
            ph_unlink(value);
        }
    }
}

/* Before SPIR-V 1.4, a select of vectors needs a condition for each lane. */
static void spread_condition(ph_function *function, ph_value *choose, ph_value_table *spreads)
{
    ph_module *module = function->module;
    uint32_t lanes = choose->type->lanes;
    ph_value *parts[PH_MAX_LANES];
    for (uint32_t i = 0; i < lanes; i++)
        parts[i] = choose->operands[0];
    ph_value *spread =
        ph_emit_before(function, choose, PH_OP_CONSTRUCT,
                       ph_vector_type(module, module->bool_type, lanes), parts, lanes);
    if (!spreads->first_users)
        *spreads = ph_new_value_table(function);
    choose->op = PH_OP_SELECT;
    choose->operands[0] = ph_number_value(spreads, spread);
    if (choose->operands[0] != spread)
        ph_unlink(spread);
}

static bool only_marks_lifetime(const ph_value *value)
{
    return ph_is_open(value, PH_OP_STORE) && value->operands[1]->op == PH_OP_UNDEF &&
           ph_is_local_variable(value->operands[0]) &&
           value->operands[0]->memory == PH_MEMORY_PRIVATE;
}

static void lower_values(const spv_program *program, ph_function *function)
{
    ph_require(function, PH_DOMINATORS | PH_USES);
    uint32_t limit = function->value_limit;
    ph_value **copies = PH_NEW_ARRAY(&program->module->scratch, ph_value *, limit);
    ph_value_table spreads = {0};
    for (uint32_t i = 0; i < function->tree_order.count; i++) {
        PH_EACH_VALUE_SAFE (value, function->tree_order.items[i]) {
            if (value->op == PH_OP_OPAQUE || value->op == PH_OP_COPY || value->op == PH_OP_CALL)
                bring_handles_to(function, value, copies, limit, 0);
            else if (value->op == PH_OP_CHOOSE && ph_is_vector(value->type) &&
                     program->binary->version < SPV_VERSION_1_4)
                spread_condition(function, value, &spreads);
            else if (only_marks_lifetime(value))
                ph_unlink(value);
        }
    }
    if (function->value_limit != limit)
        remove_unused_handles(function);
}

static bool can_be_switch(const ph_block *region)
{
    const ph_block *merge = region->header.merge;
    for (uint32_t i = 0; merge && i < merge->predecessor_count; i++) {
        const ph_block *from = merge->predecessors[i];
        if (from != region && (from->breakable != region || from->header.kind == PH_SWITCH))
            return false;
    }
    return region->last->op == PH_OP_JUMP;
}

/* A loop that runs once is shorter as a switch, unless it is left from inside another switch. */
static void lower_regions(ph_function *function)
{
    ph_require(function, PH_CONSTRUCTS);
    for (uint32_t i = 0, count = function->blocks.count; i < count; i++) {
        ph_block *block = function->blocks.items[i];
        if (block->header.kind != PH_LOOP || ph_repeats(block))
            continue;
        if (can_be_switch(block))
            block->header.kind = PH_SWITCH;
        else if (block == function->entry || ph_is_exit_target(block))
            ph_split_before(function, block->last);
    }
}

void spv_lower(const spv_program *program, ph_function *function)
{
    ph_arena_mark mark = ph_arena_save(&program->module->scratch);
    lower_regions(function);
    lower_values(program, function);
    spv_settle_signs(function);
    ph_require(function, PH_CONSTRUCTS);
    ph_arena_restore(&program->module->scratch, mark);
}
