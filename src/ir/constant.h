/* Constants, undefined values and paths. All are interned, so equal ones are the same value, and
 * a constant's type is always a shape. */
#ifndef PH_IR_CONSTANT_H
#define PH_IR_CONSTANT_H

#include "ir/value.h"

#define PH_NO_LANE UINT32_MAX

typedef struct ph_path {
    uint32_t length;
    uint32_t indices[];
} ph_path;

/* A numeric constant from its lanes' bit patterns, which are cut to the width. For a big type the
 * word is taken as signed; big.h makes the others. */
ph_value *ph_constant(ph_module *module, const ph_type *type, const uint64_t *lanes);
/* The same bits in every lane. */
ph_value *ph_splat(ph_module *module, const ph_type *type, uint64_t bits);
ph_value *ph_bool(ph_module *module, bool truth);
/* A matrix, array or struct from all of its parts, which must be constants. */
ph_value *ph_aggregate(ph_module *module, const ph_type *type, ph_value *const *parts);
/* The zero of any type. */
ph_value *ph_zero(ph_module *module, const ph_type *type);
ph_value *ph_undef(ph_module *module, const ph_type *type);
ph_value *ph_path_value(ph_module *module, const uint32_t *indices, uint32_t length);

/* A lane, column, element or member of a constant. The part must exist. */
ph_value *ph_constant_part(ph_module *module, const ph_value *constant, uint32_t index);

/* Paths count as constants. */
static inline bool ph_is_constant(const ph_value *value)
{
    return value->op <= PH_OP_PATH;
}

#endif
