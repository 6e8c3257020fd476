/* Arrays of resources, such as buffers. Two elements may be one resource, and invocations that use
 * an element together may have to agree on which it is. */
#ifndef PH_IR_RESOURCES_H
#define PH_IR_RESOURCES_H

#include "ir/constant.h"
#include "ir/memory.h"

/* How many indices it takes to get from a pointer's root to a single resource. */
static inline uint32_t ph_resource_dimensions(const ph_value *root)
{
    uint32_t count = 0;
    for (const ph_type *at = root->type->element; at->kind == PH_TYPE_ARRAY; at = at->element)
        count++;
    return count;
}

/* Whether the pointer's own first indices are all of those. */
static inline bool ph_picks_resource(const ph_value *pointer, const ph_value *root,
                                     uint32_t dimensions)
{
    return pointer->op == PH_OP_ACCESS && pointer->count > dimensions &&
           pointer->operands[0] == root;
}

/* Whether anything but constants may decide which resource the pointer leads into. */
static inline bool ph_resource_may_vary(ph_value *pointer)
{
    const ph_value *root = ph_pointer_root(pointer);
    ph_memory memory = ph_memory_of_root(root);
    uint32_t dimensions = ph_resource_dimensions(root);
    if (dimensions == 0 || memory == PH_MEMORY_PRIVATE || memory == PH_MEMORY_SHARED)
        return false;
    if (!ph_picks_resource(pointer, root, dimensions))
        return true;
    for (uint32_t i = 1; i <= dimensions; i++)
        if (!ph_is_constant(pointer->operands[i]))
            return true;
    return false;
}

#endif
