/* Constant evaluation of whole instructions, against results worked out from the specifications. */
#include "fixture.h"

#include "ir/constant.h"
#include "ir/evaluate.h"
#include "ir/typing.h"

static const char types[] =
    "$m22 = matrix 2 f32x2\n$m23 = matrix 2 f32x3\n$m32 = matrix 3 f32x2\n"
    "$m33 = matrix 3 f32x3\n$m44 = matrix 4 f32x4\n"
    "$ints = struct {i32, s32}\n$floats = struct {f32, f32}\n$mixed = struct {f32, i32}\n"
    "$mixed2 = struct {f32, i32}\n$two = array 2 $mixed\n$two2 = array 2 $mixed2\n"
    "$long = array 64 i32\n$longer = array 65 i32\n"
    "@a23: $m23 = aggregate f32x3 <1, 2, 3>, f32x3 <4, 5, 6>\n"
    "@a32: $m32 = aggregate f32x2 <1, 4>, f32x2 <2, 5>, f32x2 <3, 6>\n"
    "@a44: $m44 = aggregate f32x4 <1, 0, 2, -1>, f32x4 <3, 0, 0, 5>, f32x4 <2, 1, 4, -3>, "
    "f32x4 <1, 0, 5, 0>\n"
    "@two: $two = aggregate $mixed {f32 1, i32 2}, $mixed null\n";

/* A case is "TYPE = INSTRUCTION => LITERAL", and has no arrow if it must not fold. */
static void check_one(fixture *test, const char *line)
{
    const char *arrow = strstr(line, " => ");
    int type_length = (int)strcspn(line, " ");
    ph_text text = {0};
    ph_append(&test->context, &text, "%sfunction &f(): void {\n^0:\n%%r: %.*s\nreturn %.*s %s\n}",
              types, (int)(arrow ? (size_t)(arrow - line) : strlen(line)), line,
              arrow ? type_length : 0, line, arrow ? arrow + 4 : "");
    ph_module *module = parse(test, text.items);
    ph_function *function = module->functions.items[0];
    ph_value *instruction = function->entry->first, *exit = function->entry->last;
    ph_value *result = ph_evaluate(module, instruction);
    if (result == (arrow ? exit->operands[0] : NULL))
        return;
    ph_rewrite(function, exit, PH_OP_RETURN, &result, result != NULL);
    fail_msg("%s, but got: %s", line, strstr(print(module), "return"));
}

static void check(fixture *test, const char *const *cases, size_t count)
{
    for (size_t i = 0; i < count; i++)
        check_one(test, cases[i]);
}

static void integers(void **state)
{
    static const char *const cases[] = {
        "s32x2 = add i32x2 <1, -1>, i32x2 1 => <2, 0>",
        "i32x2 = udiv i32x2 7, i32x2 <1, 0>",
        "i32 = add i32 1, i32 undef",
        "i32 = sdiv i32 -7, i32 2 => -3",
        "i64 = sdiv i64 0x8000000000000000, i64 -1",
        "i32 = smod i32 -7, i32 2",
        "i32 = shl i32 1, i64 0x100000000",
        "i32x2 = select boolx2 <true, false>, i32x2 1, i32x2 2 => <1, 2>",
        "i8 = sclamp i8 -9, i8 -2, i8 3 => -2",
        "i8 = uclamp i8 -9, i8 -2, i8 3",
        "i8 = uclamp i8 -9, i8 3, i8 100 => 100",
        "i8 = sclamp i8 0, i8 3, i8 -2",
        "i8 = bit_count i64 -1 => 64",
        "i32x3 = lowest_bit i32x3 <0, 12, 0x80000000> => <-1, 2, 31>",
        "i32x3 = highest_bit i32x3 <0, 12, -1> => <-1, 3, 31>",
        "i32x4 = highest_nonsign_bit i32x4 <0, -1, 12, -12> => <-1, -1, 3, 3>",
        "i16 = bit_reverse i16 0x1234 => 0x2c48",
        "i16x2 = field_insert i16x2 <0x1234, 0>, i16x2 -1, i8 4, i32 8 => <0x1ff4, 0xff0>",
        "i64 = field_insert i64 5, i64 -1, i32 64, i32 0 => 5",
        "i64 = field_uextract i64 -2, i32 0, i32 64 => -2",
        "i16 = field_uextract i16 0x1a34, i32 8, i32 4 => 10",
        "i16 = field_sextract i16 0x1a34, i32 8, i32 4 => -6",
        "i16 = field_sextract i16 -1, i32 3, i32 0 => 0",
        "i16 = field_uextract i16 1, i32 9, i32 8",
        "i16 = field_uextract i16 1, i64 2, i64 -1",
        "i32 = zext i8 -1 => 255",
        "i32 = sext i8 -1 => -1",
        "i8 = trunc i32 0x1234 => 0x34",
        "bool = any boolx2 <false, true> => true",
        "bool = any boolx2 false => false",
        "bool = all boolx2 <false, true> => false",
        "bool = all boolx2 true => true",
        "$ints = add_carry i32 -1, i32 3 => {i32 2, i32 1}",
        "$ints = sub_borrow i32 1, i32 3 => {i32 -2, i32 1}",
        "$ints = sub_borrow i32 3, i32 3 => {i32 0, i32 0}",
    };
    check(*state, cases, PH_COUNT_OF(cases));
}

static void permissions(void **state)
{
    static const char *const cases[] = {
        "f32 = fadd nearest f32 0.1, f32 0.2 => 0x3e99999a",
        "f32 = fadd f32 0.1, f32 0.2",
        "f32 = fadd f32 0.5, f32 0.25 => 0.75",
        "f64 = fadd f64 1, f64 1e-300",
        "f64 = fmul noflush f64 1e-300, f64 1e-300",
        "f32 = fmul fast f32 0x00800000, f32 0.5 => 0x00400000",
        "f32 = fmul nearest f32 0x00800000, f32 0.5",
        "f32 = fmul nearest f32 0x00400000, f32 4",
        "f32 = fneg f32 0x00000001",
        "bool = folt f32 0, f32 0x00000001",
        "bool = folt noflush f32 0, f32 0x00000001 => true",
        "i32 = bitcast f32 0x00000001 => 1",
        "f32 = cos f32 0 => 1",
        "f32 = cos f32 1",
        "f32 = pow f32 9, f32 1.5 => 27",
        "f32 = radians f32 180",
        "f32 = utof i32 0x1000001",
        "f64 = utof i64 -1",
        "f32 = fconvert f64 0.1",
        "f32 = length f32x2 <3, 4> => 5",
        "f32 = length f32x2 1",
    };
    check(*state, cases, PH_COUNT_OF(cases));
}

static void infinities_and_nan(void **state)
{
    static const char *const cases[] = {
        "boolx4 = foeq fast f32x4 <1, 2, 3, nan>, f32x4 2 => <false, true, false, false>",
        "boolx4 = fone fast f32x4 <1, 2, 3, nan>, f32x4 2 => <true, false, true, false>",
        "boolx4 = folt fast f32x4 <1, 2, 3, nan>, f32x4 2 => <true, false, false, false>",
        "boolx4 = fole fast f32x4 <1, 2, 3, nan>, f32x4 2 => <true, true, false, false>",
        "boolx4 = fueq fast f32x4 <1, 2, 3, nan>, f32x4 2 => <false, true, false, true>",
        "boolx4 = fune fast f32x4 <1, 2, 3, nan>, f32x4 2 => <true, false, true, true>",
        "boolx4 = fult fast f32x4 <1, 2, 3, nan>, f32x4 2 => <true, false, false, true>",
        "boolx4 = fule fast f32x4 <1, 2, 3, nan>, f32x4 2 => <true, true, false, true>",
        "bool = fult f16 0x0001, f16 nan => true",
        "boolx3 = is_nan f64x3 <1, -inf, nan> => <false, false, true>",
        "boolx3 = is_inf f64x3 <1, -inf, nan> => <false, true, false>",
        "f32 = fadd f32 inf, f32 1 => inf",
        "f32 = fsub fast f32 inf, f32 inf => 0x7fc00000",
        "f32 = fneg f32 0x7f800001 => 0xff800001",
        "f32 = fmul fast f32 1e30, f32 1e30",
        "f32 = fdiv fast f32 inf, f32 -0.0",
        "f32 = fmod fast f32 1, f32 0",
        "f32 = fmin fast f32 nan, f32 1",
        "f32x2 = nmin f32x2 <nan, 2>, f32x2 <1, nan> => <1, 2>",
        "f32x2 = nmax f32x2 <nan, 2>, f32x2 <1, inf> => <1, inf>",
        "f32 = nclamp f32 nan, f32 1, f32 2 => 1",
        "f32 = fclamp f32 nan, f32 1, f32 2",
        "f32 = sin fast f32 inf",
        "f32 = dot fast f32x2 inf, f32x2 1",
    };
    check(*state, cases, PH_COUNT_OF(cases));
}

static void conversions(void **state)
{
    static const char *const cases[] = {
        "i8x2 = ftou f32x2 <-0.9, 255.9> => <0, 255>",
        "i8 = ftou f32 256",
        "i8 = ftou f32 -1",
        "i8x2 = ftos f32x2 <-128.9, 127.9> => <-128, 127>",
        "i8 = ftos f32 128",
        "i64 = ftos f64 -9223372036854775808 => 0x8000000000000000",
        "i64 = ftos f64 9223372036854775808",
        "i32 = ftos f32 nan",
        "f32 = stof nearest i64 0x4000004000000001 => 0x5e800001",
        "f16 = fconvert nearest f32 65519 => 65504",
        "f16 = fconvert nearest f32 65520",
        "f32x3 = quantize_half fast f32x3 <0.1, -1e-5, inf> => <0x3dccc000, -0.0, inf>",
        "f32 = quantize_half fast f32 1e6",
        "i32 = pack_unorm4 fast f32x4 <0, 0.2, 1, 7> => 0xffff3300",
        "i32 = pack_snorm4 fast f32x4 <-2, -0.25, 0, 1> => 0x7f00e081",
        "i32 = pack_unorm2 fast f32x2 <-1, 0.25> => 0x40000000",
        "i32 = pack_snorm2 fast f32x2 <-1, 1> => 0x7fff8001",
        "i32 = pack_snorm2 fast f32x2 nan",
        "i32 = pack_half2 fast f32x2 <1, -2> => 0xc0003c00",
        "i32 = pack_half2 fast f32x2 1e6",
        "f32x4 = unpack_unorm4 fast i32 0xff003300 => <0, 0.2, 0, 1>",
        "f32x4 = unpack_snorm4 fast i32 0x7f008180 => <-1, -1, 0, 1>",
        "f32x2 = unpack_unorm2 fast i32 0xffff3333 => <0.2, 1>",
        "f32x2 = unpack_snorm2 fast i32 0x7fff8000 => <-1, 1>",
        "f32x2 = unpack_half2 i32 0xc0003c00 => <1, -2>",
        "f32x2 = unpack_half2 i32 1",
        "f64 = pack_double i32x2 <0, 0x3ff00000> => 1",
        "f64 = pack_double i32x2 -1",
        "i32x2 = unpack_double f64 -2 => <0, 0xc0000000>",
    };
    check(*state, cases, PH_COUNT_OF(cases));
}

static void functions(void **state)
{
    static const char *const cases[] = {
        "f32x2 = fscale f32x2 <1, 2>, f32 3 => <3, 6>",
        "f32x2 = frem f32x2 <-7, 7>, f32x2 <3, -3> => <-1, 1>",
        "f32x3 = fmod f32x3 <-7, 7, -6>, f32x3 <3, -3, 3> => <2, -2, 0>",
        "f32x2 = fabs f32x2 <-0.0, -2> => <0, 2>",
        "f32x3 = fsign f32x3 <-3, 0, inf> => <-1, 0, 1>",
        "f32x3 = round_even f32x3 <2.5, 3.5, -0.5> => <2, 4, -0.0>",
        "f32 = round f32 2.6 => 3",
        "f32 = ftrunc f32 -2.6 => -2",
        "f32 = floor f32 -2.1 => -3",
        "f32 = ceil f32 -0.5 => -0.0",
        "f32 = fract f32 -1.25 => 0.75",
        "f32x2 = fmin f32x2 <0, 1>, f32x2 <-0.0, 2> => <-0.0, 1>",
        "f32x2 = fmax f32x2 <-0.0, 1>, f32x2 <0, 2> => <0, 2>",
        "f32x3 = fclamp f32x3 <0, 1.5, 9>, f32x3 1, f32x3 2 => <1, 1.5, 2>",
        "f32 = fclamp fast f32 0, f32 2, f32 1",
        "f32 = mix f32 2, f32 10, f32 0.25 => 4",
        "f32x3 = step f32x3 2, f32x3 <1, 2, 3> => <0, 1, 1>",
        "f32x3 = smoothstep f32x3 2, f32x3 6, f32x3 <0, 3, 7> => <0, 0.15625, 1>",
        "f32 = smoothstep fast f32 2, f32 1, f32 0",
        "f32 = fma f32 2, f32 3, f32 4 => 10",
        "f32 = fused_fma f32 4097, f32 4097, f32 -16785408 => 1",
        "f32 = ldexp f32 3, i8 -2 => 0.75",
        "f32 = ldexp fast f32 1e-30, i32 129",
        "f64 = ldexp fast f64 1e300, i64 0x8000000000000000 => 0",
        "$floats = modf f32 -2.25 => {f32 -0.25, f32 -2}",
        "$mixed = frexp f32 0.1875 => {f32 0.75, i32 -2}",
        "$mixed = frexp f32 inf",
        "f32 = radians fast f32 180 => 0x40490fdb",
        "f32 = degrees fast f32 1 => 57.29577951",
        "f64 = sqrt fast f64 2 => 1.41421356237309504880",
        "f32 = sqrt fast f32 -1",
        "f32 = rsqrt f32 4 => 0.5",
        "f32 = rsqrt fast f32 0",
        "f32 = pow fast f32 -2, f32 2",
        "f32 = pow fast f32 0, f32 0",
        "f64 = exp fast f64 1 => 2.71828182845904523536",
        "f32 = exp fast f32 89",
        "f64 = exp fast f64 -1e300 => 0",
        "f32 = exp2 f32 -3 => 0.125",
        "f64 = log fast f64 2 => 0.69314718055994530942",
        "f32 = log fast f32 0",
        "f32 = flog2 f32 8 => 3",
        "f32 = flog2 fast f32 -8",
        "f64 = sin fast f64 1e22 => -0.85220084976718880177",
        "f64 = cos fast f64 1 => 0.54030230586813971740",
        "f64 = tan fast f64 1 => 1.55740772465490223051",
        "f64 = asin fast f64 1 => 1.57079632679489661923",
        "f32 = asin fast f32 1.5",
        "f64 = acos fast f64 -1 => 3.14159265358979323846",
        "f64 = atan fast f64 1 => 0.78539816339744830962",
        "f64 = atan2 fast f64 1, f64 -1 => 2.35619449019234492885",
        "f32 = atan2 fast f32 0, f32 0",
        "f64 = sinh fast f64 1 => 1.17520119364380145688",
        "f64 = cosh fast f64 1 => 1.54308063481524377848",
        "f64 = tanh fast f64 1 => 0.76159415595576488812",
        "f64 = asinh fast f64 1 => 0.88137358701954302523",
        "f64 = acosh fast f64 2 => 1.31695789692481670863",
        "f32 = acosh fast f32 0.5",
        "f64 = atanh fast f64 0.5 => 0.54930614433405484570",
        "f32 = atanh fast f32 1",
    };
    check(*state, cases, PH_COUNT_OF(cases));
}

static void geometry_and_matrices(void **state)
{
    static const char *const cases[] = {
        "f32 = dot f32x3 <1, 2, 3>, f32x3 <4, 5, 6> => 32",
        "f32 = dot fast f32x3 <1e10, 1, -1e10>, f32x3 1 => 0",
        "f32 = distance f32x2 <4, 6>, f32x2 <1, 2> => 5",
        "f32x3 = cross f32x3 <1, 2, 3>, f32x3 <4, 5, 7> => <-1, 5, -3>",
        "f32x2 = normalize fast f32x2 <3, -4> => <0.6, -0.8>",
        "f32x2 = normalize fast f32x2 0",
        "f32x2 = face_forward f32x2 <1, 2>, f32x2 1, f32x2 -1 => <1, 2>",
        "f32x2 = face_forward f32x2 <1, 2>, f32x2 1, f32x2 <1, -1> => <-1, -2>",
        "f32x2 = reflect f32x2 <3, -2>, f32x2 <0, 1> => <3, 2>",
        "f32x2 = refract f32x2 <2, -0.5>, f32x2 <0, 1>, f64 1 => <2, -0.5>",
        "f32x2 = refract f32x2 <3, -1>, f32x2 <0, 1>, f32 0.5 => <1.5, -1>",
        "f32x2 = refract f32x2 <1, -0.5>, f32x2 <0, 1>, f32 2 => 0",
        "$m32 = transpose @a23 => {f32x2 <1, 4>, f32x2 <2, 5>, f32x2 <3, 6>}",
        "$m23 = matrix_scale @a23, f32 2 => {f32x3 <2, 4, 6>, f32x3 <8, 10, 12>}",
        "f32x3 = matrix_vector @a23, f32x2 <1, 10> => <41, 52, 63>",
        "f32x3 = matrix_vector $m23 null, f32x2 1 => 0",
        "f32x2 = vector_matrix f32x3 <100, 10, 1>, @a23 => <123, 456>",
        ("$m22 = matrix_matrix @a32, $m23 {f32x3 1, f32x3 <1, 0, 0>} => "
         "{f32x2 <6, 15>, f32x2 <1, 4>}"),
        "$m23 = outer_product f32x3 <1, 2, 3>, f32x2 <1, 3> => {f32x3 <1, 2, 3>, f32x3 <3, 6, 9>}",
        "f32 = determinant @a44 => 30",
        ("$m22 = matrix_inverse $m22 {f32x2 <1, 2>, f32x2 <3, 4>} => {f32x2 <-2, 1>, f32x2 <1.5, "
         "-0.5>}"),
        ("$m33 = matrix_inverse $m33 {f32x3 <1, 2, 3>, f32x3 <0, 1, 4>, f32x3 <5, 6, 0>}"
         " => {f32x3 <-24, 18, 5>, f32x3 <20, -15, -4>, f32x3 <-5, 4, 1>}"),
        "$m22 = matrix_inverse fast $m22 {f32x2 <1, 2>, f32x2 <2, 4>}",
    };
    check(*state, cases, PH_COUNT_OF(cases));
}

static void composites(void **state)
{
    static const char *const cases[] = {
        "$mixed = copy $mixed null => null",
        "i8x2 = choose false, i8x2 1, i8x2 2 => 2",
        "i8x3 = construct i8x2 <1, 2>, i8 3 => <1, 2, 3>",
        "$mixed = construct f32 1, i32 2 => {f32 1, i32 2}",
        "i32 = extract @two, [0, 1] => 2",
        "f32 = extract @two, [1, 0] => 0",
        "f32 = extract @a23, [1, 2] => 6",
        "i8 = insert i8 1, i8 2, [] => 2",
        "$two = insert @two, i32 7, [1, 1] => {$mixed {f32 1, i32 2}, $mixed {f32 0, i32 7}}",
        "$m22 = insert $m22 null, f32 7, [0, 1] => {f32x2 <0, 7>, f32x2 0}",
        "$longer = insert $longer null, i32 1, [3]",
        "i8x3 = shuffle i8x2 <1, 2>, i8x3 <3, 4, 5>, [4, 0, 2] => <5, 1, 3>",
        "i8x2 = shuffle i8x2 1, i8x2 2, [0, _]",
        "i8 = extract_lane i8x2 <1, 2>, i32 1 => 2",
        "i8 = extract_lane i8x2 1, i64 0x100000000",
        "i8x2 = insert_lane i8x2 1, i8 5, i8 1 => <1, 5>",
        "i8x2 = insert_lane i8x2 1, i8 5, i8 2",
        "$two2 = relayout @two => {$mixed2 {f32 1, i32 2}, $mixed2 null}",
        "i8x4 = bitcast f32 1 => <0, 0, 0x80, 0x3f>",
        "i12x2 = bitcast i8x3 <0x21, 0x43, 0x65> => <0x321, 0x654>",
    };
    check(*state, cases, PH_COUNT_OF(cases));
}

/* Constants of many types, with values that most operators are defined for. */
static const char samples[] =
    "function &f(): void {\n^0:\nreturn true, boolx2 true, i8 1, i32 1, i32x2 1, f32 0.5, f32 2, "
    "f64 1, f32x2 0.5, f32x3 1, f32x4 1, $m22 {f32x2 <1, 2>, f32x2 <3, 4>}, @a23, @a32, "
    "$ints null, $floats null, $mixed null, $long null, [1], [0, 1]\n}";

/* Tries every result type and choice of operands, so that a sanitizer also sees each that typing
 * lets through. */
static unsigned count_folds(ph_module *module, const ph_value *pool, ph_value *value,
                            uint32_t chosen)
{
    unsigned folds = 0;
    for (uint32_t i = 0; i < pool->count; i++) {
        if (chosen < value->count) {
            value->operands[chosen] = pool->operands[i];
            folds += count_folds(module, pool, value, chosen + 1);
            continue;
        }
        value->type = pool->operands[i]->type;
        const ph_value *result = ph_is_well_typed(value) ? ph_evaluate(module, value) : NULL;
        if (result) {
            assert_true(ph_is_constant(result) && ph_is_well_typed(result));
            assert_ptr_equal(result->type, value->type->shape);
            folds++;
        }
    }
    return folds;
}

static void every_pure_operator_has_an_evaluator(void **state)
{
    fixture *test = *state;
    ph_text text = {0};
    ph_append(&test->context, &text, "%s%s", types, samples);
    ph_module *module = parse(test, text.items);
    for (unsigned op = 0; op < PH_OP_COUNT; op++) {
        if (!ph_op_is(op, PH_TRAIT_PURE) || op == PH_OP_ACCESS)
            continue;
        ph_value *operands[PH_MAX_LANEWISE_OPERANDS];
        ph_value value = {.op = (uint8_t)op, .flags = PH_PERMISSIONS, .operands = operands};
        value.count = (uint32_t)strlen(ph_operators[op].signature) - 2;
        assert_in_range(value.count, 1, PH_COUNT_OF(operands));
        if (!count_folds(module, module->functions.items[0]->entry->first, &value, 0))
            fail_msg("nothing evaluates '%s'", ph_operators[op].name);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(integers),           TEST(permissions),
        TEST(infinities_and_nan), TEST(conversions),
        TEST(functions),          TEST(geometry_and_matrices),
        TEST(composites),         TEST(every_pure_operator_has_an_evaluator),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
