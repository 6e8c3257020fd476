/* One job's memory and diagnostics.
 *
 * Every allocation belongs to a context, so a failure anywhere can jump straight back to
 * ph_try() and leak nothing. Nothing is shared between contexts. */
#ifndef PH_BASE_CONTEXT_H
#define PH_BASE_CONTEXT_H

#include <setjmp.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PH_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#define PH_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* A byte offset into the input, or beyond it into the other files of source.h. */
typedef uint32_t ph_position;
#define PH_NO_POSITION UINT32_MAX

/* A remark says why something was left alone, and a note adds to the message before it. */
typedef enum { PH_ERROR, PH_REMARK, PH_WARNING, PH_NOTE } ph_severity;

const char *ph_severity_name(ph_severity severity);

typedef void ph_reporter(void *user, ph_severity severity, ph_position position,
                         const char *message);

typedef struct {
    struct ph_allocation *allocations;
    jmp_buf *escape;
    ph_reporter *report;
    void *report_user;
    /* Set by a target while it works on an edited copy of the input: see ph_locate(). */
    ph_position (*relocate)(void *user, ph_position position);
    void *relocate_user;
    /* The file that messages with no position are about, for the reporter. */
    const char *subject;
    /* The last that was added. */
    struct ph_source *sources;
    uint32_t error_count;
    bool ran_out_of_memory;
} ph_context;

void ph_context_init(ph_context *context, ph_reporter *report, void *user);
/* Frees everything that was allocated from the context. */
void ph_context_release(ph_context *context);

/* Runs `body`, and returns false if it called ph_fail(). */
bool ph_try(ph_context *context, void (*body)(void *), void *argument);
/* Reports an error and returns from the innermost ph_try(). */
_Noreturn void ph_fail(ph_context *context, ph_position position, const char *format, ...)
    PH_PRINTF(3);
/* The same, for when an allocation has failed or would be too large. */
_Noreturn void ph_fail_for_memory(ph_context *context);
/* Reports an error and goes on, so that one run can show several. ph_unwind() must follow. */
void ph_error(ph_context *context, ph_position position, const char *format, ...) PH_PRINTF(3);
/* Returns from the innermost ph_try(), for when the errors have been reported. */
_Noreturn void ph_unwind(ph_context *context);
void ph_warn(ph_context *context, ph_position position, const char *format, ...) PH_PRINTF(3);
void ph_note(ph_context *context, ph_position position, const char *format, ...) PH_PRINTF(3);
void ph_remark(ph_context *context, ph_position position, const char *format, ...) PH_PRINTF(3);

/* The others cut a message short at 511 bytes. */
void ph_report(ph_context *context, ph_severity severity, ph_position position,
               const char *message);

/* The place in the input for one in what the target is working on. Messages go through it. */
static inline ph_position ph_locate(const ph_context *context, ph_position position)
{
    return context->relocate ? context->relocate(context->relocate_user, position) : position;
}

enum { PH_HUGE_PAGE = 2 << 20 };

/* Like realloc(), for `count` items. It never returns null: see ph_fail_for_memory(). */
void *ph_resize(ph_context *context, void *memory, size_t count, size_t item_size)
    __attribute__((returns_nonnull));
void ph_free(ph_context *context, void *memory);

#endif
