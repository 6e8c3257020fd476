/* Reading rule files: what loads, and what each mistake is told. */
#include "rules_fixture.h"

static const char examples[] =
    "version 1                       // optional first line\n"
    "add-zero:   add(x, 0) => x                              for wrap trap int\n"
    "and-absorb: and(x, or(x, y)) => x                       for wrap\n"
    "add-add:    add(add(x, #a), #b) => add(x, #(a + b))     for wrap int\n"
    "mul-pow2:   mul(x, #c) => shl(x, #log2(c))              for wrap  if pow2(c)\n"
    "ult-self:   ult(x, x) => false                          for wrap\n"
    "fadd-zero:  fadd(x, 0.0) => x                           for float  needs nsz noflush\n"
    "fmul-fmul:  fmul(fmul(x, #a), #b) => fmul(x, #(a * b))  for float  needs reassoc"
    "  if normal(a * b)\n"
    "elsewhere:  extract(insert(v, e, p), q) => extract(v, q) if disjoint(p, q)\n";

static void the_examples_load(void **state)
{
    const ph_rule_set *set = load(*state, NULL, examples);
    assert_int_equal(set->rule_count, 8);
    assert_string_equal(set->files[0], "mine");
    assert_string_equal(set->rules[3].name, "mul-pow2");
    assert_string_equal(set->rules[3].text, "mul(x, #c) => shl(x, #log2(c)) for wrap if pow2(c)");
    assert_int_equal(set->rules[3].line, 5);
    assert_int_equal(set->rules[5].needs, PH_NSZ | PH_NOFLUSH);
    assert_int_equal(set->first_form[PH_OP_ADD + 1] - set->first_form[PH_OP_ADD], 2 + 4);
    assert_int_equal(load(*state, NULL, "")->rule_count, 0);
}

static void layout_changes_nothing(void **state)
{
    const ph_rule_set *plain = load(*state, NULL, "a: sub(x, #c) => x for wrap if c-c == c\n");
    const ph_rule_set *odd = load(*state, NULL,
                                  "\xef\xbb\xbf"
                                  "a :\tsub(x,\t#c) // why\r\n  => x\r\n\tfor wrap\r\nif c-c == c");
    assert_string_equal(odd->rules[0].text, plain->rules[0].text);
    assert_int_equal(odd->node_count, plain->node_count);
    assert_int_equal(odd->rules[0].line, 1);
}

/* A `$` in the text marks where the error should point. */
static void expect_error(fixture *test, const ph_rule_set *base, const char *marked,
                         const char *message)
{
    int position = (int)strcspn(marked, "$");
    ph_text text = {0};
    ph_append(&test->context, &text, "%.*s%s", position, marked, marked + position + 1);
    if (try_load(test, base, text.items))
        fail_msg("loaded: %s", marked);
    if (!strstr(test->error, message) || test->error_position != (ph_position)position)
        fail_msg("%s\ngave, at %u: %s", marked, test->error_position, test->error);
}

static void mistakes_have_a_position(void **state)
{
    static const char *const mistakes[][2] = {
        {"version $2", "expected version 1"},
        {"$add(x, 0) => x for wrap", "expected a rule's name"},
        {"a: add(x, 0) =>$\n", "but the file ends"},
        {"a: add(x, 0) =>\n$b: neg(x)", "expected a result, not 'b:'"},
        {"a: add(x, 0) $x", "expected '=>'"},
        {"a: add(x $0)", "expected ',' or ')'"},
        {"a: add(x, 0) => x for wrap $)", "the end of the rule"},
        {"a: add(x, $\x01)", "unexpected byte 0x01"},
        {"a: add(x, #c) => x for wrap if c $< 1", "name the operator"},
        {"a: add(x, #c) => x for wrap if c $>= 1", "name the operator"},
        {"a: [swap $swap] => []", "expected ';' or ']'"},
        {"a: [swap;$] => []", "expected a stack instruction"},
        {"a: [$swop] => []", "did you mean 'swap'"},
        {"a: [dup; pop] => $x", "expected '['"},
        {"a: [dig $256] => []", "from 0 to 255"},
        {"a: [bury $0] => []", "from 1 to 255"},
        {"a: [push $c] => []", "an integer or '#'"},
        {"a: [push $0.5] => []", "literals are integers"},
        {"a: [push $-1] => [] for trap", "no negative numbers"},
        {"a: [dup; pop] => [push #$c]", "'c' is not in the pattern"},
        {"a: [push #c; not] => [push #$!c] for trap", "only integer arithmetic"},
        {"a: [push #c; not] => [push #$log2(c)] for trap", "only integer arithmetic"},
        {"a: [swap; $add] => [add]", "needs 'for trap' or 'for int'"},
        {"a: [swap; add] => [add] $for wrap", "a window's domains"},
        {"a: [swap; swap] => [] if $height >= 2", "expected 'depth'"},
        {"a: [swap; swap] => [] if depth $== 2", "expected '>='"},
        {"$a: [dig 0] => [dup]", "rule 'a' may loop"},
        {"$a: [] => []", "rule 'a' may loop"},
        {"a: add(x, $18446744073709551616)", "fits 64 bits"},
        {"a: add(x, $-9223372036854775809)", "fits 64 bits"},
        {"a: fadd(x, $1.0e999)", "fits 64 bits"},
        {"a: $addd(x, 0) => x for wrap", "did you mean 'add'"},
        {"a: $ugt(x, x) => false for wrap", "write 'ult', with the operands swapped"},
        {"a: $foge(x, x) => true for float", "write 'fole', with the operands swapped"},
        {"a: add(x, 0) $= x", "write '=>' or '=='"},
        {"$# a comment", "starts with '//'"},
        {"a: fmul(x, $1e0)", "written like"},
        {"a: add(x, 0) => x for wrap$, int", "only spaces"},
        {"a: add(x, 0) => x for $everything", "those are: wrap trap int float any"},
        {"a: fadd(x, 0.0) => x needs nsz $for float", "in that order"},
        {"a: add(x, #c) => x if c == 0 $for wrap", "in that order"},
        {"a: add(add(x, #a), #b) => add(x, a $+ b) for wrap", "put constants in '#(...)'"},
        {"a: mul(x, #c) => x for wrap if pow2($#c)", "by its name alone"},
        {"a: $load(x) => x", "cannot be used in a rule"},
        {"a: add(x, $log2(y)) => x", "is a fact"},
        {"a: $add(x) => x for wrap", "takes 2 operands, not 1"},
        {"a: $x => x", "must start with an operator"},
        {"a: add(x, 0) => $y for wrap", "'y' is not in the pattern"},
        {"a: add($x @ neg(x), 0) => x for wrap", "already names"},
        {"a: sub(r @ neg(x), $r) => 0 for wrap", "must write out each time"},
        {"a: add(x, 0) => x for $warp", "did you mean 'wrap'"},
        {"a: add(x, 0) => x $for any wrap", "cannot be listed"},
        {"a: add(x, 0) => x for wrap $needs nsz", "only a rule for 'float'"},
        {"a: fadd(x, 0.0) => x for float needs $nzs", "is not a permission"},
        {"a: $add(x, 0) => x", "does more than move values"},
        {"a: fadd($x, 0.0) => x for wrap", "none of the rule's domains"},
        {"a: $fadd(x, 0) => x for float", "an integer is used where a float is needed"},
        {"a: ult(x, y) => $x for wrap", "an integer is used where a boolean is needed"},
        {"a: add(x, #c) => x for wrap if $c + 1", "where a boolean is needed"},
        {"a: add(x, #c) => x for wrap if $c", "where a boolean is needed"},
        {"a: add(x, y) => x for wrap if y $== 0", "needs a constant"},
        {"a: add(x, #c) => x for wrap if $zeros(c + 1) == 0", "needs a name from the pattern"},
        {"a: mul(x, #c) => add(x, #(c $/ c)) for wrap", "use udiv or sdiv"},
        {"a: and(x, #c) => x for wrap if $all(c)", "lane by lane"},
        {"a: mul(x, 1) => trunc($zext(x)) for wrap", "nothing in the pattern gives this a type"},
        {"a: $add(xs..., 0) => 0 for wrap", "stands alone in 'construct'"},
        {"a: extract(v, p) => $part(v, p)", "needs the 'xs'"},
        {"a: and(x, y) => x for wrap if $y", "the guard is not a constant"},
        {"a: not(not(x)) => x for wrap\n$a: neg(neg(x)) => x for wrap", "name of a rule"},
        {"$mine: not(not(x)) => x for wrap", "name of a rule file"},
        {"$no-not: not(not(x)) => x for wrap", "turning a flag off"},
    };
    for (size_t i = 0; i < PH_COUNT_OF(mistakes); i++)
        expect_error(*state, NULL, mistakes[i][0], mistakes[i][1]);
}

static void rules_that_may_loop_are_refused(void **state)
{
    expect_error(*state, NULL, "$swap: add(x, y) => add(y, x) for wrap",
                 "rule 'swap' may loop: its result weighs 4, which is not below its pattern's 4");
    expect_error(*state, NULL, "$twice: mul(value, 2) => add(value, value) for wrap",
                 "rule 'twice' may loop: its result uses 'value' more often");
    expect_error(*state, NULL, "$same: r @ neg(x) => r for wrap", "rule 'same' may loop");
    expect_error(*state, NULL, "$inner: udiv(r @ neg(x), 1) => and(r, r) for wrap",
                 "uses 'x' more often");
    load(*state, NULL, "constants: udiv(x, #c) => and(or(x, c), c) for wrap");
}

static void expect_limit(fixture *test, const char *start, const char *repeated, const char *end,
                         unsigned times, const char *message)
{
    ph_text text = {0};
    ph_append(&test->context, &text, "%s", start);
    while (times--)
        ph_append(&test->context, &text, "%s", repeated);
    ph_append(&test->context, &text, "%s", end);
    assert_null(try_load(test, NULL, text.items));
    if (!strstr(test->error, message))
        fail_msg("%s", test->error);
}

static void sizes_have_limits(void **state)
{
    const char *guard = "a: neg(#c) => c for wrap if ";
    expect_limit(*state, "a: ", "not(", "", 100000, "nest at most 16");
    expect_limit(*state, guard, "(", "", 100000, "nest at most 16");
    expect_limit(*state, guard, "~", "", 100000, "nest at most 16");
    expect_limit(*state, guard, "c-", "c", 100000, "at most 64 operators");
    expect_limit(*state, "", "a", ": neg(x)", 64, "at most 63 characters");
    expect_limit(*state, "a: neg(x) => x for", " wrap", "", 1000, "at most 2000 characters");
    expect_limit(*state, "a: ", "add(x, ", "y))))))) => x for wrap", 7, "6 operators that commute");
    expect_limit(*state, "a: tan(tan(x)) => ", "fneg(", "x))))))))) for float", 9, "8 operators");
}

static void every_prefix_loads_or_fails(void **state)
{
    fixture *test = *state;
    char text[sizeof examples] = "";
    for (size_t length = 0; length + 1 < sizeof examples; length++) {
        if (!try_load(test, NULL, text))
            assert_in_range(test->error_position, 0, length);
        text[length] = examples[length];
    }
}

static void files_join_the_built_in_rules(void **state)
{
    const ph_rule_set *builtin = &ph_builtin_rules;
    const ph_rule_set *set = load(*state, builtin, "half: lshr(add(x, x), 1) => x for int");
    assert_int_equal(set->rule_count, builtin->rule_count + 1);
    assert_string_equal(set->files[set->rules[builtin->rule_count].file], "mine");
    assert_non_null(try_load(*state, builtin, "add-zero: add(x, 0) => x for wrap"));

    set = load(*state, builtin, "");
    assert_memory_equal(set->first_form, builtin->first_form, sizeof set->first_form);
    assert_memory_equal(set->forms, builtin->forms,
                        set->first_form[PH_OP_COUNT] * sizeof *set->forms);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_examples_load),
        TEST(layout_changes_nothing),
        TEST(mistakes_have_a_position),
        TEST(rules_that_may_loop_are_refused),
        TEST(sizes_have_limits),
        TEST(every_prefix_loads_or_fails),
        TEST(files_join_the_built_in_rules),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
