/* A context that remembers its last error, seeded random numbers, and IR from text. */
#ifndef PH_TESTS_FIXTURE_H
#define PH_TESTS_FIXTURE_H

#include "ir/text/parse.h"
#include "ir/text/print.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

typedef struct {
    ph_context context;
    char error[512];
    ph_position error_position;
    uint64_t random;
} fixture;

static inline void remember_error(void *user, ph_severity severity, ph_position position,
                                  const char *message)
{
    fixture *test = user;
    if (severity != PH_ERROR)
        return;
    (void)snprintf(test->error, sizeof test->error, "%s", message);
    test->error_position = position;
}

static inline int set_up(void **state)
{
    fixture *test = *state = calloc(1, sizeof *test);
    if (test)
        ph_context_init(&test->context, remember_error, test);
    return test ? 0 : -1;
}

static inline int tear_down(void **state)
{
    fixture *test = *state;
    ph_context_release(&test->context);
    free(test);
    return 0;
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

static inline uint64_t random_bits(fixture *test)
{
    test->random++;
    return ph_hash(ph_hash(ph_hash(0, test->random), 1), 2);
}

static inline unsigned random_below(fixture *test, size_t limit)
{
    return (unsigned)(random_bits(test) % limit);
}

/* Often small, or next to a power of two. */
static inline uint64_t random_lane(fixture *test, unsigned width)
{
    uint64_t bits = random_bits(test), power = (uint64_t)1 << random_below(test, width);
    switch (random_below(test, 5)) {
    case 0: bits = bits % 5 - 2; break;
    case 1: bits = power + bits % 3 - 1; break;
    case 2: bits &= power - 1; break;
    default: break;
    }
    return bits & ph_width_mask(width);
}

typedef struct {
    ph_context *context;
    const char *text;
    size_t length;
    ph_module *module;
} parse_job;

static inline void run_parse_job(void *argument)
{
    parse_job *job = argument;
    job->module = ph_parse_module(job->context, job->text, job->length);
}

/* Returns null after an error. */
static inline ph_module *try_parse(fixture *test, const char *text, size_t length)
{
    parse_job job = {&test->context, text, length, NULL};
    return ph_try(&test->context, run_parse_job, &job) ? job.module : NULL;
}

static inline ph_module *parse(fixture *test, const char *text)
{
    ph_module *module = try_parse(test, text, strlen(text));
    if (!module)
        fail_msg("%s, at byte %u of:\n%s", test->error, test->error_position, text);
    return module;
}

static inline const char *print(ph_module *module)
{
    ph_text text = {0};
    ph_print_module(module, &text);
    return text.items;
}

#endif
