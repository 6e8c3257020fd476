/* Rules in the form that the matcher runs. docs/rules.md describes the language. */
#ifndef PH_RULES_RULE_SET_H
#define PH_RULES_RULE_SET_H

#include "ir/value.h"

enum {
    PH_MAX_RULES = UINT16_MAX,
    PH_MAX_RULE_NAME = 63,
    PH_MAX_RULE_TEXT = 2000,
    PH_MAX_RULE_NESTING = 16,
    PH_MAX_RULE_NODES = 64, /* so that a set of nodes is one word */
    PH_MAX_RULE_OPERANDS = 4,
    PH_MAX_COMMUTING_NODES = 6,
    PH_MAX_CREATED = 8,
};

enum ph_domain {
    PH_DOMAIN_WRAP = 1 << 0,
    PH_DOMAIN_TRAP = 1 << 1,
    PH_DOMAIN_INT = 1 << 2,
    PH_DOMAIN_FLOAT = 1 << 3,
    PH_DOMAIN_ANY = 1 << 4,
};

/* What the elements of a node's type may be. */
enum ph_kind {
    PH_KIND_BOOL = 1 << 0,
    PH_KIND_INT = 1 << 1,
    PH_KIND_FLOAT = 1 << 2,
    PH_KIND_OTHER = 1 << 3,
    PH_KIND_PATH = 1 << 4,
    PH_KINDS_NUMERIC = PH_KIND_BOOL | PH_KIND_INT | PH_KIND_FLOAT,
    PH_KINDS_VALUE = PH_KINDS_NUMERIC | PH_KIND_OTHER,
};

typedef enum {
    PH_NODE_INSTRUCTION, /* matched in a pattern, created in a result; `code` is a ph_op */
    PH_NODE_VARIABLE,    /* x */
    PH_NODE_CONSTANT,    /* #c */
    PH_NODE_PARTS,       /* xs..., which is bound to the construct itself */
    PH_NODE_LITERAL,
    PH_NODE_COMPUTED,  /* a new constant in a result; its operand is the expression */
    PH_NODE_OPERATION, /* in an expression; `code` is a ph_op */
    PH_NODE_FACT,      /* `code` is a ph_fact_id */
    PH_NODE_STACK,     /* in a window; `code` is a ph_stack_op */
} ph_node_kind;

/* The `code` of a literal. A float is stored as a double, and a negative integer as an int64_t. */
typedef enum { PH_LITERAL_UNSIGNED, PH_LITERAL_NEGATIVE, PH_LITERAL_FLOAT } ph_literal_kind;

enum { PH_NO_NODE = UINT8_MAX, PH_KEY_BATCH = 4 };

/* Nodes are numbered within their rule, operands first. A name is one node, however often used. */
typedef struct {
    uint8_t kind;
    uint8_t code;
    uint8_t count;
    uint8_t operands[PH_MAX_RULE_OPERANDS];
    uint8_t kinds; /* ph_kind bits */
    /* Nodes with one `element_of` have one element type, and likewise for lane counts. Each names
     * a node of its class: one of the pattern, if there is any. PH_NO_NODE lanes are a scalar. */
    uint8_t element_of, lanes_of;
    /* In a pattern: its operands are also tried the other way round. */
    bool commutes;
    /* In a pattern: used only as a shift count, so a constant of another width will do. */
    bool is_count;
    /* Where the rule's `text` first mentions it. */
    uint16_t text_offset;
    uint64_t literal;
} ph_rule_node;

/* What is known about a rule. docs/proofs.md says what each of these claims. */
typedef enum {
    PH_PROOF_NONE,
    PH_PROOF_TRUSTED,
    PH_PROOF_ALL_WIDTHS,
    PH_PROOF_SOME_WIDTHS,
    PH_PROOF_IEEE,
    PH_PROOF_REAL,
    PH_PROOF_STRUCTURAL,
    PH_PROOF_STATUS_COUNT
} ph_proof_status;

enum { PH_ALL_FLOAT_WIDTHS = 16 | 32 | 64 };

/* A rule fires only if each integer and float that it matches has one of these widths. */
typedef struct {
    uint8_t status;
    uint8_t float_widths; /* their sum */
    uint64_t int_widths;  /* bit n for width n + 1 */
} ph_proof;

typedef struct {
    const char *name;
    /* As it was written, on one line, without the name. */
    const char *text;
    uint16_t file;
    uint8_t domains; /* ph_domain bits */
    /* The pattern's nodes come first and end with its root. The result's end at `result_end`, and
     * the guard's at `node_count`. */
    uint8_t pattern_end, result_end, node_count;
    uint8_t result, guard; /* the roots; PH_NO_NODE for a window, and for no guard */
    uint8_t created;       /* instructions in the result */
    uint16_t gain;         /* by how much it lowers the sum of weights */
    ph_flags needs;
    uint32_t line;
    ph_position position;
    uint32_t first_node;
    /* The nodes of the pattern that the result still uses, one bit each. */
    uint64_t kept;
    ph_proof proof;
} ph_rule;

/* One order of a pattern's commuting operands. */
typedef struct {
    uint16_t rule;
    /* A bit for each node that commutes, from the root down. */
    uint16_t swaps;
} ph_rule_form;

typedef struct {
    /* Names without the folder and the extension. */
    const char *const *files;
    /* For each file, the family of targets that it is for; null if it is for all. */
    const char *const *families;
    uint32_t file_count;
    const ph_rule *rules;
    uint32_t rule_count;
    const ph_rule_node *nodes;
    uint32_t node_count;
    /* Those for a root `op` are first_form[op] to first_form[op + 1] - 1, in order of trial. */
    const ph_rule_form *forms;
    /* Form n can match only if the instruction's key, under masks[n], is keys[n]: see
     * operand_key.h. Both have PH_KEY_BATCH spare entries, so that a whole batch can be read. */
    const uint32_t *masks, *keys;
    uint32_t first_form[PH_OP_COUNT + 1];
} ph_rule_set;

/* Made from rules/ at build time. */
extern const ph_rule_set ph_builtin_rules;

static inline uint64_t ph_node_bit(unsigned node)
{
    return (uint64_t)1 << node % PH_MAX_RULE_NODES;
}

/* Of an integer type. */
static inline unsigned ph_domain_of(const ph_type *type)
{
    if (type->integers == PH_TRAPPING)
        return PH_DOMAIN_TRAP;
    return type->integers == PH_UNBOUNDED ? PH_DOMAIN_INT : PH_DOMAIN_WRAP;
}

/* The kinds of value that a rule for these domains may match. */
static inline unsigned ph_domain_kinds(unsigned domains)
{
    unsigned kinds = PH_KIND_PATH;
    if (domains & (PH_DOMAIN_WRAP | PH_DOMAIN_TRAP | PH_DOMAIN_INT))
        kinds |= PH_KIND_BOOL | PH_KIND_INT;
    if (domains & PH_DOMAIN_FLOAT)
        kinds |= PH_KIND_BOOL | PH_KIND_FLOAT;
    return domains & PH_DOMAIN_ANY ? kinds | PH_KINDS_VALUE : kinds;
}

#endif
