/* What the fuzz targets share. A fault stops the process, as an assertion would. */
#ifndef PH_FUZZ_HARNESS_H
#define PH_FUZZ_HARNESS_H

#include "targets/target.h"

/* The entry point of each target, under libFuzzer's name for it. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

_Noreturn void fuzz_fault(const char *format, ...) PH_PRINTF(1);

/* Choices that depend only on the input, so that a saved input repeats them. */
typedef struct {
    uint64_t state;
} fuzz_dice;

fuzz_dice fuzz_dice_for(ph_bytes input);
uint32_t fuzz_roll(fuzz_dice *dice, size_t sides);

/* A context whose messages are checked, and a source in it. */
typedef struct {
    ph_context context;
    ph_source *source;
    /* The last one. */
    char error[512];
} fuzz_job;

void fuzz_start_job(fuzz_job *job, const char *path, ph_bytes contents);
/* Like ph_try(). It is a fault to fail without an error, or to go on after one. */
bool fuzz_try(fuzz_job *job, void (*body)(void *), void *argument);
void fuzz_end_job(fuzz_job *job);

typedef struct {
    const char *target;
    /* The target's own options, one word each, of which a run gets a few. Ends with null. */
    const char *const *options;
    /* One that every run gets, and one that makes the output no program. Each may be null. */
    const char *constant_option, *patch_option;
    /* `check` also refuses a program that it sees must fail when run, which `opt` takes and may
     * well write. */
    bool checks_runs;
    /* Runs both programs and compares what they do. May be null. */
    void (*compare)(const ph_target *target, ph_bytes input, ph_bytes output,
                    const ph_request *request);
} fuzz_language;

/* Reads a program, optimizes it for speed, for size and with a mix of flags, and reads each result
 * back. */
void fuzz_program(const fuzz_language *language, ph_bytes input);

#endif
