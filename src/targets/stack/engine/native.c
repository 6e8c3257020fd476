#define _DEFAULT_SOURCE /* NOLINT: the C library asks for this name, to declare MAP_ANONYMOUS */
#include "targets/stack/engine/native.h"

#include "targets/stack/engine/x86/translator.h"

#include <errno.h>
#include <sys/mman.h>

static bool install(sm_native *native, const uint8_t *bytes, size_t size)
{
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED)
        return false;
    memcpy(pages, bytes, size);
    if (mprotect(pages, size, PROT_READ | PROT_EXEC) != 0) {
        int reason = errno;
        (void)munmap(pages, size);
        errno = reason;
        return false;
    }
    native->pages = pages;
    native->size = size;
    return true;
}

bool sm_translate(sm_native *native, sm_compiled *compiled, ph_context *scratch)
{
    /* Nothing else calls the translator, so on other processors it is not linked. */
    if (!SM_HAS_JIT) {
        errno = ENOSYS;
        return false;
    }
    x86_translator translator = {
        .compiled = compiled,
        .code.context = scratch,
        .starts = PH_RAW_ARRAY(&compiled->arena, uint32_t, compiled->orders.count)};
    x86_translate(&translator);
    native->starts = translator.starts;
    return install(native, translator.code.bytes.items, translator.code.bytes.count);
}

void sm_release_native(sm_native *native)
{
    if (native->pages)
        (void)munmap(native->pages, native->size);
    *native = (sm_native){0};
}

uint32_t sm_run_natively(const sm_compiled *compiled, const sm_native *native, uint32_t start)
{
    /* ISO C has no conversion from data to a function, but POSIX makes the two alike. */
    x86_entrance *entrance;
    memcpy(&entrance, &native->pages, sizeof entrance);
    return entrance(compiled->frame.items, compiled->machine->heap.cells,
                    (const char *)native->pages + native->starts[start]);
}
