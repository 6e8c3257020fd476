/* Range analysis removes checks, so a range must hold every value that can occur. */
#include "fixture.h"

#include "targets/stack/engine/optimize/intervals.h"

enum { TRIALS = 200000 };

static int64_t random_small(fixture *test)
{
    int64_t number = ph_sign_extend(random_lane(test, 63), 63);
    return random_below(test, 2) ? number : -1 - number;
}

static sm_range range_around(fixture *test, int64_t number)
{
    sm_range range = sm_range_of(sm_small(number));
    for (unsigned ends = random_below(test, 3); ends; ends--) {
        int64_t near = number + (int64_t)random_below(test, 7) - 3;
        int64_t end = random_below(test, 2) ? random_small(test) : near;
        range = sm_overlap(sm_hull(range, (sm_range){end, end}), SM_ANY_SMALL);
    }
    return range;
}

static void results_are_in_range(void **state)
{
    fixture *test = *state;
    for (unsigned i = 0; i < TRIALS; i++) {
        sm_operation operation = i % (SM_TRUNCATED_REMAINDER + 1);
        int64_t a = random_small(test), b = random_small(test);
        if (!b && operation >= SM_FLOORED_QUOTIENT)
            continue;
        sm_range range = sm_result_range(operation, range_around(test, a), range_around(test, b));
        sm_value result;
        if (sm_compute_small(operation, sm_small(a), sm_small(b), &result))
            assert_true(sm_covers(range, sm_range_of(result)));
        else
            assert_false(sm_covers(SM_ANY_SMALL, range));
    }
}

static void a_test_keeps_what_passes_it(void **state)
{
    fixture *test = *state;
    for (unsigned i = 0; i < TRIALS; i++) {
        sm_condition condition = i % (SM_LE + 1);
        int64_t a = random_small(test), b = random_below(test, 4) ? random_small(test) : a;
        if (!sm_order_meets((a > b) - (a < b), condition))
            condition = sm_opposite(condition);
        sm_range of_a = range_around(test, a), of_b = range_around(test, b);
        assert_true(sm_covers(sm_range_where(of_a, condition, of_b), (sm_range){a, a}));
        assert_true(sm_covers(sm_range_where(of_b, sm_mirror(condition), of_a), (sm_range){b, b}));
    }
}

static void widening_covers_both_and_ends(void **state)
{
    fixture *test = *state;
    for (unsigned i = 0; i < TRIALS / 100; i++) {
        sm_range range = range_around(test, random_small(test));
        unsigned changes = 0;
        for (unsigned round = 0; round < 100; round++) {
            sm_range added = range_around(test, random_small(test)), wide = sm_widen(range, added);
            assert_true(sm_covers(wide, sm_hull(range, added)));
            changes += !sm_covers(range, wide);
            range = wide;
        }
        assert_in_range(changes, 0, 6);
    }
}

static void a_masked_word_needs_no_checks(void **state)
{
    (void)state;
    sm_range modulus = {1 << 24, 1 << 24};
    sm_range difference = sm_result_range(SM_DIFFERENCE, SM_NARROW, SM_NARROW);
    assert_true(sm_covers(SM_ANY_SMALL, sm_result_range(SM_PRODUCT, difference, difference)));
    assert_true(sm_covers(SM_NARROW, sm_result_range(SM_FLOORED_REMAINDER, difference, modulus)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(results_are_in_range),
        TEST(a_test_keeps_what_passes_it),
        TEST(widening_covers_both_and_ends),
        TEST(a_masked_word_needs_no_checks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
