/* Walks the dominator tree, keeping each part's value, and replaces loads and stores. */
#include "ir/analysis.h"
#include "ir/constant.h"
#include "passes/ssa/parts.h"

/* What a slot held before a block changed it. */
typedef struct {
    ph_value **slot, *old;
    const ph_block *block;
} undo_entry;

typedef struct {
    ph_promotion *promotion;
    ph_function *function;
    ph_module *module;
    PH_VECTOR(undo_entry) undo;
    const ph_block *block;
    ph_value *place;  /* new instructions go before it */
    ph_flags relaxed; /* and have this */
} renamer;

static void set(renamer *r, ph_value **slot, ph_value *value)
{
    if (*slot == value)
        return;
    /* Nothing comes back to what was before the entry block. */
    if (r->block != r->function->entry)
        PH_PUSH(r->module->context, r->undo, (undo_entry){slot, *slot, r->block});
    *slot = value;
}

static ph_value *emit(renamer *r, ph_op op, const ph_type *type, ph_value *const *operands,
                      uint32_t count)
{
    ph_value *value = ph_emit_before(r->function, r->place, op, type, operands, count);
    value->flags = ph_is_numeric(type) ? r->relaxed : 0;
    return value;
}

/* A stored value may have another sign than its part, whose own says how the 16 bits of a relaxed
 * integer are extended. */
static const ph_type *type_in(const renamer *r, const ph_part *part, const ph_value *whole,
                              const uint32_t *indices, uint32_t length)
{
    return ph_path_type(r->relaxed ? part->type : whole->type, indices, length);
}

static ph_value *extract(renamer *r, const ph_part *part, ph_value *whole, const uint32_t *indices,
                         uint32_t length)
{
    const ph_type *type = type_in(r, part, whole, indices, length);
    if (length == 0 || whole->op == PH_OP_UNDEF)
        return length ? ph_undef(r->module, type) : whole;
    return emit(r, PH_OP_EXTRACT, type,
                (ph_value *[]){whole, ph_path_value(r->module, indices, length)}, 2);
}

static ph_value *insert(renamer *r, const ph_type *type, ph_value *whole, ph_value *element,
                        const uint32_t *indices, uint32_t length)
{
    if (length == 0)
        return element;
    return emit(r, PH_OP_INSERT, type,
                (ph_value *[]){whole, element, ph_path_value(r->module, indices, length)}, 3);
}

static ph_value *base_of(const renamer *r, const ph_part *part)
{
    return part->base ? part->base : ph_undef(r->module, part->type);
}

static ph_value *memory_of(renamer *r, ph_part *part)
{
    if (!part->variable) {
        part->variable = ph_new_variable(r->function, part->type);
        part->variable->flags = part->root->variable->flags;
        part->variable->origin = part->root->variable->origin;
    }
    return part->variable;
}

static ph_value *read_part(renamer *r, ph_part *part)
{
    if (part->in_memory)
        return emit(r, PH_OP_LOAD, part->type, (ph_value *[]){memory_of(r, part)}, 1);
    if (part->child_count == 0)
        return base_of(r, part);
    if (part->whole)
        return part->whole;

    ph_value *whole = base_of(r, part);
    if (ph_has_base(part)) {
        for (ph_part *child = part->first_child; child; child = child->next_sibling)
            whole = insert(r, part->type, whole, read_part(r, child), &child->index_in_parent, 1);
    } else {
        whole = ph_new_value(r->function, PH_OP_CONSTRUCT, part->type, NULL, part->child_count);
        for (ph_part *child = part->first_child; child; child = child->next_sibling)
            whole->operands[child->index_in_parent] = read_part(r, child);
        whole->location = r->place->location;
        ph_insert_before(r->place, whole);
    }
    if (!part->has_memory_below)
        set(r, &part->whole, whole);
    return whole;
}

static void write_part(renamer *r, ph_part *part, ph_value *value)
{
    if (part->in_memory) {
        emit(r, PH_OP_STORE, r->module->void_type, (ph_value *[]){memory_of(r, part), value}, 2);
        return;
    }
    if (ph_has_base(part))
        set(r, &part->base, value);
    if (part->child_count && !part->has_memory_below)
        set(r, &part->whole, value);
    for (ph_part *child = part->first_child; child; child = child->next_sibling)
        write_part(r, child, extract(r, part, value, &child->index_in_parent, 1));
}

static void forget_wholes_around(renamer *r, ph_part *part)
{
    for (ph_part *outer = part->parent; outer; outer = outer->parent)
        set(r, &outer->whole, NULL);
}

/* Tells a debugger about the new value of a source variable. */
static void describe(renamer *r, const ph_part *part, ph_value *value)
{
    const ph_value *declaration = part->root->declaration;
    if (!declaration || value->op == PH_OP_UNDEF)
        return;
    uint32_t indices[PH_DEEPEST_PART];
    for (const ph_part *at = part; at->parent; at = at->parent)
        indices[at->depth - 1] = at->index_in_parent;
    ph_value *operands[] = {value, ph_path_value(r->module, indices, part->depth)};
    ph_value *note = emit(r, PH_OP_DEBUG_VALUE, r->module->void_type, operands, 2);
    note->detail = declaration->detail;

    ph_location location = declaration->location ? *declaration->location : (ph_location){0};
    if (r->place->location && r->place->location->inlined_at == location.inlined_at)
        location.line = r->place->location->line;
    note->location = ph_intern_location(r->module, location);
}

/* The indices of a pointer that go on into a vector or matrix. */
typedef struct {
    uint32_t indices[PH_DEEPEST_PART], length;
    ph_value *dynamic_lane;
} inner_path;

static void find_inner_path(inner_path *path, const ph_value *pointer, const ph_part *part)
{
    path->length = 0;
    path->dynamic_lane = NULL;
    for (uint32_t i = pointer->count - ph_indices_inside(pointer, part); i < pointer->count; i++) {
        /* A lane that was dynamic stays so, though the load that gave it may now be a constant. */
        if (pointer->operands[i]->op == PH_OP_CONSTANT)
            path->indices[path->length++] = (uint32_t)pointer->operands[i]->lanes[0];
        else
            path->dynamic_lane = ph_resolve(pointer->operands[i]);
    }
}

static void replace_load(renamer *r, ph_value *load, ph_part *part)
{
    inner_path path;
    find_inner_path(&path, load->operands[0], part);
    ph_value *value = extract(r, part, read_part(r, part), path.indices, path.length);
    if (path.dynamic_lane)
        value =
            emit(r, PH_OP_EXTRACT_LANE, load->type, (ph_value *[]){value, path.dynamic_lane}, 2);

    if ((load->flags & PH_NONUNIFORM) && !ph_is_numeric(load->type)) {
        ph_rewrite(r->function, load, PH_OP_COPY, &value, 1);
        load->flags |= PH_SEALED;
    } else {
        ph_replace(r->function, load, value);
    }
}

static void assign(renamer *r, ph_part *part, const ph_value *pointer, ph_value *value)
{
    inner_path path;
    find_inner_path(&path, pointer, part);
    if (path.dynamic_lane) {
        ph_value *whole = base_of(r, part);
        ph_value *vector = extract(r, part, whole, path.indices, path.length);
        value = emit(r, PH_OP_INSERT_LANE, type_in(r, part, whole, path.indices, path.length),
                     (ph_value *[]){vector, value, path.dynamic_lane}, 3);
    }
    if (path.length)
        value = insert(r, part->type, base_of(r, part), value, path.indices, path.length);
    write_part(r, part, value);
    forget_wholes_around(r, part);
    describe(r, part, value);
}

static void declare(renamer *r, ph_part *part, const ph_value *declaration)
{
    if (part != part->root || declaration->operands[0] != part->variable)
        return;
    part->declaration = declaration;
    ph_value *value = part->child_count ? part->whole : part->base;
    if (value)
        describe(r, part, value);
}

static ph_part *outermost_in_memory(ph_part *part)
{
    ph_part *found = NULL;
    for (; part; part = part->parent)
        if (part->in_memory)
            found = part;
    return found;
}

static void rebase_access(renamer *r, ph_value *access, ph_part *home)
{
    ph_value *variable = memory_of(r, home);
    r->promotion->part_of[access->index] = NULL;
    if (access->count == home->depth + 1) {
        /* The two pointer types may be distinct though alike. */
        access->type = variable->type;
        ph_replace(r->function, access, variable);
        return;
    }
    access->operands += home->depth;
    access->count -= home->depth;
    access->operands[0] = variable;
}

static void rename_value(renamer *r, ph_value *value)
{
    bool is_pointer = value->op == PH_OP_VARIABLE || value->op == PH_OP_ACCESS;
    ph_value *pointer = is_pointer || value->count == 0 ? value : value->operands[0];
    ph_part *part = ph_part_behind(r->promotion, pointer);
    if (!part || part->root->in_memory)
        return;

    r->place = value;
    r->relaxed = part->root->variable->flags & PH_RELAXED;
    ph_part *home = value->op == PH_OP_ACCESS ? outermost_in_memory(part) : NULL;
    if (home) {
        rebase_access(r, value, home);
        return;
    }
    if (value->op == PH_OP_LOAD) {
        replace_load(r, value, part);
        return;
    }
    if (value->op == PH_OP_STORE)
        assign(r, part, pointer, ph_resolve(value->operands[1]));
    else if (value->op == PH_OP_VARIABLE && value->count)
        assign(r, part, pointer, value->operands[0]);
    else if (value->op == PH_OP_DEBUG_DECLARE)
        declare(r, part, value);
    ph_unlink(value);
}

static void create_phis(renamer *r, ph_block *block)
{
    for (ph_pending_phi **link = &r->promotion->phis[block->index]; *link;) {
        ph_pending_phi *pending = *link;
        if (pending->part->root->in_memory) {
            *link = pending->next;
            continue;
        }
        uint32_t count = block->predecessor_count;
        pending->phi = ph_new_phi(r->function, block, pending->part->type, count);
        if (ph_is_numeric(pending->part->type))
            pending->phi->flags = pending->part->root->variable->flags & PH_RELAXED;
        for (uint32_t i = 0; i < count; i++) {
            pending->phi->operands[i] = pending->phi;
            pending->phi->operands[count + i] = block->predecessors[i]->last;
        }
        link = &pending->next;
    }
}

static void rename_block(renamer *r, ph_block *block)
{
    while (r->undo.count && !ph_dominates(PH_LAST(r->undo).block, block)) {
        undo_entry entry = PH_POP(r->undo);
        *entry.slot = entry.old;
    }
    r->block = block;
    r->place = ph_first_after_phis(block);
    for (ph_pending_phi *at = r->promotion->phis[block->index]; at; at = at->next) {
        set(r, &at->part->base, at->phi);
        set(r, &at->part->whole, NULL);
        forget_wholes_around(r, at->part);
        if (at->part->child_count == 0)
            describe(r, at->part, at->phi);
    }

    PH_EACH_VALUE_SAFE (value, block) {
        rename_value(r, value);
        if (value->block)
            ph_resolve_operands(value);
    }

    for (uint32_t i = 0; i < block->successor_count; i++) {
        const ph_block *successor = block->successors[i];
        ph_pending_phi *at = r->promotion->phis[successor->index];
        for (uint32_t edge = at ? ph_predecessor_index(successor, block) : 0; at; at = at->next)
            at->phi->operands[edge] = base_of(r, at->part);
    }
}

void ph_rename_parts(ph_promotion *promotion)
{
    ph_function *function = promotion->function;
    renamer r = {.promotion = promotion, .function = function, .module = function->module};
    PH_EACH_BLOCK (block, function)
        create_phis(&r, block);
    for (uint32_t i = 0; i < function->tree_order.count; i++)
        rename_block(&r, function->tree_order.items[i]);
    PH_RELEASE(r.module->context, r.undo);
    ph_resolve_phis(function);
}
