/* When window rules fire, and what they leave. */
#include "rules_fixture.h"

#include "ir/constant.h"
#include "rules/window_match.h"

static const char rules[] = "swap-swap: [swap; swap] => [] if depth >= 2\n"
                            "push-twice: [push #a; push #a; swap] => [push #a; dup]\n"
                            "dig-pop: [dig 2; pop] => [] if depth >= 3\n"
                            "plus-nothing: [push 0; add] => [] for trap if depth >= 1\n"
                            "sum: [push #a; push #b; add] => [push #(a + b)] for trap int\n";

static ph_window_matcher matcher_for(fixture *test, const ph_type *(*integers)(ph_module *))
{
    ph_module *module = ph_new_module(&test->context);
    const ph_rule_set *set = load(test, NULL, rules);
    return ph_new_window_matcher(module, integers(module), set, rule_switches(module, set, true));
}

static ph_stack_instruction push(const ph_window_matcher *matcher, uint64_t number)
{
    return (ph_stack_instruction){.kind = PH_WINDOW_MOVE,
                                  .code = PH_STACK_PUSH,
                                  .pushed = ph_splat(matcher->module, matcher->integers, number)};
}

#define MOVE(op, n) ((ph_stack_instruction){PH_WINDOW_MOVE, PH_STACK_##op, n, NULL})
#define ADD ((ph_stack_instruction){PH_WINDOW_OPERATOR, PH_OP_ADD, 0, NULL})
#define FIRES(depth, integers, ...)                                                                \
    (window.next = 0,                                                                              \
     ph_match_window(&matcher, (ph_stack_instruction[]){__VA_ARGS__},                              \
                     sizeof((ph_stack_instruction[]){__VA_ARGS__}) / sizeof(ph_stack_instruction), \
                     (ph_stack_facts){depth, integers}, &window))

static void an_underflow_is_kept(void **state)
{
    ph_window_matcher matcher = matcher_for(*state, ph_trap_type);
    ph_window window;
    assert_false(FIRES(1, 0, MOVE(SWAP, 0), MOVE(SWAP, 0)));
    assert_false(FIRES(2, 0, MOVE(SWAP, 0)));
    assert_false(FIRES(9, 0, MOVE(DIG, 1), MOVE(POP, 0)));
    assert_true(FIRES(3, 0, MOVE(DIG, 2), MOVE(POP, 0), ADD));
    assert_int_equal(window.matched, 2);
    assert_int_equal(window.count, 0);
}

static void a_type_check_is_kept(void **state)
{
    ph_window_matcher matcher = matcher_for(*state, ph_trap_type);
    ph_window window;
    assert_false(FIRES(2, 2, push(&matcher, 0), ADD));
    assert_true(FIRES(2, 1, push(&matcher, 0), ADD));

    ph_stack_instruction text = push(&matcher, 0);
    text.pushed = ph_new_global(matcher.module, PH_OP_SYMBOL, matcher.module->void_type);
    assert_false(FIRES(0, 0, text, text, ADD));
    assert_false(FIRES(0, 0, text, push(&matcher, 0), MOVE(SWAP, 0)));
    assert_true(FIRES(0, 0, text, text, MOVE(SWAP, 0)));
    assert_ptr_equal(window.result[0].pushed, text.pushed);
    assert_int_equal(window.result[1].code, PH_STACK_DUP);
}

static void sums_follow_their_domain(void **state)
{
    ph_window_matcher matcher = matcher_for(*state, ph_trap_type);
    ph_window window;
    assert_false(FIRES(0, 0, push(&matcher, UINT64_MAX), push(&matcher, 1), ADD));
    assert_true(FIRES(0, 0, push(&matcher, 2), push(&matcher, 3), ADD));
    assert_ptr_equal(window.result[0].pushed, push(&matcher, 5).pushed);

    matcher = matcher_for(*state, ph_unbounded_type);
    assert_true(FIRES(0, 0, push(&matcher, UINT64_MAX), push(&matcher, 1), ADD));
    assert_ptr_equal(window.result[0].pushed, push(&matcher, 0).pushed);
    assert_false(FIRES(1, UINT64_MAX, push(&matcher, 0), ADD));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(an_underflow_is_kept),
        TEST(a_type_check_is_kept),
        TEST(sums_follow_their_domain),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
