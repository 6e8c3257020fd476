/* Tokens, which remember where their text is so that it can be edited, and their spellings. */
#ifndef PH_TARGETS_P4_TOKEN_H
#define PH_TARGETS_P4_TOKEN_H

#include "base/vector.h"

#include <string.h>

typedef enum {
    P4_END,
    P4_IDENTIFIER,
    P4_NUMBER,
    P4_QUOTED,
    P4_STRAY, /* a byte that starts no token, which an annotation may still hold */
#define P4_TOKEN(id, spelling) P4_##id,
#include "targets/p4/tokens.def"
#undef P4_TOKEN
    P4_TOKEN_KIND_COUNT
} p4_token_kind;

/* A spelling. Symbols are interned. */
typedef struct p4_symbol {
    uint8_t kind; /* a p4_token_kind */
    /* Some #if or option decides whether it is a macro, or which. */
    bool is_configurable;
    bool was_ever_macro;
    /* Text that an #if left out mentions it, and so may declare it. */
    bool is_in_skipped_text;
    /* Such text seems to declare it for the text that follows, hiding any other declaration. */
    bool may_be_hidden;
    /* Some declaration of it is not at the top level, and so may hide one that is. */
    bool is_local;
    uint32_t length;
    struct p4_macro *macro;
    /* While parsing: its innermost declaration. */
    struct p4_node *binding;
    struct p4_node *global;
    char text[]; /* NUL-terminated */
} p4_symbol;

enum p4_token_flag {
    P4_STARTS_LINE = 1 << 0,
    P4_AFTER_SPACE = 1 << 1,
    P4_FROM_MACRO = 1 << 2,
    P4_FROM_INCLUDE = 1 << 3,
    /* Between #if and #endif, other than those of an include guard. */
    P4_CONDITIONAL = 1 << 4,
    /* With other options, a macro may give something else here. */
    P4_CONFIGURABLE = 1 << 5,
    /* The name of a macro that was met inside its own expansion. */
    P4_NEVER_EXPANDED = 1 << 6,
};

typedef struct {
    uint8_t kind;
    uint8_t flags;
    /* Where messages point. */
    ph_position position;
    /* Its text. All the tokens of an expansion have the text of the whole call of the macro. */
    ph_position start, end;
    /* Between tokens of one segment there is only space and comments. A directive ends a segment,
     * as does a macro that gives nothing. */
    uint32_t segment;
    p4_symbol *symbol;
} p4_token;

typedef PH_VECTOR(p4_token) p4_tokens;

const char *p4_spelling(p4_token_kind kind);

static inline bool p4_symbol_is(const p4_symbol *symbol, const char *text)
{
    return symbol && strcmp(symbol->text, text) == 0;
}

/* An identifier or a keyword. */
static inline bool p4_is_word(p4_token_kind kind)
{
    return kind == P4_IDENTIFIER || kind >= P4_ACTIONS;
}

static inline bool p4_is_name(p4_token_kind kind)
{
    return kind == P4_IDENTIFIER || (kind >= P4_ACTIONS && kind <= P4_LIST);
}

static inline bool p4_is_compound_assignment(p4_token_kind kind)
{
    return kind >= P4_OR_ASSIGN && kind <= P4_MODULO_ASSIGN;
}

/* `+` for `+=`. */
static inline p4_token_kind p4_assigned_operator(p4_token_kind assignment)
{
    return assignment - P4_OR_ASSIGN + P4_OR;
}

#endif
