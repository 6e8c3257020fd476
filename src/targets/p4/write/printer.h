/* What the parts of the writer share. */
#ifndef PH_TARGETS_P4_WRITE_PRINTER_H
#define PH_TARGETS_P4_WRITE_PRINTER_H

#include "targets/p4/write/write.h"

typedef struct {
    const char *text;
    uint32_t length;
} p4_piece;

typedef struct {
    p4_program *program;
    const p4_token *tokens;
    const char *input, *input_end;
    const char *line_end;
    /* Moving text to another depth would change a string that spans lines. */
    bool keeps_indentation;
    p4_output output;
    /* How many replacements are being written around this place. */
    uint32_t depth;
    /* Where the innermost of those starts in the output, which must not get shorter than that. */
    uint32_t replacement_start;

    /* For the space before each token: the last run in which a copy of the input included it, and
     * if none did, up to where its comments have been written. Runs count from 1. */
    uint8_t run, *copied_in_run;
    uint32_t *rescued_until;
} p4_printer;

/* layout.c */

void p4_put(p4_printer *printer, const char *text, size_t length);
void p4_put_text(p4_printer *printer, const char *text);
/* The blanks that start the line which has that place. */
p4_piece p4_input_indentation(const p4_printer *printer, uint32_t offset);
/* The same for the line that is being written. It stays valid. */
p4_piece p4_output_indentation(p4_printer *printer);
/* One level deeper. */
p4_piece p4_indented(p4_printer *printer, p4_piece indentation);
void p4_new_line(p4_printer *printer, p4_piece indentation);
/* Moves the lines that start after `start` in the output from one depth to another. */
void p4_reindent(p4_printer *printer, uint32_t start, p4_piece from, p4_piece to);
/* Moves the end of the output, from `last_start` on, to `start`. */
void p4_move_last_to(p4_printer *printer, uint32_t start, uint32_t last_start);

typedef enum { P4_COMMENTS_BEFORE, P4_COMMENTS_INLINE, P4_COMMENT_TRAILING } p4_comment_style;

/* Writes the comments before these tokens that would otherwise be lost. */
void p4_rescue_comments(p4_printer *printer, uint32_t first, uint32_t last, p4_comment_style style,
                        p4_piece indentation);

/* joints.c */

/* Whether the output up to `joint` would be misread with `right` straight after it. */
bool p4_needs_space(const p4_printer *printer, uint32_t joint, const char *right);

/* edits.c */

/* Writes a node of the input with its edits. */
void p4_print_written(p4_printer *printer, const p4_node *node);
/* The same for a statement, whose further lines move to the depth of the present one. */
void p4_print_moved(p4_printer *printer, const p4_node *node);

/* nodes.c */

/* Writes any node, new or not. It gets parentheses if it binds less tightly than `context`. */
void p4_print(p4_printer *printer, const p4_node *node, p4_binding context);
/* How tightly the n-th part of a node must bind. `context` is the node's own. */
p4_binding p4_context_of_part(const p4_node *node, uint32_t n, p4_binding context);

#endif
