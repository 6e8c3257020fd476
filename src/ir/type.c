#include "ir/type.h"

#include "ir/module.h"

ph_type *ph_new_type(ph_module *module, ph_type_kind kind)
{
    ph_type *type = PH_NEW(&module->arena, ph_type);
    type->kind = (uint8_t)kind;
    type->lanes = 1;
    type->index = module->type_count++;
    type->shape = type;
    type->element = type;
    return type;
}

typedef struct {
    ph_type_kind kind;
    unsigned width, lanes;
    bool is_signed;
} numeric_key;

static const ph_type *numeric_type(ph_module *module, numeric_key key)
{
    uint64_t packed = (uint64_t)key.kind << 24 | key.width << 16 | key.lanes << 8 | key.is_signed;
    const ph_type *known = ph_table_get(&module->numeric_types, packed);
    if (known)
        return known;

    ph_type *type = ph_new_type(module, key.kind);
    type->width = (uint8_t)key.width;
    type->lanes = (uint8_t)key.lanes;
    type->is_signed = key.is_signed;
    if (key.lanes > 1) {
        type->count = key.lanes;
        type->element = numeric_type(module, (numeric_key){key.kind, key.width, 1, key.is_signed});
    }
    if (key.is_signed)
        type->shape = numeric_type(module, (numeric_key){key.kind, key.width, key.lanes, false});
    ph_table_add(module->context, &module->numeric_types, packed, type);
    return type;
}

const ph_type *ph_scalar_type(ph_module *module, ph_type_kind kind, unsigned width, bool is_signed)
{
    return numeric_type(module, (numeric_key){kind, width, 1, is_signed});
}

static const ph_type *special_integer_type(ph_module *module, ph_integers integers, uint32_t bits)
{
    uint64_t packed = (uint64_t)bits << 32 | integers;
    const ph_type *known = ph_table_get(&module->numeric_types, packed);
    if (known)
        return known;
    ph_type *type = ph_new_type(module, PH_TYPE_INT);
    type->width = 64;
    type->integers = (uint8_t)integers;
    type->bits = bits;
    ph_table_add(module->context, &module->numeric_types, packed, type);
    return type;
}

const ph_type *ph_trap_type(ph_module *module)
{
    return special_integer_type(module, PH_TRAPPING, 64);
}

const ph_type *ph_unbounded_type(ph_module *module)
{
    return special_integer_type(module, PH_UNBOUNDED, UINT32_MAX);
}

const ph_type *ph_wrapping_type(ph_module *module, uint32_t bits)
{
    return bits > 64 ? special_integer_type(module, PH_WIDE, bits)
                     : ph_scalar_type(module, PH_TYPE_INT, bits, false);
}

const ph_type *ph_vector_type(ph_module *module, const ph_type *element, unsigned lanes)
{
    if (lanes == 1)
        return element;
    return numeric_type(module,
                        (numeric_key){element->kind, element->width, lanes, element->is_signed});
}

const ph_type *ph_type_with_sign(ph_module *module, const ph_type *type, bool is_signed)
{
    if (type->kind != PH_TYPE_INT || type->integers != PH_WRAPPING || type->is_signed == is_signed)
        return type;
    return numeric_type(module, (numeric_key){PH_TYPE_INT, type->width, type->lanes, is_signed});
}

static uint64_t pointer_key(uint32_t space, const ph_type *pointee)
{
    return (uint64_t)space << 32 | pointee->index;
}

void ph_register_pointer_type(ph_module *module, ph_type *pointer)
{
    uint64_t key = pointer_key(pointer->space, pointer->element);
    if (!ph_table_get(&module->pointer_types, key))
        ph_table_add(module->context, &module->pointer_types, key, pointer);
}

const ph_type *ph_pointer_type_like(ph_module *module, const ph_type *model, const ph_type *pointee)
{
    const ph_type *known = ph_table_get(&module->pointer_types, pointer_key(model->space, pointee));
    if (known)
        return known;
    ph_type *pointer = ph_new_type(module, PH_TYPE_POINTER);
    pointer->element = pointee;
    pointer->space = model->space;
    pointer->memory = model->memory;
    pointer->unmergeable = model->unmergeable;
    ph_register_pointer_type(module, pointer);
    return pointer;
}

const ph_type *ph_local_pointer_type(ph_module *module, const ph_type *pointee)
{
    ph_type model = {
        .space = module->local_space, .memory = PH_MEMORY_PRIVATE, .unmergeable = true};
    return ph_pointer_type_like(module, &model, pointee);
}

const ph_type *ph_path_type(const ph_type *type, const uint32_t *indices, uint32_t length)
{
    for (uint32_t i = 0; type && i < length; i++)
        type = ph_part_type(type, indices[i]);
    return type;
}
