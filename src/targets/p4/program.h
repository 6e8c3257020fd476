/* One program as it goes through the preprocessor, the parser and the checker. */
#ifndef PH_TARGETS_P4_PROGRAM_H
#define PH_TARGETS_P4_PROGRAM_H

#include "base/arena.h"
#include "base/source.h"
#include "base/table.h"
#include "targets/p4/limits.h"
#include "targets/p4/token.h"

#include <gmp.h>
#include <stdarg.h>

/* A #line, or a marker that C's preprocessor has left in its output. */
typedef struct {
    ph_position position;
    /* What it adds to the number of each later line of its file. */
    uint32_t shift;
    /* With its quotes. Null while the file has its own name. */
    p4_symbol *file_name;
} p4_line_mark;

typedef struct {
    ph_context *context;
    ph_arena arena;

    ph_table symbols;
    p4_symbol *fixed_symbols[P4_TOKEN_KIND_COUNT];
    /* In order of position, so the input comes first. */
    PH_VECTOR(ph_source *) files;
    PH_VECTOR(p4_line_mark) line_marks;
    /* The input's text before this must keep its lines, since __LINE__ counts them. */
    ph_position counted_until;
    /* The last is P4_END. */
    p4_tokens tokens;
    /* Other than include guards. */
    bool has_conditionals;
    /* Other options give an #include or a call of a macro that may declare anything. */
    bool has_unseen_text;

    struct p4_node *root;
    /* Fields, enumerators, methods, states and properties, by their owner and name. */
    ph_table members;
    ph_table types, values;
    size_t type_parts;
    /* Constant declarations in order, and how many of the first have been evaluated. */
    PH_VECTOR(struct p4_node *) constants;
    uint32_t evaluated_constants;
    size_t constant_bytes;
    /* The only memory that GMP owns: see p4_with_program(). */
    mpz_t scratch, other_scratch;
} p4_program;

/* Runs `body` on an empty program, and frees GMP's memory whether or not it fails. */
void p4_with_program(ph_context *context, void (*body)(p4_program *, void *), void *argument);

/* `kind` is for a spelling that is new. */
p4_symbol *p4_intern(p4_program *program, p4_token_kind kind, const char *text, size_t length);
/* Takes a name, unless the program has that word anywhere, even in text that is left out. */
bool p4_claim_name(p4_program *program, const char *text);
p4_symbol *p4_identifier(p4_program *program, const char *text);

ph_source *p4_file_at(const p4_program *program, ph_position position);
/* In its file, whatever #line says. */
uint32_t p4_line_at(const p4_program *program, ph_position position);
const char *p4_text_at(const p4_program *program, ph_position position);

/* Reports an error and returns, unless there have been too many. */
void p4_error_at(p4_program *program, ph_position position, const char *format, ...) PH_PRINTF(3);
void p4_error_list(p4_program *program, ph_position position, const char *format, va_list values)
    __attribute__((format(printf, 3, 0)));
/* Fails if any error has been reported. */
void p4_stop_after_errors(p4_program *program);

#endif
