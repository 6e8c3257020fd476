/* Integers as the solver's own: unbounded ones, and two models of every width at once. */
#include "prove/meanings.h"
#include "rules/facts.h"

#include <inttypes.h>

#define BY_ZERO "(= $b 0)"
#define BY_ZERO_OR_OVERFLOW "(or (= $b 0) (and (= $a half) (= $b (- modulus 1))))"
#define ANY_NEGATIVE "(or (>= $a half) (>= $b half))"
#define OVERSIZED "(>= $b width)"
#define ABOUT_POWER "(=> (< $b width) (<= 1 (power $b) half))"
#define SATURATED(exact)                                                                           \
    "(ite (>= " exact " half) (- half 1) (ite (< " exact " (- half)) half (reduced " exact ")))"

static const ph_meaning unbounded[PH_OP_COUNT] = {
    [PH_OP_ADD] = {.value = "(+ $a $b)"},
    [PH_OP_SUB] = {.value = "(- $a $b)"},
    [PH_OP_MUL] = {.value = "(* $a $b)"},
    [PH_OP_NEG] = {.value = "(- $a)"},
    [PH_OP_SDIV] = {.value = "(truncated $a $b)", .fails = BY_ZERO},
    [PH_OP_SREM] = {.value = "(remainder $a $b)", .fails = BY_ZERO},
    [PH_OP_SMOD] = {.value = "(floored_remainder $a $b)", .fails = BY_ZERO},
    [PH_OP_FLOOR_DIV] = {.value = "(ite (> $b 0) (div $a $b) (div (- $a) (- $b)))",
                         .fails = BY_ZERO},
    [PH_OP_EQ] = {.value = "(= $a $b)"},
    [PH_OP_NE] = {.value = "(distinct $a $b)"},
    [PH_OP_SLT] = {.value = "(< $a $b)"},
    [PH_OP_SLE] = {.value = "(<= $a $b)"},
    [PH_OP_SMIN] = {.value = "(ite (< $a $b) $a $b)"},
    [PH_OP_SMAX] = {.value = "(ite (< $a $b) $b $a)"},
    [PH_OP_SCLAMP] = {.value = "(ite (< $a $b) $b (ite (< $c $a) $c $a))",
                      .undefined = "(< $c $b)"},
    [PH_OP_ABS] = {.value = "(abs $a)"},
    [PH_OP_SIGN] = {.value = "(ite (< $a 0) (- 1) (ite (= $a 0) 0 1))"},
};

/* Reducing by a modulus commutes with these, so what holds before it holds after. */
static const ph_meaning ring[PH_OP_COUNT] = {
    [PH_OP_ADD] = {.value = "(+ $a $b)"},
    [PH_OP_SUB] = {.value = "(- $a $b)"},
    [PH_OP_MUL] = {.value = "(* $a $b)"},
    [PH_OP_NEG] = {.value = "(- $a)"},
    [PH_OP_NOT] = {.value = "(- (- 1) $a)"},
    [PH_OP_SHL] = {.value = "(* $a (power $b))", .undefined = "(not (is_below $b width))"},
    [PH_OP_ULT] = {.value = "(is_below $a $b)"},
};

static const ph_meaning residues[PH_OP_COUNT] = {
    [PH_OP_ADD] = {.value = "(reduced (+ $a $b))"},
    [PH_OP_SUB] = {.value = "(reduced (- $a $b))"},
    [PH_OP_MUL] = {.value = "(wrapped (* $a $b))"},
    [PH_OP_NEG] = {.value = "(reduced (- $a))"},
    [PH_OP_UDIV] = {.value = "(ite (= $b 0) 0 (div $a $b))", .fails = BY_ZERO},
    [PH_OP_UREM] = {.value = "(ite (= $b 0) 0 (mod $a $b))", .fails = BY_ZERO},
    [PH_OP_SDIV] = {.value = "(ite (= $b 0) 0 (reduced (quotient (signed $a) (signed $b))))",
                    .axiom =
                        "(is_quotient (quotient (signed $a) (signed $b)) (signed $a) (signed $b))",
                    .fails = BY_ZERO_OR_OVERFLOW},
    [PH_OP_SREM] = {.value = "(ite (= $b 0) 0 (reduced (remainder (signed $a) (signed $b))))",
                    .fails = BY_ZERO_OR_OVERFLOW,
                    .poison = ANY_NEGATIVE},
    [PH_OP_SMOD] = {.value =
                        "(ite (= $b 0) 0 (reduced (floored_remainder (signed $a) (signed $b))))",
                    .fails = BY_ZERO_OR_OVERFLOW,
                    .poison = ANY_NEGATIVE},
    [PH_OP_NOT] = {.value = "(- modulus 1 $a)"},
    [PH_OP_SHL] = {.value = "(ite (< $b width) (wrapped (* $a (power $b))) 0)",
                   .undefined = OVERSIZED,
                   .axiom = ABOUT_POWER},
    [PH_OP_LSHR] = {.value = "(ite (< $b width) (div $a (power $b)) 0)",
                    .undefined = OVERSIZED,
                    .axiom = ABOUT_POWER},
    [PH_OP_ASHR] = {.value = "(ite (< $b width) (reduced (div (signed $a) (power $b))) 0)",
                    .undefined = OVERSIZED,
                    .axiom = ABOUT_POWER},
    [PH_OP_EQ] = {.value = "(= $a $b)"},
    [PH_OP_NE] = {.value = "(distinct $a $b)"},
    [PH_OP_ULT] = {.value = "(< $a $b)"},
    [PH_OP_ULE] = {.value = "(<= $a $b)"},
    [PH_OP_SLT] = {.value = "(< (signed $a) (signed $b))"},
    [PH_OP_SLE] = {.value = "(<= (signed $a) (signed $b))"},
    [PH_OP_UMIN] = {.value = "(ite (< $a $b) $a $b)"},
    [PH_OP_UMAX] = {.value = "(ite (< $a $b) $b $a)"},
    [PH_OP_SMIN] = {.value = "(ite (< (signed $a) (signed $b)) $a $b)"},
    [PH_OP_SMAX] = {.value = "(ite (< (signed $a) (signed $b)) $b $a)"},
    [PH_OP_UCLAMP] = {.value = "(ite (< $a $b) $b (ite (< $c $a) $c $a))",
                      .undefined = "(< $c $b)"},
    [PH_OP_SCLAMP] = {.value = "(ite (< (signed $a) (signed $b)) $b "
                               "(ite (< (signed $c) (signed $a)) $c $a))",
                      .undefined = "(< (signed $c) (signed $b))"},
    [PH_OP_ABS] = {.value = "(abs (signed $a))"},
    [PH_OP_SIGN] = {.value = "(ite (>= $a half) (- modulus 1) (ite (= $a 0) 0 1))"},
    [PH_OP_UADD_SAT] = {.value = "(ite (< (+ $a $b) modulus) (+ $a $b) (- modulus 1))"},
    [PH_OP_USUB_SAT] = {.value = "(ite (< $a $b) 0 (- $a $b))"},
    [PH_OP_SADD_SAT] = {.value = SATURATED("(+ (signed $a) (signed $b))")},
    [PH_OP_SSUB_SAT] = {.value = SATURATED("(- (signed $a) (signed $b))")},
};

static const char *const overflows[PH_OP_COUNT] = {
    [PH_OP_ADD] = "(>= (+ $a $b) modulus)",
    [PH_OP_SUB] = "(< $a $b)",
    [PH_OP_MUL] = "(>= (* $a $b) modulus)",
    [PH_OP_NEG] = "(distinct $a 0)",
};

static const char divisions[] =
    "(define-fun truncated ((a Int) (b Int)) Int (ite (>= a 0) (div a b) (- (div (- a) b))))\n"
    "(define-fun remainder ((a Int) (b Int)) Int (ite (>= a 0) (mod a b) (- (mod (- a) b))))\n"
    "(define-fun floored_remainder ((a Int) (b Int)) Int\n"
    "  (ite (or (> b 0) (= (mod a b) 0)) (mod a b) (+ (mod a b) b)))\n";

/* The modulus is any even number, and `power` any function with a few properties of 2^n. */
static const char moduli[] =
    "(declare-const half Int)(declare-const width Int)(define-fun modulus () Int (* 2 half))\n"
    "(assert (and (<= 1 width half) (= (power 0) 1) (= (power (- width 1)) half)))\n"
    "(declare-fun quotient (Int Int) Int)\n"
    "(define-fun is_quotient ((q Int) (a Int) (b Int)) Bool (ite (<= b 0) (= q (truncated a b))\n"
    "  (ite (>= a 0) (and (<= 0 q a) (<= (* q b) a) (< a (+ (* q b) b)))\n"
    "                (and (<= a q 0) (>= (* q b) a) (> a (- (* q b) b))))))\n"
    "(declare-fun overflowed (Int) Int)\n"
    "(define-fun wrapped ((a Int)) Int (ite (< a modulus) a (overflowed a)))\n"
    "(define-fun signed ((a Int)) Int (ite (< a half) a (- a modulus)))\n"
    "(define-fun reduced ((a Int)) Int\n"
    "  (ite (< a 0) (+ a modulus) (ite (< a modulus) a (- a modulus))))\n";

void ph_begin_integers(ph_query *query)
{
    query->is_approximate |= query->integers != PH_AS_UNBOUNDED;
    PH_EMIT(query, "%s(declare-fun power (Int) Int)\n", divisions);
    if (query->integers == PH_AS_RING)
        PH_EMIT(query, "(declare-fun is_below (Int Int) Bool)(declare-const width Int)\n");
    else if (query->integers == PH_AS_RESIDUES)
        PH_EMIT(query, "%s", moduli);
}

/* A residue is always in range, which here says that the literal fits the width. */
ph_meaning ph_integer_literal(const ph_query *query, const ph_rule_node *literal)
{
    if (literal->code != PH_LITERAL_NEGATIVE)
        return (ph_meaning){.value = ph_format(query, "%" PRIu64, literal->literal)};
    if (query->integers != PH_AS_RESIDUES)
        return (ph_meaning){.value = ph_format(query, "(- %" PRIu64 ")", -literal->literal)};
    return (ph_meaning){.value = ph_format(query, "(- modulus %" PRIu64 ")", -literal->literal),
                        .axiom = "(>= $r half)"};
}

/* The operator may then be undefined or fail anywhere, but alike for like operands. */
static ph_meaning unknown_meaning(ph_query *query, unsigned node)
{
    const ph_rule_node *self = &query->nodes[node];
    const char *name = ph_node_operator_name(self);
    ph_meaning meaning = {.value = ph_uninterpreted(query, node, name, query->sorts[node])};
    if (self->kind != PH_NODE_INSTRUCTION)
        return meaning;
    ph_meaning exact = ph_bit_vector_meaning(query, node);
    const ph_sort truth = {PH_KIND_BOOL, 1};
    if (exact.undefined)
        meaning.undefined = ph_uninterpreted(query, node, ph_format(query, "u_%s", name), truth);
    if (exact.fails)
        meaning.fails = ph_uninterpreted(query, node, ph_format(query, "f_%s", name), truth);
    if (exact.poison)
        meaning.poison = ph_uninterpreted(query, node, ph_format(query, "p_%s", name), truth);
    return meaning;
}

static ph_meaning of_fact(ph_query *query, unsigned node)
{
    ph_fact_id fact = query->nodes[node].code;
    if (fact == PH_FACT_WIDTH)
        return (ph_meaning){.value = "width"};
    /* What is known of a value is not a function of that value. */
    bool is_open = fact == PH_FACT_ZEROS || fact == PH_FACT_ONES;
    ph_meaning meaning = is_open ? (ph_meaning){.value = "$r"} : unknown_meaning(query, node);
    if (query->integers == PH_AS_RING)
        return meaning;
    if (fact == PH_FACT_ZEROS)
        meaning.axiom = "(< (+ $a $r) modulus)";
    else if (fact == PH_FACT_ONES)
        meaning.axiom = "(<= $r $a)";
    else if (fact == PH_FACT_POW2)
        meaning.axiom = "(=> $r (<= 1 $a half))";
    else if (fact == PH_FACT_LOG2)
        meaning.axiom =
            ph_format(query, "(and (< $r width) (=> %s (= (power $r) $a)))",
                      ph_uninterpreted(query, node, "pow2", (ph_sort){PH_KIND_BOOL, 1}));
    return meaning;
}

ph_meaning ph_integer_meaning(ph_query *query, unsigned node)
{
    const ph_rule_node *self = &query->nodes[node];
    if (query->integers == PH_AS_UNBOUNDED)
        return self->kind == PH_NODE_FACT ? (ph_meaning){0} : unbounded[self->code];
    if (self->kind == PH_NODE_FACT)
        return of_fact(query, node);
    ph_meaning meaning = (query->integers == PH_AS_RING ? ring : residues)[self->code];
    if (query->domain == PH_DOMAIN_TRAP && overflows[self->code])
        meaning.fails = overflows[self->code];
    return meaning.value ? meaning : unknown_meaning(query, node);
}
