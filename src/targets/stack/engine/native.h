/* Compiled code as the processor's own instructions. */
#ifndef PH_TARGETS_STACK_ENGINE_NATIVE_H
#define PH_TARGETS_STACK_ENGINE_NATIVE_H

#include "targets/stack/engine/code.h"

#if defined(__x86_64__) && !defined(__ILP32__) && !defined(_WIN32) && !defined(__CYGWIN__)
#define SM_HAS_JIT true
#else
#define SM_HAS_JIT false
#endif

/* Zeroed, it holds nothing. */
typedef struct {
    void *pages;
    size_t size;
    const uint32_t *starts; /* the offset of each order */
} sm_native;

/* The pages are written, and only then made executable instead. Returns false, with errno set, if
 * the system refuses. Only for processors that have the JIT. */
bool sm_translate(sm_native *native, sm_compiled *compiled, ph_context *scratch);
void sm_release_native(sm_native *native);

/* Runs from order `start` on the frame, and returns the order that left. */
uint32_t sm_run_natively(const sm_compiled *compiled, const sm_native *native, uint32_t start);

#endif
