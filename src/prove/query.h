/* One rule, with one choice of types, on its way to SMT-LIB.
 *
 * The script names what it knows of node N: vN is its value, fN says that it fails or is undefined
 * behaviour, uN that its result is undefined, and pN that it is poison. Nothing that a rule file
 * spells reaches the script. */
#ifndef PH_PROVE_QUERY_H
#define PH_PROVE_QUERY_H

#include "base/arena.h"
#include "base/text.h"
#include "rules/rule_set.h"

/* How integers are modelled. The last two stand for every width at once, and leave some operators
 * uninterpreted: they can prove a rule, but not refute it. */
typedef enum {
    PH_AS_BIT_VECTORS,
    PH_AS_UNBOUNDED,
    PH_AS_RING,     /* any integer that is congruent to the value */
    PH_AS_RESIDUES, /* an integer from 0 to one less than an unknown modulus */
} ph_integer_model;

typedef enum {
    PH_AS_IEEE,
    PH_AS_SIGNS, /* the same, but the magnitudes of sums, products and quotients are unknown */
    PH_AS_REALS,
} ph_float_model;

/* With PH_KIND_OTHER, the values are only moved, and so may be of any type. */
typedef struct {
    uint8_t kind, width;
} ph_sort;

typedef struct {
    ph_arena *arena;
    const ph_rule *rule;
    const ph_rule_node *nodes;
    /* PH_DOMAIN_WRAP stands for `float` and `any` too. */
    enum ph_domain domain;
    ph_integer_model integers;
    ph_float_model floats;
    ph_sort sorts[PH_MAX_RULE_NODES];
    /* Names of the pattern that are given these bits, rather than left open. */
    uint64_t pinned, pins[PH_MAX_RULE_NODES];
    /* What a fact says of every entry of a mask is assumed of each, and not just of two. */
    bool spells_out_masks;

    ph_text script;
    /* Something was left uninterpreted, so a model need not be a counterexample. */
    bool is_approximate;
    /* The operator or fact that has no meaning here, if encoding failed. */
    const char *obstacle;
} ph_query;

/* What an operator or a fact means, as terms; all but `value` may be null. $a to $d stand for the
 * operands, $r for the value, and $k and $l for choices that a device has. */
typedef struct {
    const char *value;
    const char *undefined, *fails, *poison;
    /* A fact about what is uninterpreted. */
    const char *axiom;
} ph_meaning;

/* Defines every node, and asserts that the guard and the constant expressions hold. */
bool ph_encode_nodes(ph_query *query);
/* Then asserts that the two sides differ. */
void ph_assert_difference(ph_query *query);
/* Or, for a rule that may round differently, that they differ where rounding plays no part. */
void ph_assert_special_difference(ph_query *query);

/* The nodes that the pattern, the result or the guard uses. */
uint64_t ph_live_nodes(const ph_query *query);
/* Whether the rule has one from this stretch of the table. */
bool ph_uses_operators(const ph_query *query, ph_op first, ph_op last);
bool ph_uses_fact(const ph_query *query, unsigned fact);

/* The text belongs to the query's arena. */
const char *ph_format(const ph_query *query, const char *format, ...) PH_PRINTF(2);
#define PH_EMIT(query, ...) ph_append((query)->arena->context, &(query)->script, __VA_ARGS__)

const char *ph_sort_name(const ph_query *query, ph_sort sort);
/* Declares a function of the node's operands about which nothing is known, and applies it. */
const char *ph_uninterpreted(ph_query *query, unsigned node, const char *name, ph_sort result);
const char *ph_node_operator_name(const ph_rule_node *node);

static inline bool ph_is_fact(const ph_rule_node *node, unsigned fact)
{
    return node->kind == PH_NODE_FACT && node->code == fact;
}

static inline bool ph_has_operator(const ph_rule_node *node)
{
    return node->kind == PH_NODE_INSTRUCTION || node->kind == PH_NODE_OPERATION;
}

static inline ph_sort ph_operand_sort(const ph_query *query, unsigned node, unsigned n)
{
    return query->sorts[query->nodes[node].operands[n]];
}

#endif
