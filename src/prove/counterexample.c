#include "prove/counterexample.h"

#include "base/characters.h"
#include "ir/float_bits.h"
#include "prove/composites.h"
#include "rules/facts.h"
#include "rules/window.h"

#include <float.h>
#include <inttypes.h>
#include <stdlib.h>

/* A solver's model, on its way into words. */
typedef struct {
    const ph_query *query;
    ph_solver *solver;
    ph_text *text;
} model;

#define SAY(m, ...) ph_append((m)->query->arena->context, (m)->text, __VA_ARGS__)

static const char *value_of(const model *m, const char *term)
{
    const char *value = ph_solver_value(m->solver, term);
    return ph_format(m->query, "%s", value ? value : "?");
}

static const char *node_value(const model *m, const char *prefix, unsigned number)
{
    return value_of(m, ph_format(m->query, "%s%u", prefix, number));
}

static bool is_true(const char *value)
{
    return strcmp(value, "true") == 0;
}

static const char *name_of(const ph_query *query, unsigned node)
{
    const char *name = query->rule->text + query->nodes[node].text_offset;
    return ph_format(query, "%.*s", (int)strcspn(name, " ,).;]@"), name);
}

/* Joins all the #b and #x numerals of a value. */
static uint64_t read_bits(const char *value)
{
    uint64_t bits = 0;
    while ((value = strchr(value, '#'))) {
        char *end;
        bool is_hex = value[1] == 'x';
        uint64_t part = strtoull(value + 2, &end, is_hex ? 16 : 2);
        size_t count = (size_t)(end - value - 2) * (is_hex ? 4 : 1);
        bits = (count < 64 ? bits << count : 0) | part;
        value++;
    }
    return bits;
}

/* With the fewest digits that give the same float back. */
static const char *plain_float(const ph_query *query, const char *value, unsigned width)
{
    if (strstr(value, "NaN"))
        return "nan";
    if (strstr(value, "zero"))
        return strchr(value, '-') ? "-0.0" : "0.0";
    if (strstr(value, "oo"))
        return strchr(value, '-') ? "-inf" : "inf";
    double number = ph_float_from_bits(read_bits(value), width);
    if (number != number)
        return "nan";
    const char *digits = "";
    for (int precision = 5; precision <= DBL_DECIMAL_DIG; precision++) {
        digits = ph_format(query, "%.*g", precision, number);
        if (ph_float_to_bits(strtod(digits, NULL), width) == read_bits(value))
            break;
    }
    return strpbrk(digits, ".en") ? digits : ph_format(query, "%s.0", digits);
}

/* The next numeral from `*at` on, with any minus sign before it; null if there is none. */
static const char *next_numeral(const ph_query *query, const char **at)
{
    bool is_negative = false;
    for (; **at && !ph_is_digit(**at); ++*at)
        is_negative |= **at == '-';
    const char *start = *at;
    *at += strspn(start, "0123456789.");
    return *start ? ph_format(query, "%s%.*s", is_negative ? "-" : "", (int)(*at - start), start)
                  : NULL;
}

static const char *plain_fraction(const ph_query *query, const char *value)
{
    if (strstr(value, "root-obj") || strstr(value, "algebraic"))
        return "an irrational number";
    const char *above = next_numeral(query, &value), *below = next_numeral(query, &value);
    return !above ? "?" : below ? ph_format(query, "%s/%s", above, below) : above;
}

static const char *plain_value(const model *m, unsigned node)
{
    const ph_query *query = m->query;
    ph_sort sort = query->sorts[node];
    const char *value = node_value(m, "v", node);
    if (sort.kind == PH_KIND_BOOL || *value == '?')
        return value;
    if (sort.kind == PH_KIND_FLOAT && query->floats != PH_AS_REALS)
        return plain_float(query, value, sort.width);
    if (sort.kind != PH_KIND_INT || query->integers != PH_AS_BIT_VECTORS)
        return plain_fraction(query, value);
    uint64_t bits = read_bits(value);
    int64_t as_signed = ph_sign_extend(bits, sort.width);
    return as_signed < 0 && query->domain == PH_DOMAIN_WRAP
               ? ph_format(query, "%" PRIu64 " (%" PRId64 " if signed)", bits, as_signed)
               : ph_format(query, "%" PRIu64, bits);
}

static void describe_side(const model *m, const char *side, unsigned node)
{
    const ph_query *query = m->query;
    if (is_true(value_of(m, ph_format(query, "%s_fails", side))))
        SAY(m, "  %s side: %s\n", side,
            query->floats == PH_AS_REALS      ? "divides by zero"
            : query->domain == PH_DOMAIN_WRAP ? "undefined behaviour"
                                              : "fails");
    else if (is_true(node_value(m, "u", node)) || is_true(node_value(m, "p", node)))
        SAY(m, "  %s side: undefined\n", side);
    else
        SAY(m, "  %s side: %s\n", side, plain_value(m, node));
}

static void describe_modes(const model *m)
{
    unsigned described = 0;
    for (unsigned i = 0; m->query->floats != PH_AS_REALS && i < m->query->rule->node_count; i++) {
        ph_sort sort = m->query->sorts[i];
        if (sort.kind != PH_KIND_FLOAT || described & sort.width)
            continue;
        described |= sort.width;
        if (is_true(node_value(m, "toward_zero", sort.width)))
            SAY(m, "  with %u-bit floats rounded toward zero\n", sort.width);
        if (is_true(node_value(m, "flushes", sort.width)))
            SAY(m, "  with %u-bit denormals flushed to zero\n", sort.width);
    }
}

static void describe_lanewise(const model *m)
{
    const ph_query *query = m->query;
    uint64_t live = ph_live_nodes(query);
    for (unsigned i = 0; i < query->rule->node_count; i++) {
        const ph_rule_node *node = &query->nodes[i];
        if (!(live & ph_node_bit(i)))
            continue;
        if (node->kind == PH_NODE_VARIABLE || node->kind == PH_NODE_CONSTANT)
            SAY(m, "  %s = %s\n", name_of(query, i), plain_value(m, i));
        else if (ph_is_fact(node, PH_FACT_ZEROS) || ph_is_fact(node, PH_FACT_ONES))
            SAY(m, "  %s(%s) = %s\n", ph_node_operator_name(node),
                name_of(query, node->operands[0]), plain_value(m, i));
        else if (i + 1 < query->rule->pattern_end && node->count && is_true(node_value(m, "u", i)))
            SAY(m, "  the '%s' is undefined, and gives %s\n", ph_node_operator_name(node),
                plain_value(m, i));
    }
    describe_modes(m);
    describe_side(m, "left", query->rule->pattern_end - 1U);
    describe_side(m, "right", query->rule->result);
}

static const char *plain_path(const ph_query *query, const char *value)
{
    const char *list = "";
    for (const char *index; (index = next_numeral(query, &value));)
        list = ph_format(query, "%s%s%s", list, *list ? ", " : "", index);
    return ph_format(query, "[%s]", list);
}

static const char *plain_origin(const ph_query *query, const char *value)
{
    const char *first = next_numeral(query, &value);
    if (!first)
        return "undefined";
    unsigned long node = strtoul(first, NULL, 10);
    if (node >= query->rule->pattern_end)
        return strcmp(first, "-1") == 0 ? "true" : "false";
    const char *path = plain_path(query, value);
    return ph_format(query, "%s%s", name_of(query, (unsigned)node),
                     strcmp(path, "[]") != 0 ? path : "");
}

static void describe_composite(const model *m)
{
    const ph_query *query = m->query;
    for (unsigned i = 0; i < query->rule->pattern_end; i++) {
        const ph_rule_node *node = &query->nodes[i];
        if (node->kinds == PH_KIND_PATH) {
            SAY(m, "  %s = %s\n", name_of(query, i), plain_path(query, node_value(m, "v", i)));
        } else if (node->kind == PH_NODE_VARIABLE && node->lanes_of != PH_NO_NODE) {
            const char *lanes = node_value(m, "lanes", node->lanes_of);
            if (strcmp(lanes, "1") != 0)
                SAY(m, "  %s has %s lanes\n", name_of(query, i), lanes);
        }
    }
    const char *place = plain_path(query, value_of(m, "place"));
    const char *where = strcmp(place, "[]") != 0 ? ph_format(query, " at %s", place) : "";
    SAY(m, "  left side%s: %s\n", where, plain_origin(query, value_of(m, "left")));
    SAY(m, "  right side%s: %s\n", where,
        is_true(value_of(m, "right_fails")) ? "undefined behaviour"
                                            : plain_origin(query, value_of(m, "right")));
}

static const char *plain_integer(const model *m, const char *term)
{
    const char *value = value_of(m, term);
    return *value == '#' ? ph_format(m->query, "%" PRIu64, read_bits(value))
                         : plain_fraction(m->query, value);
}

static unsigned long number_of(const model *m, const char *what, const char *state)
{
    return strtoul(plain_integer(m, ph_format(m->query, "%s_%s", what, state)), NULL, 10);
}

/* Returns false if it has failed. */
static bool say_state(const model *m, const char *label, const char *state)
{
    if (is_true(value_of(m, ph_format(m->query, "fails_%s", state)))) {
        SAY(m, "  %s fails\n", label);
        return false;
    }
    /* A solver may choose any depth. */
    enum { MOST_SHOWN = 2 * PH_MAX_STACK_NUMBER };
    unsigned long height = number_of(m, "height", state);
    SAY(m, "  %s [%s", label, height > MOST_SHOWN ? "..., " : "");
    for (unsigned long i = height < MOST_SHOWN ? height : MOST_SHOWN; i--;)
        SAY(m, "%s%s", plain_integer(m, ph_format(m->query, "(stack_%s %lu)", state, i)),
            i ? ", " : "");
    SAY(m, "]\n");
    return true;
}

static void describe_window(const model *m)
{
    const ph_query *query = m->query;
    SAY(m, "  depth = %s\n", plain_integer(m, "depth"));
    say_state(m, "stack =", "start");
    for (unsigned i = 0; i < query->rule->pattern_end; i++)
        if (query->nodes[i].kind == PH_NODE_CONSTANT)
            SAY(m, "  %s = %s\n", name_of(query, i), plain_integer(m, ph_format(query, "v%u", i)));
    bool left_ends = say_state(m, "left side:", "left");
    bool right_ends = say_state(m, "right side:", "right");
    unsigned long left = number_of(m, "peak", "left"), right = number_of(m, "peak", "right");
    if (left_ends && right_ends && right > left)
        SAY(m, "  only the right side exceeds a stack limit of %lu\n", left);
}

void ph_describe_counterexample(const ph_query *query, ph_solver *solver, ph_text *text)
{
    const model m = {query, solver, text};
    if (ph_is_window_rule(query->rule))
        describe_window(&m);
    else if (ph_is_composite_rule(query))
        describe_composite(&m);
    else
        describe_lanewise(&m);
}
