#include "harness.h"

#include <errno.h>
#include <sys/stat.h>

#ifndef FUZZ_INCLUDES
#define FUZZ_INCLUDES "tests/robustness/samples"
#endif

/* libFuzzer calls stat() too. */
static bool is_in_target;

/* NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp): the linker's names */
int __real_stat(const char *path, struct stat *status);
int __wrap_stat(const char *path, struct stat *status);

/* The preprocessor asks this before it opens a file, so an input can include only the samples. */
int __wrap_stat(const char *path, struct stat *status)
{
    size_t length = strlen(FUZZ_INCLUDES "/");
    if (!is_in_target ||
        (strncmp(path, FUZZ_INCLUDES "/", length) == 0 && !strchr(path + length, '/')))
        return __real_stat(path, status);
    errno = ENOENT;
    return -1;
}
/* NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp) */

static const char *const options[] = {"-DWIDTH=8", "-DBASE(x)=x", "-UWIDTH",
                                      "--flatten", "--diff",      NULL};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    is_in_target = true;
    fuzz_program(&(fuzz_language){.target = "p4",
                                  .options = options,
                                  .constant_option = "-I" FUZZ_INCLUDES,
                                  .patch_option = "--diff"},
                 (ph_bytes){data, size});
    is_in_target = false;
    return 0;
}
