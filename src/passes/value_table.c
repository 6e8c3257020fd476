#include "passes/value_table.h"

#include "ir/analysis.h"

ph_value_table ph_new_value_table(ph_function *function)
{
    uint32_t size = 16;
    while (size < function->value_limit + function->value_limit / 2)
        size *= 2;
    return (ph_value_table){.slots = PH_NEW_ARRAY(&function->module->scratch, ph_value *, size),
                            .mask = size - 1,
                            .room = size - size / 8};
}

static uint64_t hash_value(const ph_value *value)
{
    uint64_t hash =
        ph_hash_pointer((uint64_t)value->type->shape->index << 8 | value->op, value->detail);
    if (ph_op_is(value->op, PH_TRAIT_COMMUTES))
        return ph_hash(hash, ph_hash_pointer(0, value->operands[0]) +
                                 ph_hash_pointer(0, value->operands[1]));
    for (uint32_t i = 0; i < value->count; i++)
        hash = ph_hash_pointer(hash, value->operands[i]);
    return value->op == PH_OP_PHI ? ph_hash_pointer(hash, value->block) : hash;
}

static bool same_operands(const ph_value *a, const ph_value *b)
{
    if (ph_op_is(a->op, PH_TRAIT_COMMUTES) && a->operands[0] == b->operands[1])
        return a->operands[1] == b->operands[0];
    for (uint32_t i = 0; i < a->count; i++)
        if (a->operands[i] != b->operands[i])
            return false;
    return true;
}

bool ph_same_computation(const ph_value *a, const ph_value *b)
{
    /* The sign of a relaxed integer says how its 16 bits are extended. */
    bool same_type = a->flags & PH_RELAXED ? a->type == b->type : ph_same_shape(a->type, b->type);
    return a->op == b->op && a->count == b->count && a->detail == b->detail && same_type &&
           ((a->flags ^ b->flags) & ~(ph_flags)PH_MIRRORED) == 0 && same_operands(a, b);
}

static bool reaches(const ph_value *known, const ph_value *value)
{
    if (value->op == PH_OP_PHI || (value->flags & PH_BLOCK_BOUND))
        return known->block == value->block;
    return ph_dominates(known->block, value->block);
}

ph_value *ph_number_value(ph_value_table *numbering, ph_value *value)
{
    for (uint64_t at = hash_value(value);; at++) {
        ph_value **slot = &numbering->slots[at & numbering->mask];
        if (!*slot) {
            if (numbering->room) {
                numbering->room--;
                *slot = value;
            }
            return value;
        }
        if (ph_same_computation(*slot, value)) {
            /* The walk never comes back under a block that it has left. */
            if (!reaches(*slot, value))
                *slot = value;
            return *slot;
        }
    }
}
