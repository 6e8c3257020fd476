/* The spvOptimizer functions. */
#include "compat/exported.h"
#include "compat/flags.h"

#include "base/thread_modes.h"

#include <stdlib.h>

struct spv_optimizer_t {
    ph_context context;
    compat_plan plan;
    spv_message_consumer consumer;
};

struct spv_optimizer_options_t {
    uint32_t id_limit;
    bool keeps_bindings, keeps_spec_constants;
};

static const char *const environment_names[] = {
    [SPV_ENV_UNIVERSAL_1_0] = "spv1.0",
    [SPV_ENV_UNIVERSAL_1_1] = "spv1.1",
    [SPV_ENV_UNIVERSAL_1_2] = "spv1.2",
    [SPV_ENV_UNIVERSAL_1_3] = "spv1.3",
    [SPV_ENV_UNIVERSAL_1_4] = "spv1.4",
    [SPV_ENV_UNIVERSAL_1_5] = "spv1.5",
    [SPV_ENV_UNIVERSAL_1_6] = "spv1.6",
    [SPV_ENV_VULKAN_1_0] = "vulkan1.0",
    [SPV_ENV_VULKAN_1_1] = "vulkan1.1",
    [SPV_ENV_VULKAN_1_1_SPIRV_1_4] = "vulkan1.1spv1.4",
    [SPV_ENV_VULKAN_1_2] = "vulkan1.2",
    [SPV_ENV_VULKAN_1_3] = "vulkan1.3",
    [SPV_ENV_VULKAN_1_4] = "vulkan1.4",
    [SPV_ENV_OPENGL_4_0] = "opengl4.0",
    [SPV_ENV_OPENGL_4_1] = "opengl4.1",
    [SPV_ENV_OPENGL_4_2] = "opengl4.2",
    [SPV_ENV_OPENGL_4_3] = "opengl4.3",
    [SPV_ENV_OPENGL_4_5] = "opengl4.5",
    [SPV_ENV_OPENCL_1_2] = "opencl1.2",
    [SPV_ENV_OPENCL_2_0] = "opencl2.0",
    [SPV_ENV_OPENCL_2_1] = "opencl2.1",
    [SPV_ENV_OPENCL_2_2] = "opencl2.2",
    [SPV_ENV_OPENCL_EMBEDDED_1_2] = "opencl1.2embedded",
    [SPV_ENV_OPENCL_EMBEDDED_2_0] = "opencl2.0embedded",
    [SPV_ENV_OPENCL_EMBEDDED_2_1] = "opencl2.1embedded",
    [SPV_ENV_OPENCL_EMBEDDED_2_2] = "opencl2.2embedded",
};

static void report(void *user, ph_severity severity, ph_position position, const char *message)
{
    const spv_optimizer_t *optimizer = user;
    spv_position_t place = {.index = position == PH_NO_POSITION ? 0 : position / sizeof(uint32_t)};
    if (optimizer->consumer)
        optimizer->consumer(severity == PH_ERROR ? SPV_MSG_ERROR : SPV_MSG_WARNING, "", &place,
                            message);
}

static void start_plan(void *argument)
{
    spv_optimizer_t *optimizer = argument;
    optimizer->plan = compat_empty_plan(&optimizer->context);
}

spv_optimizer_t *spvOptimizerCreate(spv_target_env environment)
{
    const char *name = (size_t)environment < PH_COUNT_OF(environment_names)
                           ? environment_names[environment]
                           : NULL;
    spv_optimizer_t *optimizer = name ? calloc(1, sizeof *optimizer) : NULL;
    if (!optimizer)
        return NULL;
    ph_context_init(&optimizer->context, report, optimizer);
    if (!ph_try(&optimizer->context, start_plan, optimizer)) {
        spvOptimizerDestroy(optimizer);
        return NULL;
    }
    optimizer->plan.options.environment = spv_environment_named(name);
    return optimizer;
}

void spvOptimizerDestroy(spv_optimizer_t *optimizer)
{
    if (optimizer)
        ph_context_release(&optimizer->context);
    free(optimizer);
}

void spvOptimizerSetMessageConsumer(spv_optimizer_t *optimizer, spv_message_consumer consumer)
{
    optimizer->consumer = consumer;
}

typedef struct {
    spv_optimizer_t *optimizer;
    const char *flag;
} registration;

static void add_flag(void *argument)
{
    registration *r = argument;
    compat_add_flag(&r->optimizer->context, &r->optimizer->plan, &r->flag, 1);
}

bool spvOptimizerRegisterPassFromFlag(spv_optimizer_t *optimizer, const char *flag)
{
    uint32_t value_count = optimizer->plan.options.spec_values.count;
    if (flag && ph_try(&optimizer->context, add_flag, &(registration){optimizer, flag}))
        return true;
    optimizer->plan.options.spec_values.count = value_count;
    return false;
}

bool spvOptimizerRegisterPassesFromFlags(spv_optimizer_t *optimizer, const char **flags,
                                         size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!spvOptimizerRegisterPassFromFlag(optimizer, flags[i]))
            return false;
    return true;
}

bool spvOptimizerRegisterPassesFromFlagsWhilePreservingTheInterface(spv_optimizer_t *optimizer,
                                                                    const char **flags,
                                                                    size_t count)
{
    optimizer->plan.options.wishes |= SPV_KEEP_INTERFACE;
    return spvOptimizerRegisterPassesFromFlags(optimizer, flags, count);
}

void spvOptimizerRegisterPerformancePasses(spv_optimizer_t *optimizer)
{
    spvOptimizerRegisterPassFromFlag(optimizer, "-O");
}

void spvOptimizerRegisterSizePasses(spv_optimizer_t *optimizer)
{
    spvOptimizerRegisterPassFromFlag(optimizer, "-Os");
}

void spvOptimizerRegisterLegalizationPasses(spv_optimizer_t *optimizer)
{
    spvOptimizerRegisterPassFromFlag(optimizer, "--legalize-hlsl");
}

typedef struct {
    ph_context context;
    compat_plan plan;
    ph_bytes module;
    spv_optimizer_t *optimizer;
    ph_thread_modes callers_modes;
} run;

static void report_from_run(void *user, ph_severity severity, ph_position position,
                            const char *message)
{
    run *r = user;
    ph_swap_modes(&r->callers_modes);
    report(r->optimizer, severity, position, message);
    ph_swap_modes(&r->callers_modes);
}

static void optimize(void *argument)
{
    run *r = argument;
    if (r->module.size >= PH_NO_POSITION)
        ph_fail(&r->context, PH_NO_POSITION, "the module is larger than the limit of 4 GiB");
    r->module = compat_run(&r->context, &r->plan, r->module);
}

static spv_binary new_binary(ph_bytes module)
{
    spv_binary binary = malloc(sizeof *binary + module.size);
    if (binary)
        *binary = (spv_binary_t){memcpy(binary + 1, module.data, module.size),
                                 module.size / sizeof(uint32_t)};
    return binary;
}

spv_result_t spvOptimizerRun(spv_optimizer_t *optimizer, const uint32_t *words, size_t word_count,
                             spv_binary *result, spv_optimizer_options options)
{
    if (result)
        *result = NULL;
    if (!optimizer || !result || (!words && word_count))
        return SPV_ERROR_INVALID_POINTER;
    run r = {.optimizer = optimizer,
             .plan = optimizer->plan,
             .module = {words, word_count < UINT32_MAX ? word_count * sizeof *words : SIZE_MAX}};
    if (options) {
        r.plan.options.id_limit = options->id_limit;
        r.plan.options.wishes |= (options->keeps_bindings ? SPV_KEEP_BINDINGS : 0) |
                                 (options->keeps_spec_constants ? SPV_KEEP_SPEC_CONSTANTS : 0);
    }
    ph_context_init(&r.context, report_from_run, &r);
    bool is_done = ph_try_in_default_modes(&r.context, &r.callers_modes, optimize, &r);
    if (is_done)
        *result = new_binary(r.module);
    bool lacks_memory = is_done || r.context.ran_out_of_memory;
    ph_context_release(&r.context);
    return *result ? SPV_SUCCESS : lacks_memory ? SPV_ERROR_OUT_OF_MEMORY : SPV_ERROR_INTERNAL;
}

void spvBinaryDestroy(spv_binary binary)
{
    free(binary);
}

spv_optimizer_options spvOptimizerOptionsCreate(void)
{
    spv_optimizer_options options = calloc(1, sizeof *options);
    if (options)
        options->id_limit = SPV_USUAL_ID_LIMIT;
    return options;
}

void spvOptimizerOptionsDestroy(spv_optimizer_options options)
{
    free(options);
}

void spvOptimizerOptionsSetMaxIdBound(spv_optimizer_options options, uint32_t bound)
{
    options->id_limit = bound;
}

void spvOptimizerOptionsSetPreserveBindings(spv_optimizer_options options, bool on)
{
    options->keeps_bindings = on;
}

void spvOptimizerOptionsSetPreserveSpecConstants(spv_optimizer_options options, bool on)
{
    options->keeps_spec_constants = on;
}

void spvOptimizerOptionsSetRunValidator(spv_optimizer_options options, bool on)
{
    (void)options, (void)on;
}

void spvOptimizerOptionsSetValidatorOptions(spv_optimizer_options options,
                                            spv_validator_options validator)
{
    (void)options, (void)validator;
}
