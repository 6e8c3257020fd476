/* Each instruction that must be accepted, beside the nearest ones that must not. */
#include "fixture.h"

#include "ir/typing.h"

static const char prelude[] =
    "$m22 = matrix 2 f32x2\n$m23 = matrix 2 f32x3\n$m32 = matrix 3 f32x2\n"
    "$m33 = matrix 3 f32x3\n$m55 = matrix 5 f32x5\n$int22 = matrix 2 i32x2\n"
    "$ints = struct {i32, s32}\n$mixed = struct {f32, i32}\n$mixed2 = struct {f32, s32}\n"
    "$two = array 2 $mixed\n$two2 = array 2 $mixed2\n$three = array 3 $mixed\n"
    "$some = array 0 f32x2\n$image = opaque\n$block = struct {$some, $image}\n"
    "$to_block = pointer $block\n$to_f32 = pointer f32\n$to_far = pointer f32 space 3\n"
    "$to_image = pointer $image\n"
    "function &g(%a: s32): f32\n"
    "function &f(%b: bool, %b2: boolx2, %c: i8, %i: i32, %s: s32, %i2: i32x2, %f: f32, %d: f64, "
    "%f2: f32x2, %f3: f32x3, %f4: f32x4, %m22: $m22, %m23: $m23, %m32: $m32, %two: $two, "
    "%block: $to_block, %p: $to_f32): void {\n^0:\n";

/* A case starts with + if it is well typed. */
static void check(fixture *test, const char *const *cases, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const char *line = cases[i] + 2;
        ph_text text = {0};
        ph_append(&test->context, &text, "%s%s%s\n%s}", prelude, strchr(line, '=') ? "%r: " : "",
                  line, strchr(line, '^') && !strchr(line, '=') ? "" : "return\n");
        test->error[0] = '\0';
        bool accepted = try_parse(test, text.items, text.count) != NULL;
        if (cases[i][0] == '+' ? !accepted : !strstr(test->error, "the types do not fit"))
            fail_msg("%s: %s", cases[i], accepted ? "accepted" : test->error);
    }
}

static void signatures(void **state)
{
    static const char *const cases[] = {
        "+ s32 = add %i, %s",
        "- i32 = add %i, %c",
        "- i32 = add %i",
        "- i32 = add %i, %i, %i",
        "- f32 = add %f, %f",
        "- bool = add %b, %b",
        "- i32x2 = add %i2, %i",
        "- $m22 = fadd %m22, %m22",
        "+ bool = and %b, %b",
        "- bool = and %b, %i",
        "+ i32 = shl %i, %c",
        "- i32x2 = shl %i2, %c",
        "+ boolx2 = folt %f2, %f2",
        "- bool = folt %f2, %f2",
        "+ f32x2 = select %b2, %f2, %f2",
        "- f32x2 = select %b, %f2, %f2",
        "+ f32x2 = choose %b, %f2, %f2",
        "- f32 = choose %b, %f, %f",
        "+ i32x2 = field_insert %i2, %i2, %c, %i",
        "- i32x2 = field_insert %i2, %i2, %i2, %i",
        "+ i32 = phi ^0: %i, ^0: %s",
        "- i32 = phi ^0: %i, ^0: %f",
        "+ switch %i, ^0",
        "+ switch %i, ^0, i32 1: ^0",
        "- switch %i, ^0, i8 1: ^0",
        "- switch %i, ^0, %i: ^0",
        "+ branch %b, ^0, ^0",
        "- branch %b2, ^0, ^0",
        "+ $two = opaque %b, [1], %p",
        "+ debug_value %two, [7]",
        "- debug_value %two, %i",
    };
    check(*state, cases, PH_COUNT_OF(cases));
}

static void arithmetic(void **state)
{
    static const char *const cases[] = {
        "+ i32 = zext %c",
        "- i32 = zext %i",
        "- i8 = sext %i",
        "+ i8 = trunc %i",
        "- i32 = trunc %s",
        "+ f64 = fconvert %f",
        "- f32 = fconvert %f",
        "+ f32x3 = cross %f3, %f3",
        "- f32x2 = cross %f2, %f2",
        "+ f32x2 = fscale %f2, %f",
        "- f32 = fscale %f, %f",
        "- f32x2 = fscale %f2, %d",
        "+ f32 = dot %f2, %f2",
        "- f32 = dot %f, %f",
        "- f32 = dot %f2, %f3",
        "+ bool = any %b2",
        "- bool = all %b",
        "+ $ints = add_carry %i, %s",
        "- $mixed = umul_wide %i, %i",
        "- i32x2 = sub_borrow %i, %i",
        "+ $mixed = frexp %f",
        "- $mixed = frexp %f2",
        "- $mixed = modf %f",
        "+ i32 = pack_snorm4 %f4",
        "- i32 = pack_snorm4 %f2",
        "- i8 = pack_half2 %f2",
        "+ f32x2 = unpack_half2 %i",
        "- f16x2 = unpack_half2 %i",
        "- f32x4 = unpack_unorm2 %i",
        "+ f64 = pack_double %i2",
        "- f32 = pack_double %i2",
        "+ i32x2 = unpack_double %d",
        "- i32x2 = unpack_double %f",
    };
    check(*state, cases, PH_COUNT_OF(cases));
}

static void matrices(void **state)
{
    static const char *const cases[] = {
        "+ $m32 = transpose %m23",           "- $m23 = transpose %m23",
        "- $m33 = transpose %m23",           "- $int22 = transpose $int22 null",
        "+ $m23 = matrix_scale %m23, %f",    "- $m23 = matrix_scale %m23, %d",
        "- f32x2 = matrix_scale %f2, %f",    "+ f32x3 = matrix_vector %m23, %f2",
        "- f32x2 = matrix_vector %m23, %f3", "+ f32x2 = vector_matrix %f3, %m23",
        "- f32x3 = vector_matrix %f2, %m23", "+ $m33 = matrix_matrix %m23, %m32",
        "- $m22 = matrix_matrix %m23, %m32", "- $m23 = matrix_matrix %m23, %m23",
        "- $m23 = matrix_matrix %m23, %m32", "+ $m23 = outer_product %f3, %f2",
        "- $m23 = outer_product %f2, %f3",   "+ f32 = determinant %m22",
        "- f64 = determinant %m22",          "- f32 = determinant %m23",
        "- f32 = determinant $m55 null",     "+ $m22 = matrix_inverse %m22",
        "- $m23 = matrix_inverse %m23",
    };
    check(*state, cases, PH_COUNT_OF(cases));
}

static void composites(void **state)
{
    static const char *const cases[] = {
        "+ f32x3 = construct %f, %f2",
        "- f32x3 = construct %f2, %f2",
        "- f32x3 = construct %f2",
        "- f32x2 = construct %f, %i",
        "- f32x2 = construct %m22, %f2",
        "- f32 = construct %f",
        "+ $mixed = construct %f, %s",
        "- $mixed = construct %f",
        "- $mixed = construct %i, %f",
        "- $some = construct",
        "+ s32 = extract %two, [1, 1]",
        "- f32 = extract %two, [1, 1]",
        "- i32 = extract %two, [2, 1]",
        "+ i32 = extract %i, []",
        "- i32 = extract %i, [0]",
        "- f32x2 = extract $some null, [0]",
        "- f32 = extract %f2, path undef",
        "+ $m22 = insert %m22, %f, [1, 1]",
        "- $m22 = insert %m22, %f, [1]",
        "- $m23 = insert %m22, %f, [1, 1]",
        "+ f32x2 = shuffle %f2, %f3, [4, _]",
        "- f32x2 = shuffle %f2, %f3, [5, 0]",
        "- f32x2 = shuffle %f2, %f3, [0]",
        "- f32x2 = shuffle %f2, %i2, [0, 1]",
        "- f32x2 = shuffle %f2, %f, [0, 1]",
        "+ f32 = extract_lane %f2, %c",
        "- f32 = extract_lane %f, %c",
        "+ f32x2 = insert_lane %f2, %f, %i",
        "- f32x2 = insert_lane %f2, %i, %i",
        "+ i32x2 = bitcast %d",
        "- i32 = bitcast %d",
        "- i2 = bitcast %b2",
        "- $to_far = bitcast %p",
        "+ $two2 = relayout %two",
        "- $three = relayout %two",
        "- $ints = relayout $mixed null",
        "- i32 = relayout %i",
    };
    check(*state, cases, PH_COUNT_OF(cases));
}

static void memory_and_calls(void **state)
{
    static const char *const cases[] = {
        "+ $to_f32 = variable",
        "+ $to_f32 = variable %f",
        "- $to_f32 = variable %i",
        "- $to_f32 = variable %f, %f",
        "- f32 = variable",
        "+ f32 = load %p",
        "- i32 = load %p",
        "- f32 = load %f",
        "+ store %p, %f",
        "- store %p, %d",
        "- f32 = store %p, %f",
        "+ $to_f32 = access %p",
        "- $to_f32 = access %p, %i",
        "- $to_f32 = access %f",
        "+ $to_f32 = access %block, i32 0, %i, %c",
        "- $to_far = access %block, i32 0, %i, %c",
        "- $to_f32 = access %block, %i, %i, %c",
        "- $to_f32 = access %block, i32 0, %i",
        "- $to_f32 = access %block, i32 0, %i2, %c",
        "- $to_image = access %block, i32 2",
        "+ $to_image = access %block, i32 1",
        "- $to_f32 = access %block, i32 1",
        "+ $to_f32 = access %block, i32 1, %i, %i",
        "+ f32 = call &g %i",
        "- f32 = call &g",
        "- f32 = call &g %f",
        "- call &g %i",
    };
    check(*state, cases, PH_COUNT_OF(cases));
}

/* A tree with 2^depth leaves. */
static const ph_type *doubling_struct(ph_module *module, const ph_type *leaf, unsigned depth)
{
    for (unsigned i = 0; i < depth; i++) {
        ph_type *pair = ph_new_type(module, PH_TYPE_STRUCT);
        pair->members = PH_NEW_ARRAY(&module->arena, const ph_type *, 2);
        pair->members[0] = pair->members[1] = leaf;
        pair->count = 2;
        leaf = pair;
    }
    return leaf;
}

static bool can_relayout(ph_module *module, const ph_type *other_leaf, unsigned depth)
{
    ph_value *from =
        ph_new_global(module, PH_OP_SYMBOL, doubling_struct(module, module->bool_type, depth));
    return ph_is_well_typed(&(ph_value){.op = PH_OP_RELAYOUT,
                                        .type = doubling_struct(module, other_leaf, depth),
                                        .operands = &from,
                                        .count = 1});
}

static void relayout_compares_each_pair_once(void **state)
{
    ph_module *module = parse(*state, "");
    assert_true(can_relayout(module, module->bool_type, PH_MAX_RELAYOUT_PAIRS));
    assert_false(can_relayout(module, module->void_type, PH_MAX_RELAYOUT_PAIRS));
    assert_false(can_relayout(module, module->bool_type, PH_MAX_RELAYOUT_PAIRS + 1));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(signatures), TEST(arithmetic),       TEST(matrices),
        TEST(composites), TEST(memory_and_calls), TEST(relayout_compares_each_pair_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
