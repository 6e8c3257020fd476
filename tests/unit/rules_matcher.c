/* When rules fire and what they leave: flags, types, use counts and limits. */
#include "rules_fixture.h"

#include "ir/constant.h"

/* Bodies of a function that uses %r, with semicolons for line breaks. */
typedef struct {
    const char *before, *after;
} example;

static ph_function *parse_body(fixture *test, const char *body)
{
    ph_text text = {0};
    ph_append(&test->context, &text,
              "module unavailable uclamp\n"
              "function &f(%%x: i32, %%y: i32, %%f: f32, %%v: f32x2, %%w: f32x2, %%h: i16,"
              " %%s: s32): void {\n^0:\n%s\nopaque effect #0 %%r\nreturn\n}",
              body);
    for (char *c = text.items; *c; c++)
        *c = (char)(*c == ';' ? '\n' : *c);
    ph_function *function = parse(test, text.items)->functions.items[0];
    PH_EACH_VALUE (value, function->entry) {
        value->uses = 0;
        for (uint32_t n = 0; n < value->count; n++)
            value->operands[n]->uses++;
    }
    return function;
}

static ph_folder folder_for(ph_function *function, const ph_rule_set *set)
{
    return (ph_folder){.function = function,
                       .rules = set,
                       .enabled = rule_switches(function->module, set, true),
                       .evaluates_constants = true};
}

static void simplify(ph_folder *folder)
{
    ph_block *block = folder->function->entry;
    PH_EACH_VALUE_SAFE (value, block) {
        ph_resolve_operands(value);
        ph_value *folded = ph_fold(folder, value);
        if (folded != value)
            ph_replace(folder->function, value, folded);
    }
    PH_EACH_VALUE_REVERSE (value, block) {
        if (!value->uses && ph_op_is(value->op, PH_TRAIT_PURE)) {
            ph_rewrite(folder->function, value, PH_OP_COPY, NULL, 0);
            ph_unlink(value);
        }
    }
}

/* A null `after` means that nothing changes. */
static void check(fixture *test, const ph_rule_set *set, const example *examples, size_t count)
{
    for (const example *each = examples; each < examples + count; each++) {
        ph_folder folder = folder_for(parse_body(test, each->before), set);
        simplify(&folder);
        const char *actual = print(folder.function->module);
        ph_function *expected = parse_body(test, each->after ? each->after : each->before);
        if (strcmp(actual, print(expected->module)) != 0)
            fail_msg("%s\nbecame\n%s", each->before, actual);
    }
}

static void rules_combine(void **state)
{
    static const example examples[] = {
        {"%a: f32 = fmul fast %f, f32 2.0; %b: f32 = fmul fast %a, f32 0.5;"
         "%c: f32 = fadd fast %b, f32 3.0; %d: f32 = fneg fast %c;"
         "%e: f32 = fadd fast %d, f32 3.0; %g: f32 = fneg fast %e; %r: f32 = copy %g",
         "%r: f32 = copy %f"},
        {"%a: i32 = or %x, i32 4; %b: i32 = shl %a, i32 8; %c: i32 = and %b, i32 1024;"
         "%d: bool = ne %c, i32 0; %e: i32 = select %d, %x, %y; %r: i32 = copy %e",
         "%r: i32 = copy %x"},
        {"%a: i32 = mul %x, i32 4; %r: i32 = mul i32 3, %a", "%r: i32 = mul %x, i32 12"},
        {"%a: f32 = fdiv fast f32 4.0, %f; %r: f32 = fdiv fast f32 12.0, %a",
         "%r: f32 = fmul fast %f, f32 3.0"},
        {"%a: f32x2 = fmul fast %v, f32x2 <2.0, 3.0>; %r: f32x2 = fscale fast %a, f32 5.0",
         "%r: f32x2 = fmul fast %v, f32x2 <10.0, 15.0>"},
        {"%r: f32x2 = select boolx2 <false, true>, %v, %w", "%r: f32x2 = shuffle %v, %w, [2, 1]"},
        {"%a: f32x3 = construct %f, %v; %r: f32 = extract %a, [2]", "%r: f32 = extract %v, [1]"},
        {"%r: i32 = sub %x, i32 1", NULL},
        {"%r: i32 = udiv i32 0, i32 0", NULL},
        {"%r: f32 = extract_lane %v, i32 2", NULL},
        {"%a: f32x2 = shuffle %v, %w, [_, 3]; %r: f32 = extract %a, [0]", NULL},
        {"%a: f32 = fdiv fast %f, f32 0.0; %r: f32 = fmul fast %a, f32 3.0", NULL},
        {"%a: f32 = fmul fast %f, f32 1e-30; %r: f32 = fmul fast %a, f32 1e-30", NULL},
    };
    check(*state, &ph_builtin_rules, examples, PH_COUNT_OF(examples));
}

static void flags_permit_and_are_passed_on(void **state)
{
    static const example examples[] = {
        {"%a: f32 = fmul %f, f32 3.0; %r: f32 = fmul fast %a, f32 5.0", NULL},
        {"%a: f32 = fmul fast %f, f32 3.0; %r: f32 = fmul %a, f32 5.0", NULL},
        {"%a: f32 = fmul fast exact %f, f32 3.0; %r: f32 = fmul fast %a, f32 5.0", NULL},
        {"%a: f32 = fmul reassoc nsz %f, f32 3.0; %r: f32 = fmul fast relaxed %a, f32 5.0",
         "%r: f32 = fmul reassoc nsz %f, f32 15.0"},
        {"%a: f32 = fneg fast exact %f; %r: f32 = fmul fast %a, f32 5.0",
         "%r: f32 = fmul fast exact %f, f32 -5.0"},
        {"%a: f32 = fmul fast relaxed %f, f32 3.0; %r: f32 = fmul fast relaxed %a, f32 5.0",
         "%r: f32 = fmul fast relaxed %f, f32 15.0"},
        {"%a: f32 = fmul fast relaxed %f, f32 300.0; %r: f32 = fmul fast relaxed %a, f32 500.0",
         "%r: f32 = fmul fast %f, f32 150000.0"},
        {"%a: s32 = add relaxed %s, i32 30000; %r: s32 = add relaxed %a, i32 30000",
         "%r: s32 = add %s, i32 60000"},
        {"%a: i32 = add nsw nonuniform %x, i32 1; %r: i32 = add nsw %a, i32 2",
         "%r: i32 = add nonuniform %x, i32 3"},
        {"%a: i32 = add sealed %x, i32 1; %r: i32 = add %a, i32 2", NULL},
        {"%r: i32 = add sealed %x, i32 0", NULL},
        {"%r: i32 = add nonuniform %x, i32 0", NULL},
        {"%r: f32 = fadd noflush %f, f32 0.0", NULL},
        {"%a: f32 = fadd noflush %f, f32 -0.0; %r: f32 = copy %a", "%r: f32 = copy %f"},
    };
    check(*state, &ph_builtin_rules, examples, PH_COUNT_OF(examples));
}

static void types_are_compared_by_shape(void **state)
{
    static const example examples[] = {
        {"%a: i32 = add %s, i32 1; %r: s32 = add %a, i32 2", "%r: s32 = add %s, i32 3"},
        {"%a: i64 = zext %h; %r: i32 = trunc %a", "%r: i32 = zext %h"},
        {"%a: i64 = zext %x; %r: i16 = trunc %a", "%r: i16 = trunc %x"},
        {"%a: i16 = shl %h, i32 2; %r: i16 = shl %a, i8 3", "%r: i16 = shl %h, i16 5"},
        {"%a: i16 = shl %h, i32 65538; %r: i16 = shl %a, i16 3", NULL},
        {"%a: i32 = umax %x, i32 1; %r: i32 = umin %a, i32 5", NULL},
    };
    check(*state, &ph_builtin_rules, examples, PH_COUNT_OF(examples));
}

static void no_rewrite_adds_an_instruction(void **state)
{
    static const example examples[] = {
        {"%a: i32 = not %x; %b: i32 = not %y; %r: i32 = and %a, %b",
         "%a: i32 = or %x, %y; %r: i32 = not %a"},
        {"%a: i32 = not %x; %b: i32 = not %y; opaque effect #1 %a, %b; %r: i32 = and %a, %b", NULL},
        {"%a: i32 = not %x; %b: i32 = not %y; %r: i32 = and exact %a, %b", NULL},
    };
    check(*state, &ph_builtin_rules, examples, PH_COUNT_OF(examples));
}

static void loaded_rules_run_like_built_in_ones(void **state)
{
    const ph_rule_set *set = load(*state, NULL,
                                  "wide: add(x, 0x10001) => x for wrap\n"
                                  "unbounded: sub(x, 1) => x for int\n"
                                  "tenth: fadd(x, -1.0e-1) => x for float\n"
                                  "lanes: fsub(x, #c) => x for float if c == 1.0 || c == 2.0\n");
    static const example examples[] = {
        {"%a: i32 = add i32 65537, %x; %r: i32 = copy %a", "%r: i32 = copy %x"},
        {"%r: i16 = add %h, i16 1", NULL},
        {"%r: i32 = sub %x, i32 1", NULL},
        {"%a: f32 = fadd %f, f32 -0.1; %r: f32 = copy %a", "%r: f32 = copy %f"},
        {"%a: f32x2 = fsub %v, f32x2 <1.0, 2.0>; %r: f32x2 = copy %a", "%r: f32x2 = copy %v"},
        {"%r: f32x2 = fsub %v, f32x2 <1.0, 3.0>", NULL},
    };
    check(*state, set, examples, PH_COUNT_OF(examples));
}

static void wide_integers_need_a_proof_for_every_width(void **state)
{
    ph_rule_set *set = (ph_rule_set *)load(*state, NULL, "a: add(x, 0) => x for wrap float");
    static const char sum[] = "%w0: i128 = zext %x; %a: i128 = add %w0, i128 0; %r: i128 = copy %a";
    for (unsigned status = 0; status < PH_PROOF_STATUS_COUNT; status++) {
        bool fires = status == PH_PROOF_TRUSTED || status == PH_PROOF_ALL_WIDTHS ||
                     status == PH_PROOF_STRUCTURAL;
        ph_set_proof(set, 0, (ph_proof){(uint8_t)status, PH_ALL_FLOAT_WIDTHS, UINT64_MAX});
        check(*state, set,
              &(example){sum, fires ? "%w0: i128 = zext %x; %r: i128 = copy %w0" : NULL}, 1);
    }
}

static void a_long_chain_is_not_walked_to_its_end(void **state)
{
    fixture *test = *state;
    ph_text body = {0};
    ph_append(&test->context, &body, "%%a0: f32x2 = copy %%v;");
    for (unsigned i = 0; i < 1000; i++)
        ph_append(&test->context, &body, "%%a%u: f32x2 = insert %%a%u, %%f, [0];", i + 1, i);
    ph_append(&test->context, &body, "%%r: f32 = extract %%a1000, [1]");
    ph_folder folder = folder_for(parse_body(test, body.items), &ph_builtin_rules);
    ph_fold(&folder, folder.function->entry->last->previous->operands[0]);
    assert_int_equal(folder.rewrites, 256);
}

static void a_probe_changes_nothing(void **state)
{
    ph_function *function = parse_body(*state, "%a: i32 = mul %x, i32 8; %r: i32 = mul %a, i32 0");
    ph_folder folder = folder_for(function, &ph_builtin_rules);
    const char *before = print(function->module);
    const ph_value *first = function->entry->first;
    assert_null(ph_fold_to_constant(&folder, first));
    assert_ptr_equal(ph_fold_to_constant(&folder, first->next),
                     ph_zero(function->module, first->type));
    assert_string_equal(print(function->module), before);
    assert_int_equal(folder.rewrites, 0);
}

static ph_value *admit_as_first(void *user, ph_value *inserted)
{
    ph_function *function = user;
    ph_replace(function, inserted, function->entry->first);
    return function->entry->first;
}

static void inserted_instructions_are_offered_to_the_caller(void **state)
{
    ph_function *function = parse_body(
        *state, "%o: i32 = or %x, %y; %a: i32 = not %x; %b: i32 = not %y; %r: i32 = and %a, %b");
    ph_folder folder = folder_for(function, &ph_builtin_rules);
    folder.admit = admit_as_first;
    folder.user = function;
    simplify(&folder);
    assert_string_equal(print(function->module),
                        print(parse_body(*state, "%o: i32 = or %x, %y; %r: i32 = not %o")->module));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(rules_combine),
        TEST(flags_permit_and_are_passed_on),
        TEST(types_are_compared_by_shape),
        TEST(no_rewrite_adds_an_instruction),
        TEST(loaded_rules_run_like_built_in_ones),
        TEST(wide_integers_need_a_proof_for_every_width),
        TEST(a_long_chain_is_not_walked_to_its_end),
        TEST(a_probe_changes_nothing),
        TEST(inserted_instructions_are_offered_to_the_caller),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
