#include "passes/value_table.h"

#include "ir/analysis.h"

ph_value_table ph_new_value_table(ph_function *function)
{
    ph_arena *scratch = &function->module->scratch;
    return (ph_value_table){.first_users = PH_NEW_ARRAY(scratch, ph_value *, function->value_limit),
                            .value_limit = function->value_limit,
                            .scratch = scratch};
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

/* The slot that holds the like of `value`, or else a free one. */
static ph_value **find_slot(const ph_value_table *table, const ph_value *value)
{
    for (uint64_t at = hash_value(value);; at++) {
        ph_value **slot = &table->slots[at & (table->size - 1)];
        if (!*slot || ph_same_computation(*slot, value))
            return slot;
    }
}

static void grow(ph_value_table *table)
{
    ph_value_table old = *table;
    table->size = old.size ? old.size * 4 : 64;
    while (table->size < table->value_limit / 2)
        table->size *= 2;
    table->slots = PH_NEW_ARRAY(table->scratch, ph_value *, table->size);
    for (uint32_t i = 0; i < old.size; i++)
        if (old.slots[i])
            *find_slot(table, old.slots[i]) = old.slots[i];
}

/* The first user of an instruction goes in that instruction's own slot, which needs no hash and is
 * near the last one used. */
static ph_value **slot_for(ph_value_table *table, const ph_value *value)
{
    uint32_t latest = 0;
    for (uint32_t i = 0; i < value->count; i++)
        if (value->operands[i]->index > latest)
            latest = value->operands[i]->index;
    ph_value **slot = latest && latest < table->value_limit ? &table->first_users[latest] : NULL;
    if (slot && (!*slot || ph_same_computation(*slot, value)))
        return slot;

    if (table->count >= table->size / 2)
        grow(table);
    slot = find_slot(table, value);
    table->count += !*slot;
    return slot;
}

ph_value *ph_number_value(ph_value_table *table, ph_value *value)
{
    ph_value **slot = slot_for(table, value);
    /* The walk never comes back under a block that it has left. */
    if (!*slot || !reaches(*slot, value))
        *slot = value;
    return *slot;
}
