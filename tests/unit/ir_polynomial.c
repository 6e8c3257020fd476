/* Each operation on random polynomials, against the same on their values at a random point. */
#include "fixture.h"

#include "ir/polynomial.h"

enum { VARIABLES = 3, TRIALS = 20000 };

static uint64_t value_at(const ph_polynomial *polynomial, const uint64_t *point)
{
    uint64_t sum = 0;
    for (uint32_t i = 0; i < polynomial->count; i++) {
        assert_true(polynomial->terms[i].coefficient != 0);
        assert_true(i == 0 || polynomial->terms[i - 1].monomial < polynomial->terms[i].monomial);
        uint64_t product = (uint64_t)polynomial->terms[i].coefficient;
        PH_EACH_FACTOR (variable, polynomial->terms[i].monomial)
            product *= point[variable];
        sum += product;
    }
    return sum;
}

static const ph_polynomial *random_polynomial(fixture *test, ph_arena *arena)
{
    const ph_polynomial *sum = ph_poly_term(arena, 0, 0);
    for (unsigned terms = random_below(test, 4); terms; terms--) {
        const ph_polynomial *a = ph_poly_term(arena, 1, random_below(test, VARIABLES + 1));
        const ph_polynomial *b = ph_poly_term(arena, 1, random_below(test, VARIABLES + 1));
        sum = ph_poly_add(arena, sum, ph_sign_extend(random_lane(test, 24), 24),
                          ph_poly_multiply(arena, a, b));
    }
    return sum;
}

static void operations_agree_with_values(void **state)
{
    fixture *test = *state;
    ph_arena arena = ph_arena_create(&test->context);
    unsigned substituted = 0;
    for (unsigned trial = 0; trial < TRIALS; trial++) {
        const ph_polynomial *a = random_polynomial(test, &arena),
                            *b = random_polynomial(test, &arena);
        uint64_t point[VARIABLES + 1] = {0, random_bits(test), random_bits(test),
                                         random_bits(test)};
        uint64_t x = value_at(a, point), y = value_at(b, point);
        const ph_polynomial *product = ph_poly_multiply(&arena, a, b);
        assert_int_equal(value_at(ph_poly_add(&arena, a, -3, b), point), x - 3 * y);
        assert_int_equal(value_at(product, point), x * y);
        assert_int_equal((uint32_t)value_at(ph_poly_reduce(&arena, product, 32), point),
                         (uint32_t)(x * y));
        assert_true(b->count != 1 || ph_poly_equal(ph_poly_divide(&arena, product, b), a));
        const ph_polynomial *quotient = ph_poly_divide(&arena, a, b);
        assert_true(!quotient || value_at(quotient, point) * y == x);
        assert_int_equal(ph_poly_ratio(ph_poly_scale(&arena, a, -5), a), a->count ? -5 : 0);

        ph_line line = ph_poly_split(&arena, a, 2);
        assert_false(ph_poly_has(line.start, 2));
        assert_int_equal(value_at(line.start, point) + point[2] * value_at(line.slope, point), x);
        const ph_polynomial *result = ph_poly_substitute(&arena, a, 2, b);
        uint64_t found = result ? value_at(result, point) : 0;
        point[2] = y;
        assert_true(!result || found == value_at(a, point));
        substituted += result && result != a;
        ph_arena_release(&arena);
    }
    assert_true(substituted > TRIALS / 4);
}

static void what_is_too_large_is_null(void **state)
{
    ph_arena arena = ph_arena_create(&((fixture *)*state)->context);
    const ph_polynomial *x = ph_poly_term(&arena, 1, 1), *square = ph_poly_multiply(&arena, x, x);
    const ph_polynomial *fourth = ph_poly_multiply(&arena, square, square), *sum = x;
    assert_non_null(fourth);
    assert_null(ph_poly_multiply(&arena, fourth, x));
    assert_null(ph_poly_add(&arena, x, INT64_MAX, x));
    assert_null(ph_poly_term(&arena, INT64_MIN, 1));
    for (ph_monomial variable = 2; variable <= PH_MOST_TERMS; variable++)
        sum = ph_poly_add(&arena, sum, 1, ph_poly_term(&arena, 1, variable));
    assert_non_null(sum);
    assert_null(ph_poly_offset(&arena, sum, 1));
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(operations_agree_with_values),
                                       TEST(what_is_too_large_is_null)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
