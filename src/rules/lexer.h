/* Splits a rule file into tokens. */
#ifndef PH_RULES_LEXER_H
#define PH_RULES_LEXER_H

#include "base/file.h"
#include "rules/rule_set.h"

typedef enum {
    PH_TOKEN_END,
    PH_TOKEN_LABEL, /* a rule's name; the colon after it is skipped */
    PH_TOKEN_WORD,
    PH_TOKEN_INTEGER,
    PH_TOKEN_FLOAT,
    PH_TOKEN_SYMBOL,
} ph_token_kind;

typedef struct {
    ph_token_kind kind;
    ph_position position;
    uint32_t line;
    bool follows_space;
    uint64_t bits; /* an integer, or a double's bits */
    char text[PH_MAX_RULE_NAME + 1];
} ph_token;

typedef struct {
    ph_context *context;
    const char *bytes;
    uint32_t size, at, line;
} ph_lexer;

ph_lexer ph_start_lexer(ph_context *context, ph_bytes source);
ph_token ph_next_token(ph_lexer *lexer);

#endif
