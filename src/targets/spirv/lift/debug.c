/* Lines and scopes become each instruction's location, so that they follow it wherever it goes. */
#include "ir/constant.h"
#include "targets/spirv/lift/lift.h"

enum { DEEPEST_CALL_CHAIN = 64 };

static uint32_t line_handle(spv_lifter *l, spv_line line)
{
    if (!line.line && !line.debug_line)
        return 0;
    PH_PUSH(l->module->context, l->program->lines, line);
    return l->program->lines.count - 1;
}

static void update_line(spv_lifter *l)
{
    l->place.line = line_handle(l, l->line);
    l->location = ph_intern_location(l->module, l->place);
}

void spv_end_debug_ranges(spv_lifter *l)
{
    l->line = (spv_line){0};
    l->place = (ph_location){0};
    l->location = NULL;
}

/* Checks that the instruction has `count` operands or more, and that they are all global. */
static void need_globals(const spv_lifter *l, const uint32_t *instruction, uint32_t first,
                         uint32_t count)
{
    if (spv_length(instruction) < first + count)
        SPV_FAIL(l->binary, instruction, "a debug instruction is missing an operand");
    for (uint32_t word = first; word < first + count; word++)
        if (!spv_is_global(l->binary, spv_need(l->binary, instruction[word], instruction)))
            SPV_FAIL(l->binary, instruction, "id %u is not a global", instruction[word]);
}

static void need_string(const spv_lifter *l, uint32_t id)
{
    const spv_id *found = spv_need(l->binary, id, l->instruction);
    if (spv_opcode(spv_definition(l->binary, found)) != SpvOpString)
        SPV_FAIL(l->binary, l->instruction, "id %u is not a string", id);
}

static const ph_location *call_site_named(spv_lifter *l, uint32_t id, unsigned depth)
{
    const uint32_t *site = spv_definition(l->binary, spv_need(l->binary, id, l->instruction));
    if (depth == DEEPEST_CALL_CHAIN || !spv_is_debug_set(spv_set_of(l->binary, site)) ||
        site[SPV_EXT_NUMBER] != SpvDebugInlinedAt)
        return NULL;
    const ph_location *known = ph_table_get(&l->program->call_sites, id);
    if (known)
        return known;

    need_globals(l, site, SPV_EXT_OPERANDS + 1, 1);
    ph_location location = {line_handle(l, (spv_line){.debug_line = spv_offset(l->binary, site)}),
                            site[SPV_EXT_OPERANDS + 1], NULL};
    if (spv_length(site) > SPV_EXT_OPERANDS + 2)
        location.inlined_at = call_site_named(l, site[SPV_EXT_OPERANDS + 2], depth + 1);
    known = ph_intern_location(l->module, location);
    ph_table_add(l->module->context, &l->program->call_sites, id, (void *)known);
    return known;
}

static void lift_scope(spv_lifter *l)
{
    const uint32_t *instruction = l->instruction;
    l->place.scope = 0;
    l->place.inlined_at = NULL;
    if (instruction[SPV_EXT_NUMBER] == SpvDebugScope) {
        need_globals(l, instruction, SPV_EXT_OPERANDS, 1);
        l->place.scope = instruction[SPV_EXT_OPERANDS];
        if (spv_length(instruction) > SPV_EXT_OPERANDS + 1)
            l->place.inlined_at = call_site_named(l, instruction[SPV_EXT_OPERANDS + 1], 0);
    }
    l->location = ph_intern_location(l->module, l->place);
}

static void lift_variable_note(spv_lifter *l)
{
    const uint32_t *instruction = l->instruction;
    need_globals(l, instruction, SPV_EXT_OPERANDS, 1);
    need_globals(l, instruction, SPV_EXT_OPERANDS + 2, 1);
    /* The note is dropped if it has a computed index, or comes before its value. */
    for (uint32_t word = SPV_EXT_OPERANDS + 3; word < spv_length(instruction); word++)
        if (!spv_is_global(l->binary, spv_need(l->binary, instruction[word], instruction)))
            return;
    if (spv_need(l->binary, instruction[SPV_EXT_OPERANDS + 1], instruction)->kind != SPV_VALUE)
        return;

    ph_value *operands[] = {spv_operand(l, instruction[SPV_EXT_OPERANDS + 1]),
                            ph_path_value(l->module, NULL, 0)};
    bool is_declaration = instruction[SPV_EXT_NUMBER] == SpvDebugDeclare;
    /* As a value, the address of a variable would keep the variable in memory. */
    const ph_type *type = operands[0]->type;
    if (!is_declaration && type->kind == PH_TYPE_POINTER &&
        (type->space == SpvStorageClassFunction || type->space == SpvStorageClassPrivate))
        return;
    ph_value *note = spv_append(l, is_declaration ? PH_OP_DEBUG_DECLARE : PH_OP_DEBUG_VALUE,
                                l->module->void_type, operands, is_declaration ? 1 : 2);
    note->detail = instruction;
    note->origin = PH_NO_POSITION;
}

static bool lift_debug_info(spv_lifter *l)
{
    const uint32_t *instruction = l->instruction;
    switch (instruction[SPV_EXT_NUMBER]) {
    case SpvDebugScope:
    case SpvDebugNoScope: lift_scope(l); return true;
    case SpvDebugLine:
        need_globals(l, instruction, SPV_EXT_OPERANDS, 5);
        l->line.debug_line = spv_offset(l->binary, instruction);
        update_line(l);
        return true;
    case SpvDebugNoLine:
        l->line.debug_line = 0;
        update_line(l);
        return true;
    case SpvDebugFunctionDefinition:
        need_globals(l, instruction, SPV_EXT_OPERANDS, 2);
        l->program->facts[l->function->index].debug_definition = instruction;
        return true;
    case SpvDebugDeclare:
    case SpvDebugValue:
        if (l->block)
            lift_variable_note(l);
        return true;
    default: return false;
    }
}

bool spv_lift_debug(spv_lifter *l)
{
    const uint32_t *instruction = l->instruction;
    switch (spv_opcode(instruction)) {
    case SpvOpLine:
        need_string(l, instruction[1]);
        l->line.line = spv_offset(l->binary, instruction);
        update_line(l);
        return true;
    case SpvOpNoLine:
        l->line.line = 0;
        update_line(l);
        return true;
    case SpvOpExtInst:
        if (!spv_is_debug_set(spv_set_of(l->binary, instruction)))
            return false;
        spv_type_named(l->binary, instruction[1], instruction);
        l->program->debug_pattern = instruction;
        return lift_debug_info(l);
    default: return false;
    }
}
