#include "ir/constant.h"

#include "ir/big.h"
#include "ir/module.h"

static ph_value *add_constant(ph_module *module, ph_op op, const ph_type *type, uint64_t hash)
{
    ph_value *value = ph_new_global(module, op, type);
    ph_table_add(module->context, &module->constants, hash, value);
    return value;
}

static uint64_t start_hash(ph_op op, const ph_type *type)
{
    return ph_hash(0, (uint64_t)type->index << 8 | op);
}

ph_value *ph_constant(ph_module *module, const ph_type *type, const uint64_t *lanes)
{
    if (ph_is_big(type))
        return ph_big_constant_from_word(module, type, lanes[0]);
    type = type->shape;
    uint64_t bits[PH_MAX_LANES];
    uint64_t hash = start_hash(PH_OP_CONSTANT, type);
    for (unsigned i = 0; i < type->lanes; i++) {
        bits[i] = lanes[i] & ph_width_mask(type->width);
        hash = ph_hash(hash, bits[i]);
    }
    PH_EACH_MATCH (slot, &module->constants, hash) {
        ph_value *known = slot->item;
        if (known->op == PH_OP_CONSTANT && known->type == type &&
            memcmp(known->lanes, bits, type->lanes * sizeof *bits) == 0)
            return known;
    }
    ph_value *value = add_constant(module, PH_OP_CONSTANT, type, hash);
    value->lanes = PH_COPY_ARRAY(&module->arena, uint64_t, bits, type->lanes);
    return value;
}

ph_value *ph_splat(ph_module *module, const ph_type *type, uint64_t bits)
{
    uint64_t lanes[PH_MAX_LANES];
    for (unsigned i = 0; i < PH_MAX_LANES; i++)
        lanes[i] = bits;
    return ph_constant(module, type, lanes);
}

ph_value *ph_bool(ph_module *module, bool truth)
{
    return ph_splat(module, module->bool_type, truth);
}

ph_value *ph_aggregate(ph_module *module, const ph_type *type, ph_value *const *parts)
{
    uint64_t hash = start_hash(PH_OP_AGGREGATE, type);
    for (uint32_t i = 0; i < type->count; i++)
        hash = ph_hash_pointer(hash, parts[i]);
    PH_EACH_MATCH (slot, &module->constants, hash) {
        ph_value *known = slot->item;
        if (known->op == PH_OP_AGGREGATE && known->type == type &&
            (!type->count || memcmp(known->operands, parts, type->count * sizeof(ph_value *)) == 0))
            return known;
    }
    ph_value *value = add_constant(module, PH_OP_AGGREGATE, type, hash);
    value->operands = PH_COPY_ARRAY(&module->arena, ph_value *, parts, type->count);
    value->count = type->count;
    return value;
}

static ph_value *one_of_a_type(ph_module *module, ph_op op, const ph_type *type)
{
    uint64_t hash = start_hash(op, type);
    PH_EACH_MATCH (slot, &module->constants, hash) {
        ph_value *known = slot->item;
        if (known->op == op && known->type == type)
            return known;
    }
    return add_constant(module, op, type, hash);
}

ph_value *ph_zero(ph_module *module, const ph_type *type)
{
    return ph_is_numeric(type) ? ph_splat(module, type, 0)
                               : one_of_a_type(module, PH_OP_NULL, type);
}

ph_value *ph_undef(ph_module *module, const ph_type *type)
{
    return one_of_a_type(module, PH_OP_UNDEF, type->shape);
}

ph_value *ph_path_value(ph_module *module, const uint32_t *indices, uint32_t length)
{
    uint64_t hash = start_hash(PH_OP_PATH, module->path_type);
    for (uint32_t i = 0; i < length; i++)
        hash = ph_hash(hash, (uint64_t)indices[i] + 1);
    PH_EACH_MATCH (slot, &module->constants, hash) {
        ph_value *known = slot->item;
        if (known->op == PH_OP_PATH && known->path->length == length &&
            (!length || memcmp(known->path->indices, indices, length * sizeof *indices) == 0))
            return known;
    }
    ph_path *path = ph_arena_allocate(&module->arena, (size_t)length + 1, sizeof(uint32_t));
    path->length = length;
    if (length)
        memcpy(path->indices, indices, length * sizeof *indices);
    ph_value *value = add_constant(module, PH_OP_PATH, module->path_type, hash);
    value->path = path;
    return value;
}

ph_value *ph_constant_part(ph_module *module, const ph_value *constant, uint32_t index)
{
    if (constant->op == PH_OP_AGGREGATE)
        return constant->operands[index];
    const ph_type *type = ph_part_type(constant->type, index);
    return constant->op == PH_OP_NULL ? ph_zero(module, type)
                                      : ph_constant(module, type, &constant->lanes[index]);
}
