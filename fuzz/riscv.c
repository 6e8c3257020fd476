#include "harness.h"

static const char *const options[] = {
    "-march=rv64i",
    "-march=rv64gc_zba_zbb_zbs",
    "-march=rv64imafd_zicond",
    "--fixed=t0",
    "--fixed=s1",
    NULL,
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_program(&(fuzz_language){.target = "riscv", .options = options}, (ph_bytes){data, size});
    return 0;
}
