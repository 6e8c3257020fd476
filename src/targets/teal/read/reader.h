/* What the parts of the reader share. */
#ifndef PH_TARGETS_TEAL_READ_READER_H
#define PH_TARGETS_TEAL_READ_READER_H

#include "base/text.h"
#include "targets/teal/names.h"
#include "targets/teal/read/read.h"

typedef struct {
    ph_bytes text;
    ph_position position;
} teal_token;

typedef PH_VECTOR(teal_token) teal_tokens;

/* What is left of a statement or a directive. */
typedef struct {
    const teal_token *next, *end;
} teal_operands;

typedef struct {
    const teal_token *body;
    uint32_t length;
    bool is_expanding;
} teal_macro;

typedef struct {
    uint32_t macro, next;
} teal_expansion;

typedef struct {
    ph_position first_use;
    bool is_defined;
} teal_label_state;

typedef struct {
    ph_context *context;
    ph_arena *arena;
    teal_program *program;
    const teal_templates *templates;

    teal_names opcodes, fields, labels, slots, macro_names, definitions;
    PH_VECTOR(teal_label_state) label_states;
    PH_VECTOR(teal_macro) macros;
    PH_VECTOR(teal_expansion) expansions;
    uint32_t token_count;
    /* Once there is a label or an instruction. */
    bool is_version_settled;
    bool has_instructions;

    /* The present line: as written, and with macros expanded. */
    teal_tokens written, expanded;
    /* The comment lines since the last statement. */
    ph_text comment_above;
    bool has_comment_above;
} teal_reader;

static inline bool teal_token_is(const teal_token *token, const char *text)
{
    return teal_same_bytes(token->text, teal_text_bytes(text));
}

static inline ph_position teal_token_end(const teal_token *token)
{
    return token->position + (ph_position)token->text.size;
}

/* A token for a message. */
typedef struct {
    char text[64];
} teal_shown;

teal_shown teal_show(ph_bytes text);

/* tokens.c */

bool teal_names_encoding(ph_bytes text);
/* Fills `written`, and returns the comment without its slashes, or null data. */
ph_bytes teal_split_line(teal_reader *reader, ph_bytes line, ph_position position);
/* Fills `expanded` from `written`. */
void teal_expand_macros(teal_reader *reader);
void teal_define_macro(teal_reader *reader, const teal_token *directive, teal_operands operands);

/* constants.c. Each takes one or two operands, of which there must be at least one. */

const teal_constant *teal_read_integer(teal_reader *reader, teal_operands *operands);
const teal_constant *teal_read_bytes(teal_reader *reader, teal_operands *operands);
const teal_constant *teal_read_address(teal_reader *reader, teal_operands *operands);
const teal_constant *teal_read_selector(teal_reader *reader, teal_operands *operands);
/* What -D gives for the name, or else the name. */
ph_bytes teal_defined_as(const teal_reader *reader, ph_bytes name);
bool teal_is_template_name(const teal_reader *reader, ph_bytes name);

/* instructions.c */

void teal_index_names(teal_reader *reader);
teal_label teal_label_named(teal_reader *reader, ph_bytes name, ph_position position);
teal_instruction teal_read_instruction(teal_reader *reader, const teal_token *name,
                                       teal_operands operands);

/* directives.c */

void teal_read_directive(teal_reader *reader);
/* Returns false if the comment is not addressed to pinhole. */
bool teal_read_comment_directive(teal_reader *reader, ph_bytes comment, ph_position position);

#endif
