#define _DEFAULT_SOURCE /* NOLINT: the C library asks for this name, to declare madvise() */
#include "base/context.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { MESSAGE_SIZE = 512 };

typedef struct ph_allocation {
    struct ph_allocation *previous, *next;
} ph_allocation;

_Static_assert(sizeof(ph_allocation) % sizeof(uint64_t) == 0, "the header keeps alignment");

void ph_context_init(ph_context *context, ph_reporter *report, void *user)
{
    *context = (ph_context){.report = report, .report_user = user};
}

void ph_context_release(ph_context *context)
{
    while (context->allocations) {
        ph_allocation *next = context->allocations->next;
        free(context->allocations);
        context->allocations = next;
    }
    context->sources = NULL;
}

bool ph_try(ph_context *context, void (*body)(void *), void *argument)
{
    jmp_buf escape;
    jmp_buf *outer = context->escape;
    context->escape = &escape;
    if (setjmp(escape)) {
        context->escape = outer;
        return false;
    }
    body(argument);
    context->escape = outer;
    return true;
}

void ph_report(ph_context *context, ph_severity severity, ph_position position, const char *message)
{
    context->error_count += severity == PH_ERROR;
    if (context->report)
        context->report(context->report_user, severity, ph_locate(context, position), message);
}

__attribute__((format(printf, 4, 0))) static void report(ph_context *context, ph_severity severity,
                                                         ph_position position, const char *format,
                                                         va_list arguments)
{
    char message[MESSAGE_SIZE];
    (void)vsnprintf(message, sizeof message, format, arguments);
    ph_report(context, severity, position, message);
}

#define REPORT(severity)                                                                           \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        report(context, severity, position, format, arguments);                                    \
        va_end(arguments);                                                                         \
    } while (0)

void ph_unwind(ph_context *context)
{
    longjmp(*context->escape, 1);
}

void ph_fail(ph_context *context, ph_position position, const char *format, ...)
{
    REPORT(PH_ERROR);
    ph_unwind(context);
}

void ph_fail_for_memory(ph_context *context)
{
    context->ran_out_of_memory = true;
    ph_fail(context, PH_NO_POSITION, "out of memory");
}

void ph_error(ph_context *context, ph_position position, const char *format, ...)
{
    REPORT(PH_ERROR);
}

void ph_warn(ph_context *context, ph_position position, const char *format, ...)
{
    REPORT(PH_WARNING);
}

void ph_note(ph_context *context, ph_position position, const char *format, ...)
{
    REPORT(PH_NOTE);
}

void ph_remark(ph_context *context, ph_position position, const char *format, ...)
{
    REPORT(PH_REMARK);
}

const char *ph_severity_name(ph_severity severity)
{
    static const char *const names[] = {"error", "remark", "warning", "note"};
    return names[severity];
}

/* With small pages, a walk over a very large function spends its time translating addresses. */
static void advise_huge_pages(void *memory, size_t size)
{
#ifdef MADV_HUGEPAGE
    size_t skipped = -(uintptr_t)memory % PH_HUGE_PAGE;
    if (size >= skipped + PH_HUGE_PAGE)
        (void)madvise((char *)memory + skipped, (size - skipped) / PH_HUGE_PAGE * PH_HUGE_PAGE,
                      MADV_HUGEPAGE);
#else
    (void)memory;
    (void)size;
#endif
}

void *ph_resize(ph_context *context, void *memory, size_t count, size_t item_size)
{
    size_t size = 0;
    ph_allocation *allocation = NULL;
    if (!__builtin_mul_overflow(count, item_size, &size) && size < SIZE_MAX / 2)
        allocation =
            realloc(memory ? (ph_allocation *)memory - 1 : NULL, size + sizeof *allocation);
    if (!allocation)
        ph_fail_for_memory(context);

    advise_huge_pages(allocation, size);
    if (!memory)
        *allocation = (ph_allocation){.next = context->allocations};
    if (allocation->next)
        allocation->next->previous = allocation;
    if (allocation->previous)
        allocation->previous->next = allocation;
    else
        context->allocations = allocation;
    return allocation + 1;
}

void ph_free(ph_context *context, void *memory)
{
    if (!memory)
        return;
    ph_allocation *allocation = (ph_allocation *)memory - 1;
    if (allocation->next)
        allocation->next->previous = allocation->previous;
    if (allocation->previous)
        allocation->previous->next = allocation->next;
    else
        context->allocations = allocation->next;
    free(allocation);
}
