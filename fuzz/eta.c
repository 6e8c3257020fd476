#include "stack.h"

const char fuzz_stack_target[] = "eta";

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_stack_program(fuzz_stack_target, (ph_bytes){data, size});
    return 0;
}
