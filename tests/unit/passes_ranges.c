/* The ranges pass against every value of a 3-bit integer, for every pair of comparisons. */
#include "fixture.h"

#include "ir/constant.h"
#include "passes/pass.h"

enum { WIDTH = 3, NUMBERS = 1 << WIDTH };

static const char *const operators[] = {"eq", "ne", "ult", "ule", "slt", "sle"};

typedef struct {
    unsigned op, limit;
    bool is_limit_first;
} comparison;

enum { COMPARISONS = PH_COUNT_OF(operators) * NUMBERS * 2 };

static comparison comparison_numbered(unsigned n)
{
    return (comparison){n / 2 / NUMBERS, n / 2 % NUMBERS, n % 2};
}

static bool holds(comparison c, unsigned x)
{
    int a = (int)(c.is_limit_first ? c.limit : x);
    int b = (int)(c.is_limit_first ? x : c.limit);
    if (operators[c.op][0] == 's') {
        a -= a >= NUMBERS / 2 ? NUMBERS : 0;
        b -= b >= NUMBERS / 2 ? NUMBERS : 0;
    }
    const bool outcomes[] = {a == b, a != b, a < b, a <= b, a < b, a <= b};
    return outcomes[c.op];
}

static void write_comparison(ph_context *context, ph_text *text, const char *name, comparison c)
{
    if (c.is_limit_first)
        ph_append(context, text, "%%%s: bool = %s i3 %u, %%x\n", name, operators[c.op], c.limit);
    else
        ph_append(context, text, "%%%s: bool = %s %%x, i3 %u\n", name, operators[c.op], c.limit);
}

/* Returns on how many sides of the outer comparison the inner one was decided. */
static unsigned check_pair(fixture *test, comparison outer, comparison inner)
{
    ph_context *context = &test->context;
    ph_text text = {0};
    ph_append(context, &text, "function &f(%%x: i3): bool exported {\n^entry:\n");
    write_comparison(context, &text, "outer", outer);
    ph_append(context, &text, "branch %%outer, ^yes, ^no\n^yes:\n");
    write_comparison(context, &text, "a", inner);
    ph_append(context, &text, "return %%a\n^no:\n");
    write_comparison(context, &text, "b", inner);
    ph_append(context, &text, "return %%b\n}\n");

    ph_module *module = parse(test, text.items);
    ph_function *function = module->functions.items[0];
    ph_selection selection = {.passes[PH_PASS_RANGES] = true};
    ph_optimizer optimizer = ph_start_optimizing(module, &selection);
    ph_run_pass(&optimizer, PH_PASS_RANGES, function);

    unsigned decided = 0;
    for (unsigned side = 0; side < 2; side++) {
        const ph_value *result = function->entry->successors[side]->last->operands[0];
        decided += ph_is_constant(result);
        for (unsigned x = 0; ph_is_constant(result) && x < NUMBERS; x++)
            if (holds(outer, x) == (side == 0) && holds(inner, x) != result->lanes[0])
                fail_msg("wrong for %u in:\n%s", x, text.items);
    }
    ph_context_release(context);
    return decided;
}

static void decides_only_what_is_true(void **state)
{
    unsigned decided = 0;
    for (unsigned outer = 0; outer < COMPARISONS; outer++)
        for (unsigned inner = 0; inner < COMPARISONS; inner++)
            decided += check_pair(*state, comparison_numbered(outer), comparison_numbered(inner));
    assert_true(decided > COMPARISONS * COMPARISONS / 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(decides_only_what_is_true)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
