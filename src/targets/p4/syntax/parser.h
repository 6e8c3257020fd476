/* What the parts of the parser share.
 *
 * After an error the parser is lost: it sees only P4_END, so that every loop ends, until a list of
 * statements or declarations finds a place to go on from. Nodes that are made meanwhile are never
 * used. */
#ifndef PH_TARGETS_P4_SYNTAX_PARSER_H
#define PH_TARGETS_P4_SYNTAX_PARSER_H

#include "targets/p4/syntax/tree.h"

typedef struct {
    p4_program *program;
    const p4_token *tokens;
    uint32_t next, end;
    bool is_lost;
    /* A `>` ends the expression, which is the width of a type. */
    bool is_in_width;
    uint32_t nesting;
    /* The items of the lists that are being read. */
    p4_nodes pending;
    /* The declarations that are in scope, with the innermost last. */
    p4_nodes visible;
    uint16_t scope;
} p4_parser;

typedef p4_node *p4_item_parser(p4_parser *parser);

static inline const p4_token *p4_token_ahead(const p4_parser *parser, uint32_t distance)
{
    uint32_t index = parser->next + distance;
    return &parser->tokens[parser->is_lost || index > parser->end ? parser->end : index];
}

static inline p4_token_kind p4_peek_ahead(const p4_parser *parser, uint32_t distance)
{
    return p4_token_ahead(parser, distance)->kind;
}

static inline p4_token_kind p4_peek(const p4_parser *parser)
{
    return p4_peek_ahead(parser, 0);
}

static inline bool p4_accept(p4_parser *parser, p4_token_kind kind)
{
    bool is_there = p4_peek(parser) == kind;
    parser->next += is_there;
    return is_there;
}

/* parser.c */

/* Says that `wanted` was expected at the next token. */
void p4_expected(p4_parser *parser, const char *wanted);
void p4_expect(p4_parser *parser, p4_token_kind kind);
/* Takes the next token, and returns its kind. */
uint8_t p4_take(p4_parser *parser);
/* Takes a name, and makes it the node's. */
void p4_take_name(p4_parser *parser, p4_node *node);

/* A node that starts at the next token, and one that starts with a node that has been read. */
p4_node *p4_begin(p4_parser *parser, p4_node_kind kind);
p4_node *p4_begin_with(p4_parser *parser, p4_node_kind kind, p4_node *first_part);
/* These two make a declaration or statement start with its annotations, which may be null. */
p4_node *p4_annotate(p4_node *node, p4_node *annotations);
p4_node *p4_begin_annotated(p4_parser *parser, p4_node_kind kind, p4_node *annotations);
/* Ends it at the last token that was taken. */
p4_node *p4_finish(p4_parser *parser, p4_node *node);
/* The same for a list, whose items are what has been pending since there were `start`. */
p4_node *p4_finish_list(p4_parser *parser, p4_node *list, uint32_t start);
void p4_add_pending(p4_parser *parser, p4_node *item);
/* Around whatever may contain itself. */
void p4_descend(p4_parser *parser);
static inline void p4_ascend(p4_parser *parser)
{
    parser->nesting--;
}

/* Items with commas between them, from `open` to `close`. */
p4_node *p4_parse_separated(p4_parser *parser, p4_token_kind open, p4_token_kind close,
                            p4_item_parser *parse_item);
/* Adds pending items until `}`, `stop` or the end of the file, and goes on after errors. */
void p4_parse_items(p4_parser *parser, p4_token_kind stop, p4_item_parser *parse_item);
/* The same between braces, as a node of that kind. */
p4_node *p4_parse_braced(p4_parser *parser, p4_node_kind kind, p4_item_parser *parse_item);

/* scopes.c */

void p4_open_scope(p4_parser *parser);
void p4_close_scope(p4_parser *parser);
void p4_declare(p4_parser *parser, p4_node *declaration);
/* Takes a name that may have a dot before it, and finds its declaration. */
void p4_take_reference(p4_parser *parser, p4_node *node);

/* types.c */

/* How many tokens the start of a type takes at that distance, or 0 if none starts there. */
uint32_t p4_type_starts_ahead(const p4_parser *parser, uint32_t distance);
/* Any name is taken for a type. */
p4_node *p4_parse_type(p4_parser *parser);
p4_node *p4_parse_type_arguments(p4_parser *parser);
/* Declares them. Returns null if there are none. */
p4_node *p4_parse_type_parameters(p4_parser *parser);
/* An array's size in brackets, or null. */
p4_node *p4_parse_extent(p4_parser *parser);

/* expressions.c */

p4_node *p4_parse_expression(p4_parser *parser);
/* A width, which stops at `>`. */
p4_node *p4_parse_width(p4_parser *parser);
/* With no operator before or after it. If `type` is not null, it has been read and starts it. */
p4_node *p4_parse_operand(p4_parser *parser, p4_node *type);
p4_node *p4_parse_arguments(p4_parser *parser);
p4_node *p4_parse_name(p4_parser *parser);
/* An expression, or two with `..` between them. */
p4_node *p4_parse_range(p4_parser *parser);
p4_node *p4_parse_keyset(p4_parser *parser);
/* Returns null if there are none. */
p4_node *p4_parse_annotations(p4_parser *parser);

/* statements.c */

p4_node *p4_parse_block(p4_parser *parser, p4_node *annotations);

/* declarations.c */

/* A constant, a variable or an instance. If `type` is not null, it has been read. */
p4_node *p4_parse_local(p4_parser *parser, p4_node *annotations, p4_node *type);
/* A variable with no semicolon after it. */
p4_node *p4_parse_variable(p4_parser *parser, p4_node *annotations, p4_node *type);

/* tables.c */

p4_node *p4_parse_table(p4_parser *parser, p4_node *annotations);

#endif
