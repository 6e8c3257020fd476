/* Changes that the IR needs before it can be written as valid SPIR-V. */
#ifndef PH_SPIRV_LOWER_H
#define PH_SPIRV_LOWER_H

#include "targets/spirv/program.h"

/* Afterwards PH_CONSTRUCTS holds. */
void spv_lower(const spv_program *program, ph_function *function);

/* Gives each integer value a sign, and adds the bitcasts that SPIR-V's exact types then need. */
void spv_settle_signs(ph_function *function);

/* The exact type that an operand must have, or null if either sign will do. */
const ph_type *spv_required_type(const ph_function *function, const ph_value *user,
                                 uint32_t operand);

#endif
