/* What the parts of the middle end share.
 *
 * The tree is rewritten once, from the leaves up, and what replaces a node is rewritten in turn.
 * A rewrite never changes the node that it is given: it returns another, which may be a part of it
 * or be made of parts of it, or null. */
#ifndef PH_TARGETS_P4_REWRITE_REWRITER_H
#define PH_TARGETS_P4_REWRITE_REWRITER_H

#include "targets/p4/check/check.h"
#include "targets/p4/check/value.h"
#include "targets/p4/rewrite/rewrite.h"

typedef enum {
#define P4_PASS(id, ...) P4_PASS_##id,
#include "targets/p4/rewrite/passes.def"
#undef P4_PASS
    P4_PASS_COUNT
} p4_pass;

/* What the place of an expression forbids. */
typedef struct {
    /* It is written to or starts a statement, so it must remain an l-value. */
    bool is_written;
    /* It is in a place, such as a divisor or an index, where a value that is locally known may be
     * an error that any other is not. */
    bool stays_unknown;
} p4_place;

typedef struct {
    p4_program *program;
    const ph_selection *selection;
    bool is_on[P4_PASS_COUNT];
    bool is_flat;
    /* Inside @disable_optimization. */
    bool only_folds;
    p4_rewrite_log log;
    /* Made when the first expression is lifted. */
    struct p4_algebra *algebra;
} p4_rewriter;

typedef p4_node *p4_expression_rewrite(p4_rewriter *rewriter, p4_node *node);

/* rewrite.c */

/* Asked just before a rewrite is made: whether its pass is on, and has fuel. */
bool p4_permit(p4_rewriter *rewriter, p4_pass pass, const p4_node *node);
void p4_log(p4_rewriter *rewriter, const char *name, const p4_node *node);
/* Says why a pass that is on leaves something alone. */
void p4_missed(p4_rewriter *rewriter, p4_pass pass, const p4_node *node, const char *reason);

/* origins.c */

/* Sets the flags that say what may be edited, and counts the uses of tables and instances. */
void p4_find_origins(p4_program *program);
/* Whether these can go without taking anything from the control plane's interface. If so, their
 * uses no longer count. They are the parts of `whole` but for `kept`, which may be null. */
bool p4_release_uses(p4_program *program, const p4_node *whole, const p4_node *kept);

static inline bool p4_is_editable(const p4_node *node)
{
    return node->flags & P4_IS_EDITABLE;
}

static inline bool p4_is_pure(const p4_node *node)
{
    return !(node->flags & P4_HAS_EFFECT);
}

/* What is inside the parentheses that the user wrote. */
static inline p4_node *p4_opened(const p4_node *node)
{
    while (node->kind == P4_NODE_PARENS && p4_is_editable(node))
        node = node->operand;
    return (p4_node *)node;
}

/* The same, if that is an editable node of the kind; else null. */
static inline p4_node *p4_opened_as(const p4_node *node, p4_node_kind kind)
{
    p4_node *inner = p4_opened(node);
    return inner->kind == kind && p4_is_editable(inner) ? inner : NULL;
}

/* build.c: each new node has the position of `origin`. */

void p4_set_child(p4_program *program, p4_node *parent, p4_node **slot, p4_node *child);
p4_node *p4_new_node(p4_rewriter *rewriter, const p4_node *origin, p4_node_kind kind,
                     const p4_type *type);
p4_node *p4_new_list(p4_rewriter *rewriter, const p4_node *origin, p4_node_kind kind,
                     p4_node *const *items, uint32_t count);
/* A number in the base of the first literal of `origin`, a boolean or a string. */
p4_node *p4_new_literal(p4_rewriter *rewriter, const p4_node *origin, const p4_type *type,
                        const p4_value *value);
/* The same, or an enumerator, or a literal that is cast to a named type. Of aggregates, only a
 * struct of a few such fields is written out; any other gives null. */
p4_node *p4_new_constant(p4_rewriter *rewriter, const p4_node *origin, const p4_type *type,
                         const p4_value *value);
p4_node *p4_new_enumerator(p4_rewriter *rewriter, const p4_node *origin, const p4_node *enumerator);
/* A literal with no width, which is cast implicitly to the type. */
p4_node *p4_new_unsized(p4_rewriter *rewriter, const p4_node *origin, const p4_type *type,
                        const p4_value *value);
p4_node *p4_new_int(p4_rewriter *rewriter, const p4_node *origin, uint32_t number);
p4_node *p4_new_zero(p4_rewriter *rewriter, const p4_node *origin, const p4_type *type);
/* These four give operands that rely on an implicit cast an explicit one where they need it. */
p4_node *p4_new_unary(p4_rewriter *rewriter, const p4_node *origin, p4_token_kind op,
                      p4_node *operand);
p4_node *p4_new_binary(p4_rewriter *rewriter, const p4_node *origin, p4_token_kind op,
                       p4_node *left, p4_node *right);
p4_node *p4_new_cast(p4_rewriter *rewriter, const p4_node *origin, const p4_type *type,
                     p4_node *value);
p4_node *p4_new_slice(p4_rewriter *rewriter, const p4_node *origin, p4_node *operand, uint32_t high,
                      uint32_t low);
/* The same value, written so that it has its type wherever it is. Null if it cannot be. */
p4_node *p4_with_own_type(p4_rewriter *rewriter, p4_node *node);

/* summary.c */

/* Brings an expression's flags, hash and cost into line with its parts. */
void p4_summarize(const p4_rewriter *rewriter, p4_node *node);
/* The value of a literal that the user wrote, perhaps negated or cast implicitly; else null. */
const p4_value *p4_literal_value(const p4_rewriter *rewriter, p4_node *node);
/* Whether two expressions are written alike, with the same macros. */
bool p4_is_twin(const p4_rewriter *rewriter, const p4_node *a, const p4_node *b);

/* expressions.c */

/* Rewrites an expression, a type or a list of them. */
void p4_rewrite_part(p4_rewriter *rewriter, p4_node *parent, p4_node **slot, p4_place place);
/* Rewrites its parts, but not the expression itself. */
void p4_rewrite_parts(p4_rewriter *rewriter, p4_node *node, p4_place place);
/* The place of the right operand of an operator or a compound assignment. */
p4_place p4_place_of_right(const p4_node *node);
/* Without parentheses that neither the grammar nor a reader would miss. */
p4_node *p4_without_idle_parens(p4_node *node);
/* Whether the place can take the replacement. */
bool p4_fits_place(const p4_node *node, const p4_node *replacement, p4_place place);

/* simplifications.c, slices.c and forms.c: one for each pass of that name. */

p4_expression_rewrite p4_constant_folding, p4_inline_constants, p4_useless_casts, p4_unary_plus,
    p4_short_circuit, p4_shift_to_zero, p4_empty_concat, p4_pick_element;
p4_expression_rewrite p4_slice_whole, p4_slice_slice, p4_slice_cast, p4_slice_shift,
    p4_slice_concat, p4_slice_bounds, p4_split_slices, p4_cast_to_slice;
p4_expression_rewrite p4_sub_const_to_add, p4_const_to_right, p4_hoist_complement,
    p4_sized_literals, p4_swap_negated_if;

/* The bits of a slice whose bounds are literals. */
bool p4_slice_range(const p4_rewriter *rewriter, const p4_node *slice, uint32_t *high,
                    uint32_t *low);

/* algebra.c */

/* Applies the shared rules, if that makes the expression cheaper. */
p4_node *p4_apply_rules(p4_rewriter *rewriter, p4_node *node, p4_place place);

/* statements.c */

/* Rewrites a declaration, a statement or a list of them. */
void p4_rewrite_code(p4_rewriter *rewriter, p4_node *parent, p4_node **slot);
/* Any but @likely and @unlikely, which mean nothing once the branch is gone. */
bool p4_has_lasting_annotation(const p4_node *block);
bool p4_is_nothing(const p4_rewriter *rewriter, const p4_node *statement);
/* The value of an expression that may be relied on, or null. */
const p4_value *p4_known_value(const p4_rewriter *rewriter, p4_node *node);

/* branches.c: each returns what replaces the statement, or null. */

p4_node *p4_rewrite_if(p4_rewriter *rewriter, p4_node *node);
p4_node *p4_rewrite_switch(p4_rewriter *rewriter, p4_node *node);

/* keysets.c */

void p4_rewrite_select(p4_rewriter *rewriter, p4_node *transition);
void p4_rewrite_table(p4_rewriter *rewriter, p4_node *table);

/* parser_ifs.c */

void p4_remove_parser_ifs(p4_rewriter *rewriter, p4_node *parser);

#endif
