/* Contexts, arenas, vectors, tables and text. */
#include "fixture.h"

static void fail_at_seven(void *context)
{
    ph_fail(context, 7, "bad %s", "input");
}

static void fail_after_an_inner_failure(void *context)
{
    assert_false(ph_try(context, fail_at_seven, context));
    ph_fail(context, 8, "outer");
}

static void a_failure_returns_from_the_innermost_try(void **state)
{
    fixture *test = *state;
    assert_false(ph_try(&test->context, fail_at_seven, &test->context));
    assert_string_equal(test->error, "bad input");
    assert_int_equal(test->error_position, 7);
    assert_false(ph_try(&test->context, fail_after_an_inner_failure, &test->context));
    assert_string_equal(test->error, "outer");
    assert_null(test->context.escape);
}

static void allocate_too_much(void *context)
{
    ph_arena arena = ph_arena_create(context);
    ph_arena_allocate(&arena, 1, 1);
    ph_arena_allocate(&arena, SIZE_MAX / 8 + 2, 8);
}

static void reserve_too_much(void *context)
{
    ph_words words = {0};
    PH_RESERVE(context, words, UINT32_MAX);
}

static void sizes_that_overflow_are_errors(void **state)
{
    fixture *test = *state;
    assert_false(ph_try(&test->context, allocate_too_much, &test->context));
    assert_string_equal(test->error, "out of memory");
    assert_false(ph_try(&test->context, reserve_too_much, &test->context));
}

static void arena_allocations_are_aligned_cleared_and_apart(void **state)
{
    enum { COUNT = 500 };
    fixture *test = *state;
    ph_arena arena = ph_arena_create(&test->context);
    unsigned char *blocks[COUNT];
    size_t sizes[COUNT];
    for (unsigned i = 0; i < COUNT; i++) {
        sizes[i] = 1 + random_below(test, i % 100 ? 300 : 200000);
        blocks[i] = PH_NEW_ARRAY(&arena, unsigned char, sizes[i]);
        assert_int_equal((uintptr_t)blocks[i] % 8, 0);
        assert_int_equal(blocks[i][0] | blocks[i][sizes[i] - 1], 0);
        memset(blocks[i], (int)(i % 256), sizes[i]);
    }
    for (unsigned i = 0; i < COUNT; i++)
        assert_true(blocks[i][0] == i % 256 && blocks[i][sizes[i] - 1] == i % 256);
    ph_arena_release(&arena);
    assert_null(test->context.allocations);
}

static void restoring_an_arena_frees_only_what_came_later(void **state)
{
    fixture *test = *state;
    ph_arena arena = ph_arena_create(&test->context);
    const char *kept = PH_COPY_ARRAY(&arena, char, "kept", 5);
    const void *newest = test->context.allocations;
    ph_arena_mark mark = ph_arena_save(&arena);
    for (int i = 0; i < 100; i++)
        PH_NEW_ARRAY(&arena, char, 1000);
    ph_arena_restore(&arena, mark);
    assert_ptr_equal(test->context.allocations, newest);
    PH_NEW_ARRAY(&arena, char, 8);
    assert_string_equal(kept, "kept");
}

static void vectors_keep_their_items_as_they_grow(void **state)
{
    fixture *test = *state;
    ph_words words = {0};
    ph_append_words(&test->context, &words, NULL, 0);
    for (uint32_t i = 0; i < 3000; i += 3) {
        PH_PUSH(&test->context, words, i);
        ph_append_words(&test->context, &words, (uint32_t[]){i + 1, i + 2}, 2);
    }
    for (uint32_t i = 3000; i-- > 0;)
        assert_int_equal(PH_POP(words), i);
    PH_RELEASE(&test->context, words);
    assert_null(test->context.allocations);
}

static void tables_find_every_item_of_a_key(void **state)
{
    enum { KEYS = 1000, COPIES = 3 };
    fixture *test = *state;
    ph_table table = {0};
    unsigned visits[KEYS][COPIES] = {{0}};
    assert_null(ph_table_get(&table, 0));
    for (uint64_t i = 0; i < (uint64_t)KEYS * COPIES; i++)
        ph_table_add(&test->context, &table, i % KEYS << 32, &visits[i % KEYS][i / KEYS]);
    for (uint64_t key = 0; key < KEYS; key++) {
        PH_EACH_MATCH (slot, &table, key << 32)
            ++*(unsigned *)slot->item;
        assert_memory_equal(visits[key], ((unsigned[COPIES]){1, 1, 1}), sizeof visits[key]);
        assert_null(ph_table_get(&table, key + 1));
    }
    ph_table_release(&test->context, &table);
    assert_null(test->context.allocations);
}

static void text_is_appended_and_made_printable(void **state)
{
    fixture *test = *state;
    ph_text text = {0};
    ph_append(&test->context, &text, "%s", "");
    assert_string_equal(text.items, "");
    ph_append(&test->context, &text, "%100d", 1);
    ph_append(&test->context, &text, "%s", "23");
    assert_int_equal(text.count, 102);
    assert_string_equal(text.items + 98, " 123");

    char out[6];
    ph_printable(out, sizeof out, "a\n\0\xff~cut", 8);
    assert_string_equal(out, "a?\?\?~");
}

static const char *nearest(const char *wanted)
{
    static const char *const names[] = {"add-zero", "add-add", "mul-pow2", "inline"};
    ph_suggestion suggestion = ph_suggest_for(wanted);
    for (size_t i = 0; i < PH_COUNT_OF(names); i++)
        ph_suggestion_offer(&suggestion, names[i]);
    return suggestion.nearest;
}

static void only_near_names_are_suggested(void **state)
{
    (void)state;
    assert_string_equal(nearest("add-ad"), "add-add");
    assert_string_equal(nearest("add_zreo"), "add-zero");
    assert_string_equal(nearest("inlining"), "inline");
    assert_null(nearest("vectorize"));
    assert_null(nearest(""));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_failure_returns_from_the_innermost_try),
        TEST(sizes_that_overflow_are_errors),
        TEST(arena_allocations_are_aligned_cleared_and_apart),
        TEST(restoring_an_arena_frees_only_what_came_later),
        TEST(vectors_keep_their_items_as_they_grow),
        TEST(tables_find_every_item_of_a_key),
        TEST(text_is_appended_and_made_printable),
        TEST(only_near_names_are_suggested),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
