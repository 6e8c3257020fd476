/* HLSL compilers write SPIR-V that Vulkan does not accept, and count on an optimizer to make it
 * legal: resources and pointers to buffers sit in variables, and storage classes disagree. */
#ifndef PH_SPIRV_LEGALIZE_H
#define PH_SPIRV_LEGALIZE_H

#include "targets/spirv/edit/edit.h"
#include "targets/spirv/program.h"

/* Before lifting: a pointer that is used as one of another type goes through an OpCopyObject of
 * that type, so that all but that copy is well typed. So does the address of an image that is. */
spv_edit spv_cast_mismatched_pointers;
/* After writing. */
spv_edit spv_flatten_resource_arrays;
spv_edit spv_mark_constant_offsets;
spv_edit spv_mark_forward_references;

/* Runs the passes that it needs even if `chosen` has them off. A remark tells of what is left. */
void spv_legalize(spv_program *program, const ph_selection *chosen);
/* Two of its steps, which leave alone a module that does not need them, and return false. */
bool spv_fix_storage_classes(spv_program *program, const ph_selection *chosen);
bool spv_fix_all_interpolants(spv_program *program);

typedef struct {
    spv_program *program;
    ph_module *module;
    /* By type index, for the types that the input has. */
    bool *holds_resource;
    uint32_t type_count;
} spv_legalizer;

/* An image, a sampler, a logical pointer, or an aggregate with one in it. */
static inline bool spv_holds_resource(const spv_legalizer *l, const ph_type *type)
{
    return type->index < l->type_count ? l->holds_resource[type->index]
                                       : type->kind == PH_TYPE_POINTER && type->unmergeable;
}

/* SpvOpNop unless the value is opaque, and its words are familiar. */
uint32_t spv_opaque_opcode(const ph_value *value);
/* A pointer that claims another type than that of what it points into. */
bool spv_is_mistyped_pointer(const ph_value *value);

/* `base` with the indices, just before `place`; null if they do not fit it. */
ph_value *spv_emit_access(spv_legalizer *l, ph_function *function, ph_value *place, ph_value *base,
                          ph_value *const *indices, uint32_t count);
/* Where in read-only memory a value was loaded from, or null. */
ph_value *spv_address_of(spv_legalizer *l, ph_function *function, ph_value *place, ph_value *value);

void spv_ignore_local_qualifiers(const spv_legalizer *l);

/* Each returns whether it changed anything, and leaves the control flow as it is. */
typedef bool spv_repair(spv_legalizer *l, ph_function *function);
spv_repair spv_forget_resource_statics;
spv_repair spv_retype_pointers;
spv_repair spv_forward_resource_copies;
spv_repair spv_narrow_resource_loads;
spv_repair spv_load_interpolants;
spv_repair spv_fix_interpolants;
spv_repair spv_load_atomic_images;
spv_repair spv_address_atomic_images;
spv_repair spv_dissolve_resource_phis;
spv_repair spv_place_interlocks;

#endif
