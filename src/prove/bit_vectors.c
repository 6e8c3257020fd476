/* Integers of one width, exactly. */
#include "prove/meanings.h"
#include "rules/facts.h"

#include <inttypes.h>

#define BY_ZERO "(= $b $0)"
#define BY_ZERO_OR_OVERFLOW "(or (= $b $0) (and (= $a $s) (= $b $m)))"
#define ANY_NEGATIVE "(or (bvslt $a $0) (bvslt $b $0))"
#define OVERSIZED "(bvuge $b $W)"
/* `wrapped` has overflowed if it is on the wrong side of $a. */
#define SATURATED(wrapped, is_lower)                                                               \
    "(ite (= (bvslt " wrapped " $a) " is_lower ") " wrapped " (ite (bvslt $a $0) $s (bvnot $s)))"

static const ph_meaning meanings[PH_OP_COUNT] = {
    [PH_OP_ADD] = {.value = "(bvadd $a $b)"},
    [PH_OP_SUB] = {.value = "(bvsub $a $b)"},
    [PH_OP_MUL] = {.value = "(bvmul $a $b)"},
    [PH_OP_NEG] = {.value = "(bvneg $a)"},
    [PH_OP_UDIV] = {.value = "(bvudiv $a $b)", .fails = BY_ZERO},
    [PH_OP_UREM] = {.value = "(bvurem $a $b)", .fails = BY_ZERO},
    [PH_OP_SDIV] = {.value = "(bvsdiv $a $b)", .fails = BY_ZERO_OR_OVERFLOW},
    [PH_OP_SREM] = {.value = "(bvsrem $a $b)",
                    .fails = BY_ZERO_OR_OVERFLOW,
                    .poison = ANY_NEGATIVE},
    [PH_OP_SMOD] = {.value = "(bvsmod $a $b)",
                    .fails = BY_ZERO_OR_OVERFLOW,
                    .poison = ANY_NEGATIVE},
    [PH_OP_FLOOR_DIV] = {.value =
                             "(bvsub (bvsdiv $a $b) (ite (= (bvsrem $a $b) (bvsmod $a $b)) $0 $1))",
                         .fails = BY_ZERO_OR_OVERFLOW},
    [PH_OP_AND] = {.value = "(bvand $a $b)"},
    [PH_OP_OR] = {.value = "(bvor $a $b)"},
    [PH_OP_XOR] = {.value = "(bvxor $a $b)"},
    [PH_OP_NOT] = {.value = "(bvnot $a)"},
    [PH_OP_SHL] = {.value = "(bvshl $a $b)", .undefined = OVERSIZED},
    [PH_OP_LSHR] = {.value = "(bvlshr $a $b)", .undefined = OVERSIZED},
    [PH_OP_ASHR] = {.value = "(bvashr $a $b)", .undefined = OVERSIZED},
    [PH_OP_EQ] = {.value = "(= $a $b)"},
    [PH_OP_NE] = {.value = "(distinct $a $b)"},
    [PH_OP_ULT] = {.value = "(bvult $a $b)"},
    [PH_OP_ULE] = {.value = "(bvule $a $b)"},
    [PH_OP_SLT] = {.value = "(bvslt $a $b)"},
    [PH_OP_SLE] = {.value = "(bvsle $a $b)"},
    [PH_OP_UMIN] = {.value = "(ite (bvult $a $b) $a $b)"},
    [PH_OP_UMAX] = {.value = "(ite (bvult $a $b) $b $a)"},
    [PH_OP_SMIN] = {.value = "(ite (bvslt $a $b) $a $b)"},
    [PH_OP_SMAX] = {.value = "(ite (bvslt $a $b) $b $a)"},
    [PH_OP_UCLAMP] = {.value = "(ite (bvult $a $b) $b (ite (bvult $c $a) $c $a))",
                      .undefined = "(bvult $c $b)"},
    [PH_OP_SCLAMP] = {.value = "(ite (bvslt $a $b) $b (ite (bvslt $c $a) $c $a))",
                      .undefined = "(bvslt $c $b)"},
    [PH_OP_ABS] = {.value = "(ite (bvslt $a $0) (bvneg $a) $a)"},
    [PH_OP_SIGN] = {.value = "(ite (bvslt $a $0) $m (ite (= $a $0) $0 $1))"},
    [PH_OP_UADD_SAT] = {.value = "(ite (bvult (bvadd $a $b) $a) $m (bvadd $a $b))"},
    [PH_OP_USUB_SAT] = {.value = "(ite (bvult $a $b) $0 (bvsub $a $b))"},
    [PH_OP_SADD_SAT] = {.value = SATURATED("(bvadd $a $b)", "(bvslt $b $0)")},
    [PH_OP_SSUB_SAT] = {.value = SATURATED("(bvsub $a $b)", "(bvslt $0 $b)")},
};

static const char *const overflows[PH_OP_COUNT] = {
    [PH_OP_ADD] = "(bvult $r $a)",
    [PH_OP_SUB] = "(bvult $a $b)",
    [PH_OP_MUL] = "(bvugt (bvmul (concat $0 $a) (concat $0 $b)) (concat $0 $m))",
    [PH_OP_NEG] = "(distinct $a $0)",
};

const char *ph_bit_vector(const ph_query *query, uint64_t bits, unsigned width)
{
    return ph_format(query, "(_ bv%" PRIu64 " %u)", bits & ph_width_mask(width), width);
}

static const char *resize(const ph_query *query, const char *term, unsigned from, unsigned to)
{
    return to < from ? ph_format(query, "((_ extract %u 0) %s)", to - 1, term)
                     : ph_format(query, "((_ zero_extend %u) %s)", to - from, term);
}

static const char *bit_of(const ph_query *query, unsigned place)
{
    return ph_format(query, "((_ extract %u %u) x)", place, place);
}

/* -1 if there is none. */
static const char *highest_bit(const ph_query *query, const char *term, unsigned width)
{
    const char *place = "$m";
    for (unsigned i = 0; i < width; i++)
        place = ph_format(query, "(ite (= %s #b1) %s %s)", bit_of(query, i),
                          ph_bit_vector(query, i, width), place);
    return ph_format(query, "(let ((x %s)) %s)", term, place);
}

static const char *reversed(const ph_query *query, unsigned width)
{
    const char *bits = bit_of(query, 0);
    for (unsigned i = 1; i < width; i++)
        bits = ph_format(query, "(concat %s %s)", bits, bit_of(query, i));
    return ph_format(query, "(let ((x $a)) %s)", bits);
}

static ph_meaning bit_count(const ph_query *query, unsigned from, unsigned to)
{
    enum { COUNT_WIDTH = 7 };
    const char *sum = ph_bit_vector(query, 0, COUNT_WIDTH);
    for (unsigned i = 0; i < from; i++)
        sum =
            ph_format(query, "(bvadd %s %s)", sum, resize(query, bit_of(query, i), 1, COUNT_WIDTH));
    sum = ph_format(query, "(let ((x $a)) %s)", sum);
    return (ph_meaning){.value = resize(query, sum, COUNT_WIDTH, to),
                        .undefined =
                            ph_format(query, "(bvugt %s %s)", sum,
                                      ph_bit_vector(query, ph_width_mask(to), COUNT_WIDTH))};
}

static ph_meaning bit_field(const ph_query *query, unsigned node, unsigned width)
{
    enum { ROOM_FOR_A_SUM = 65 };
    ph_op op = query->nodes[node].code;
    const char *wide[2], *narrow[2];
    for (unsigned i = 0; i < 2; i++) {
        unsigned n = query->nodes[node].count - 2U + i,
                 from = ph_operand_sort(query, node, n).width;
        const char *name = ph_format(query, "$%c", 'a' + n);
        wide[i] = resize(query, name, from, ROOM_FOR_A_SUM);
        narrow[i] = resize(query, name, from, width);
    }
    const char *value =
        op == PH_OP_FIELD_INSERT
            ? "(bvor (bvand $a (bvnot (bvshl mask offset))) (bvshl (bvand $b mask) offset))"
        : op == PH_OP_FIELD_UEXTRACT
            ? "(bvand (bvlshr $a offset) mask)"
            : "(bvashr (bvshl (bvlshr $a offset) (bvsub $W count)) (bvsub $W count))";
    return (ph_meaning){
        .value = ph_format(
            query, "(let ((offset %s) (count %s)) (let ((mask (bvnot (bvshl $m count)))) %s))",
            narrow[0], narrow[1], value),
        .undefined = ph_format(query, "(bvugt (bvadd %s %s) %s)", wide[0], wide[1],
                               ph_bit_vector(query, width, ROOM_FOR_A_SUM))};
}

static ph_meaning of_fact(const ph_query *query, unsigned node)
{
    unsigned from = ph_operand_sort(query, node, 0).width;
    switch (query->nodes[node].code) {
    case PH_FACT_POW2:
        return (ph_meaning){.value = "(and (distinct $a $0) (= (bvand $a (bvsub $a $1)) $0))"};
    case PH_FACT_LOG2:
        return (ph_meaning){.value = highest_bit(query, "$a", from), .undefined = "(= $a $0)"};
    case PH_FACT_WIDTH:
        return (ph_meaning){.value = ph_bit_vector(query, from, query->sorts[node].width)};
    case PH_FACT_ZEROS: return (ph_meaning){.value = "$r", .axiom = "(= (bvand $r $a) $0)"};
    case PH_FACT_ONES: return (ph_meaning){.value = "$r", .axiom = "(= (bvand $r $a) $r)"};
    default: return (ph_meaning){0};
    }
}

ph_meaning ph_bit_vector_meaning(ph_query *query, unsigned node)
{
    if (query->nodes[node].kind == PH_NODE_FACT)
        return of_fact(query, node);
    ph_op op = query->nodes[node].code;
    unsigned from = ph_operand_sort(query, node, 0).width, to = query->sorts[node].width;
    ph_meaning meaning = meanings[op];
    switch (op) {
    case PH_OP_ZEXT:
    case PH_OP_TRUNC: meaning.value = resize(query, "$a", from, to); break;
    case PH_OP_SEXT: meaning.value = ph_format(query, "((_ sign_extend %u) $a)", to - from); break;
    case PH_OP_BIT_REVERSE: meaning.value = reversed(query, from); break;
    case PH_OP_LOWEST_BIT: meaning.value = highest_bit(query, "(bvand $a (bvneg $a))", from); break;
    case PH_OP_HIGHEST_BIT: meaning.value = highest_bit(query, "$a", from); break;
    case PH_OP_HIGHEST_NONSIGN_BIT:
        meaning.value = highest_bit(query, "(ite (bvslt $a $0) (bvnot $a) $a)", from);
        break;
    case PH_OP_BIT_COUNT: return bit_count(query, from, to);
    case PH_OP_FIELD_INSERT:
    case PH_OP_FIELD_UEXTRACT:
    case PH_OP_FIELD_SEXTRACT: return bit_field(query, node, to);
    default: break;
    }
    if (query->domain == PH_DOMAIN_TRAP && overflows[op])
        meaning.fails = overflows[op];
    return meaning;
}
