#include "stack.h"

const char fuzz_stack_target[] = "whitespace";

/* The same program with letters for its tokens, and with all else as it was. */
static void fuzz_as_stn(ph_bytes input)
{
    fuzz_job job;
    fuzz_start_job(&job, "input", input);
    char *text = (char *)job.source->bytes.data;
    for (size_t i = 0; i < input.size; i++)
        if (text[i] == ' ' || text[i] == '\t' || text[i] == '\n')
            text[i] = (char)(text[i] == ' ' ? 'S' : text[i] == '\t' ? 'T' : 'N');
    fuzz_stack_program("stn", job.source->bytes);
    fuzz_end_job(&job);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    ph_bytes input = {data, size};
    fuzz_dice dice = fuzz_dice_for(input);
    if (fuzz_roll(&dice, 16))
        fuzz_stack_program(fuzz_stack_target, input);
    else
        fuzz_as_stn(input);
    return 0;
}
