/* Between SPIR-V's instructions and the core's operators and flags. */
#ifndef PH_SPIRV_OPERATIONS_H
#define PH_SPIRV_OPERATIONS_H

#include "targets/spirv/read/binary.h"

/* The instruction had the decoration NoContraction, or FPFastMathMode. */
enum { SPV_NO_CONTRACTION = PH_TARGET_MARK_A, SPV_EXPLICIT_MODE = PH_TARGET_MARK_B };

enum { SPV_FAST_MATH = PH_PERMISSIONS & ~PH_EXACT_PERMISSIONS };

/* PH_OP_OPAQUE if there is none. */
ph_op spv_operator_of(uint32_t opcode, bool *is_mirrored);
ph_op spv_operator_of_glsl(uint32_t number);

/* For a pure operator, one of these two is not 0. */
uint32_t spv_opcode_for(const ph_value *value);
uint32_t spv_glsl_number_for(ph_op op);

/* The effect flags for an instruction that is lifted as an opaque one. */
ph_flags spv_effects_of(const spv_binary *binary, const uint32_t *instruction);

ph_flags spv_permissions_from_mode(uint32_t mode);
uint32_t spv_mode_from_permissions(const spv_binary *binary, ph_flags flags);

#endif
