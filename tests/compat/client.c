/* A user of the spvOptimizer functions. It is built with pinhole's header, and with the real one.
 */
#ifdef USES_REAL_HEADER
#include <spirv-tools/libspirv.h>
#else
#include <pinhole/spv_optimizer.h>
#endif

#include <fenv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REQUIRE(truth) ((truth) ? (void)0 : fail(#truth, __LINE__))
#define OP(opcode, length) ((length) << 16 | (opcode))

enum { NAME = 5, CONSTANT = 43, SPEC_CONSTANT = 50, VARIABLE = 59, STORE = 62, I_ADD = 128 };

/* A compute shader for SPIR-V 1.3 that stores a specialization constant plus itself, and has an
 * unused sampler. */
/* clang-format off */
static const uint32_t shader[] = {
    0x07230203, 0x10300, 0, 13, 0,
    OP(17, 2), 1,                          /* Capability Shader */
    OP(14, 3), 0, 1,                       /* MemoryModel Logical GLSL450 */
    OP(15, 4), 5, 1, 'm',                  /* EntryPoint GLCompute %1 "m" */
    OP(16, 6), 1, 17, 1, 1, 1,             /* ExecutionMode %1 LocalSize 1 1 1 */
    OP(NAME, 3), 1, 'm',
    OP(71, 4), 5, 1, 7,                    /* Decorate %5 SpecId 7 */
    OP(71, 4), 12, 33, 0,                  /* Decorate %12 Binding 0 */
    OP(19, 2), 2,                          /* TypeVoid */
    OP(33, 3), 3, 2,                       /* TypeFunction */
    OP(21, 4), 4, 32, 0,                   /* TypeInt */
    OP(SPEC_CONSTANT, 4), 4, 5, 1,
    OP(32, 4), 6, 4, 4,                    /* TypePointer Workgroup */
    OP(VARIABLE, 4), 6, 7, 4,
    OP(26, 2), 10,                         /* TypeSampler */
    OP(32, 4), 11, 0, 10,                  /* TypePointer UniformConstant */
    OP(VARIABLE, 4), 11, 12, 0,
    OP(54, 5), 2, 1, 0, 3,                 /* Function */
    OP(248, 2), 8,                         /* Label */
    OP(I_ADD, 5), 4, 9, 5, 5,
    OP(STORE, 3), 7, 9,
    OP(253, 1),                            /* Return */
    OP(56, 1),                             /* FunctionEnd */
};
/* clang-format on */
static const size_t shader_words = sizeof shader / sizeof *shader;

static int errors;
static size_t error_index;

static _Noreturn void fail(const char *claim, int line)
{
    printf("FAILED at line %d: %s\n", line, claim);
    exit(1);
}

static void consume(spv_message_level_t level, const char *source, const spv_position_t *position,
                    const char *message)
{
    REQUIRE(level == SPV_MSG_ERROR && source && *message);
    errors++;
    error_index = position->index;
}

/* `last` is the last word of the last of them. */
static int count_opcode(spv_binary module, uint32_t opcode, uint32_t *last)
{
    int count = 0;
    for (size_t at = 5; at < module->wordCount; at += module->code[at] >> 16) {
        if ((module->code[at] & 0xffff) == opcode) {
            count++;
            *last = module->code[at + (module->code[at] >> 16) - 1];
        }
    }
    return count;
}

static void test_specialization(void)
{
    spv_optimizer_t *optimizer = spvOptimizerCreate(SPV_ENV_VULKAN_1_1);
    const char *flags[] = {"--set-spec-const-default-value=7:21", "--freeze-spec-const",
                           "--fold-spec-const-op-composite", "--strip-debug"};
    REQUIRE(spvOptimizerRegisterPassesFromFlags(optimizer, flags, 4));
    spvOptimizerRegisterPerformancePasses(optimizer);
    spv_optimizer_options options = spvOptimizerOptionsCreate();
    spv_validator_options validator = spvValidatorOptionsCreate();
    spvValidatorOptionsSetScalarBlockLayout(validator, true);
    spvOptimizerOptionsSetValidatorOptions(options, validator);
    spvValidatorOptionsDestroy(validator);

    for (int preserves = 0; preserves < 2; preserves++) {
        spv_binary result = NULL;
        uint32_t last = 0;
        spvOptimizerOptionsSetPreserveBindings(options, preserves);
        REQUIRE(spvOptimizerRun(optimizer, shader, shader_words, &result, options) == SPV_SUCCESS);
        REQUIRE(count_opcode(result, CONSTANT, &last) == 1 && last == 42);
        REQUIRE(count_opcode(result, NAME, &last) + count_opcode(result, I_ADD, &last) == 0);
        REQUIRE(count_opcode(result, VARIABLE, &last) == 1 + preserves);
        spvBinaryDestroy(result);
    }
    spvOptimizerOptionsDestroy(options);
    spvOptimizerDestroy(optimizer);
}

static void test_failures(void)
{
    spv_optimizer_t *optimizer = spvOptimizerCreate(SPV_ENV_UNIVERSAL_1_3);
    spvOptimizerSetMessageConsumer(optimizer, consume);
    REQUIRE(!spvOptimizerRegisterPassFromFlag(optimizer, "--no-such-pass") && errors == 1);
    REQUIRE(!spvOptimizerRegisterPassFromFlag(optimizer, "--graphics-robust-access") &&
            errors == 2);

    spv_binary result = NULL;
    REQUIRE(spvOptimizerRun(optimizer, shader, 6, &result, NULL) == SPV_ERROR_INTERNAL);
    REQUIRE(!result && errors == 3 && error_index == 5);
    REQUIRE(spvOptimizerRun(optimizer, shader, shader_words, &result, NULL) == SPV_SUCCESS);
    REQUIRE(result->wordCount == shader_words && memcmp(result->code, shader, sizeof shader) == 0);
    spvBinaryDestroy(result);
    spvOptimizerDestroy(optimizer);
}

/* This shows, too, that the two headers number the environments alike. */
static void test_environments(void)
{
    static const struct {
        spv_target_env environment;
        uint32_t newest;
    } cases[] = {{SPV_ENV_VULKAN_1_0, 0},    {SPV_ENV_UNIVERSAL_1_1, 1},
                 {SPV_ENV_OPENCL_2_2, 2},    {SPV_ENV_VULKAN_1_1, 3},
                 {SPV_ENV_UNIVERSAL_1_4, 4}, {SPV_ENV_VULKAN_1_1_SPIRV_1_4, 4},
                 {SPV_ENV_VULKAN_1_2, 5},    {SPV_ENV_VULKAN_1_3, 6}};
    uint32_t module[sizeof shader / sizeof *shader];
    memcpy(module, shader, sizeof shader);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        spv_optimizer_t *optimizer = spvOptimizerCreate(cases[i].environment);
        spvOptimizerRegisterLegalizationPasses(optimizer);
        spvOptimizerRegisterSizePasses(optimizer);
        for (uint32_t minor = 0; minor <= 6; minor++) {
            spv_binary result = NULL;
            module[1] = 0x10000 | minor << 8;
            spv_result_t status = spvOptimizerRun(optimizer, module, shader_words, &result, NULL);
            REQUIRE((status == SPV_SUCCESS) == (minor <= cases[i].newest));
            spvBinaryDestroy(result);
        }
        spvOptimizerDestroy(optimizer);
    }
}

/* The float 1 / 3 is rounded up, whatever the caller's rounding mode. */
static void test_rounding(void)
{
    /* clang-format off */
    static const uint32_t module[] = {
        0x07230203, 0x10300, 0, 11, 0,
        OP(17, 2), 1,
        OP(14, 3), 0, 1,
        OP(15, 4), 5, 1, 'm',
        OP(16, 6), 1, 17, 1, 1, 1,
        OP(19, 2), 2,
        OP(33, 3), 3, 2,
        OP(22, 3), 4, 32,                      /* TypeFloat */
        OP(CONSTANT, 4), 4, 5, 0x3f800000,
        OP(CONSTANT, 4), 4, 10, 0x40400000,
        OP(32, 4), 6, 4, 4,
        OP(VARIABLE, 4), 6, 7, 4,
        OP(54, 5), 2, 1, 0, 3,
        OP(248, 2), 8,
        OP(136, 5), 4, 9, 5, 10,               /* FDiv */
        OP(STORE, 3), 7, 9,
        OP(253, 1),
        OP(56, 1),
    };
    /* clang-format on */
    spv_optimizer_t *optimizer = spvOptimizerCreate(SPV_ENV_VULKAN_1_1);
    spvOptimizerRegisterPerformancePasses(optimizer);
    spv_binary result = NULL;
    uint32_t last = 0;
    REQUIRE(fesetround(FE_TOWARDZERO) == 0);
    REQUIRE(spvOptimizerRun(optimizer, module, sizeof module / sizeof *module, &result, NULL) ==
            SPV_SUCCESS);
    REQUIRE(fegetround() == FE_TOWARDZERO && fesetround(FE_TONEAREST) == 0);
    REQUIRE(count_opcode(result, CONSTANT, &last) == 1 && last == 0x3eaaaaab);
    spvBinaryDestroy(result);
    spvOptimizerDestroy(optimizer);
}

int main(void)
{
    test_specialization();
    test_failures();
    test_environments();
    test_rounding();
    return 0;
}
