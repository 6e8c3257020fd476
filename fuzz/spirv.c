#include "harness.h"

static const char *const options[] = {
    "--strip-debug",
    "--strip-nonsemantic",
    "--set-spec-const-default-value=0:1 1:0 2:7",
    "--freeze-spec-const",
    "--fold-spec-const-op-composite",
    "--legalize-hlsl",
    "--preserve-bindings",
    "--preserve-interface",
    "--preserve-spec-constants",
    "--remove-unused-interface-variables",
    "--remove-duplicates",
    "--eliminate-dead-members",
    "--flatten-decorations",
    "--trim-capabilities",
    "--compact-ids",
    "--canonicalize-ids",
    NULL,
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_program(&(fuzz_language){.target = "spirv", .options = options}, (ph_bytes){data, size});
    return 0;
}
