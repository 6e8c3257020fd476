/* Cuts assembly into statements, and their operands into words. */
#ifndef PH_TARGETS_RISCV_READ_SCANNER_H
#define PH_TARGETS_RISCV_READ_SCANNER_H

#include "base/context.h"

#include <string.h>

/* Part of the input, which ends with a NUL. */
typedef struct {
    const char *at, *end;
} rv_span;

typedef enum {
    RV_STATEMENT_END,
    RV_STATEMENT_LABEL,
    RV_STATEMENT_WORDS,
    /* The comments with which compilers enclose inline assembly. */
    RV_STATEMENT_INLINE_START,
    RV_STATEMENT_INLINE_END,
} rv_statement_kind;

typedef struct {
    rv_statement_kind kind;
    /* The name is empty if the statement starts with none. A label's rest is its colon. */
    rv_span name, rest;
} rv_statement;

typedef struct {
    ph_context *context;
    const char *text, *at, *end;
} rv_scanner;

rv_statement rv_next_statement(rv_scanner *scanner);

/* Takes all up to the next comma that is outside parentheses and quotes, without its spaces. */
rv_span rv_take_operand(rv_span *rest);
/* Skips to the next name or number and takes it. It is empty if there is none. */
rv_span rv_take_word(rv_span *rest);
rv_span rv_trimmed(rv_span span);

bool rv_is_name(rv_span span);
/* An integer in the assembler's syntax, with a sign if need be. */
bool rv_read_number(rv_span span, int64_t *number);

static inline size_t rv_length(rv_span span)
{
    return (size_t)(span.end - span.at);
}

static inline bool rv_starts_with(rv_span span, const char *prefix)
{
    return rv_length(span) >= strlen(prefix) && memcmp(span.at, prefix, strlen(prefix)) == 0;
}

static inline bool rv_is(rv_span span, const char *word)
{
    return rv_length(span) == strlen(word) && rv_starts_with(span, word);
}

/* Whether it is one of the words, which are each followed by a space. */
bool rv_is_among(rv_span span, const char *words);

#endif
