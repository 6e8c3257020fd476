/* An atomic on an image takes the image's address, which would keep a local copy of it in memory.
 * So it takes the image itself while resources are freed, and then the address that it came from.
 */
#include "targets/spirv/legalize/legalize.h"

static bool is_texel_pointer(const ph_value *value)
{
    return spv_opaque_opcode(value) == SpvOpImageTexelPointer;
}

bool spv_load_atomic_images(spv_legalizer *l, ph_function *function)
{
    bool changed = false;
    PH_EACH_BLOCK (block, function) {
        PH_EACH_VALUE (value, block) {
            const ph_type *pointer = is_texel_pointer(value) ? value->operands[0]->type : NULL;
            if (!pointer || pointer->kind != PH_TYPE_POINTER ||
                pointer->space == SpvStorageClassUniformConstant ||
                pointer->element->kind != PH_TYPE_OPAQUE ||
                !spv_holds_resource(l, pointer->element))
                continue;
            ph_value *image =
                ph_emit_before(function, value, PH_OP_LOAD, pointer->element, value->operands, 1);
            image->flags = PH_BLOCK_BOUND;
            value->operands[0] = image;
            changed = true;
        }
    }
    return changed;
}

/* An image that is chosen at run time goes back into a variable, of which a remark then tells. */
static ph_value *address_for(spv_legalizer *l, ph_function *function, ph_value *texel)
{
    ph_value *image = texel->operands[0];
    for (; image->op == PH_OP_COPY; image = image->operands[0])
        texel->flags |= image->flags & PH_NONUNIFORM;
    texel->flags |= image->flags & PH_NONUNIFORM;
    ph_value *address = spv_address_of(l, function, texel, image);
    if (address)
        return address;
    ph_value *variable = ph_new_variable(function, image->type);
    ph_value *store = ph_emit_before(function, texel, PH_OP_STORE, l->module->void_type,
                                     (ph_value *[]){variable, image}, 2);
    store->origin = texel->origin;
    return variable;
}

bool spv_address_atomic_images(spv_legalizer *l, ph_function *function)
{
    bool changed = false;
    PH_EACH_BLOCK (block, function) {
        PH_EACH_VALUE (value, block) {
            if (!is_texel_pointer(value) || value->operands[0]->type->kind != PH_TYPE_OPAQUE)
                continue;
            value->operands[0] = address_for(l, function, value);
            changed = true;
        }
    }
    return changed;
}
