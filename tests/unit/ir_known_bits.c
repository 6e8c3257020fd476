/* Known bits: what must be found, and that nothing false is, on random expressions. */
#include "fixture.h"

#include "ir/constant.h"
#include "ir/evaluate.h"
#include "ir/known_bits.h"
#include "ir/typing.h"

static ph_function *function_with(fixture *test, const char *lines)
{
    ph_text text = {0};
    ph_append(&test->context, &text,
              "function &f(%%x: i8, %%v: i8x2, %%c: bool): void {\n^0:\n"
              "%%low: i8 = and %%x, i8 7\n%%odd: i8 = or %%x, i8 1\n%s\nreturn\n}",
              lines);
    return parse(test, text.items)->functions.items[0];
}

static void assert_last_has_bits(ph_function *function, const char *pattern)
{
    ph_known_bits known = ph_compute_known_bits(function->entry->last->previous);
    char found[9] = {0};
    for (unsigned i = 0; i < 8; i++)
        found[7 - i] = "?01!"[(known.zeros >> i & 1) | (known.ones >> i & 1) << 1];
    assert_string_equal(found, pattern);
    assert_int_equal((known.zeros | known.ones) >> 8, 0);
}

static void finds_what_is_known_and_no_more(void **state)
{
    static const char *const cases[][2] = {
        {"%r: i8 = xor %odd, i8 1", "???????0"},
        {"%r: i8 = not %low", "11111???"},
        {"%r: i8 = add %low, %low", "0000????"},
        {"%r: i8 = sub i8 15, %low", "00001???"},
        {"%r: i8 = mul %low, i8 4", "000???00"},
        {"%r: i8 = mul %odd, %odd", "???????1"},
        {"%r: i8 = udiv %x, i8 16", "0000????"},
        {"%r: i8 = urem %odd, i8 6", "00000??1"},
        {"%r: i8 = shl %odd, i32 2", "?????100"},
        {"%r: i8 = ashr i8 -128, %low", "1???????"},
        {"%r: i8 = lshr i8 3, %low", "000000??"},
        {"%r: i8 = lshr i8 3, %x", "????????"},
        {"%a: i4 = trunc %odd\n%r: i8 = zext %a", "0000???1"},
        {"%a: i4 = trunc %low\n%r: i8 = sext %a", "00000???"},
        {"%r: i8 = select %c, i8 5, i8 6", "000001??"},
        {"%r: i8 = umin %x, i8 20", "000?????"},
        {"%r: i8 = umax %low, i8 9", "0000????"},
        {"%r: i8 = bit_count %x", "0000????"},
        {"%r: i8 = highest_bit %odd", "00000???"},
        {"%r: i8 = highest_bit %x", "????????"},
        {"%r: i8 = field_uextract %x, i8 2, i8 3", "00000???"},
        {"%r: i8 = field_uextract %x, %x, i8 3", "????????"},
        {"%r: i8 = field_sextract %odd, i8 0, i8 1", "11111111"},
        {"%r: i8x2 = choose %c, i8x2 <1, 3>, i8x2 9", "0000?0?1"},
        {"%a: i8x3 = construct %v, %low\n%r: i8 = extract %a, [2]", "00000???"},
        {"%r: i8x2 = shuffle %v, i8x2 <1, 4>, [3, 3]", "00000100"},
        {"%r: i8x2 = shuffle %v, i8x2 <1, 4>, [3, _]", "????????"},
        {"%r: i8 = copy i8 undef", "????????"},
        {"%r: i8 = phi ^0: %low", "????????"},
        {"%a: i8 = and sealed %x, i8 1\n%r: i8 = not %a", "????????"},
        {"%r: i8 = not relaxed %low", "????????"},
    };
    for (size_t i = 0; i < PH_COUNT_OF(cases); i++)
        assert_last_has_bits(function_with(*state, cases[i][0]), cases[i][1]);
}

static void follows_replacements(void **state)
{
    ph_function *function = function_with(*state, "%r: i8 = not %odd");
    ph_replace(function, function->entry->first->next, function->entry->first);
    assert_last_has_bits(function, "11111???");
}

static void a_long_shared_chain_takes_constant_time(void **state)
{
    ph_function *function = function_with(*state, "");
    ph_value *value = function->parameters[0], *end = function->entry->last;
    for (int i = 0; i < 100000; i++)
        value =
            ph_emit_before(function, end, PH_OP_ADD, value->type, (ph_value *[]){value, value}, 2);
    ph_value *operands[] = {value, ph_splat(function->module, value->type, 3)};
    ph_emit_before(function, end, PH_OP_AND, value->type, operands, 2);
    assert_last_has_bits(function, "000000??");
}

/* Values, each with the constant that it is in one run. A path and a shuffle mask come first. */
enum { POOL_SIZE = 48 };
typedef struct {
    fixture *test;
    ph_function *function;
    ph_value *values[POOL_SIZE], *constants[POOL_SIZE];
    unsigned count;
} pool;

static void add_leaf(pool *run, ph_value *constant, bool is_hidden)
{
    run->values[run->count] =
        is_hidden ? ph_new_value(run->function, PH_OP_PARAMETER, constant->type, NULL, 0)
                  : constant;
    run->constants[run->count++] = constant;
}

static void add_leaves(pool *run, const ph_type *type)
{
    for (int is_hidden = 0; is_hidden < 2; is_hidden++) {
        uint64_t lanes[2];
        for (int i = 0; i < 2; i++)
            lanes[i] = random_lane(run->test, type->width);
        add_leaf(run, ph_constant(run->function->module, type, lanes), is_hidden);
    }
}

/* Returns false if it found no operands that fit. */
static bool pick_operands(pool *run, ph_value *value, ph_value **constants)
{
    for (int attempt = 0; attempt < 200; attempt++) {
        value->type = run->values[random_below(run->test, run->count)]->type;
        for (uint32_t i = 0; i < value->count; i++) {
            unsigned picked = random_below(run->test, run->count);
            if (ph_operators[value->op].signature[2 + i] == 'p')
                picked = value->op == PH_OP_SHUFFLE;
            value->operands[i] = run->values[picked];
            constants[i] = run->constants[picked];
        }
        if (value->type->kind != PH_TYPE_PATH && ph_is_well_typed(value))
            return true;
    }
    return false;
}

/* Returns whether any bit was known. */
static bool add_and_check(pool *run, ph_op op)
{
    ph_value *operands[PH_MAX_LANEWISE_OPERANDS], *constants[PH_MAX_LANEWISE_OPERANDS];
    ph_value value = {.op = (uint8_t)op, .operands = operands};
    value.count = (uint32_t)strlen(ph_operators[op].signature) - 2;
    if (!pick_operands(run, &value, constants))
        return false;
    value.operands = constants;
    ph_value *result = ph_evaluate(run->function->module, &value);
    if (!result)
        return false;

    run->values[run->count] = ph_new_value(run->function, op, value.type, operands, value.count);
    ph_known_bits known = ph_compute_known_bits(run->values[run->count]);
    run->constants[run->count++] = result;
    for (unsigned i = 0; i < result->type->lanes; i++)
        if (result->lanes[i] & known.zeros || ~result->lanes[i] & known.ones)
            fail_msg("false bits for '%s' in %d bits", ph_operators[op].name, value.type->width);
    return known.zeros || known.ones;
}

static void start_run(pool *run, unsigned width)
{
    ph_module *module = parse(run->test, "");
    run->function = ph_new_function(module, module->void_type);
    uint32_t indices[] = {random_below(run->test, 2), random_below(run->test, 4)};
    for (uint32_t length = 1; length <= 2; length++)
        add_leaf(run, ph_path_value(module, indices, length), false);
    const ph_type *type = ph_scalar_type(module, PH_TYPE_INT, width, false);
    add_leaves(run, type);
    add_leaves(run, type);
    add_leaves(run, ph_vector_type(module, type, 2));
    add_leaves(run, ph_scalar_type(module, PH_TYPE_INT, 1 + random_below(run->test, 6), false));
    add_leaves(run, module->bool_type);
}

static void agrees_with_evaluation(void **state)
{
    static const ph_op operators[] = {
        PH_OP_AND,
        PH_OP_AND,
        PH_OP_OR,
        PH_OP_XOR,
        PH_OP_NOT,
        PH_OP_NEG,
        PH_OP_ADD,
        PH_OP_SUB,
        PH_OP_MUL,
        PH_OP_UDIV,
        PH_OP_UREM,
        PH_OP_SHL,
        PH_OP_LSHR,
        PH_OP_ASHR,
        PH_OP_ZEXT,
        PH_OP_SEXT,
        PH_OP_TRUNC,
        PH_OP_SELECT,
        PH_OP_CHOOSE,
        PH_OP_UMIN,
        PH_OP_UMAX,
        PH_OP_BIT_COUNT,
        PH_OP_LOWEST_BIT,
        PH_OP_HIGHEST_BIT,
        PH_OP_FIELD_UEXTRACT,
        PH_OP_FIELD_SEXTRACT,
        PH_OP_CONSTRUCT,
        PH_OP_EXTRACT,
        PH_OP_SHUFFLE,
    };
    static const unsigned widths[] = {3, 4, 8, 32, 63, 64};
    unsigned informative[PH_COUNT_OF(operators)] = {0};
    for (unsigned i = 0; i < 3000; i++) {
        pool run = {.test = *state};
        start_run(&run, widths[i % PH_COUNT_OF(widths)]);
        while (run.count < POOL_SIZE) {
            unsigned picked = random_below(run.test, PH_COUNT_OF(operators));
            informative[picked] += add_and_check(&run, operators[picked]);
        }
        ph_context_release(&run.test->context);
    }
    for (size_t i = 0; i < PH_COUNT_OF(operators); i++)
        assert_true(informative[i] >= 50);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(finds_what_is_known_and_no_more),
        TEST(follows_replacements),
        TEST(a_long_shared_chain_takes_constant_time),
        TEST(agrees_with_evaluation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
