#include "passes/ssa/parts.h"

#include "ir/analysis.h"
#include "ir/memory.h"
#include "passes/pass.h"

/* A variable stays in memory if moving it whole, part by part, would take more instructions. */
enum { BASE_MOVE_BUDGET = 16384, MOVES_PER_ACCESS = 32 };

typedef struct {
    ph_promotion *promotion;
    ph_arena *scratch;
    ph_table children;
    bool split_aggregates;
    uint32_t serial;
} finder;

static ph_part *child_of(finder *f, ph_part *parent, uint32_t index)
{
    uint64_t hash = ph_hash_pointer(index, parent);
    PH_EACH_MATCH (slot, &f->children, hash) {
        ph_part *known = slot->item;
        if (known->parent == parent && known->index_in_parent == index)
            return known;
    }
    ph_part *child = PH_RAW_ARRAY(f->scratch, ph_part, 1);
    *child = (ph_part){.type = ph_part_type(parent->type, index),
                       .root = parent->root,
                       .parent = parent,
                       .next_sibling = parent->first_child,
                       .index_in_parent = index,
                       .depth = parent->depth + 1};
    parent->first_child = child;
    parent->child_count++;
    ph_table_add(f->scratch->context, &f->children, hash, child);
    return child;
}

static bool names_a_part(const ph_value *index, const ph_type *type)
{
    return index->op == PH_OP_CONSTANT && index->lanes[0] < type->count;
}

/* Whether an extract or an insert can do what these indices do. */
static bool is_path_in_value(const ph_type *type, ph_value *const *indices, uint32_t count)
{
    if (count > PH_DEEPEST_PART)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        if (!names_a_part(indices[i], type))
            return i + 1 == count && ph_is_vector(type) && indices[i]->op != PH_OP_CONSTANT;
        type = ph_part_type(type, indices[i]->lanes[0]);
    }
    return true;
}

static void follow_access(finder *f, const ph_value *access, ph_part *part)
{
    uint32_t at = 1;
    while (at < access->count && f->split_aggregates && part->depth < PH_DEEPEST_PART &&
           ph_is_aggregate(part->type) && names_a_part(access->operands[at], part->type))
        part = child_of(f, part, (uint32_t)access->operands[at++]->lanes[0]);

    bool is_leaf = ph_is_vector(part->type) || part->type->kind == PH_TYPE_MATRIX;
    if (at < access->count &&
        !(is_leaf && is_path_in_value(part->type, access->operands + at, access->count - at)))
        part->in_memory = true;
    f->promotion->part_of[access->index] = part;
}

static void note_access(finder *f, ph_part *part, ph_block *block, bool overwrites)
{
    ph_accesses *accesses = &part->accesses;
    if (!accesses->first_serial) {
        accesses->first_serial = ++f->serial;
        accesses->first_overwrites = overwrites;
        accesses->first_block = block;
    }
    accesses->last_block = block;
    part->root->access_count++;
}

static void note_load(finder *f, ph_part *part, ph_block *block, bool is_used)
{
    ph_accesses *accesses = &part->accesses;
    if (!accesses->is_loaded || part->stores_at_last_load != part->root->store_count ||
        !ph_dominates(accesses->last_block, block))
        part->whole_moves++;
    part->stores_at_last_load = part->root->store_count;
    accesses->is_loaded |= is_used;
    if (block->index > accesses->latest_load)
        accesses->latest_load = block->index;
    note_access(f, part, block, false);
}

static void note_store(finder *f, ph_part *part, ph_block *block, bool overwrites)
{
    if (!overwrites)
        note_load(f, part, block, false);
    if (!part->stored_in || part->stored_in->block != block) {
        ph_block_list *entry = PH_RAW_ARRAY(f->scratch, ph_block_list, 1);
        *entry = (ph_block_list){block, part->stored_in};
        part->stored_in = entry;
    }
    part->whole_moves++;
    part->root->store_count++;
    note_access(f, part, block, overwrites);
}

/* Returns whether operand 0 is a pointer into a variable, used in a way that can be undone. */
static bool note_use(finder *f, ph_value *user, bool *changed)
{
    ph_part *part = ph_part_behind(f->promotion, user->operands[0]);
    if (!part || (user->flags & PH_SEALED))
        return false;
    switch (user->op) {
    case PH_OP_ACCESS:
        *changed |= ph_combine_access(f->promotion->function, user);
        if (user->operands[0]->op != PH_OP_VARIABLE)
            return false;
        follow_access(f, user, part->root);
        return true;
    case PH_OP_LOAD: note_load(f, part, user->block, true); return true;
    case PH_OP_STORE:
        note_store(f, part, user->block, ph_indices_inside(user->operands[0], part) == 0);
        return true;
    default: return user->op == PH_OP_DEBUG_DECLARE;
    }
}

static void note_escapes(const ph_promotion *promotion, const ph_value *user, uint32_t first)
{
    for (uint32_t i = first; i < user->count; i++) {
        if (user->operands[i]->type->kind != PH_TYPE_POINTER)
            continue;
        ph_part *root = ph_part_behind(promotion, ph_pointer_root(user->operands[i]));
        if (root)
            root->in_memory = true;
    }
}

static void find_roots(finder *f)
{
    ph_promotion *promotion = f->promotion;
    ph_block *entry = promotion->function->entry;
    PH_EACH_VALUE (value, entry) {
        if (!ph_is_open(value, PH_OP_VARIABLE) || value->memory != PH_MEMORY_PRIVATE)
            continue;
        ph_part *root = PH_RAW_ARRAY(f->scratch, ph_part, 1);
        *root = (ph_part){.type = value->type->element, .root = root, .variable = value};
        promotion->roots[promotion->root_count++] = promotion->part_of[value->index] = root;
        if (value->count)
            note_store(f, root, entry, true);
    }
}

/* Returns the size of the subtree, and adds what moving its parts takes to `cost`. */
static uint64_t settle(ph_part *part, bool is_needed, uint64_t *cost)
{
    uint64_t size = 1;
    part->is_needed = is_needed || part->accesses.is_loaded;
    for (ph_part *child = part->first_child; child && !part->in_memory;
         child = child->next_sibling) {
        size += settle(child, part->is_needed, cost);
        part->has_memory_below |= child->in_memory || child->has_memory_below;
    }
    *cost += size * part->whole_moves;
    return size;
}

bool ph_find_parts(ph_promotion *promotion, bool split_aggregates)
{
    ph_function *function = promotion->function;
    finder f = {promotion, &function->module->scratch, {0}, split_aggregates, 0};
    find_roots(&f);

    bool changed = false;
    for (uint32_t i = 0; i < function->tree_order.count; i++)
        PH_EACH_VALUE (user, function->tree_order.items[i])
            if (user->count)
                note_escapes(promotion, user, note_use(&f, user, &changed) ? 1 : 0);
    ph_table_release(function->module->context, &f.children);

    for (uint32_t i = 0; i < promotion->root_count; i++) {
        ph_part *root = promotion->roots[i];
        uint64_t cost = 0;
        settle(root, false, &cost);
        if (cost > BASE_MOVE_BUDGET + (uint64_t)MOVES_PER_ACCESS * root->access_count)
            root->in_memory = true;
    }
    return changed;
}

static bool has_work(const ph_promotion *promotion)
{
    for (uint32_t i = 0; i < promotion->root_count; i++)
        if (!promotion->roots[i]->in_memory)
            return true;
    return false;
}

bool ph_promote_variables(ph_optimizer *optimizer, ph_function *function)
{
    uint32_t variables = 0;
    PH_EACH_VALUE (value, function->entry)
        variables += value->op == PH_OP_VARIABLE;
    if (variables == 0)
        return false;

    ph_arena *scratch = &optimizer->module->scratch;
    ph_promotion promotion = {.function = function,
                              .part_of = PH_NEW_ARRAY(scratch, ph_part *, function->value_limit),
                              .value_limit = function->value_limit,
                              .roots = PH_RAW_ARRAY(scratch, ph_part *, variables)};
    bool changed = ph_find_parts(&promotion, ph_is_on(optimizer, PH_PASS_SPLIT_AGGREGATES));
    if (has_work(&promotion))
        ph_place_phis(&promotion);
    if (!has_work(&promotion))
        return changed;
    ph_rename_parts(&promotion);
    return true;
}
