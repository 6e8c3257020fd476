/* glslang keeps globallycoherent and volatile on parameters and locals, which would hold resources
 * there. In HLSL it is the resource's own declaration that counts. */
#include "targets/spirv/legalize/legalize.h"

static void release_variable(const spv_legalizer *l, ph_value *variable)
{
    if ((variable->flags & PH_PINNED) || !spv_holds_resource(l, variable->type->element))
        return;
    variable->flags &= ~(ph_flags)PH_SEALED;
    variable->memory = PH_MEMORY_PRIVATE;
}

static bool must_stay_a_call(const spv_binary *binary, const ph_function *function)
{
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        const uint32_t *parameter = spv_at_position(binary, function->parameters[i]->origin);
        if (spv_find(binary, parameter[2])->traits & SPV_IS_PASSED_BY_COPY)
            return true;
    }
    return spv_at_position(binary, function->origin)[3] & SpvFunctionDontInline;
}

void spv_ignore_local_qualifiers(const spv_legalizer *l)
{
    const ph_module *module = l->module;
    for (uint32_t i = 0; i < module->variables.count; i++)
        if (module->variables.items[i]->type->space == SpvStorageClassPrivate)
            release_variable(l, module->variables.items[i]);
    for (uint32_t i = 0; i < module->functions.count; i++) {
        ph_function *function = module->functions.items[i];
        if (!function->entry)
            continue;
        function->dont_inline = must_stay_a_call(l->program->binary, function);
        PH_EACH_VALUE (value, function->entry)
            if (value->op == PH_OP_VARIABLE)
                release_variable(l, value);
    }
}
