/* Gives pointers the storage class and the type of what they really point into. */
#include "ir/constant.h"
#include "ir/memory.h"
#include "ir/typing.h"
#include "targets/spirv/legalize/legalize.h"

/* An aggregate with more parts than this is not converted one part at a time. */
enum { MOST_PARTS = 4096, MOST_INDICES = 256 };

uint32_t spv_opaque_opcode(const ph_value *value)
{
    const spv_form *form = value->op == PH_OP_OPAQUE ? value->detail : NULL;
    return form && form->roles[0] != SPV_MAYBE_ID ? spv_opcode(form->words) : SpvOpNop;
}

bool spv_is_mistyped_pointer(const ph_value *value)
{
    uint32_t opcode = spv_opaque_opcode(value);
    if ((opcode != SpvOpCopyObject && opcode != SpvOpAccessChain &&
         opcode != SpvOpInBoundsAccessChain) ||
        value->type->kind != PH_TYPE_POINTER || value->operands[0]->type->kind != PH_TYPE_POINTER)
        return false;
    ph_value probe = *value;
    probe.op = value->count == 1 ? PH_OP_COPY : PH_OP_ACCESS;
    return !ph_is_well_typed(&probe);
}

typedef struct {
    spv_legalizer *l;
    ph_function *function;
    /* By value index: the same address, or the same image, with its true type. */
    ph_value **truths;
    uint32_t limit;
} retyper;

ph_value *spv_emit_access(spv_legalizer *l, ph_function *function, ph_value *place, ph_value *base,
                          ph_value *const *indices, uint32_t count)
{
    const ph_type *element = ph_type_reached(base->type->element, indices, count);
    if (count == 0 || count > MOST_INDICES || !element)
        return count == 0 ? base : NULL;
    ph_value *operands[MOST_INDICES + 1] = {base};
    memcpy(operands + 1, indices, count * sizeof *indices);
    ph_value *access =
        ph_emit_before(function, place, PH_OP_ACCESS,
                       ph_pointer_type_like(l->module, base->type, element), operands, count + 1);
    access->flags = (place->flags | base->flags) & PH_NONUNIFORM;
    return access;
}

/* Counts the parts down from `*budget`. */
static bool can_convert(const ph_type *from, const ph_type *to, uint32_t *budget)
{
    if (ph_same_shape(from, to))
        return true;
    if (!ph_is_aggregate(from) || from->kind != to->kind || from->count != to->count ||
        from->count == 0 || from->count > *budget)
        return false;
    *budget -= from->count;
    for (uint32_t i = 0; i < from->count; i++)
        if (!can_convert(ph_part_type(from, i), ph_part_type(to, i), budget))
            return false;
    return true;
}

/* Between aggregates that differ only in their layout. */
static ph_value *convert(ph_function *function, ph_value *place, ph_value *value, const ph_type *to)
{
    ph_module *module = function->module;
    if (ph_same_shape(value->type, to))
        return value;
    ph_value **parts = PH_RAW_ARRAY(&module->scratch, ph_value *, to->count);
    for (uint32_t i = 0; i < to->count; i++) {
        ph_value *part =
            ph_emit_before(function, place, PH_OP_EXTRACT, ph_part_type(value->type, i),
                           (ph_value *[]){value, ph_path_value(module, &i, 1)}, 2);
        parts[i] = convert(function, place, part, ph_part_type(to, i));
    }
    return ph_emit_before(function, place, PH_OP_CONSTRUCT, to, parts, to->count);
}

static ph_value *truth_of(const retyper *r, const ph_value *pointer)
{
    return pointer->index < r->limit ? r->truths[pointer->index] : NULL;
}

static bool is_handle(const spv_legalizer *l, const ph_type *type)
{
    return type->kind == PH_TYPE_OPAQUE && spv_holds_resource(l, type);
}

static bool redirect_load_or_store(const retyper *r, ph_value *user, ph_value *pointer)
{
    const ph_type *actual = pointer->type->element;
    /* An image of another format cannot be converted, so those who use it get the true one. */
    if (user->op == PH_OP_LOAD && user->type != actual && is_handle(r->l, user->type) &&
        is_handle(r->l, actual)) {
        ph_value *image = ph_emit_before(r->function, user, PH_OP_LOAD, actual, &pointer, 1);
        image->flags = user->flags | (pointer->flags & PH_NONUNIFORM);
        r->truths[user->index] = image;
        return false;
    }
    if (!can_convert(user->operands[0]->type->element, actual, &(uint32_t){MOST_PARTS}))
        return false;
    if (user->op == PH_OP_STORE || ph_same_shape(user->type, actual)) {
        user->operands[0] = pointer;
        if (user->op == PH_OP_STORE)
            user->operands[1] = convert(r->function, user, user->operands[1], actual);
        return true;
    }
    ph_value *load = ph_emit_before(r->function, user, PH_OP_LOAD, actual, &pointer, 1);
    ph_replace(r->function, user, convert(r->function, user, load, user->type));
    return true;
}

/* Atomics and their like take a pointer of any storage class. An image may have any format, unless
 * the result's type repeats it. */
static bool takes_truth(const retyper *r, const ph_value *user, const ph_type *claimed,
                        const ph_type *actual)
{
    uint32_t opcode = spv_opaque_opcode(user);
    if (is_handle(r->l, actual))
        return user->op == PH_OP_OPAQUE && !is_handle(r->l, user->type);
    return actual->element == claimed->element || opcode == SpvOpArrayLength ||
           opcode == SpvOpImageTexelPointer;
}

static bool redirect_operands(const retyper *r, ph_value *user)
{
    bool changed = false;
    for (uint32_t i = 0; i < user->count; i++) {
        ph_value *truth = truth_of(r, user->operands[i]);
        if (truth && takes_truth(r, user, user->operands[i]->type, truth->type)) {
            user->operands[i] = truth;
            changed = true;
        }
    }
    return changed;
}

static bool retype(retyper *r, ph_value *value)
{
    ph_resolve_operands(value);
    ph_value *truth = value->count ? truth_of(r, value->operands[0]) : NULL;
    if (spv_is_mistyped_pointer(value) ||
        (truth && (value->op == PH_OP_ACCESS || value->op == PH_OP_COPY))) {
        truth = spv_emit_access(r->l, r->function, value, truth ? truth : value->operands[0],
                                value->operands + 1, value->count - 1);
        /* A copy makes nothing new to carry its mark. */
        if (truth && truth->block)
            truth->flags |= value->flags & PH_NONUNIFORM;
        if (!truth || truth->type != value->type) {
            r->truths[value->index] = truth;
            return false;
        }
        ph_replace(r->function, value, truth);
        return true;
    }
    if (value->op == PH_OP_LOAD || value->op == PH_OP_STORE)
        return truth && redirect_load_or_store(r, value, truth);
    return (value->op == PH_OP_OPAQUE || value->op == PH_OP_DEBUG_DECLARE) &&
           redirect_operands(r, value);
}

/* The mistyped pointers themselves are left for dead code removal. */
bool spv_retype_pointers(spv_legalizer *l, ph_function *function)
{
    retyper r = {l, function, PH_NEW_ARRAY(&l->module->scratch, ph_value *, function->value_limit),
                 function->value_limit};
    bool changed = false;
    PH_EACH_BLOCK (block, function)
        PH_EACH_VALUE_SAFE (value, block)
            changed |= retype(&r, value);
    return changed;
}

ph_value *spv_address_of(spv_legalizer *l, ph_function *function, ph_value *place, ph_value *value)
{
    ph_value *load = value->op == PH_OP_EXTRACT ? value->operands[0] : value;
    if (load->op != PH_OP_LOAD || ph_memory_of(load->operands[0]) != PH_MEMORY_READ_ONLY)
        return NULL;
    uint32_t count = load == value ? 0 : value->operands[1]->path->length;
    ph_value **indices = PH_RAW_ARRAY(&l->module->scratch, ph_value *, count);
    for (uint32_t i = 0; i < count; i++)
        indices[i] = ph_splat(l->module, ph_scalar_type(l->module, PH_TYPE_INT, 32, false),
                              value->operands[1]->path->indices[i]);
    return spv_emit_access(l, function, place, load->operands[0], indices, count);
}

/* Loads the one resource that is used, and not the array that it is in. */
bool spv_narrow_resource_loads(spv_legalizer *l, ph_function *function)
{
    bool changed = false;
    PH_EACH_BLOCK (block, function) {
        PH_EACH_VALUE_SAFE (value, block) {
            if (value->op != PH_OP_EXTRACT || !spv_holds_resource(l, value->type))
                continue;
            ph_resolve_operands(value);
            ph_value *address = spv_address_of(l, function, value, value);
            if (!address)
                continue;
            ph_value *load = ph_emit_before(function, value, PH_OP_LOAD, value->type, &address, 1);
            load->flags = (value->flags & PH_NONUNIFORM) |
                          (ph_is_aggregate(value->type) ? 0 : PH_BLOCK_BOUND);
            ph_replace(function, value, load);
            changed = true;
        }
    }
    return changed;
}

/* The type of what an InterpolateAt* is given, or null for any other instruction. */
static const ph_type *interpolant_type(const spv_binary *binary, const ph_value *value)
{
    return spv_opaque_opcode(value) == SpvOpExtInst && value->count >= 2 &&
                   spv_interpolates(binary, spv_at_position(binary, value->origin))
               ? value->operands[1]->type
               : NULL;
}

/* DXC gives InterpolateAt* the address of a local copy. With the value in its place, the copy can
 * be promoted. */
bool spv_load_interpolants(spv_legalizer *l, ph_function *function)
{
    bool changed = false;
    PH_EACH_BLOCK (block, function) {
        PH_EACH_VALUE (value, block) {
            const ph_type *type = interpolant_type(l->program->binary, value);
            if (!type || type->kind != PH_TYPE_POINTER || type->space == SpvStorageClassInput)
                continue;
            value->operands[1] =
                ph_emit_before(function, value, PH_OP_LOAD, type->element, &value->operands[1], 1);
            changed = true;
        }
    }
    return changed;
}

/* glslang gives InterpolateAt* the value of an input, where its address belongs. */
bool spv_fix_interpolants(spv_legalizer *l, ph_function *function)
{
    bool changed = false;
    PH_EACH_BLOCK (block, function) {
        PH_EACH_VALUE (value, block) {
            const ph_type *type = interpolant_type(l->program->binary, value);
            if (!type || type->kind == PH_TYPE_POINTER)
                continue;
            ph_value *address = spv_address_of(l, function, value, value->operands[1]);
            if (address)
                value->operands[1] = address;
            if (!address || address->type->space != SpvStorageClassInput)
                ph_remark(
                    l->module->context, value->origin,
                    "the result is not legal for Vulkan: this interpolates what is not an input");
            changed |= address != NULL;
        }
    }
    return changed;
}
