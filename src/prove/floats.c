/* IEEE floats, under either rounding mode and with or without flushing. */
#include "ir/float_bits.h"
#include "prove/meanings.h"
#include "rules/facts.h"

#define UNORDERED "(or (fp.isNaN $a) (fp.isNaN $b))"
#define CROSSED "(fp.gt $b $c)"
#define PRODUCT(a, b) "(flushed$w (multiply$w " a " " b "))"
#define DIFFERENCE(a, b) "(add$w " a " (fp.neg " b "))"

static const ph_meaning meanings[PH_OP_COUNT] = {
    [PH_OP_FADD] = {.value = "(add$w $a $b)"},
    [PH_OP_FSUB] = {.value = DIFFERENCE("$a", "$b")},
    [PH_OP_FMUL] = {.value = "(multiply$w $a $b)"},
    [PH_OP_FSCALE] = {.value = "(multiply$w $a $b)"},
    [PH_OP_FDIV] = {.value = "(divide$w $a $b)"},
    [PH_OP_FNEG] = {.value = "(fp.neg $a)"},
    [PH_OP_FABS] = {.value = "(fp.abs $a)"},
    [PH_OP_FOEQ] = {.value = "(fp.eq $a $b)"},
    [PH_OP_FONE] = {.value = "(or (fp.lt $a $b) (fp.lt $b $a))"},
    [PH_OP_FOLT] = {.value = "(fp.lt $a $b)"},
    [PH_OP_FOLE] = {.value = "(fp.leq $a $b)"},
    [PH_OP_FUEQ] = {.value = "(or " UNORDERED " (fp.eq $a $b))"},
    [PH_OP_FUNE] = {.value = "(not (fp.eq $a $b))"},
    [PH_OP_FULT] = {.value = "(or " UNORDERED " (fp.lt $a $b))"},
    [PH_OP_FULE] = {.value = "(or " UNORDERED " (fp.leq $a $b))"},
    [PH_OP_IS_NAN] = {.value = "(fp.isNaN $a)"},
    [PH_OP_IS_INF] = {.value = "(fp.isInfinite $a)"},
    [PH_OP_FSIGN] =
        {.value = "(ite (fp.isZero $a) (ite $k $a zero$w) (signed$w (fp.isNegative $a) one$w))",
         .undefined = "(fp.isNaN $a)"},
    [PH_OP_ROUND] = {.value = "(ite $k (fp.roundToIntegral RNA $a) (fp.roundToIntegral RNE $a))"},
    [PH_OP_ROUND_EVEN] = {.value = "(fp.roundToIntegral RNE $a)"},
    [PH_OP_FTRUNC] = {.value = "(fp.roundToIntegral RTZ $a)"},
    [PH_OP_FLOOR] = {.value = "(fp.roundToIntegral RTN $a)"},
    [PH_OP_CEIL] = {.value = "(fp.roundToIntegral RTP $a)"},
    [PH_OP_FRACT] = {.value = DIFFERENCE("$a", "(fp.roundToIntegral RTN $a)")},
    [PH_OP_FMIN] = {.value = "(minimum$w $a $b $k $k)"},
    [PH_OP_FMAX] = {.value = "(maximum$w $a $b $k $k)"},
    [PH_OP_FCLAMP] = {.value = "(minimum$w (maximum$w $a $b $k $k) $c $l $l)",
                      .undefined = CROSSED},
    [PH_OP_NMIN] = {.value = "(minimum$w $a $b false $k)"},
    [PH_OP_NMAX] = {.value = "(maximum$w $a $b false $k)"},
    [PH_OP_NCLAMP] = {.value = "(minimum$w (maximum$w $a $b false $k) $c false $l)",
                      .undefined = CROSSED},
    [PH_OP_MIX] = {.value = "(add$w " PRODUCT("$a", DIFFERENCE("one$w", "$c")) " " PRODUCT(
                       "$b", "$c") ")"},
    [PH_OP_STEP] = {.value = "(ite (fp.lt $b $a) zero$w one$w)"},
    [PH_OP_FMA] = {.value =
                       "(ite $k (add$w " PRODUCT("$a", "$b") " $c) (fp.fma rounding$w $a $b $c))"},
    [PH_OP_FUSED_FMA] = {.value = "(fp.fma rounding$w $a $b $c)"},
    [PH_OP_SQRT] = {.value = "(fp.sqrt rounding$w $a)", .undefined = "(fp.lt $a zero$w)"},
};

/* In the texts below, @ stands for the width. */

static const char exact_arithmetic[] =
    "(define-fun add@ ((a Float@) (b Float@)) Float@ (fp.add rounding@ a b))\n"
    "(define-fun multiply@ ((a Float@) (b Float@)) Float@ (fp.mul rounding@ a b))\n"
    "(define-fun divide@ ((a Float@) (b Float@)) Float@ (fp.div rounding@ a b))\n";

/* Both rounding modes are symmetric, so signs can be worked out apart from magnitudes, and those
 * are left unknown unless an operand is 0 or 1. Most rules need no more. */
static const char arithmetic_of_signs[] =
    "(declare-fun some_sum@ (Float@ Float@) Float@)\n"
    "(declare-fun some_product@ (Float@ Float@) Float@)\n"
    "(declare-fun some_quotient@ (Float@ Float@) Float@)\n"
    "(define-fun sum@ ((a Float@) (b Float@)) Float@ (ite (fp.isZero b) a (ite (fp.isZero a) b\n"
    "  (ite (and (= a (fp.neg b)) (is_finite@ a)) zero@ (some_sum@ a b)))))\n"
    "(define-fun product@ ((a Float@) (b Float@)) Float@ (ite (= b one@) a (ite (= a one@) b\n"
    "  (ite (and (or (= a zero@) (= b zero@)) (is_finite@ a) (is_finite@ b)) zero@\n"
    "    (some_product@ a b)))))\n"
    "(define-fun quotient@ ((a Float@) (b Float@)) Float@ (ite (= b one@) a (some_quotient@ a "
    "b)))\n"
    "(define-fun add@ ((a Float@) (b Float@)) Float@\n"
    "  (let ((s (sum@ (fp.abs a) (signed@ (fp.isNegative a) b))))\n"
    "    (ite (fp.isNaN a) a (ite (fp.isZero s)\n"
    "      (signed@ (and (fp.isNegative a) (fp.isNegative b)) zero@)\n"
    "      (signed@ (fp.isNegative a) s)))))\n"
    "(define-fun multiply@ ((a Float@) (b Float@)) Float@ (ite (fp.isNaN a) a (ite (fp.isNaN b) b\n"
    "  (signed@ (xor (fp.isNegative a) (fp.isNegative b)) (product@ (fp.abs a) (fp.abs b))))))\n"
    "(define-fun divide@ ((a Float@) (b Float@)) Float@ (ite (fp.isNaN a) a (ite (fp.isNaN b) b\n"
    "  (signed@ (xor (fp.isNegative a) (fp.isNegative b)) (quotient@ (fp.abs a) (fp.abs b))))))\n";

static const char functions[] =
    "(define-fun is_finite@ ((a Float@)) Bool (not (or (fp.isNaN a) (fp.isInfinite a))))\n"
    "(define-fun special@ ((a Float@)) Bool (or (fp.isZero a) (not (is_finite@ a))))\n"
    "(define-fun plain@ ((a Float@)) Bool\n"
    "  (or (special@ a) (= (fp.abs a) one@) (= (fp.abs a) (fp.add RNE one@ one@))))\n"
    "(define-fun at_risk@ ((a Float@)) Bool (and flushes@ (fp.isSubnormal a)))\n"
    "(define-fun flushed@ ((a Float@)) Float@\n"
    "  (ite (at_risk@ a) (ite (fp.isNegative a) (fp.neg zero@) zero@) a))\n"
    "(define-fun operand@ ((a Float@)) Float@ (ite flushes_operands (flushed@ a) a))\n"
    "(define-fun signed@ ((negative Bool) (a Float@)) Float@ (ite negative (fp.neg a) a))\n"
    "(define-fun minimum@ ((a Float@) (b Float@) (keeps_nan Bool) (prefers_plus Bool)) Float@\n"
    "  (ite (fp.isNaN a) (ite keeps_nan a b) (ite (fp.isNaN b) (ite keeps_nan b a)\n"
    "    (ite (fp.eq a b) (ite (xor prefers_plus (fp.isNegative a)) a b) (ite (fp.lt a b) a "
    "b)))))\n"
    "(define-fun maximum@ ((a Float@) (b Float@) (keeps_nan Bool) (prefers_minus Bool)) Float@\n"
    "  (fp.neg (minimum@ (fp.neg a) (fp.neg b) keeps_nan prefers_minus)))\n";

static unsigned exponent_bits(unsigned width)
{
    return width == 16 ? 5 : width == 32 ? 8 : 11;
}

static const char *to_float(const ph_query *query, unsigned width, const char *suffix)
{
    return ph_format(query, "(_ to_fp%s %u %u)", suffix, exponent_bits(width),
                     width - exponent_bits(width));
}

const char *ph_float(const ph_query *query, uint64_t bits, unsigned width)
{
    return ph_format(query, "(%s %s)", to_float(query, width, ""),
                     ph_bit_vector(query, bits, width));
}

static void emit_for_width(ph_query *query, const char *text, unsigned width)
{
    for (const char *mark; (mark = strchr(text, '@')); text = mark + 1)
        PH_EMIT(query, "%.*s%u", (int)(mark - text), text, width);
    PH_EMIT(query, "%s", text);
}

void ph_begin_floats(ph_query *query, unsigned width)
{
    ph_flags needs = query->rule->needs;
    emit_for_width(query,
                   needs & PH_NEAREST ? "(define-fun toward_zero@ () Bool false)"
                                      : "(declare-const toward_zero@ Bool)",
                   width);
    emit_for_width(query,
                   needs & PH_NOFLUSH ? "(define-fun flushes@ () Bool false)"
                                      : "(declare-const flushes@ Bool)",
                   width);
    emit_for_width(query, "(define-fun rounding@ () RoundingMode (ite toward_zero@ RTZ RNE))\n",
                   width);
    PH_EMIT(query, "(define-fun zero%u () Float%u %s)(define-fun one%u () Float%u %s)\n", width,
            width, ph_float(query, 0, width), width, width,
            ph_float(query, ph_float_to_bits(1, width), width));
    emit_for_width(query, functions, width);
    emit_for_width(query, query->floats == PH_AS_SIGNS ? arithmetic_of_signs : exact_arithmetic,
                   width);
    query->is_approximate |= query->floats == PH_AS_SIGNS;
}

static ph_meaning to_integer(const ph_query *query, unsigned from, unsigned to, bool is_signed)
{
    /* Where the limit is too great for the format it becomes infinite, which is as good. */
    double limit = 2 * (double)((uint64_t)1 << (to - 1)) / (is_signed ? 2 : 1);
    const char *top = ph_float(query, ph_float_to_bits(limit, from), from);
    const char *bottom = is_signed ? ph_format(query, "(fp.neg %s)", top) : "zero$w";
    return (ph_meaning){
        .value = ph_format(query, "((_ fp.to_%cbv %u) RTZ $a)", is_signed ? 's' : 'u', to),
        .fails = ph_format(query,
                           "(let ((x (fp.roundToIntegral RTZ $a))) "
                           "(or (fp.isInfinite x) (not (and (fp.leq %s x) (fp.lt x %s)))))",
                           bottom, top)};
}

/* A bit is added first, since cvc5 mistakes the sign of an integer that has only one. */
static ph_meaning from_integer(const ph_query *query, unsigned to, bool is_signed)
{
    return (ph_meaning){.value = ph_format(query, "(%s rounding%u ((_ %s_extend 1) $a))",
                                           to_float(query, to, is_signed ? "" : "_unsigned"), to,
                                           is_signed ? "sign" : "zero")};
}

static ph_meaning of_fact(ph_query *query, unsigned node, unsigned width)
{
    if (query->nodes[node].code == PH_FACT_NORMAL)
        return (ph_meaning){.value = "(fp.isNormal $a)"};
    unsigned fraction = width - exponent_bits(width) - 1;
    PH_EMIT(query, "(declare-const bits%u (_ BitVec %u))\n", node, width);
    return (ph_meaning){
        .value = ph_format(query, "(and (fp.isNormal $a) (= ((_ extract %u 0) bits%u) %s))",
                           fraction - 1, node, ph_bit_vector(query, 0, fraction)),
        .axiom = ph_format(query, "(= $a (%s bits%u))", to_float(query, width, ""), node)};
}

/* Such as `sin`, which the solvers do not know. */
static ph_meaning unknown_meaning(ph_query *query, unsigned node)
{
    return (ph_meaning){.value = ph_uninterpreted(query, node,
                                                  ph_node_operator_name(&query->nodes[node]),
                                                  query->sorts[node])};
}

ph_meaning ph_float_meaning(ph_query *query, unsigned node)
{
    unsigned from = ph_operand_sort(query, node, 0).width, to = query->sorts[node].width;
    if (query->nodes[node].kind == PH_NODE_FACT)
        return of_fact(query, node, from);
    ph_op op = query->nodes[node].code;
    ph_meaning meaning = meanings[op];
    switch (op) {
    case PH_OP_FCONVERT:
        meaning.value = ph_format(query, "(%s rounding%u $a)", to_float(query, to, ""), to);
        break;
    case PH_OP_FTOU:
    case PH_OP_FTOS: return to_integer(query, from, to, op == PH_OP_FTOS);
    case PH_OP_UTOF:
    case PH_OP_STOF: return from_integer(query, to, op == PH_OP_STOF);
    case PH_OP_FADD:
    case PH_OP_FSUB:
    case PH_OP_FMUL:
        if (query->floats == PH_AS_SIGNS)
            meaning.axiom = op == PH_OP_FADD   ? "(= $r (add$w $b $a))"
                            : op == PH_OP_FSUB ? "(= $r (add$w (fp.neg $b) $a))"
                                               : "(= $r (multiply$w $b $a))";
        break;
    default: break;
    }
    return meaning.value ? meaning : unknown_meaning(query, node);
}
