/* Floats as real numbers, for rules that may change how a result is rounded. */
#include "ir/float_bits.h"
#include "prove/meanings.h"
#include "rules/facts.h"

#include <float.h>
#include <math.h>

#define MINIMUM(a, b) "(ite (< " a " " b ") " a " " b ")"
#define MAXIMUM(a, b) "(ite (< " a " " b ") " b " " a ")"

static const ph_meaning meanings[PH_OP_COUNT] = {
    [PH_OP_FADD] = {.value = "(+ $a $b)"},
    [PH_OP_FSUB] = {.value = "(- $a $b)"},
    [PH_OP_FMUL] = {.value = "(* $a $b)"},
    [PH_OP_FSCALE] = {.value = "(* $a $b)"},
    [PH_OP_FDIV] = {.value = "(/ $a $b)", .fails = "(= $b 0.0)"},
    [PH_OP_FNEG] = {.value = "(- $a)"},
    [PH_OP_FABS] = {.value = "(ite (< $a 0.0) (- $a) $a)"},
    [PH_OP_FOEQ] = {.value = "(= $a $b)"},
    [PH_OP_FUEQ] = {.value = "(= $a $b)"},
    [PH_OP_FONE] = {.value = "(distinct $a $b)"},
    [PH_OP_FUNE] = {.value = "(distinct $a $b)"},
    [PH_OP_FOLT] = {.value = "(< $a $b)"},
    [PH_OP_FULT] = {.value = "(< $a $b)"},
    [PH_OP_FOLE] = {.value = "(<= $a $b)"},
    [PH_OP_FULE] = {.value = "(<= $a $b)"},
    [PH_OP_FMIN] = {.value = MINIMUM("$a", "$b")},
    [PH_OP_FMAX] = {.value = MAXIMUM("$a", "$b")},
    [PH_OP_FCLAMP] = {.value = MINIMUM(MAXIMUM("$a", "$b"), "$c"), .undefined = "(> $b $c)"},
    [PH_OP_MIX] = {.value = "(+ (* $a (- 1.0 $c)) (* $b $c))"},
    [PH_OP_FMA] = {.value = "(+ (* $a $b) $c)"},
    [PH_OP_FUSED_FMA] = {.value = "(+ (* $a $b) $c)"},
};

const char *ph_real(const ph_query *query, uint64_t bits, unsigned width)
{
    double number = ph_float_from_bits(bits, width);
    if (!isfinite(number))
        return NULL;
    /* This many places hold any double exactly. */
    const char *digits = ph_format(query, "%.*f", DBL_MANT_DIG - DBL_MIN_EXP, fabs(number));
    int length = (int)strlen(digits);
    while (digits[length - 1] == '0' && digits[length - 2] != '.')
        length--;
    return ph_format(query, "(%s 0.0 %.*s)", number < 0 ? "-" : "+", length, digits);
}

/* Without `reassoc`, an instruction's result is rounded in an unknown way, and only what the other
 * two permissions name may be done. */
static const char *with_rounding(ph_query *query, ph_op op, const char *exact)
{
    static const char declaration[] = "(declare-fun rounded (Real) Real)\n";
    if (!query->script.count || !strstr(query->script.items, declaration))
        PH_EMIT(query, "%s", declaration);
    query->is_approximate = true;
    if (op == PH_OP_FNEG || op == PH_OP_FABS)
        return exact;
    if (op == PH_OP_FDIV && !(query->rule->needs & PH_ARCP))
        return NULL;
    if (op == PH_OP_FMA && query->rule->needs & PH_CONTRACT)
        return "(rounded (+ (rounded (* $a $b)) $c))";
    return op >= PH_OP_FADD && op <= PH_OP_FDIV ? ph_format(query, "(rounded %s)", exact) : NULL;
}

ph_meaning ph_real_meaning(ph_query *query, unsigned node)
{
    const ph_rule_node *self = &query->nodes[node];
    if (ph_is_fact(self, PH_FACT_NORMAL))
        return (ph_meaning){.value = "(distinct $a 0.0)"};
    ph_meaning meaning = self->kind == PH_NODE_FACT ? (ph_meaning){0} : meanings[self->code];
    if (self->kind == PH_NODE_INSTRUCTION && meaning.value && !(query->rule->needs & PH_REASSOC))
        meaning.value = with_rounding(query, self->code, meaning.value);
    if (!meaning.value)
        meaning.value =
            ph_uninterpreted(query, node, ph_node_operator_name(self), query->sorts[node]);
    return meaning;
}
