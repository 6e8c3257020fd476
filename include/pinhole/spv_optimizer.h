/* pinhole behind the optimizer functions of SPIRV-Tools' C interface.
 *
 * Names, values and layouts match those of <spirv-tools/libspirv.h>, so a program that was compiled
 * with that header only needs relinking. Include one header or the other, not both.
 *
 * An optimizer that is no longer being changed may run on several threads at once. */
#ifndef PINHOLE_SPV_OPTIMIZER_H
#define PINHOLE_SPV_OPTIMIZER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum spv_result_t {
    SPV_SUCCESS = 0,
    SPV_ERROR_INTERNAL = -1,
    SPV_ERROR_OUT_OF_MEMORY = -2,
    SPV_ERROR_INVALID_POINTER = -3
} spv_result_t;

typedef enum spv_message_level_t { SPV_MSG_ERROR = 2, SPV_MSG_WARNING = 3 } spv_message_level_t;

typedef enum {
    SPV_ENV_UNIVERSAL_1_0 = 0,
    SPV_ENV_UNIVERSAL_1_1 = 2,
    SPV_ENV_UNIVERSAL_1_2 = 10,
    SPV_ENV_UNIVERSAL_1_3 = 17,
    SPV_ENV_UNIVERSAL_1_4 = 20,
    SPV_ENV_UNIVERSAL_1_5 = 22,
    SPV_ENV_UNIVERSAL_1_6 = 24,
    SPV_ENV_VULKAN_1_0 = 1,
    SPV_ENV_VULKAN_1_1 = 18,
    SPV_ENV_VULKAN_1_1_SPIRV_1_4 = 21,
    SPV_ENV_VULKAN_1_2 = 23,
    SPV_ENV_VULKAN_1_3 = 25,
    SPV_ENV_VULKAN_1_4 = 26,
    SPV_ENV_OPENGL_4_0 = 5,
    SPV_ENV_OPENGL_4_1 = 6,
    SPV_ENV_OPENGL_4_2 = 7,
    SPV_ENV_OPENGL_4_3 = 8,
    SPV_ENV_OPENGL_4_5 = 9,
    SPV_ENV_OPENCL_1_2 = 11,
    SPV_ENV_OPENCL_2_0 = 13,
    SPV_ENV_OPENCL_2_1 = 3,
    SPV_ENV_OPENCL_2_2 = 4,
    SPV_ENV_OPENCL_EMBEDDED_1_2 = 12,
    SPV_ENV_OPENCL_EMBEDDED_2_0 = 14,
    SPV_ENV_OPENCL_EMBEDDED_2_1 = 15,
    SPV_ENV_OPENCL_EMBEDDED_2_2 = 16
} spv_target_env;

typedef enum {
    spv_validator_limit_max_struct_members,
    spv_validator_limit_max_struct_depth,
    spv_validator_limit_max_local_variables,
    spv_validator_limit_max_global_variables,
    spv_validator_limit_max_switch_branches,
    spv_validator_limit_max_function_args,
    spv_validator_limit_max_control_flow_nesting_depth,
    spv_validator_limit_max_access_chain_indexes,
    spv_validator_limit_max_id_bound
} spv_validator_limit;

/* `index` counts words of the input. The others are 0. */
typedef struct spv_position_t {
    size_t line, column, index;
} spv_position_t;

typedef struct spv_binary_t {
    uint32_t *code;
    size_t wordCount;
} spv_binary_t, *spv_binary;

typedef struct spv_optimizer_t spv_optimizer_t;
typedef struct spv_optimizer_options_t *spv_optimizer_options;
typedef struct spv_validator_options_t *spv_validator_options;

typedef void (*spv_message_consumer)(spv_message_level_t level, const char *source,
                                     const spv_position_t *position, const char *message);

/* Null if the environment is unknown or memory is short. */
spv_optimizer_t *spvOptimizerCreate(spv_target_env environment);
void spvOptimizerDestroy(spv_optimizer_t *optimizer);
void spvOptimizerSetMessageConsumer(spv_optimizer_t *optimizer, spv_message_consumer consumer);

/* As -O, -Os and --legalize-hlsl. */
void spvOptimizerRegisterPerformancePasses(spv_optimizer_t *optimizer);
void spvOptimizerRegisterSizePasses(spv_optimizer_t *optimizer);
void spvOptimizerRegisterLegalizationPasses(spv_optimizer_t *optimizer);

/* A flag's value follows `=`. These return false at a flag that is unknown or refused. */
bool spvOptimizerRegisterPassFromFlag(spv_optimizer_t *optimizer, const char *flag);
bool spvOptimizerRegisterPassesFromFlags(spv_optimizer_t *optimizer, const char **flags,
                                         size_t count);
bool spvOptimizerRegisterPassesFromFlagsWhilePreservingTheInterface(spv_optimizer_t *optimizer,
                                                                    const char **flags,
                                                                    size_t count);

/* `options` may be null. On success, `*result` is for spvBinaryDestroy(); otherwise it is null. */
spv_result_t spvOptimizerRun(spv_optimizer_t *optimizer, const uint32_t *words, size_t word_count,
                             spv_binary *result, spv_optimizer_options options);
void spvBinaryDestroy(spv_binary binary);

spv_optimizer_options spvOptimizerOptionsCreate(void);
void spvOptimizerOptionsDestroy(spv_optimizer_options options);
void spvOptimizerOptionsSetMaxIdBound(spv_optimizer_options options, uint32_t bound);
void spvOptimizerOptionsSetPreserveBindings(spv_optimizer_options options, bool on);
void spvOptimizerOptionsSetPreserveSpecConstants(spv_optimizer_options options, bool on);

/* pinhole always checks a module's structure and never validates it, so the rest have no effect. */
void spvOptimizerOptionsSetRunValidator(spv_optimizer_options options, bool on);
void spvOptimizerOptionsSetValidatorOptions(spv_optimizer_options options,
                                            spv_validator_options validator);
spv_validator_options spvValidatorOptionsCreate(void);
void spvValidatorOptionsDestroy(spv_validator_options options);
void spvValidatorOptionsSetUniversalLimit(spv_validator_options options, spv_validator_limit kind,
                                          uint32_t limit);
void spvValidatorOptionsSetAllowLocalSizeId(spv_validator_options options, bool on);
void spvValidatorOptionsSetAllowOffsetTextureOperand(spv_validator_options options, bool on);
void spvValidatorOptionsSetAllowVulkan32BitBitwise(spv_validator_options options, bool on);
void spvValidatorOptionsSetBeforeHlslLegalization(spv_validator_options options, bool on);
void spvValidatorOptionsSetFriendlyNames(spv_validator_options options, bool on);
void spvValidatorOptionsSetRelaxBlockLayout(spv_validator_options options, bool on);
void spvValidatorOptionsSetRelaxLogicalPointer(spv_validator_options options, bool on);
void spvValidatorOptionsSetRelaxStoreStruct(spv_validator_options options, bool on);
void spvValidatorOptionsSetScalarBlockLayout(spv_validator_options options, bool on);
void spvValidatorOptionsSetSkipBlockLayout(spv_validator_options options, bool on);
void spvValidatorOptionsSetUniformBufferStandardLayout(spv_validator_options options, bool on);
void spvValidatorOptionsSetWorkgroupScalarBlockLayout(spv_validator_options options, bool on);

#ifdef __cplusplus
}
#endif

#endif
