#include "targets/spirv/program.h"

const char spv_in_bounds = 0;

uint32_t spv_known_type_id(const spv_program *program, const ph_type *type)
{
    return type->index < program->type_ids.count ? program->type_ids.items[type->index] : 0;
}

void spv_set_type_id(spv_program *program, const ph_type *type, uint32_t id)
{
    while (program->type_ids.count <= type->index)
        PH_PUSH(program->module->context, program->type_ids, 0);
    program->type_ids.items[type->index] = id;
}

static uint64_t constant_key(const ph_value *value, const ph_type *type)
{
    return (uintptr_t)value + type->is_signed;
}

uint32_t spv_known_constant_id(const spv_program *program, const ph_value *value,
                               const ph_type *type)
{
    const uint32_t *id = ph_table_get(&program->constant_ids, constant_key(value, type));
    return id ? *id : 0;
}

void spv_set_constant_id(spv_program *program, const ph_value *value, const ph_type *type,
                         uint32_t id)
{
    ph_module *module = program->module;
    ph_table_add(module->context, &program->constant_ids, constant_key(value, type),
                 PH_COPY_ARRAY(&module->arena, uint32_t, &id, 1));
}
