#include "harness.h"

static const char *const options[] = {
    "--keep-slots=none", "--keep-slots=1,5-7",  "--mode=application",    "--mode=signature",
    "-DTMPL_X=7",        "--template-defaults", "--source-map=map.json", NULL,
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_program(&(fuzz_language){.target = "teal", .options = options}, (ph_bytes){data, size});
    return 0;
}
