/* Settings for a validator, which pinhole is not. They are here so that callers link. */
#include "compat/exported.h"

#include <stdlib.h>

spv_validator_options spvValidatorOptionsCreate(void)
{
    return malloc(1);
}

void spvValidatorOptionsDestroy(spv_validator_options options)
{
    free(options);
}

void spvValidatorOptionsSetUniversalLimit(spv_validator_options options, spv_validator_limit kind,
                                          uint32_t limit)
{
    (void)options, (void)kind, (void)limit;
}

#define SETTING(name)                                                                              \
    void spvValidatorOptionsSet##name(spv_validator_options options, bool on)                      \
    {                                                                                              \
        (void)options, (void)on;                                                                   \
    }

SETTING(AllowLocalSizeId)
SETTING(AllowOffsetTextureOperand)
SETTING(AllowVulkan32BitBitwise)
SETTING(BeforeHlslLegalization)
SETTING(FriendlyNames)
SETTING(RelaxBlockLayout)
SETTING(RelaxLogicalPointer)
SETTING(RelaxStoreStruct)
SETTING(ScalarBlockLayout)
SETTING(SkipBlockLayout)
SETTING(UniformBufferStandardLayout)
SETTING(WorkgroupScalarBlockLayout)
