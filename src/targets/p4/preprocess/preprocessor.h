/* What the parts of the preprocessor share. */
#ifndef PH_TARGETS_P4_PREPROCESS_PREPROCESSOR_H
#define PH_TARGETS_P4_PREPROCESS_PREPROCESSOR_H

#include "targets/p4/options.h"
#include "targets/p4/preprocess/lexer.h"

typedef enum { P4_GIVES_BODY, P4_GIVES_LINE, P4_GIVES_FILE } p4_macro_kind;

typedef struct p4_macro {
    p4_macro_kind kind;
    bool takes_arguments, is_variadic;
    bool is_expanding;
    uint32_t parameter_count;
    uint32_t length;
    const p4_token *body;
    /* For each token of the body, one more than the parameter that it names, or 0. */
    const uint32_t *parameter_at;
} p4_macro;

/* Tokens that are read before any more of the file. */
typedef struct {
    p4_tokens tokens;
    uint32_t next;
    /* Null for an argument or a directive, whose end is not read past. */
    p4_macro *macro;
} p4_expansion;

/* An #if whose #endif is still to come. */
typedef struct {
    ph_position position;
    uint32_t first_token;
    bool is_include_guard;
    bool has_taken_branch, has_else;
} p4_conditional;

typedef struct {
    p4_lexer lexer;
    const ph_source *file;
    uint32_t outer_conditionals;
    /* A configurable macro names it, so it counts as text under an #if. */
    bool is_configurable;
    /* The last that has been read. */
    p4_line_mark mark;
} p4_open_file;

/* A file that has been included. */
typedef struct {
    ph_source *file;
    bool is_once_only;
} p4_known_file;

typedef struct {
    p4_program *program;
    ph_context *context;
    const p4_options *options;

    PH_VECTOR(p4_open_file) open_files;
    /* By their device and inode. */
    ph_table known_files;
    uint32_t include_count;
    size_t source_bytes;
    PH_VECTOR(p4_conditional) conditionals;
    /* How many of those are not include guards, and how many open files are configurable. */
    uint32_t real_conditionals;
    uint32_t segment;
    /* A token of the file that was read to see whether a macro has arguments. */
    p4_token lookahead;
    bool has_lookahead;
    ph_position last_end;
    /* What a macro that gave nothing leaves to the next token: a line's start ends a @pragma. */
    uint8_t pending_space;

    PH_VECTOR(p4_expansion) expansions;
    uint32_t macro_nesting;
    size_t expansion_work;
    /* Some macro that has been expanded since this was cleared is configurable. */
    bool saw_configurable;
} p4_preprocessor;

static inline p4_lexer *p4_current_lexer(const p4_preprocessor *preprocessor)
{
    return &PH_LAST(preprocessor->open_files).lexer;
}

/* Whether the file that is being read has an #if whose #endif is still to come. */
static inline bool p4_has_open_conditional(const p4_preprocessor *preprocessor)
{
    return preprocessor->conditionals.count > PH_LAST(preprocessor->open_files).outer_conditionals;
}

/* directives.c */

/* The next token of the text, after any directives. It is P4_END at the end of each file. */
p4_token p4_next_file_token(p4_preprocessor *preprocessor);
/* The rest of the line. The caller releases it. */
p4_tokens p4_read_line(p4_preprocessor *preprocessor, p4_lexer *lexer);

/* includes.c */

void p4_open(p4_preprocessor *preprocessor, const ph_source *file, ph_position position);
/* Reads the rest of an #include, and opens the file. */
void p4_include(p4_preprocessor *preprocessor, const p4_token *directive);
void p4_include_only_once(p4_preprocessor *preprocessor);

/* define.c */

/* Reads the rest of a #define. Returns the macro's name, or null after an error. */
p4_symbol *p4_define(p4_preprocessor *preprocessor, p4_lexer *lexer);

/* expand.c */

/* Appends all that a token of the file gives. Returns false, and does nothing, if it is not the
 * call of a macro. */
bool p4_expand_call(p4_preprocessor *preprocessor, const p4_token *name, p4_tokens *output);
/* The caller releases the result. */
p4_tokens p4_expand_tokens(p4_preprocessor *preprocessor, const p4_token *tokens, uint32_t count);

/* lines.c */

/* Those are __LINE__ and __FILE__. */
void p4_define_place_macros(p4_program *program);
/* What one of them gives. */
p4_token p4_expand_place(p4_preprocessor *preprocessor, const p4_token *name);
/* Reads the rest of a #line, or of a marker if `directive` is a number. */
void p4_read_line_mark(p4_preprocessor *preprocessor, const p4_token *directive);

/* condition.c */

/* Reads and evaluates the rest of an #if or #elif. */
bool p4_read_condition(p4_preprocessor *preprocessor, const p4_token *directive);

#endif
