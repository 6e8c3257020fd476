/* A state is a stack, which is a function from the distance below the top to a value; a height; the
 * greatest height so far; and whether something has failed. For the state after node N they are
 * stack_N, height_N, peak_N and fails_N. The others are `start`, `left` and `right`. */
#include "prove/windows.h"

#include "prove/meanings.h"

#include <stdlib.h>

typedef struct {
    /* How many values it needs, besides its N, and how many more it leaves. */
    int needs, growth;
    /* Where the value that ends at distance i was before. */
    const char *source;
} movement;

static const movement movements[PH_STACK_OP_COUNT] = {
    [PH_STACK_PUSH] = {0, 1, "(- i 1)"},
    [PH_STACK_POP] = {1, -1, "(+ i 1)"},
    [PH_STACK_DUP] = {1, 1, "(ite (= i 0) 0 (- i 1))"},
    [PH_STACK_SWAP] = {2, 0, "(ite (< i 2) (- 1 i) i)"},
    [PH_STACK_DIG] = {1, 1, "(ite (= i 0) n (- i 1))"},
    [PH_STACK_COVER] = {1, 0, "(ite (< i n) (+ i 1) (ite (= i n) 0 i))"},
    [PH_STACK_UNCOVER] = {1, 0, "(ite (= i 0) n (ite (<= i n) (- i 1) i))"},
    [PH_STACK_BURY] = {1, -1, "(ite (= i (- n 1)) 0 (+ i 1))"},
};

static const movement unary_movement = {1, 0, "i"}, binary_movement = {2, -1, "(+ i 1)"};

static bool traps(const ph_query *query)
{
    return query->domain == PH_DOMAIN_TRAP;
}

static const char *value_sort(const ph_query *query)
{
    return traps(query) ? "(_ BitVec 64)" : "Int";
}

/* The placeholders in a meaning are valid symbols, so they are bound rather than replaced. */
static void define_placeholders(ph_query *query)
{
    static const struct {
        char letter;
        uint64_t bits;
    } constants[] = {{'0', 0}, {'1', 1}, {'m', UINT64_MAX}, {'s', UINT64_C(1) << 63}, {'W', 64}};
    for (size_t i = 0; i < PH_COUNT_OF(constants); i++)
        PH_EMIT(query, "(define-fun $%c () (_ BitVec 64) %s)\n", constants[i].letter,
                ph_bit_vector(query, constants[i].bits, 64));
}

/* Defines vN and fN. A comparison gives 1 or 0. */
static bool encode_operator(ph_query *query, unsigned node, const char *first, const char *second)
{
    const ph_operator *op = &ph_operators[query->nodes[node].code];
    ph_meaning meaning = (traps(query) ? ph_bit_vector_meaning : ph_integer_meaning)(query, node);
    if (!meaning.value) {
        query->obstacle = op->name;
        return false;
    }
    const char *value = meaning.value;
    if (*op->signature == 'b')
        value = ph_format(query, "(ite %s %s)", value, traps(query) ? "$1 $0" : "1 0");
    const char *operands = ph_format(query, "($a %s) ($b %s)", first, second);
    PH_EMIT(query, "(define-fun v%u () %s (let (%s) %s))\n", node, value_sort(query), operands,
            value);
    PH_EMIT(query, "(define-fun f%u () Bool (let (%s ($r v%u)) (or %s %s)))\n", node, operands,
            node, meaning.fails ? meaning.fails : "false",
            meaning.undefined ? meaning.undefined : "false");
    return true;
}

/* A name, a literal or part of an expression. The rule does not fire where the last would fail. */
static bool encode_value(ph_query *query, unsigned node)
{
    const ph_rule_node *self = &query->nodes[node];
    if (self->kind == PH_NODE_CONSTANT) {
        PH_EMIT(query, "(declare-const v%u %s)\n", node, value_sort(query));
    } else if (self->kind == PH_NODE_LITERAL) {
        PH_EMIT(query, "(define-fun v%u () %s %s)\n", node, value_sort(query),
                traps(query) ? ph_bit_vector(query, self->literal, 64)
                             : ph_integer_literal(query, self).value);
    } else {
        if (!encode_operator(query, node, ph_format(query, "v%u", self->operands[0]),
                             ph_format(query, "v%u", self->operands[self->count - 1])))
            return false;
        PH_EMIT(query, "(assert (not f%u))\n", node);
    }
    return true;
}

typedef struct {
    movement moves;
    unsigned number;
    /* The new top, if it is not a value that was moved. */
    const char *top;
    const char *fails;
} step;

static void define_state(ph_query *query, const char *name, const char *before, step how)
{
    const char *value =
        ph_format(query, "(stack_%s (let ((n %u)) %s))", before, how.number, how.moves.source);
    if (how.top)
        value = ph_format(query, "(ite (= i 0) %s %s)", how.top, value);
    PH_EMIT(query, "(define-fun stack_%s ((i Int)) %s %s)\n", name, value_sort(query), value);
    PH_EMIT(query, "(define-fun height_%s () Int (%c height_%s %d))\n", name,
            how.moves.growth < 0 ? '-' : '+', before, abs(how.moves.growth));
    PH_EMIT(query, "(define-fun peak_%s () Int (greater peak_%s height_%s))\n", name, before, name);
    PH_EMIT(query, "(define-fun fails_%s () Bool (or fails_%s (< height_%s %u) %s))\n", name,
            before, before, (unsigned)how.moves.needs + how.number,
            how.fails ? how.fails : "false");
}

static bool encode_instruction(ph_query *query, unsigned node, const char *before)
{
    const ph_rule_node *self = &query->nodes[node];
    step how = {.number = (unsigned)self->literal};
    if (self->kind == PH_NODE_STACK) {
        how.moves = movements[self->code];
        how.top = self->count ? ph_format(query, "v%u", self->operands[0]) : NULL;
    } else {
        bool is_unary = strlen(ph_operators[self->code].signature + 2) == 1;
        how.moves = is_unary ? unary_movement : binary_movement;
        how.top = ph_format(query, "v%u", node);
        how.fails = ph_format(query, "f%u", node);
        if (!encode_operator(query, node,
                             ph_format(query, "(stack_%s %d)", before, how.moves.needs - 1),
                             ph_format(query, "(stack_%s 0)", before)))
            return false;
    }
    define_state(query, ph_format(query, "%u", node), before, how);
    return true;
}

static bool encode_side(ph_query *query, const char *name, unsigned first, unsigned end)
{
    const char *state = "start";
    for (unsigned node = first; node < end; node++) {
        bool is_instruction = ph_is_window_instruction(&query->nodes[node]);
        if (!(is_instruction ? encode_instruction(query, node, state) : encode_value(query, node)))
            return false;
        if (is_instruction)
            state = ph_format(query, "%u", node);
    }
    define_state(query, name, state, (step){.moves.source = "i"});
    return true;
}

bool ph_encode_windows(ph_query *query)
{
    const ph_rule *rule = query->rule;
    query->script.count = 0;
    (traps(query) ? define_placeholders : ph_begin_integers)(query);
    PH_EMIT(query,
            "(declare-const depth Int)(assert (>= depth %u))(declare-fun stack_start (Int) %s)\n"
            "(define-fun height_start () Int depth)(define-fun peak_start () Int depth)\n"
            "(define-fun fails_start () Bool false)\n"
            "(define-fun greater ((a Int) (b Int)) Int (ite (< a b) b a))\n",
            rule->guard == PH_NO_NODE ? 0 : (unsigned)query->nodes[rule->guard].literal,
            value_sort(query));
    return encode_side(query, "left", 0, rule->pattern_end) &&
           encode_side(query, "right", rule->pattern_end, rule->result_end);
}

/* A right side that goes no higher than the left exceeds no limit that the left kept to. */
void ph_assert_window_difference(ph_query *query)
{
    PH_EMIT(query,
            "(declare-const place Int)\n"
            "(assert (ite fails_left (not fails_right)\n"
            "  (or fails_right (distinct height_left height_right) (> peak_right peak_left)\n"
            "      (and (<= 0 place) (< place height_left)\n"
            "           (distinct (stack_left place) (stack_right place))))))\n");
}
