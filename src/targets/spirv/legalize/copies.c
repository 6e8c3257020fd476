/* A local array of resources that is indexed at run time cannot become values. If it is a copy of a
 * global one, that can be read in its place. */
#include "ir/analysis.h"
#include "ir/copy.h"
#include "ir/memory.h"
#include "ir/typing.h"
#include "targets/spirv/legalize/legalize.h"

/* Each load is compared with each store to its variable. */
enum { MOST_STORES = 32 };

typedef struct {
    ph_value *stores[MOST_STORES];
    bool has_run[MOST_STORES];
    uint32_t store_count;
    bool escapes;
} copy;

static void note_use(const spv_legalizer *l, copy *facts, ph_value *user, uint32_t operand)
{
    if (operand == 0 && user->op == PH_OP_STORE) {
        if (user->operands[1]->op == PH_OP_UNDEF || !spv_holds_resource(l, user->operands[1]->type))
            return;
        facts->escapes |= facts->store_count == MOST_STORES;
        if (!facts->escapes)
            facts->stores[facts->store_count++] = user;
    } else {
        facts->escapes |= operand != 0 || (user->op != PH_OP_LOAD && user->op != PH_OP_ACCESS &&
                                           user->op != PH_OP_DEBUG_DECLARE);
    }
}

/* The only store that the load can see, if it has run by then. */
static ph_value *only_store(const copy *facts, const ph_value *load)
{
    ph_value *found = NULL;
    for (uint32_t i = 0; i < facts->store_count; i++) {
        ph_value *store = facts->stores[i];
        if (!ph_may_overlap(store->operands[0], load->operands[0]))
            continue;
        if (found || !facts->has_run[i] || !ph_dominates(store->block, load->block))
            return NULL;
        found = store;
    }
    return found;
}

/* The access that a part of a construct was loaded through, if it ends with that part's index. */
static ph_value *access_behind(const ph_value *array, uint32_t part)
{
    const ph_value *load = array->operands[part];
    if (load->op != PH_OP_LOAD || !ph_is_repeatable(load))
        return NULL;
    ph_value *access = load->operands[0];
    if ((access->op != PH_OP_ACCESS && !spv_is_mistyped_pointer(access)) || access->count < 2)
        return NULL;
    const ph_value *index = access->operands[access->count - 1];
    return index->op == PH_OP_CONSTANT && index->lanes[0] == part ? access : NULL;
}

/* DXC copies an array one element at a time. Returns where the element `index` of such a copy came
 * from, or null. */
static ph_value *address_of_element(ph_function *function, ph_value *place, const ph_value *array,
                                    ph_value *index)
{
    const ph_value *first = access_behind(array, 0);
    if (!first)
        return NULL;
    uint32_t last = first->count - 1;
    const ph_type *source =
        ph_type_reached(first->operands[0]->type->element, first->operands + 1, last - 1);
    /* A mistyped access keeps the types of its operands. */
    if (!source || source->kind != PH_TYPE_ARRAY ||
        (first->op != PH_OP_ACCESS && !ph_same_shape(first->operands[last]->type, index->type)))
        return NULL;
    for (uint32_t i = 1; i < array->count; i++) {
        const ph_value *access = access_behind(array, i);
        if (!access || access->count != first->count ||
            memcmp(access->operands, first->operands, last * sizeof index) != 0)
            return NULL;
    }
    ph_value *address = ph_duplicate(function, first);
    address->operands[last] = index;
    address->location = place->location;
    ph_insert_before(place, address);
    return address;
}

static bool forward(spv_legalizer *l, ph_function *function, const copy *facts, ph_value *load)
{
    ph_value *store = only_store(facts, load);
    ph_value *inner = load->operands[0];
    if (!store || inner->op != PH_OP_ACCESS || inner->operands[0]->op != PH_OP_VARIABLE)
        return false;
    /* The load's path must continue the store's. */
    const ph_value *outer = store->operands[0];
    uint32_t shared = outer->op == PH_OP_ACCESS ? outer->count : 1;
    if (shared > inner->count ||
        (shared > 1 && memcmp(outer->operands, inner->operands, shared * sizeof inner) != 0))
        return false;
    ph_value *stored = store->operands[1];
    bool is_pieced = stored->op == PH_OP_CONSTRUCT && stored->type->kind == PH_TYPE_ARRAY &&
                     stored->count && shared < inner->count;
    ph_value *source = is_pieced
                           ? address_of_element(function, load, stored, inner->operands[shared++])
                           : spv_address_of(l, function, load, stored);
    if (source)
        source = spv_emit_access(l, function, load, source, inner->operands + shared,
                                 inner->count - shared);
    if (!source)
        return false;
    if (source->block)
        source->flags |= inner->flags & PH_NONUNIFORM;
    load->operands[0] = source;
    return true;
}

static copy *facts_behind(copy *const *facts_of, uint32_t limit, ph_value *pointer)
{
    uint32_t index = pointer->type->kind == PH_TYPE_POINTER ? ph_pointer_root(pointer)->index : 0;
    return index < limit ? facts_of[index] : NULL;
}

bool spv_forward_resource_copies(spv_legalizer *l, ph_function *function)
{
    uint32_t limit = function->value_limit;
    copy **facts_of = PH_NEW_ARRAY(&l->module->scratch, copy *, limit);
    PH_EACH_BLOCK (block, function) {
        PH_EACH_VALUE (value, block) {
            if (value->op == PH_OP_VARIABLE && spv_holds_resource(l, value->type->element))
                facts_of[value->index] = PH_NEW(&l->module->scratch, copy);
            for (uint32_t i = 0; i < value->count; i++)
                if (facts_behind(facts_of, limit, value->operands[i]))
                    note_use(l, facts_behind(facts_of, limit, value->operands[i]), value, i);
        }
    }

    bool changed = false;
    PH_EACH_BLOCK (block, function) {
        PH_EACH_VALUE (value, block) {
            copy *facts = value->count ? facts_behind(facts_of, limit, value->operands[0]) : NULL;
            if (!facts || facts->escapes)
                continue;
            for (uint32_t i = 0; i < facts->store_count; i++)
                facts->has_run[i] |= facts->stores[i] == value;
            if (value->op == PH_OP_LOAD && spv_holds_resource(l, value->type))
                changed |= forward(l, function, facts, value);
        }
    }
    return changed;
}

/* A debugger's view of a static is not worth keeping a resource in it. */
bool spv_forget_resource_statics(spv_legalizer *l, ph_function *function)
{
    bool changed = false;
    PH_EACH_BLOCK (block, function) {
        PH_EACH_VALUE_SAFE (value, block) {
            const ph_type *type =
                value->op == PH_OP_DEBUG_DECLARE ? value->operands[0]->type : NULL;
            if (type && type->kind == PH_TYPE_POINTER && type->space == SpvStorageClassPrivate &&
                spv_holds_resource(l, type->element)) {
                ph_unlink(value);
                changed = true;
            }
        }
    }
    return changed;
}
