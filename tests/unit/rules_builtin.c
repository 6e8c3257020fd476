/* Every built-in rule fires, and keeps the value of what it fires on. */
#include "rules_instance.h"

#include "ir/evaluate.h"
#include "rules/window.h"

enum { MOST_INSTANCES = 20000, ENOUGH_FIRINGS = 100, INPUTS = 12, MOST_VALUES = 128 };

typedef enum { HOLDS, NEVER_FIRES, CHANGES_A_VALUE } verdict;

typedef struct {
    instance *made;
    /* By each value's index, so that both sides see the same parameters. */
    ph_value *known[MOST_VALUES];
    /* A NaN or an infinity came up that the rule may assume away. */
    bool is_excused;
} evaluation;

static ph_value *note_specials(evaluation *run, ph_value *constant)
{
    const ph_type *type = constant->type;
    for (unsigned i = 0; type->kind == PH_TYPE_FLOAT && i < type->lanes; i++) {
        double number = ph_float_from_bits(constant->lanes[i], type->width);
        run->is_excused |= (isnan(number) && run->made->rule->needs & PH_NNAN) ||
                           (isinf(number) && run->made->rule->needs & PH_NINF);
    }
    return constant;
}

/* With no permission, and so exactly. Returns null if the value is undefined. */
static ph_value *evaluate(evaluation *run, ph_value *value)
{
    if (ph_is_constant(value))
        return note_specials(run, value);
    if (value->op == PH_OP_PARAMETER) {
        assert_in_range(value->index, 0, MOST_VALUES - 1);
        if (!run->known[value->index])
            run->known[value->index] = random_constant(run->made, value->type);
        return note_specials(run, run->known[value->index]);
    }
    assert_true(ph_is_well_typed(value));
    ph_value *operands[PH_MAX_LANES];
    ph_value probe = *value;
    probe.flags = PH_EXACT_PERMISSIONS;
    probe.operands = operands;
    for (uint32_t n = 0; n < value->count; n++) {
        operands[n] = evaluate(run, value->operands[n]);
        if (!operands[n])
            return NULL;
    }
    ph_value *result = ph_evaluate(run->made->module, &probe);
    return result ? note_specials(run, result) : NULL;
}

static bool floats_agree(const ph_rule *rule, double before, double after)
{
    if (isnan(before) || isnan(after))
        return isnan(before) && isnan(after);
    if (is_inexact(rule))
        return fabs(before - after) <= 0.005 * fabs(before);
    return before == after && (rule->needs & PH_NSZ || !signbit(before) == !signbit(after));
}

static bool constants_agree(const ph_rule *rule, const ph_value *before, const ph_value *after)
{
    const ph_type *type = before->type;
    if (!after || type != after->type || type->kind != PH_TYPE_FLOAT)
        return before == after;
    for (unsigned i = 0; i < type->lanes; i++)
        if (!floats_agree(rule, ph_float_from_bits(before->lanes[i], type->width),
                          ph_float_from_bits(after->lanes[i], type->width)))
            return false;
    return true;
}

static bool sides_agree(instance *made, ph_value *before, ph_value *after, unsigned *compared)
{
    for (unsigned i = 0; i < INPUTS; i++) {
        evaluation run = {.made = made};
        const ph_value *expected = evaluate(&run, before);
        bool failure_counts = made->integers && made->integers->integers != PH_WIDE;
        if (!expected && failure_counts && evaluate(&run, after))
            return false;
        if (!expected || run.is_excused)
            continue;
        const ph_value *actual = evaluate(&run, after);
        if (run.is_excused || !constants_agree(made->rule, expected, actual))
            return false;
        ++*compared;
    }
    return true;
}

static verdict try_instances(instance *made, ph_folder *folder)
{
    unsigned firings = 0, compared = 0;
    for (unsigned i = 0; i < MOST_INSTANCES && firings < ENOUGH_FIRINGS; i++) {
        ph_value *root = make_instance(made);
        if (!root)
            continue;
        ph_value *before =
            ph_new_value(made->function, root->op, root->type, root->operands, root->count);
        for (uint32_t n = 0; n < root->count; n++)
            root->operands[n]->uses--;
        folder->function = made->function;
        folder->rewrites = 0;
        ph_value *after = ph_fold(folder, root);
        firings += folder->rewrites > 0;
        if (folder->rewrites && !sides_agree(made, before, after, &compared))
            return CHANGES_A_VALUE;
    }
    return compared ? HOLDS : NEVER_FIRES;
}

static const ph_type *type_of(ph_module *module, ph_integers integers)
{
    switch (integers) {
    case PH_TRAPPING: return ph_trap_type(module);
    case PH_UNBOUNDED: return ph_unbounded_type(module);
    case PH_WIDE: return ph_wrapping_type(module, 100);
    default: return NULL;
    }
}

/* Each rule has its own memory and its own random numbers, so adding one disturbs no other. */
static verdict judge(const ph_rule_set *set, uint32_t index, ph_integers integers)
{
    const ph_rule *rule = &set->rules[index];
    fixture test = {0};
    ph_context_init(&test.context, remember_error, &test);
    for (const char *c = rule->name; *c; c++)
        test.random = ph_hash(test.random, (unsigned char)*c);
    instance made = {.test = &test,
                     .module = ph_new_module(&test.context),
                     .rule = rule,
                     .nodes = set->nodes + rule->first_node};
    made.module->can_choose_aggregates = true;
    made.integers = type_of(made.module, integers);
    make_aggregates(&made);
    bool *enabled = rule_switches(made.module, set, false);
    enabled[index] = true;
    verdict result = try_instances(&made, &(ph_folder){.rules = set, .enabled = enabled});
    ph_context_release(&test.context);
    return result;
}

static bool is_for(const ph_rule *rule, ph_integers integers)
{
    switch (integers) {
    case PH_TRAPPING: return rule->domains & PH_DOMAIN_TRAP;
    case PH_UNBOUNDED: return rule->domains & PH_DOMAIN_INT;
    case PH_WIDE:
        return rule->domains & PH_DOMAIN_WRAP && rule->proof.status == PH_PROOF_ALL_WIDTHS;
    default: return rule->domains & ~(unsigned)(PH_DOMAIN_TRAP | PH_DOMAIN_INT);
    }
}

/* A rule between two widths, or one about known bits, cannot fire where all are wide. */
static void every_rule_fires_and_holds(void **state)
{
    static const char *const names[] = {"", " for trap", " for int", " at 100 bits"};
    (void)state;
    unsigned failures = 0, wide_rules = 0;
    for (uint32_t i = 0; i < ph_builtin_rules.rule_count; i++) {
        const ph_rule *rule = &ph_builtin_rules.rules[i];
        for (ph_integers integers = PH_WRAPPING; integers <= PH_WIDE; integers++) {
            if (ph_is_window_rule(rule) || !is_for(rule, integers))
                continue;
            verdict result = judge(&ph_builtin_rules, i, integers);
            wide_rules += integers == PH_WIDE && result == HOLDS;
            if (result == HOLDS || (integers == PH_WIDE && result == NEVER_FIRES))
                continue;
            print_error("%s %s%s\n", rule->name,
                        result == NEVER_FIRES ? "never fires" : "changes a value", names[integers]);
            failures++;
        }
    }
    assert_int_equal(failures, 0);
    assert_in_range(wide_rules, 150, ph_builtin_rules.rule_count);
}

static void lost_and_added_failures_are_caught(void **state)
{
    const ph_rule_set *set = load(*state, NULL,
                                  "a: sub(add(x, y), y) => x for trap\n"
                                  "b: add(sub(x, #a), #b) => add(x, #(b - a)) for trap\n"
                                  "c: floor_div(x, x) => 1 for int\n");
    assert_int_equal(judge(set, 0, PH_TRAPPING), CHANGES_A_VALUE);
    assert_int_equal(judge(set, 1, PH_TRAPPING), CHANGES_A_VALUE);
    assert_int_equal(judge(set, 2, PH_UNBOUNDED), CHANGES_A_VALUE);
    assert_int_equal(judge(set, 0, PH_UNBOUNDED), NEVER_FIRES);
    assert_int_equal(judge(set, 0, PH_WRAPPING), NEVER_FIRES);
}

static void wrong_rules_are_caught(void **state)
{
    const ph_rule_set *set =
        load(*state, NULL,
             "a: sdiv(neg(x), #c) => sdiv(x, #-c) for wrap\n"
             "b: udiv(udiv(x, #a), #b) => udiv(x, #(a * b)) for wrap if a * b != 0\n"
             "c: shl(shl(x, #a), #b) => shl(x, #(a + b)) for wrap\n"
             "d: sdiv(x, #c) => ashr(x, #log2(c)) for wrap if pow2(c)\n"
             "e: ult(x, #c) => true for wrap if ule(~zeros(x), c)\n"
             "f: fadd(x, 0.0) => x for float needs noflush\n"
             "g: fsub(x, x) => 0.0 for float needs ninf\n"
             "h: not(folt(x, y)) => fole(y, x) for float\n"
             "i: fdiv(x, #c) => fmul(x, #(1.0 / c)) for float if normal(1.0 / c)\n"
             "j: fsub(fsub(x, #a), #b) => fsub(x, #(a - b)) for float needs reassoc\n"
             "k: fconvert(fconvert(x)) => x for float\n"
             "l: extract(insert(v, e, p), q) => extract(v, q) if !prefix(p, q)\n"
             "m: insert(insert(v, d, p), e, q) => insert(v, e, q) if prefix(p, q)\n");
    for (uint32_t i = 0; i < set->rule_count; i++)
        if (judge(set, i, PH_WRAPPING) != CHANGES_A_VALUE)
            fail_msg("not caught: %s", set->rules[i].text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_rule_fires_and_holds),
        TEST(wrong_rules_are_caught),
        TEST(lost_and_added_failures_are_caught),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
