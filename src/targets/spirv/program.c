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
