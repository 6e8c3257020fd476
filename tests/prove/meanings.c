/* The operators' SMT meanings against the C evaluator, on edge and random values. */
#include "../unit/rules_fixture.h"

#include "ir/constant.h"
#include "ir/evaluate.h"
#include "ir/float_bits.h"
#include "prove/composites.h"
#include "prove/meanings.h"
#include "prove/prove.h"

#include <inttypes.h>
#include <math.h>

enum { SAMPLES = 24 };

/* One operator applied to constants, as in a guard. */
typedef struct {
    fixture *test;
    ph_prover *prover;
    ph_rule rule;
    ph_rule_node nodes[PH_MAX_RULE_OPERANDS + 1];
    ph_query query;
    ph_lane lane;
    ph_op op;
    unsigned count;
} sample;

static bool answers(ph_prover *prover, ph_solver_id solver, const ph_query *query,
                    ph_answer expected)
{
    ph_question question = {
        .script = query->script.items, .z3_tactic = "(then simplify solve-eqs smt)", .effort = 100};
    return ph_ask_solver(&prover->solvers[solver], question) == expected;
}

static uint64_t random_float(fixture *test, unsigned width)
{
    static const double edges[] = {0,     1,      0.5,    1.5,   2.5,     3,        128,
                                   255.5, 0x1p31, 0x1p63, 65504, 0x1p-14, INFINITY, NAN};
    uint64_t sign = (uint64_t)random_below(test, 2) << (width - 1);
    switch (random_below(test, 6)) {
    case 0: return sign | random_lane(test, width);
    case 1:
    case 2: return sign | ph_float_to_bits(random_below(test, 5000) / 37.0, width);
    default: return sign | ph_float_to_bits(edges[random_below(test, PH_COUNT_OF(edges))], width);
    }
}

static ph_sort random_sort(fixture *test, char letter)
{
    static const uint8_t widths[] = {1, 2, 3, 8, 8, 13, 32, 64, 64};
    if (strchr("fgF", letter))
        return (ph_sort){PH_KIND_FLOAT, (uint8_t)(16 << random_below(test, 3))};
    if (letter == 'b' || (letter == 'l' && !random_below(test, 4)))
        return (ph_sort){PH_KIND_BOOL, 1};
    return (ph_sort){PH_KIND_INT, widths[random_below(test, PH_COUNT_OF(widths))]};
}

static bool choose_sorts(sample *s)
{
    const char *signature = ph_operators[s->op].signature;
    ph_sort *sorts = s->query.sorts, by_letter[32] = {{0}};
    for (unsigned n = 0; n <= s->count; n++) {
        char letter = signature[n < s->count && !ph_op_is(s->op, PH_TRAIT_SHIFT) ? n + 2 : 0];
        ph_sort *sort = &by_letter[letter % 32];
        if (!sort->kind)
            *sort = random_sort(s->test, letter);
        sorts[n] = *sort;
    }
    unsigned from = sorts[0].width, to = sorts[s->count].width;
    return s->op == PH_OP_TRUNC ? to < from
                                : (s->op != PH_OP_ZEXT && s->op != PH_OP_SEXT) || to > from;
}

static void choose_operands(sample *s)
{
    while (!choose_sorts(s))
        continue;
    s->lane =
        (ph_lane){.flags = PH_EXACT_PERMISSIONS, .result_width = s->query.sorts[s->count].width};
    for (unsigned n = 0; n < s->count; n++) {
        ph_sort sort = s->query.sorts[n];
        uint64_t bits =
            (sort.kind == PH_KIND_FLOAT ? random_float : random_lane)(s->test, sort.width);
        bool is_count = n && (ph_op_is(s->op, PH_TRAIT_SHIFT) ||
                              strchr("JK", ph_operators[s->op].signature[n + 2]));
        s->lane.bits[n] =
            is_count && random_below(s->test, 4) ? bits % (s->lane.result_width + 1U) : bits;
        s->lane.widths[n] = sort.width;
    }
}

static void start_sample(sample *s, ph_op op)
{
    uint8_t count = (uint8_t)strlen(ph_operators[op].signature + 2);
    s->op = op;
    s->count = count;
    s->rule = (ph_rule){.pattern_end = count,
                        .result = count,
                        .result_end = count + 1,
                        .node_count = count + 1,
                        .guard = PH_NO_NODE};
    for (unsigned n = 0; n < count; n++)
        s->nodes[n] = (ph_rule_node){.kind = PH_NODE_CONSTANT};
    s->nodes[count] =
        (ph_rule_node){.kind = PH_NODE_OPERATION, .code = (uint8_t)op, .count = count};
    for (uint8_t n = 0; n < count; n++)
        s->nodes[count].operands[n] = n;
    s->query = (ph_query){.arena = &s->prover->arena,
                          .rule = &s->rule,
                          .nodes = s->nodes,
                          .domain = PH_DOMAIN_WRAP,
                          .script = s->query.script};
    choose_operands(s);
}

static void pin_operands(sample *s)
{
    s->query.pinned = ph_node_bit(s->count) - 1;
    memcpy(s->query.pins, s->lane.bits, sizeof s->lane.bits);
}

static void assert_value(sample *s, unsigned node, uint64_t bits)
{
    ph_query *query = &s->query;
    ph_sort sort = query->sorts[node];
    int64_t number = ph_sign_extend(bits, sort.width);
    if (sort.kind == PH_KIND_BOOL)
        PH_EMIT(query, "(assert (= v%u %s))", node, bits ? "true" : "false");
    else if (sort.kind == PH_KIND_FLOAT || query->integers == PH_AS_BIT_VECTORS)
        PH_EMIT(query, "(assert (= v%u %s))", node,
                (sort.kind == PH_KIND_FLOAT ? ph_float : ph_bit_vector)(query, bits, sort.width));
    else if (query->integers == PH_AS_UNBOUNDED)
        PH_EMIT(query, "(assert (= v%u (%c 0 %" PRId64 ")))", node, number < 0 ? '-' : '+',
                imaxabs(number));
    else if (query->integers == PH_AS_RING && node == s->count)
        PH_EMIT(query, "(assert (= (mod v%u (+ 1 %" PRIu64 ")) %" PRIu64 "))", node,
                ph_width_mask(sort.width), bits);
    else
        PH_EMIT(query, "(assert (= v%u %" PRIu64 "))", node, bits);
}

static void expect(sample *s, ph_solver_id solver, ph_answer answer)
{
    if (!answers(s->prover, solver, &s->query, answer))
        fail_msg("%s disagrees on '%s' (%s):\n%s", ph_solver_name(solver), ph_operators[s->op].name,
                 s->prover->solvers[solver].complaint, s->query.script.items);
}

/* With everything pinned there is one model at most, so admitting a value is giving it. */
static bool admits_evaluated(sample *s, ph_solver_id solver)
{
    uint64_t result;
    if (!ph_evaluate_lane(s->op, &s->lane, &result))
        return false;
    assert_value(s, s->count, result);
    expect(s, solver, PH_SAT);
    return true;
}

static void check_bit_vectors(sample *s, unsigned round)
{
    if (round % 3 == 0 && s->op >= PH_OP_ADD && s->op <= PH_OP_NEG) {
        s->query.domain = PH_DOMAIN_TRAP;
        s->lane.flags |= PH_NO_UNSIGNED_WRAP;
    }
    pin_operands(s);
    assert_true(ph_encode_nodes(&s->query));
    if (!admits_evaluated(s, PH_Z3))
        expect(s, PH_Z3, PH_UNSAT);
}

/* These models leave things open, so the true value must be among those that they admit. */
static void check_every_width_model(sample *s, unsigned round)
{
    unsigned width = s->query.sorts[s->op == PH_OP_SELECT].width;
    for (unsigned n = 0; n <= s->count; n++)
        if (s->query.sorts[n].kind == PH_KIND_INT && s->query.sorts[n].width != width)
            return;
    s->query.integers = round % 3 ? PH_AS_RESIDUES : PH_AS_RING;
    assert_true(ph_encode_nodes(&s->query));
    PH_EMIT(&s->query, "(assert (= width %u))", width);
    if (s->query.integers == PH_AS_RESIDUES)
        PH_EMIT(&s->query, "(assert (= half %" PRIu64 "))", ph_width_mask(width) / 2 + 1);
    for (unsigned n = 0; n < width; n++)
        PH_EMIT(&s->query, "(assert (= (power %u) %" PRIu64 "))", n, (uint64_t)1 << n);
    for (unsigned n = 0; n < s->count; n++)
        assert_value(s, n, s->lane.bits[n]);
    admits_evaluated(s, PH_Z3);
}

/* Small numbers at 64 bits do not wrap. */
static void check_unbounded(sample *s, unsigned round)
{
    (void)round;
    s->query.integers = PH_AS_UNBOUNDED;
    for (unsigned n = 0; n <= s->count; n++) {
        if (s->query.sorts[n].kind != PH_KIND_INT)
            continue;
        s->query.sorts[n].width = 64;
        if (n == s->count) {
            s->lane.result_width = 64;
        } else {
            s->lane.widths[n] = 64;
            s->lane.bits[n] = (uint64_t)random_below(s->test, 30) - 10;
        }
    }
    if (!ph_encode_nodes(&s->query))
        return;
    for (unsigned n = 0; n < s->count; n++)
        assert_value(s, n, s->lane.bits[n]);
    admits_evaluated(s, PH_Z3);
}

/* Without its two permissions, what the evaluator gives must be right in the other modes too. */
static void check_floats(sample *s, unsigned round)
{
    bool is_strict = round % 4 == 3;
    s->rule.needs = s->lane.flags = is_strict ? 0 : PH_EXACT_PERMISSIONS;
    s->query.floats = round % 4 == 2 ? PH_AS_SIGNS : PH_AS_IEEE;
    pin_operands(s);
    assert_true(ph_encode_nodes(&s->query));
    for (unsigned n = 0; is_strict && n <= s->count; n++)
        if (s->query.sorts[n].kind == PH_KIND_FLOAT)
            PH_EMIT(&s->query, "(assert (and toward_zero%u flushes%u))", s->query.sorts[n].width,
                    s->query.sorts[n].width);
    admits_evaluated(s, PH_CVC5);
}

typedef struct {
    fixture *test;
    void (*check)(sample *s, unsigned round);
    bool on_floats;
} survey;

static void run_survey(ph_prover *prover, void *user)
{
    const survey *plan = user;
    sample s = {.test = plan->test, .prover = prover};
    for (ph_op op = 0; op < PH_OP_COUNT; op++) {
        if (!ph_op_is(op, PH_TRAIT_LANEWISE) ||
            ph_op_is(op, PH_TRAIT_FLOAT_MATH) != plan->on_floats)
            continue;
        for (unsigned round = 0; round < SAMPLES; round++) {
            ph_arena_mark mark = ph_arena_save(&prover->arena);
            start_sample(&s, op);
            plan->check(&s, round);
            ph_arena_restore(&prover->arena, mark);
        }
    }
}

static void survey_operators(fixture *test, void (*check)(sample *, unsigned), bool on_floats)
{
    assert_true(ph_with_prover(&test->context, run_survey, &(survey){test, check, on_floats}));
}

static void bit_vectors_agree(void **state)
{
    survey_operators(*state, check_bit_vectors, false);
}

static void models_of_every_width_admit_the_truth(void **state)
{
    survey_operators(*state, check_every_width_model, false);
}

static void unbounded_integers_agree(void **state)
{
    survey_operators(*state, check_unbounded, false);
}

static void floats_agree(void **state)
{
    survey_operators(*state, check_floats, true);
}

/* Given the true magnitudes, the arithmetic of signs is IEEE arithmetic on every pair of halves. */
static void prove_signs(ph_prover *prover, void *user)
{
    (void)user;
    static const char *const cases[][4] = {
        {"add", "sum", "fp.add", "(signed16 (fp.isNegative a) b)"},
        {"multiply", "product", "fp.mul", "(fp.abs b)"},
        {"divide", "quotient", "fp.div", "(fp.abs b)"},
    };
    for (size_t i = 0; i < PH_COUNT_OF(cases); i++) {
        ph_query query = {.arena = &prover->arena, .rule = &(ph_rule){0}, .floats = PH_AS_SIGNS};
        PH_EMIT(&query, "(declare-const flushes_operands Bool)(declare-const a "
                        "Float16)(declare-const b Float16)");
        ph_begin_floats(&query, 16);
        PH_EMIT(&query, "(assert (= (some_%s16 (fp.abs a) %s) (%s rounding16 (fp.abs a) %s)))",
                cases[i][1], cases[i][3], cases[i][2], cases[i][3]);
        PH_EMIT(&query, "(assert (distinct (%s16 a b) (%s rounding16 a b)))", cases[i][0],
                cases[i][2]);
        assert_true(answers(prover, PH_CVC5, &query, PH_UNSAT));
    }
}

static void signs_are_ieee(void **state)
{
    assert_true(ph_with_prover(&((fixture *)*state)->context, prove_signs, NULL));
}

/* Moves. Lane n of the operand that is node N holds 100 N + n, so the result says where it is from.
 */

typedef struct {
    const char *pattern;
    /* For each operand: its lanes, or 0 for the path, or -1 for a dynamic index, which is path[0].
     */
    int lanes[3];
    unsigned result_lanes, length;
    uint32_t path[4];
} move;

static ph_value *move_operand(ph_module *module, ph_query *query, const move *m, unsigned n)
{
    const ph_type *word = ph_scalar_type(module, PH_TYPE_INT, 32, false);
    if (m->lanes[n] < 0) {
        PH_EMIT(query, "(assert (= (number (v%u nothing)) %u))", n, m->path[0]);
        return ph_splat(module, word, m->path[0]);
    }
    if (m->lanes[n] == 0) {
        PH_EMIT(query, "(assert (= v%u (seq.++ nothing", n);
        for (unsigned i = 0; i < m->length; i++)
            PH_EMIT(query, " (seq.unit %u)", m->path[i]);
        PH_EMIT(query, ")))");
        return ph_path_value(module, m->path, m->length);
    }
    if (query->nodes[n].lanes_of != PH_NO_NODE)
        PH_EMIT(query, "(assert (= lanes%u %d))", query->nodes[n].lanes_of, m->lanes[n]);
    uint64_t base = 100 * (uint64_t)n, lanes[] = {base, base + 1, base + 2, base + 3};
    return ph_constant(module, ph_vector_type(module, word, (unsigned)m->lanes[n]), lanes);
}

static void check_move(ph_prover *prover, fixture *test, const move *m)
{
    ph_query query = {.arena = &prover->arena};
    const ph_rule_set *set = load(test, NULL, ph_format(&query, "r: %s => #(1 == 1)", m->pattern));
    query.rule = set->rules;
    query.nodes = set->nodes;
    unsigned root = query.rule->pattern_end - 1U;
    ph_rule only_pattern = {.pattern_end = query.rule->pattern_end,
                            .node_count = query.rule->pattern_end,
                            .result = (uint8_t)root,
                            .guard = PH_NO_NODE};
    query.rule = &only_pattern;
    assert_true(ph_encode_composites(&query));
    if (query.nodes[root].lanes_of != PH_NO_NODE)
        PH_EMIT(&query, "(assert (= lanes%u %u))", query.nodes[root].lanes_of, m->result_lanes);

    ph_module *module = ph_new_module(&test->context);
    ph_value *operands[3] = {move_operand(module, &query, m, 0)};
    for (unsigned n = 1; n < root; n++)
        operands[n] = move_operand(module, &query, m, n);
    const ph_type *type = ph_vector_type(module, operands[0]->type->element, m->result_lanes);
    const ph_value *result = ph_evaluate(module, &(ph_value){.op = query.nodes[root].code,
                                                             .type = type,
                                                             .operands = operands,
                                                             .count = root});
    assert_non_null(result);
    for (unsigned i = 0; i < m->result_lanes; i++) {
        unsigned node = (unsigned)result->lanes[i] / 100, lane = (unsigned)result->lanes[i] % 100;
        PH_EMIT(&query, "(assert (= (v%u %s) (at %u %s)))", root,
                m->result_lanes > 1 ? ph_format(&query, "(seq.unit %u)", i) : "nothing", node,
                m->lanes[node] > 1 ? ph_format(&query, "(seq.unit %u)", lane) : "nothing");
    }
    if (!answers(prover, PH_CVC5, &query, PH_SAT))
        fail_msg("disagreement on %s:\n%s", m->pattern, query.script.items);
}

static void check_moves(ph_prover *prover, void *user)
{
    for (uint32_t i = 0; i < 3; i++) {
        const move moves[] = {
            {"extract(v, p)", {3, 0}, 1, 1, {i}},
            {"insert(v, e, p)", {3, 1, 0}, 3, 1, {i}},
            {"shuffle(v, w, p)", {3, 2, 0}, 4, 4, {i, 4, 2, i + 1}},
            {"extract_lane(v, i)", {4, -1}, 1, 1, {i}},
            {"insert_lane(v, e, i)", {4, 1, -1}, 4, 1, {i}},
            {"construct(a, b)", {(int)i + 1, 3 - (int)i}, 4, 0, {0}},
        };
        for (size_t n = 0; n < PH_COUNT_OF(moves); n++)
            check_move(prover, user, &moves[n]);
    }
}

static void moves_agree(void **state)
{
    assert_true(ph_with_prover(&((fixture *)*state)->context, check_moves, *state));
}

static void find_solvers(ph_prover *prover, void *found)
{
    for (ph_solver_id id = 0; id < PH_SOLVER_COUNT; id++) {
        ph_ask_solver(&prover->solvers[id],
                      (ph_question){.script = "", .z3_tactic = "smt", .effort = 1});
        *(bool *)found &= !prover->solvers[id].is_missing;
    }
}

/* Z3 skips the second assertion, and then finds the first unsatisfiable. */
static void ask_nonsense(ph_prover *prover, void *user)
{
    (void)user;
    for (ph_solver_id id = 0; id < PH_SOLVER_COUNT; id++) {
        ph_question question = {
            .script = "(assert false)(assert (bvadd 1))", .z3_tactic = "smt", .effort = 1};
        assert_int_equal(ph_ask_solver(&prover->solvers[id], question), PH_UNKNOWN);
        assert_non_null(strstr(prover->solvers[id].complaint, "error"));
        question.script = "(assert false)";
        assert_int_equal(ph_ask_solver(&prover->solvers[id], question), PH_UNSAT);
    }
}

static void an_error_is_no_answer(void **state)
{
    assert_true(ph_with_prover(&((fixture *)*state)->context, ask_nonsense, NULL));
}

int main(void)
{
    ph_context context;
    ph_context_init(&context, NULL, NULL);
    bool found = true;
    ph_with_prover(&context, find_solvers, &found);
    ph_context_release(&context);
    if (!found) {
        (void)puts("skipped: z3 or cvc5 is missing");
        return 77;
    }
    const struct CMUnitTest tests[] = {
        TEST(an_error_is_no_answer),
        TEST(bit_vectors_agree),
        TEST(models_of_every_width_admit_the_truth),
        TEST(unbounded_integers_agree),
        TEST(floats_agree),
        TEST(moves_agree),
        TEST(signs_are_ieee),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
