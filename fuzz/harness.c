#include "harness.h"

#include "base/excerpt.h"
#include "base/table.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void fuzz_fault(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)fputs("fault: ", stderr);
    (void)vfprintf(stderr, format, arguments);
    (void)fputc('\n', stderr);
    va_end(arguments);
    abort();
}

fuzz_dice fuzz_dice_for(ph_bytes input)
{
    uint64_t state = 0;
    for (size_t i = 0; i < input.size; i++)
        state = state * 1099511628211U + ((const uint8_t *)input.data)[i];
    return (fuzz_dice){state};
}

uint32_t fuzz_roll(fuzz_dice *dice, size_t sides)
{
    return (uint32_t)(ph_hash(ph_hash(ph_hash(0, ++dice->state), 1), 2) % sides);
}

static void check_message(void *user, ph_severity severity, ph_position position,
                          const char *message)
{
    fuzz_job *job = user;
    if (strstr(message, "internal error") == message)
        fuzz_fault("%s", message);
    for (const char *c = message; *c; c++)
        if ((unsigned char)*c < ' ' && *c != '\n' && *c != '\t')
            fuzz_fault("a message holds the control character %d: %s", *c, message);
    if (severity == PH_ERROR)
        (void)snprintf(job->error, sizeof job->error, "%s", message);
    if (position == PH_NO_POSITION)
        return;
    ph_place place = ph_place_of(&job->context, position);
    if (!place.source)
        fuzz_fault("a message is about byte %u, which is in no file: %s", position, message);
    (void)ph_excerpt_at(place);
}

void fuzz_start_job(fuzz_job *job, const char *path, ph_bytes contents)
{
    *job = (fuzz_job){0};
    ph_context_init(&job->context, check_message, job);
    job->source = ph_copy_source(&job->context, path, contents);
}

bool fuzz_try(fuzz_job *job, void (*body)(void *), void *argument)
{
    uint32_t earlier = job->context.error_count;
    bool worked = ph_try(&job->context, body, argument);
    if (worked && job->context.error_count > earlier)
        fuzz_fault("a job succeeded after an error: %s", job->error);
    if (!worked && job->context.error_count == earlier)
        fuzz_fault("a job failed without saying why");
    return worked;
}

void fuzz_end_job(fuzz_job *job)
{
    ph_context_release(&job->context);
}
