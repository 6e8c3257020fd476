#include "ir/polynomial.h"

#include "ir/type.h"

typedef struct {
    uint32_t count;
    bool has_failed;
    ph_term terms[2 * PH_MOST_TERMS];
} builder;

static void start(builder *b)
{
    b->count = 0;
    b->has_failed = false;
}

/* The least integer is refused too, so that any coefficient can be negated. */
static void add_product(builder *b, int64_t left, int64_t right, ph_monomial monomial)
{
    int64_t coefficient = 0;
    b->has_failed |= __builtin_mul_overflow(left, right, &coefficient);
    uint32_t at = b->count;
    while (at && b->terms[at - 1].monomial > monomial)
        at--;
    if (at && b->terms[at - 1].monomial == monomial) {
        int64_t *sum = &b->terms[at - 1].coefficient;
        b->has_failed |= __builtin_add_overflow(*sum, coefficient, sum) || *sum == INT64_MIN;
    } else if (b->count == PH_COUNT_OF(b->terms) || coefficient == INT64_MIN) {
        b->has_failed = true;
    } else {
        for (uint32_t i = b->count++; i > at; i--)
            b->terms[i] = b->terms[i - 1];
        b->terms[at] = (ph_term){coefficient, monomial};
    }
}

static const ph_polynomial *finish(ph_arena *arena, const builder *b)
{
    if (b->has_failed)
        return NULL;
    ph_polynomial *result =
        ph_arena_allocate(arena, sizeof(ph_polynomial) + b->count * sizeof(ph_term), 1);
    result->count = 0;
    for (uint32_t i = 0; i < b->count; i++)
        if (b->terms[i].coefficient)
            result->terms[result->count++] = b->terms[i];
    return result->count <= PH_MOST_TERMS ? result : NULL;
}

static void add_all(builder *b, const ph_polynomial *a, int64_t factor)
{
    for (uint32_t i = 0; i < a->count; i++)
        add_product(b, a->terms[i].coefficient, factor, a->terms[i].monomial);
}

static bool multiply_monomials(ph_monomial a, ph_monomial b, ph_monomial *product)
{
    *product = 0;
    for (unsigned shift = 0; a || b; shift += 8) {
        if (shift == 32)
            return false;
        ph_monomial *greater = (a & 0xff) > (b & 0xff) ? &a : &b;
        *product |= (*greater & 0xff) << shift;
        *greater >>= 8;
    }
    return true;
}

static void add_multiple(builder *b, const ph_polynomial *a, ph_term factor)
{
    for (uint32_t i = 0; i < a->count; i++) {
        ph_monomial product = 0;
        b->has_failed |= !multiply_monomials(a->terms[i].monomial, factor.monomial, &product);
        add_product(b, a->terms[i].coefficient, factor.coefficient, product);
    }
}

bool ph_monomial_remove(ph_monomial *monomial, ph_variable variable)
{
    for (unsigned shift = 0; shift < 32 && *monomial >> shift; shift += 8) {
        if ((*monomial >> shift & 0xff) != variable)
            continue;
        ph_monomial below = (1U << shift) - 1;
        *monomial = (*monomial & below) | (*monomial >> 8 & ~below);
        return true;
    }
    return false;
}

const ph_polynomial *ph_poly_term(ph_arena *arena, int64_t coefficient, ph_monomial monomial)
{
    builder b;
    start(&b);
    add_product(&b, coefficient, 1, monomial);
    return finish(arena, &b);
}

const ph_polynomial *ph_poly_add(ph_arena *arena, const ph_polynomial *a, int64_t factor,
                                 const ph_polynomial *b)
{
    if (!a || !b)
        return NULL;
    builder sum;
    start(&sum);
    add_all(&sum, a, 1);
    add_all(&sum, b, factor);
    return finish(arena, &sum);
}

const ph_polynomial *ph_poly_offset(ph_arena *arena, const ph_polynomial *a, int64_t offset)
{
    if (!a || !offset)
        return a;
    builder sum;
    start(&sum);
    add_product(&sum, offset, 1, 0);
    add_all(&sum, a, 1);
    return finish(arena, &sum);
}

const ph_polynomial *ph_poly_scale(ph_arena *arena, const ph_polynomial *a, int64_t factor)
{
    if (!a || factor == 1)
        return a;
    builder product;
    start(&product);
    add_all(&product, a, factor);
    return finish(arena, &product);
}

const ph_polynomial *ph_poly_multiply(ph_arena *arena, const ph_polynomial *a,
                                      const ph_polynomial *b)
{
    if (!a || !b)
        return NULL;
    builder product;
    start(&product);
    for (uint32_t i = 0; i < b->count; i++)
        add_multiple(&product, a, b->terms[i]);
    return finish(arena, &product);
}

const ph_polynomial *ph_poly_divide(ph_arena *arena, const ph_polynomial *a,
                                    const ph_polynomial *divisor)
{
    if (!a || !divisor || !divisor->count)
        return NULL;
    if (divisor->count > 1) {
        int64_t ratio = ph_poly_ratio(a, divisor);
        return ratio || !a->count ? ph_poly_term(arena, ratio, 0) : NULL;
    }
    ph_term by = divisor->terms[0];
    builder quotient;
    start(&quotient);
    for (uint32_t i = 0; i < a->count; i++) {
        ph_term term = a->terms[i];
        PH_EACH_FACTOR (variable, by.monomial)
            quotient.has_failed |= !ph_monomial_remove(&term.monomial, (ph_variable)variable);
        quotient.has_failed |= term.coefficient % by.coefficient != 0;
        add_product(&quotient, term.coefficient / by.coefficient, 1, term.monomial);
    }
    return finish(arena, &quotient);
}

static int64_t reduced(int64_t coefficient, unsigned width)
{
    return ph_sign_extend((uint64_t)coefficient & ph_width_mask(width), width);
}

const ph_polynomial *ph_poly_reduce(ph_arena *arena, const ph_polynomial *a, unsigned width)
{
    bool changes = false;
    for (uint32_t i = 0; a && i < a->count; i++)
        changes |= reduced(a->terms[i].coefficient, width) != a->terms[i].coefficient;
    if (!changes)
        return a;
    builder result;
    start(&result);
    for (uint32_t i = 0; i < a->count; i++)
        add_product(&result, reduced(a->terms[i].coefficient, width), 1, a->terms[i].monomial);
    return finish(arena, &result);
}

ph_line ph_poly_split(ph_arena *arena, const ph_polynomial *a, ph_variable variable)
{
    if (!a)
        return (ph_line){0};
    builder without, with;
    start(&without);
    start(&with);
    for (uint32_t i = 0; i < a->count; i++) {
        ph_term term = a->terms[i];
        builder *part = ph_monomial_remove(&term.monomial, variable) ? &with : &without;
        add_product(part, term.coefficient, 1, term.monomial);
    }
    return (ph_line){with.count ? finish(arena, &without) : a, finish(arena, &with)};
}

const ph_polynomial *ph_poly_substitute(ph_arena *arena, const ph_polynomial *a,
                                        ph_variable variable, const ph_polynomial *value)
{
    if (!a || !ph_poly_has(a, variable))
        return a;
    if (!value || ph_poly_as_variable(a))
        return value;
    builder result;
    start(&result);
    for (uint32_t i = 0; i < a->count; i++) {
        ph_term term = a->terms[i];
        if (!ph_monomial_remove(&term.monomial, variable)) {
            add_product(&result, term.coefficient, 1, term.monomial);
            continue;
        }
        const ph_polynomial *power = value;
        while (ph_monomial_remove(&term.monomial, variable))
            power = ph_poly_multiply(arena, power, value);
        if (!power)
            return NULL;
        add_multiple(&result, power, term);
    }
    return finish(arena, &result);
}

bool ph_poly_has(const ph_polynomial *a, ph_variable variable)
{
    for (uint32_t i = 0; i < a->count; i++)
        PH_EACH_FACTOR (factor, a->terms[i].monomial)
            if (factor == variable)
                return true;
    return false;
}

bool ph_poly_distance(const ph_polynomial *a, const ph_polynomial *b, int64_t *difference)
{
    int64_t in_a = ph_poly_constant(a), in_b = ph_poly_constant(b);
    uint32_t i = in_a != 0, n = in_b != 0;
    if (a->count - i != b->count - n)
        return false;
    for (; i < a->count; i++, n++)
        if (a->terms[i].monomial != b->terms[n].monomial ||
            a->terms[i].coefficient != b->terms[n].coefficient)
            return false;
    return !__builtin_sub_overflow(in_a, in_b, difference);
}

int64_t ph_poly_ratio(const ph_polynomial *a, const ph_polynomial *b)
{
    if (!a->count || a->count != b->count)
        return 0;
    int64_t ratio = a->terms[0].coefficient / b->terms[0].coefficient;
    for (uint32_t i = 0; i < a->count; i++) {
        int64_t product = 0;
        if (a->terms[i].monomial != b->terms[i].monomial ||
            __builtin_mul_overflow(b->terms[i].coefficient, ratio, &product) ||
            product != a->terms[i].coefficient)
            return 0;
    }
    return ratio;
}
