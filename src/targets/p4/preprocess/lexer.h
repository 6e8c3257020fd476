/* Splits text into tokens. */
#ifndef PH_TARGETS_P4_PREPROCESS_LEXER_H
#define PH_TARGETS_P4_PREPROCESS_LEXER_H

#include "base/characters.h"
#include "targets/p4/program.h"

typedef struct {
    p4_program *program;
    const char *text, *next, *end; /* there is a NUL at `end` */
    ph_position base;
    /* The flags that the space read so far gives the next token. */
    uint8_t flags;
    /* In a directive or in skipped text, where a quote may well have no partner. */
    bool strings_end_with_line;
} p4_lexer;

static inline bool p4_is_word_part(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || ph_is_digit(c) || c == '_';
}

p4_lexer p4_lexer_for(p4_program *program, const ph_source *file);
p4_token p4_lex(p4_lexer *lexer);
/* The same, but gives P4_END at the end of the line, and stays there. */
p4_token p4_lex_in_line(p4_lexer *lexer);

/* The length of the comment that starts at `text`, or 0. One with no end is 0 long too. */
size_t p4_comment_length(const char *text, const char *end);

/* Whether the two would be read as something else with no space between them. */
bool p4_would_merge(char left, char right);

#endif
