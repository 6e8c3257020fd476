/* The syntax tree. The parser resolves names in it, the checker adds types, and the middle end
 * replaces parts of it; each node keeps the tokens that it was read from. */
#ifndef PH_TARGETS_P4_SYNTAX_TREE_H
#define PH_TARGETS_P4_SYNTAX_TREE_H

#include "targets/p4/program.h"

/* Beside each kind are its parts; those in brackets may be null. `...` says that it has items. */
typedef enum {
    P4_NODE_LIST, /* ... */

    /* Expressions. */
    P4_NODE_LITERAL, /* `op` is NUMBER, QUOTED, TRUE or FALSE */
    P4_NODE_NAME,    /* `declaration` is null if there is none */
    P4_NODE_THIS,
    P4_NODE_DONT_CARE,    /* `_`, and `default` as a label */
    P4_NODE_DEFAULT,      /* the three dots */
    P4_NODE_INVALID,      /* {#} */
    P4_NODE_PARENS,       /* operand */
    P4_NODE_UNARY,        /* operand */
    P4_NODE_BINARY,       /* left, right; in a keyset, `op` may be MASK or RANGE */
    P4_NODE_CONDITIONAL,  /* condition, then, otherwise */
    P4_NODE_CAST,         /* type_ref, value */
    P4_NODE_CONVERSION,   /* operand: a cast that the checker implied, which has no text */
    P4_NODE_MEMBER,       /* operand, which may be a type */
    P4_NODE_INDEX,        /* operand, index */
    P4_NODE_SLICE,        /* operand, high, low */
    P4_NODE_SIZED_SLICE,  /* operand, offset, length */
    P4_NODE_CALL,         /* callee, [type_arguments], arguments */
    P4_NODE_CONSTRUCTION, /* type_ref, arguments */
    P4_NODE_SEQUENCE,     /* ... */
    P4_NODE_RECORD,       /* ...: named values, and perhaps the three dots */
    P4_NODE_NAMED_VALUE,  /* value */
    P4_NODE_KEYSET,       /* ...: a keyset in parentheses */

    /* Types. */
    P4_NODE_BASE_TYPE,  /* [width]; `op` is the keyword */
    P4_NODE_NAMED_TYPE, /* [type_arguments] */
    P4_NODE_BUILT_TYPE, /* type_arguments; `op` is TUPLE or LIST */
    P4_NODE_ARRAY_TYPE, /* type_ref, extent */

    /* Statements. */
    P4_NODE_BLOCK,    /* ... */
    P4_NODE_UNBRACED, /* operand: a block that has become part of the one around it */
    P4_NODE_EMPTY,
    P4_NODE_ASSIGNMENT,  /* left, right; `op` is ASSIGN or the operator */
    P4_NODE_CALL_ONLY,   /* operand */
    P4_NODE_IF,          /* condition, then, [otherwise] */
    P4_NODE_SWITCH,      /* subject, cases */
    P4_NODE_SWITCH_CASE, /* label, [body] */
    P4_NODE_FOR,         /* setup, test, update, body */
    P4_NODE_FOR_IN,      /* setup, collection, body */
    P4_NODE_RETURN,      /* [operand] */
    P4_NODE_JUMP,        /* `op` is EXIT, BREAK or CONTINUE */
    P4_NODE_TRANSITION,  /* operand: a state's name or a select */
    P4_NODE_SELECT,      /* subject, which is a list, and cases */
    P4_NODE_SELECT_CASE, /* label, target */
    P4_NODE_STATE_NAME,

    /* Parts of declarations. */
    P4_NODE_ANNOTATION,  /* [arguments]; `op` is the bracket that opens them, if any */
    P4_NODE_PROPERTY,    /* value, or members if `op` is KEY, ACTIONS or ENTRIES */
    P4_NODE_KEY_ELEMENT, /* left, and right, which is its match kind */
    P4_NODE_ACTION_REF,  /* callee, [arguments] */
    P4_NODE_ENTRY,       /* [priority], label, target */
    P4_NODE_ERRORS,      /* members */
    P4_NODE_MATCH_KINDS, /* members */

    /* Declarations of values. */
    P4_NODE_CONSTANT,   /* type_ref, [extent], value */
    P4_NODE_VARIABLE,   /* type_ref, [extent], [value] */
    P4_NODE_PARAMETER,  /* type_ref, [extent], [value]; `op` is the direction, if any */
    P4_NODE_FIELD,      /* type_ref, [extent] */
    P4_NODE_ENUMERATOR, /* [value] */
    P4_NODE_INSTANCE,   /* type_ref, arguments, [extent], [members] */
    P4_NODE_VALUE_SET,  /* type_ref, extent */
    P4_NODE_TABLE,      /* members */
    P4_NODE_STATE,      /* body, which may end with a transition */
    P4_NODE_ACTION,     /* parameters, body */
    P4_NODE_FUNCTION,   /* [type_ref], [type_parameters], parameters, [body]; methods too */

    /* Declarations of types. */
    P4_NODE_TYPE_PARAMETER,
    P4_NODE_TYPEDEF, /* type_ref, which may be a declaration; `op` is TYPEDEF or TYPE */
    P4_NODE_STRUCT,  /* [type_parameters], members; `op` is STRUCT, HEADER or HEADER_UNION */
    P4_NODE_ENUM,    /* [type_ref], members */
    P4_NODE_EXTERN,  /* [type_parameters], members */
    P4_NODE_PACKAGE, /* [type_parameters], parameters */
    /* [type_parameters], parameters, [constructor_parameters], [members], [body]. With no members
     * it is only a type. A parser's states are among its members, and it has no body. */
    P4_NODE_PARSER,
    P4_NODE_CONTROL,
} p4_node_kind;

enum p4_node_flag {
    /* From the parser. */
    P4_IS_ABSOLUTE = 1 << 0, /* a name with a dot before it */
    P4_IS_ABSTRACT = 1 << 1,
    P4_IS_CONST = 1 << 2, /* a property or an entry */
    P4_IS_OF_CONSTRUCTOR = 1 << 3,
    P4_IS_ACTION_DATA = 1 << 4, /* an action's parameter with no direction */

    /* From the checker. */
    P4_IS_KNOWN = 1 << 5,         /* at compile time, though perhaps only for each instance */
    P4_IS_LOCALLY_KNOWN = 1 << 6, /* at compile time, from what is in scope */
    P4_KNOWN_FLAGS = P4_IS_KNOWN | P4_IS_LOCALLY_KNOWN,
    P4_IS_WRITABLE = 1 << 7,
    P4_HAS_EFFECT = 1 << 8,
    P4_IS_EVALUATED = 1 << 9, /* so `constant` is final, even if it is null */

    /* From p4_find_origins(). */
    P4_HAS_SPAN = 1 << 10, /* some piece of the user's file is exactly this */
    /* Its own tokens are the user's, its parts have spans, no directive is in it or beside it, and
     * the types of its parts are the same in every configuration. */
    P4_IS_EDITABLE = 1 << 11,
    P4_TYPE_VARIES = 1 << 12,   /* with an #if */
    P4_VARIES = 1 << 13,        /* anything about it does, such as where a statement ends */
    P4_IS_OFF_LIMITS = 1 << 14, /* not even its parts may be edited */

    /* From the rewrites. */
    P4_IS_NEW = 1 << 15,    /* has no text of its own */
    P4_HAS_EDITS = 1 << 16, /* something in it has been replaced */
    P4_IS_SIMPLIFIED = 1 << 17,
    P4_IS_FOLDABLE = 1 << 18, /* its value is known, and may be written into the file */
};

enum { P4_PART_COUNT = 6 };

typedef struct p4_node p4_node;

struct p4_node {
    uint8_t kind;
    uint8_t op; /* a p4_token_kind, or 0 */
    /* The levels of nodes below it. */
    uint16_t height;
    /* A declaration: how many scopes are around it. */
    uint16_t scope;
    uint32_t flags;
    /* Its tokens, and the one that messages point to. An empty list ends before it starts. */
    uint32_t first, last, at;
    union {
        uint32_t count;   /* of items */
        uint32_t ordinal; /* a field's, parameter's or type parameter's place in its list */
        uint32_t uses;    /* of a table, an instance or a value set */
    };
    /* Parts come in the order of their text. */
    union {
        p4_node **items;
        p4_node *parts[P4_PART_COUNT];
        struct {
            union {
                p4_node *operand, *left, *condition, *callee, *subject, *setup, *priority;
                p4_node *type_ref;
            };
            union {
                p4_node *right, *then, *index, *high, *offset, *cases, *test, *collection, *label;
                p4_node *width, *type_arguments, *type_parameters;
            };
            union {
                p4_node *otherwise, *low, *length, *update, *target, *arguments, *parameters;
            };
            union {
                p4_node *extent, *constructor_parameters;
            };
            union {
                p4_node *value, *members;
            };
            p4_node *body;
        };
    };
    p4_symbol *name;
    /* A list, which is none of its parts: annotations are never rewritten. */
    p4_node *annotations;
    union {
        /* What a name, a member or a call refers to. */
        p4_node *declaration;
        /* For a declaration: the one of that name that it hides or overloads. */
        p4_node *shadowed;
    };
    const struct p4_type *type;
    const struct p4_value *constant;

    /* Its parts or items as they were read, once any has been replaced. */
    p4_node **written;
    /* Of an expression: equal for two that are written alike, and what it costs to compute. */
    uint32_t hash, cost;
};

typedef PH_VECTOR(p4_node *) p4_nodes;

static inline bool p4_has_items(const p4_node *node)
{
    return node->kind == P4_NODE_LIST || node->kind == P4_NODE_BLOCK ||
           node->kind == P4_NODE_SEQUENCE || node->kind == P4_NODE_RECORD ||
           node->kind == P4_NODE_KEYSET;
}

/* Its items or its parts. */
static inline p4_node **p4_children(p4_node *node)
{
    return p4_has_items(node) ? node->items : node->parts;
}

static inline uint32_t p4_child_count(const p4_node *node)
{
    return p4_has_items(node) ? node->count : P4_PART_COUNT;
}

static inline p4_node *p4_child(const p4_node *node, uint32_t n)
{
    return p4_has_items(node) ? node->items[n] : node->parts[n];
}

/* A list that is left out is empty. */
static inline uint32_t p4_length(const p4_node *list)
{
    return list ? list->count : 0;
}

#define P4_EACH(item, list)                                                                        \
    for (p4_node * (item), **item##_at = (list) ? (list)->items : NULL;                            \
         item##_at && item##_at != (list)->items + (list)->count && ((item) = *item##_at, true);   \
         item##_at++)

static inline bool p4_is_expression(const p4_node *node)
{
    return node->kind >= P4_NODE_LITERAL && node->kind <= P4_NODE_KEYSET;
}

static inline bool p4_is_type_ref(const p4_node *node)
{
    return node->kind >= P4_NODE_BASE_TYPE && node->kind <= P4_NODE_ARRAY_TYPE;
}

static inline bool p4_is_declaration(const p4_node *node)
{
    return node->kind >= P4_NODE_CONSTANT;
}

static inline bool p4_declares_type(const p4_node *node)
{
    return node && node->kind >= P4_NODE_TYPE_PARAMETER;
}

/* The node may be null. */
static inline bool p4_has_kind(const p4_node *node, p4_node_kind kind)
{
    return node && node->kind == kind;
}

static inline bool p4_is_operation(const p4_node *node, p4_node_kind kind, p4_token_kind op)
{
    return node->kind == kind && node->op == op;
}

static inline bool p4_is_mask_or_range(const p4_node *node)
{
    return node->kind == P4_NODE_BINARY && (node->op == P4_MASK || node->op == P4_RANGE);
}

static inline p4_node *p4_without_parens(const p4_node *node)
{
    while (node->kind == P4_NODE_PARENS)
        node = node->operand;
    return (p4_node *)node;
}

/* What the user wrote inside any parentheses and implied casts. */
static inline p4_node *p4_bare(const p4_node *node)
{
    while (node->kind == P4_NODE_PARENS || node->kind == P4_NODE_CONVERSION)
        node = node->operand;
    return (p4_node *)node;
}

/* The expression of an argument, whether or not it has a name. */
static inline p4_node **p4_argument_value(p4_node **argument)
{
    return (*argument)->kind == P4_NODE_NAMED_VALUE ? &(*argument)->value : argument;
}

/* The declaration of that name which this one overloads, or null. */
static inline p4_node *p4_overloaded(const p4_node *declaration)
{
    p4_node *other = declaration->shadowed;
    return other && other->scope == declaration->scope ? other : NULL;
}

static inline bool p4_is_final_state(const p4_symbol *name)
{
    return p4_symbol_is(name, "accept") || p4_symbol_is(name, "reject");
}

static inline ph_position p4_position(const p4_program *program, const p4_node *node)
{
    return program->tokens.items[node->at].position;
}

/* From the loosest to the tightest. */
typedef enum {
    P4_BINDS_NOTHING,
    P4_BINDS_CONDITIONAL,
    P4_BINDS_LOGICAL_OR,
    P4_BINDS_LOGICAL_AND,
    P4_BINDS_EQUALITY,
    P4_BINDS_ORDER,
    P4_BINDS_OR,
    P4_BINDS_XOR,
    P4_BINDS_AND,
    P4_BINDS_SHIFT,
    P4_BINDS_SUM,
    P4_BINDS_PRODUCT,
    P4_BINDS_PREFIX,
    P4_BINDS_POSTFIX,
    P4_BINDS_LITERAL, /* and parentheses */
} p4_binding;

/* How tightly a binary operator binds; P4_BINDS_NOTHING for any other token. */
p4_binding p4_operator_binding(p4_token_kind op);

/* The declaration in `owner` that has the name, or null. The errors have no owner. */
p4_node *p4_find_member(const p4_program *program, const p4_node *owner, const p4_symbol *name);
/* Returns the member that had the name until now, if there was one. */
p4_node *p4_add_member(p4_program *program, const p4_node *owner, p4_node *member);

const p4_node *p4_find_annotation(const p4_node *node, const char *name);

void p4_error(p4_program *program, const p4_node *node, const char *format, ...) PH_PRINTF(3);

#endif
