/* Stands in for libFuzzer: gives a target each file that is named, once. */
#include "harness.h"

#include <stdio.h>

static void report(void *user, ph_severity severity, ph_position position, const char *message)
{
    (void)user, (void)severity, (void)position;
    fuzz_fault("%s", message);
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        (void)fprintf(stderr, "%s\n", argv[i]);
        ph_context context;
        ph_context_init(&context, report, NULL);
        ph_bytes input = ph_read_file(&context, argv[i]);
        LLVMFuzzerTestOneInput(input.data, input.size);
        ph_context_release(&context);
    }
    return argc > 1 ? 0 : 2;
}
