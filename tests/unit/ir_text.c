/* The IR's text form: round trips, what the parser builds, broken IR and bad text. */
#include "fixture.h"

#include "ir/constant.h"

static const char everything[] =
    "module structured loops_terminate local_space 7 private_space 6 deepest_nesting 9 "
    "unavailable smod, fma\n"
    "$0 = array 2 f32x2\n"
    "$1 = struct {$0, s32}\n"
    "$2 = pointer $1 space 6 private unmergeable\n"
    "$3 = opaque\n"
    "$4 = pointer $3 space 0 read_only\n"
    "$5 = pointer $6 space 9 buffer\n"
    "$6 = struct {$5, boolx3}\n"
    "$7 = pointer $6 space 2 coherent\n"
    "$8 = pointer s32 space 7 private\n"
    "$9 = matrix 2 f64x2\n"
    "@0: $1 = aggregate $0 {f32x2 <0.1, -0.0>, f32x2 1e+30}, i32 -7\n"
    "@1: $2 = variable @0\n"
    "@2: $4 = variable pinned volatile #0\n"
    "@3: $7 = variable\n"
    "@4: i32 = symbol #1\n"
    "\n"
    "function &0(%0: s32 relaxed, %1: bool): void entry_point exported {\n"
    "^0: selection merge ^2 flatten\n"
    "    %2: $8 = variable i32 0xdeadbeef\n"
    "    branch %1, ^1, ^2\n"
    "^1:\n"
    "    %3: i32 = call &1 %0, @4\n"
    "    store %2, %3\n"
    "    jump ^2\n"
    "^2:\n"
    "    %4: i32 = phi ^0: i32 undef, ^1: %3\n"
    "    jump ^3\n"
    "^3: loop merge ^6 continue ^5 unroll\n"
    "    %5: f16x2 = phi ^2: f16x2 <nan, -inf>, ^5: %7\n"
    "    jump ^4\n"
    "^4: switch merge ^5\n"
    "    %6: f16x2 = fadd fast exact %5, f16x2 <0x7e01, 6e-08>\n"
    "    switch %4, ^5, i32 1: ^6, i32 2: ^5\n"
    "^5:\n"
    "    %7: f16x2 = shuffle nnan nsz %6, %5, [3, _]\n"
    "    %8: void = opaque writes effect #1 $9 null, true, boolx2 <false, true>, []\n"
    "    opaque #2 %8\n"
    "    jump ^3\n"
    "^6:\n"
    "    return\n"
    "}\n"
    "\n"
    "function &1(%0: i32, %1: i32): i32 dont_inline has_pins\n";

static void printed_text_comes_back_unchanged(void **state)
{
    assert_string_equal(print(parse(*state, everything)), everything);
}

static void the_parser_builds_what_the_text_says(void **state)
{
    ph_module *module = parse(*state, everything);
    assert_true(module->structured && module->unavailable[PH_OP_FMA]);
    assert_false(module->can_choose_aggregates || module->unavailable[PH_OP_ADD]);
    assert_int_equal(module->variables.count, 3);
    assert_int_equal(module->variables.items[1]->memory, PH_MEMORY_VOLATILE);
    assert_int_equal(module->variables.items[2]->memory, PH_MEMORY_COHERENT);
    const ph_type *node = module->variables.items[2]->type->element;
    assert_ptr_equal(node->members[0]->element, node);

    ph_block **blocks = module->functions.items[0]->blocks.items;
    const ph_value *variable = blocks[0]->first, *phi = blocks[3]->first;
    assert_ptr_equal(ph_local_pointer_type(module, variable->type->element), variable->type);
    assert_ptr_equal(blocks[1]->first->callee, module->functions.items[1]);
    assert_ptr_equal(blocks[3]->header.continue_target, blocks[5]);
    assert_ptr_equal(phi->operands[1], blocks[5]->first);
    assert_ptr_equal(ph_phi_edge(phi, 1), blocks[5]->last);
    assert_int_equal(blocks[4]->first->flags, PH_PERMISSIONS | PH_EXACT);
    assert_int_equal(blocks[4]->first->operands[1]->lanes[1], 1);
    assert_ptr_equal(blocks[4]->successors[1], blocks[6]);
    assert_ptr_not_equal(blocks[5]->first->next->detail, blocks[5]->last->previous->detail);
    assert_null(module->functions.items[1]->entry);
}

static void names_become_numbers_in_order_of_definition(void **state)
{
    ph_module *module = parse(*state, "\n// A comment.\n"
                                      "$unused = opaque\n"
                                      "function &main(): i8 { // Another.\n"
                                      "^start:\n  jump ^second\n\n"
                                      "^last:\n  return %sum\n"
                                      "^second:\n  %sum: i8 = add i8 255, i8 0x10\n"
                                      "  jump ^last\n}");
    ph_text text = {0};
    ph_print_function(module->functions.items[0], &text);
    assert_string_equal(text.items, "function &0(): i8 {\n^0:\n    jump ^2\n^1:\n    return %0\n"
                                    "^2:\n    %0: i8 = add i8 -1, i8 16\n    jump ^1\n}\n");
}

static void every_flag_has_a_word(void **state)
{
    ph_module *module = parse(*state, "function &f(): void {\n^0:\nreturn\n}");
    for (ph_flags flag = 1; flag <= PH_BLOCK_BOUND; flag *= 2) {
        module->functions.items[0]->entry->first->flags = flag;
        ph_module *again = parse(*state, print(module));
        assert_int_equal(again->functions.items[0]->entry->first->flags, flag);
    }
}

static void constants_keep_their_bits(void **state)
{
    fixture *test = *state;
    ph_module *module = parse(test, "function &f(): void {\n^0:\nreturn true\n}");
    for (unsigned i = 0; i < 3000; i++) {
        unsigned width = i % 2 ? 16U << i % 3 : 1 + random_below(test, 64);
        const ph_type *type =
            ph_scalar_type(module, i % 2 ? PH_TYPE_FLOAT : PH_TYPE_INT, width, false);
        uint64_t bits = random_lane(test, width);
        module->functions.items[0]->entry->first->operands[0] = ph_splat(module, type, bits);
        ph_module *again = parse(test, print(module));
        assert_int_equal(again->functions.items[0]->entry->first->operands[0]->lanes[0], bits);
    }
}

static void broken_ir_prints_and_is_left_alone(void **state)
{
    ph_module *module = parse(*state, "function &gone(): void\n"
                                      "function &f(%x: i32): void {\n^0:\n"
                                      "%a: i32 = neg %x\n%b: i32 = not %x\n%c: i32 = abs %x\n"
                                      "call &gone\nopaque %a, %b, %c, %x\njump ^0\n}");
    ph_function *function = module->functions.items[1];
    ph_block *block = function->entry;
    ph_value *a = block->first, *b = a->next, *c = b->next, *user = block->last->previous;
    ph_remove_function(module->functions.items[0]);
    ph_replace(function, a, function->parameters[0]);
    ph_unlink(b);
    ph_replace(function, c, b);
    c->replacement = c;
    user->operands[3] = NULL;
    block->successors[0] = NULL;
    assert_string_equal(strstr(print(module), "function"),
                        "function &0(%0: i32): void {\n^0:\n    call &?\n"
                        "    opaque %0, %?, %?, %?\n    jump ^?\n}\n");
    assert_ptr_equal(user->operands[0], a);
}

static void deep_shared_constants_print_in_linear_space(void **state)
{
    enum { DEPTH = 20000 };
    fixture *test = *state;
    ph_text text = {0};
    ph_append(&test->context, &text, "$0 = struct {}\n@0: $0 = aggregate\n");
    for (int i = 1; i <= DEPTH; i++)
        ph_append(&test->context, &text, "$%d = array 2 $%d\n@%d: $%d = aggregate @%d, @%d\n", i,
                  i - 1, i, i, i - 1, i - 1);
    ph_append(&test->context, &text, "$p = pointer $%d\n@v: $p = variable @%d", DEPTH, DEPTH);
    const char *printed = print(parse(test, text.items));
    assert_in_range(strlen(printed), text.count / 2, 2 * text.count);
    assert_string_equal(print(parse(test, printed)), printed);
}

#define BODY(lines) "function &f(%x: i32): void {\n^0:\n" lines "\n}"

static void errors_have_a_position(void **state)
{
    /* Each `|` marks the position, and is taken out. */
    static const char *const cases[][2] = {
        {"|hello", "expected a type, a global or a function, found 'hello'"},
        {"$a = opaque |\x80", "unexpected byte 0x80"},
        {"$a = struct {|$a}", "'$a' is not defined"},
        {"$a = pointer |$b", "'$b' is not defined"},
        {"$a = opaque\n|$a = opaque", "'$a' is defined twice"},
        {"$a = array |4294967296 i8", "expected a number below 2^32, found '4294967296'"},
        {"$a = array 1 |i8x17", "expected a type, found 'i8x17'"},
        {"$a = array 1 |", "expected a type, found the end of the text"},
        {"$a = array 2 i8\n@a: $a = aggregate |i8 1", "the types do not fit 'aggregate'"},
        {"|@a: i8 = variable", "the types do not fit 'variable'"},
        {BODY("return |%y"), "'%y' is not defined"},
        {BODY("jump |^1"), "'^1' is not defined"},
        {BODY("call |&g\nreturn"), "'&g' is not defined"},
        {BODY("return i8 |256"), "expected a number that fits the type, found '256'"},
        {BODY("return i8 |-129"), "expected a number that fits the type, found '-129'"},
        {BODY("return f32 |1.5f"), "expected a number that fits the type, found '1.5f'"},
        {BODY("return i8x3 <1, 2|>"), "expected ',', found '>'"},
        {BODY("|plus %x"), "expected an operator, found 'plus'"},
        {BODY("|%y: i32 = constant"), "'constant' is not an instruction"},
        {BODY("|%y: i32 = add %x, i8 1\nreturn"), "the types do not fit 'add'"},
        {BODY("|branch true, ^0"), "wrong number of successors for 'branch'"},
        {BODY("return\n|return"), "expected a block or '}', found 'return'"},
        {"function &f(): void {\n|^0:\n}", "the block has no terminator"},
    };
    fixture *test = *state;
    for (size_t i = 0; i < PH_COUNT_OF(cases); i++) {
        const char *mark = strchr(cases[i][0], '|');
        ph_text text = {0};
        ph_append(&test->context, &text, "%.*s%s", (int)(mark - cases[i][0]), cases[i][0],
                  mark + 1);
        assert_null(try_parse(test, text.items, text.count));
        assert_string_equal(test->error, cases[i][1]);
        assert_int_equal(test->error_position, mark - cases[i][0]);
    }
}

static void inline_constants_have_a_depth_limit(void **state)
{
    fixture *test = *state;
    ph_text text = {0};
    ph_append(&test->context, &text, "$a = struct {}\n@a: $a = aggregate ");
    for (int i = 0; i < 100000; i++)
        ph_append(&test->context, &text, "$a {");
    assert_null(try_parse(test, text.items, text.count));
    assert_non_null(strstr(test->error, "nest too deeply"));
}

static void check_parses_or_fails_cleanly(fixture *test, const char *text, size_t length)
{
    /* An exact copy, so that ASan sees any read past the end. */
    char *copy = memcpy(ph_resize(&test->context, NULL, length, 1), text, length);
    ph_module *module = try_parse(test, copy, length);
    if (module)
        assert_string_equal(print(parse(test, print(module))), print(module));
    else
        assert_in_range(test->error_position, 0, length);
    ph_context_release(&test->context);
}

static void cut_or_damaged_text_parses_or_fails_cleanly(void **state)
{
    enum { LENGTH = sizeof everything - 1 };
    fixture *test = *state;
    for (size_t length = 0; length < LENGTH; length++)
        check_parses_or_fails_cleanly(test, everything, length);
    for (int i = 0; i < 5000; i++) {
        char text[LENGTH];
        memcpy(text, everything, LENGTH);
        size_t from = random_below(test, LENGTH - 4), to = random_below(test, LENGTH - 4);
        memcpy(text + to, everything + from, 1 + random_below(test, 4));
        check_parses_or_fails_cleanly(test, text, LENGTH);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(printed_text_comes_back_unchanged),
        TEST(the_parser_builds_what_the_text_says),
        TEST(names_become_numbers_in_order_of_definition),
        TEST(every_flag_has_a_word),
        TEST(constants_keep_their_bits),
        TEST(broken_ir_prints_and_is_left_alone),
        TEST(deep_shared_constants_print_in_linear_space),
        TEST(errors_have_a_position),
        TEST(inline_constants_have_a_depth_limit),
        TEST(cut_or_damaged_text_parses_or_fails_cleanly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
