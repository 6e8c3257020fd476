/* libpinhole as a client meets it: only its header, and its static library.
 *
 *   test-library SHADER FILE...   the module of shader.comp, and programs of the other targets */
#define _GNU_SOURCE /* NOLINT: the C library asks for this name, to declare feenableexcept() */
#include <pinhole.h>

#include <fenv.h>
#include <locale.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#ifdef __x86_64__
#include <pmmintrin.h>
#endif

enum { MOST_INPUTS = 32, LARGEST_INPUT = 1 << 16, THREADS = 8, FAILURES_TRIED = 150 };

static ph_input inputs[MOST_INPUTS];
static size_t input_count;

/* The linker sends the library's allocations here. The one that brings this to 0 fails. */
static _Thread_local long allocations_left = -1;

/* NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp): the linker's names */
#define WRAP(name, parameters, ...)                                                                \
    void *__real_##name parameters, *__wrap_##name parameters;                                     \
    void *__wrap_##name parameters                                                                 \
    {                                                                                              \
        return allocations_left-- == 0 ? NULL : __real_##name(__VA_ARGS__);                        \
    }
WRAP(malloc, (size_t size), size)
WRAP(calloc, (size_t count, size_t size), count, size)
WRAP(realloc, (void *memory, size_t size), memory, size)
/* NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp) */

typedef struct {
    unsigned counts[PH_DIAGNOSTIC_MISSED + 1];
    /* The last of them, as "FILE:LINE:COLUMN:OFFSET:FLAG: MESSAGE". */
    char last[1024];
} record;

static void remember(void *user, const ph_diagnostic *said)
{
    record *heard = user;
    heard->counts[said->kind]++;
    (void)snprintf(heard->last, sizeof heard->last, "%s:%u:%u:%td:%s: %s", said->file, said->line,
                   said->column, (ptrdiff_t)said->offset, said->flag ? said->flag : "",
                   said->message);
}

#define FLAGS(...)                                                                                 \
    (const char *[]){__VA_ARGS__}, sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *)
#define TEXT(name, text) ((ph_input){name, text, sizeof(text) - 1})
#define MY_RULES TEXT("mine.rules", "my-rule: sub(add(x, y), and(x, y)) => or(x, y) for wrap")

static void assert_starts(const char *text, const char *start)
{
    if (strncmp(text, start, strlen(start)) != 0)
        fail_msg("'%s' does not start with '%s'", text, start);
}

static bool same(ph_output a, ph_output b)
{
    return a.size == b.size && memcmp(a.data, b.data, a.size) == 0;
}

static ph_output optimized(const ph_options *options, ph_input input)
{
    ph_output output;
    assert_int_equal(ph_optimize_buffer(options, input, &output, NULL, NULL), PH_OK);
    return output;
}

static void bad_flags_are_named(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"-fno-add-zer", ":0:0:-1:: unknown rule or pass in '-fno-add-zer'; did you mean"},
        {"--target=spriv", ":0:0:-1:: unknown target"},
        {"shader.spv", ":0:0:-1:: 'shader.spv' is not a flag"},
        {"--out-dir", ":0:0:-1:: unknown option"},
        {"@absent", "absent:0:0:-1:: cannot open"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        record heard = {0};
        ph_options *options = NULL;
        assert_int_equal(ph_options_create(&options, cases[i], 1, NULL, 0, remember, &heard),
                         PH_BAD_OPTIONS);
        assert_null(options);
        assert_starts(heard.last, cases[i][1]);
    }
}

static void bad_input_has_a_place(void **state)
{
    (void)state;
    record heard = {0};
    ph_output output;
    ph_input teal = TEXT("a.teal", "#pragma version 8\nint 1\n  retrun");
    assert_int_equal(ph_optimize_buffer(NULL, teal, &output, remember, &heard), PH_BAD_INPUT);
    assert_starts(heard.last, "a.teal:3:3:26:: ");
    assert_null(output.data);

    ph_input empty = {"a.spv", NULL, 0};
    assert_int_equal(ph_optimize_buffer(NULL, empty, &output, remember, &heard), PH_BAD_INPUT);
    assert_starts(heard.last, "a.spv:0:0:");
    assert_int_equal(ph_optimize_buffer(NULL, TEXT("a.txt", ""), &output, remember, &heard),
                     PH_BAD_OPTIONS);
    assert_int_equal(heard.counts[PH_DIAGNOSTIC_ERROR], 3);
}

static ph_status with_rules(record *heard, ph_input rules, const char *const *flags, size_t count)
{
    ph_options *options = NULL;
    ph_status status = ph_options_create(&options, flags, count, &rules, 1, remember, heard);
    if (status == PH_OK) {
        ph_output output;
        status = ph_optimize_buffer(options, inputs[0], &output, remember, heard);
        ph_output_free(&output);
    }
    ph_options_destroy(options);
    return status;
}

static void rules_come_from_text(void **state)
{
    (void)state;
    ph_input wrong = TEXT("mine.rules", "\nmy-rule: add(x, 1) => x for wrap");
    record heard = {0};
    assert_int_equal(with_rules(&heard, wrong, NULL, 0), PH_BAD_OPTIONS);
    assert_starts(heard.last, "mine.rules:2:1:1:: rule 'my-rule' is wrong");
    assert_int_equal(with_rules(&heard, wrong, FLAGS("--trust-rules", "-fno-my-rule")), PH_OK);

    ph_input right = MY_RULES;
    heard = (record){0};
    assert_int_equal(with_rules(&heard, right, FLAGS("-O0", "-fssa", "-fmine", "-fopt-info")),
                     PH_OK);
    assert_non_null(strstr(heard.last, ":my-rule: sub(add(x, y), and(x, y))"));

    heard = (record){0};
    assert_int_equal(with_rules(&heard, right, FLAGS("--trust-rules", "--fuel=2", "-fopt-info")),
                     PH_OK);
    assert_int_equal(heard.counts[PH_DIAGNOSTIC_REWRITE], 2);

    heard = (record){0};
    assert_int_equal(with_rules(&heard, right, FLAGS("--trust-rules", "-fopt-info-missed")), PH_OK);
    assert_int_equal(heard.counts[PH_DIAGNOSTIC_REWRITE], 0);
    assert_int_not_equal(heard.counts[PH_DIAGNOSTIC_MISSED], 0);
}

typedef struct {
    const ph_options *options;
    const ph_output *expected;
    size_t first, agreements;
} worker;

static void *work(void *argument)
{
    worker *w = argument;
    for (size_t i = 0; i < input_count; i++) {
        size_t n = (w->first + i) % input_count;
        ph_output output;
        if (ph_optimize_buffer(w->options, inputs[n], &output, NULL, NULL) == PH_OK)
            w->agreements += same(output, w->expected[n]);
        ph_output_free(&output);
    }
    return NULL;
}

static void threads_share_options(void **state)
{
    (void)state;
    ph_options *options = NULL;
    assert_int_equal(ph_options_create(&options, FLAGS("-Os"), NULL, 0, NULL, NULL), PH_OK);
    ph_output expected[MOST_INPUTS];
    for (size_t n = 0; n < input_count; n++)
        expected[n] = optimized(options, inputs[n]);

    pthread_t threads[THREADS];
    worker workers[THREADS];
    for (size_t i = 0; i < THREADS; i++) {
        workers[i] = (worker){options, expected, i, 0};
        assert_int_equal(pthread_create(&threads[i], NULL, work, &workers[i]), 0);
    }
    for (size_t i = 0; i < THREADS; i++)
        assert_int_equal(pthread_join(threads[i], NULL), 0);
    for (size_t i = 0; i < THREADS; i++)
        assert_int_equal(workers[i].agreements, input_count);
    for (size_t n = 0; n < input_count; n++)
        ph_output_free(&expected[n]);
    ph_options_destroy(options);
}

static void note_rounding(void *mode, const ph_diagnostic *said)
{
    (void)said;
    *(int *)mode = fegetround();
}

static void assert_folded_as_usual(ph_output listing)
{
    assert_non_null(listing.data);
    assert_non_null(strstr(listing.data, "f32 0.33333334\n"));
    assert_non_null(strstr(listing.data, "f32 1.5\n"));
    assert_non_null(strstr(listing.data, "f32 1e+30, f32 1e+30\n"));
}

static void the_callers_float_modes_change_nothing(void **state)
{
    (void)state;
    ph_options *options = NULL;
    assert_int_equal(
        ph_options_create(&options, FLAGS("--emit=ir", "-fopt-info"), NULL, 0, NULL, NULL), PH_OK);
    fesetround(FE_TOWARDZERO);
    feenableexcept(FE_OVERFLOW | FE_INVALID);
#ifdef __x86_64__
    _mm_setcsr(_mm_getcsr() | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
#endif
    ph_output listing;
    int in_listener = FE_TONEAREST;
    ph_optimize_buffer(options, inputs[0], &listing, note_rounding, &in_listener);
    int afterwards = fegetround();
    fesetenv(FE_DFL_ENV);

    assert_folded_as_usual(listing);
    assert_int_equal(in_listener, FE_TOWARDZERO);
    assert_int_equal(afterwards, FE_TOWARDZERO);
    ph_output_free(&listing);
    ph_options_destroy(options);
}

static void a_decimal_comma_changes_nothing(void **state)
{
    (void)state;
    if (!setlocale(LC_NUMERIC, "comma"))
        skip();
    ph_input rules = TEXT(
        "mine.rules", "my-rule: fmul(fmul(x, 0.5), 3.0) => fmul(x, 1.5) for float needs reassoc");
    ph_options *options = NULL;
    assert_int_equal(ph_options_create(&options, FLAGS("--emit=ir"), &rules, 1, NULL, NULL), PH_OK);
    ph_output listing = optimized(options, inputs[0]);
    assert_string_equal(localeconv()->decimal_point, ",");
    assert_non_null(setlocale(LC_NUMERIC, "C"));

    assert_folded_as_usual(listing);
    ph_output_free(&listing);
    ph_options_destroy(options);
}

/* Returns how many allocations it made, or tried to. */
static long fail_allocation(ph_input input, long number, ph_status expected)
{
    ph_input rules = MY_RULES;
    record heard = {0};
    ph_options *options = NULL;
    ph_output output = {0};
    allocations_left = number;
    ph_status status = ph_options_create(&options, FLAGS("--trust-rules", "-fopt-info-missed"),
                                         &rules, 1, remember, &heard);
    if (status == PH_OK)
        status = ph_optimize_buffer(options, input, &output, remember, &heard);
    long made = number - allocations_left;
    allocations_left = -1;
    if (status != expected || (status == PH_OK) == !!strstr(heard.last, "out of memory"))
        fail_msg("%s, allocation %ld: status %d, '%s'", input.name, number, status, heard.last);
    assert_int_equal(output.data != NULL, status == PH_OK);
    ph_output_free(&output);
    ph_options_destroy(options);
    return made;
}

/* LeakSanitizer checks that nothing is left behind. */
static void a_failed_allocation_is_an_error(void **state)
{
    (void)state;
    for (size_t n = 0; n < input_count; n++) {
        long count = fail_allocation(inputs[n], INT32_MAX, PH_OK);
        assert_true(count > 10);
        for (long number = count - 1; number >= 0; number -= 1 + count / FAILURES_TRIED)
            fail_allocation(inputs[n], number, PH_NO_MEMORY);
    }
}

int main(int count, char **paths)
{
    static char contents[MOST_INPUTS][LARGEST_INPUT];
    for (; input_count + 1 < (size_t)count && input_count < MOST_INPUTS; input_count++) {
        FILE *file = fopen(paths[input_count + 1], "rb");
        if (!file)
            return 2;
        /* At an odd address, as part of an archive might be. */
        char *start = contents[input_count] + 1;
        inputs[input_count] =
            (ph_input){paths[input_count + 1], start, fread(start, 1, LARGEST_INPUT - 1, file)};
        (void)fclose(file);
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_flags_are_named),
        cmocka_unit_test(bad_input_has_a_place),
        cmocka_unit_test(rules_come_from_text),
        cmocka_unit_test(threads_share_options),
        cmocka_unit_test(the_callers_float_modes_change_nothing),
        cmocka_unit_test(a_decimal_comma_changes_nothing),
        cmocka_unit_test(a_failed_allocation_is_an_error),
    };
    return input_count ? cmocka_run_group_tests(tests, NULL, NULL) : 2;
}
