/* One expression on its way through the core's rules: lifted, folded, and lowered again. */
#ifndef PH_TARGETS_P4_REWRITE_ALGEBRA_H
#define PH_TARGETS_P4_REWRITE_ALGEBRA_H

#include "targets/p4/rewrite/rewriter.h"

/* A part of the expression, and the value that stands for it. */
typedef struct {
    p4_node *node;
    ph_value *value;
    /* How many parts with effects have been evaluated when it starts, and when it ends. */
    uint32_t effects_before, effects_after;
    /* The rules do not see inside it. */
    bool is_leaf;
} p4_lifted;

typedef struct p4_algebra {
    p4_rewriter *rewriter;
    ph_module *module;
    ph_function *function;
    ph_block *block;
    /* A copy of the selection's, in which a rule can be put aside for one expression. */
    bool *enabled;

    /* The expression at hand, and its parts in the order in which their evaluation ends. */
    p4_node *root;
    PH_VECTOR(p4_lifted) parts;
    uint32_t effects;
} p4_algebra;

p4_algebra *p4_start_algebra(p4_rewriter *rewriter);

/* Whether the core has an operator with the meaning of the node's. */
bool p4_is_liftable(const p4_rewriter *rewriter, const p4_node *node);
/* Lifts the top of `root`, whose own value is not among the parts. */
ph_value *p4_lift(p4_algebra *algebra);

/* An expression of the root's type, or null if there is none that has the root's effects. */
p4_node *p4_lower(p4_algebra *algebra, const ph_value *value);
/* Whether p4_lower() can write the operator. */
bool p4_can_lower(ph_op op);

#endif
