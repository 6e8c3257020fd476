#include "ir/module.h"

ph_module *ph_new_module(ph_context *context)
{
    ph_arena arena = ph_arena_create(context);
    ph_module *module = PH_NEW(&arena, ph_module);
    module->context = context;
    module->arena = arena;
    module->scratch = ph_arena_create(context);
    module->void_type = ph_new_type(module, PH_TYPE_VOID);
    module->path_type = ph_new_type(module, PH_TYPE_PATH);
    module->bool_type = ph_scalar_type(module, PH_TYPE_BOOL, 1, false);
    module->private_space = 1;
    module->deepest_nesting = UINT32_MAX;
    return module;
}

ph_value *ph_new_global(ph_module *module, ph_op op, const ph_type *type)
{
    ph_value *value = PH_NEW(&module->arena, ph_value);
    value->op = (uint8_t)op;
    value->type = type;
    value->origin = PH_NO_POSITION;
    return value;
}

const ph_location *ph_intern_location(ph_module *module, ph_location location)
{
    if (!location.line && !location.scope)
        return NULL;
    uint64_t hash = ph_hash(0, (uint64_t)location.line << 32 | location.scope);
    hash = ph_hash_pointer(hash, location.inlined_at);
    PH_EACH_MATCH (slot, &module->locations, hash) {
        const ph_location *known = slot->item;
        if (known->line == location.line && known->scope == location.scope &&
            known->inlined_at == location.inlined_at)
            return known;
    }
    ph_location *copy = PH_COPY_ARRAY(&module->arena, ph_location, &location, 1);
    ph_table_add(module->context, &module->locations, hash, copy);
    return copy;
}
