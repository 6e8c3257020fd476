/* What the parsers of rules and of expressions share. */
#ifndef PH_RULES_SYNTAX_H
#define PH_RULES_SYNTAX_H

#include "rules/parser.h"

/* A token that has been read, and its place in the rule's text. */
typedef struct {
    ph_token token;
    uint16_t text_offset;
} ph_lexeme;

/* Each of these reads one construct and returns its node. */
typedef uint8_t ph_production(ph_rule_parser *parser);

#define PH_SYNTAX_ERROR(parser, position, ...)                                                     \
    ph_fail((parser)->lexer.context, position, __VA_ARGS__)

bool ph_parser_sees(const ph_rule_parser *parser, const char *text);
ph_lexeme ph_parser_take(ph_rule_parser *parser);
bool ph_parser_accept(ph_rule_parser *parser, const char *text);
void ph_parser_expect(ph_rule_parser *parser, const char *text);
/* Takes a word that is not a keyword, or fails with "expected `what`". */
ph_lexeme ph_parser_take_name(ph_rule_parser *parser, const char *what);
_Noreturn void ph_parser_expected(const ph_rule_parser *parser, const char *what);
/* For a likely mistake: fails with the advice if the next token is `text`. */
void ph_parser_refuse(const ph_rule_parser *parser, const char *text, const char *advice);

/* Runs a production one level deeper, within the limit on nesting. */
uint8_t ph_parse_rule_nested(ph_rule_parser *parser, ph_production *production);
uint8_t ph_add_node(ph_rule_parser *parser, const ph_lexeme *at, ph_rule_node node,
                    const char *signature);
uint8_t ph_give_name(ph_rule_parser *parser, uint8_t node, const ph_lexeme *name);
/* In a pattern. A name that comes again is the same node, and so must match the same value. */
uint8_t ph_bind_name(ph_rule_parser *parser, const ph_lexeme *name, ph_node_kind kind);
/* Returns PH_NO_NODE if the pattern has no such name. */
uint8_t ph_find_name(const ph_rule_parser *parser, const char *name);
uint8_t ph_bound_name(const ph_rule_parser *parser, const ph_lexeme *name);

bool ph_parser_sees_literal(const ph_rule_parser *parser);
uint8_t ph_parse_rule_literal(ph_rule_parser *parser);
/* Reads the operands of an operator, whose name has been taken. */
uint8_t ph_parse_rule_operator(ph_rule_parser *parser, const ph_lexeme *name, ph_node_kind kind,
                               ph_production *operand);
/* The same for a fact. Returns PH_NO_NODE if the name is not one. */
uint8_t ph_parse_rule_fact(ph_rule_parser *parser, const ph_lexeme *name);

uint8_t ph_parse_rule_expression(ph_rule_parser *parser);
bool ph_parser_sees_infix(const ph_rule_parser *parser);
/* An expression with no infix operator outside parentheses. */
uint8_t ph_parse_rule_unary(ph_rule_parser *parser);

/* `[...] => [...]`. Refuses a result that is not shorter, since that might loop. */
void ph_parse_window_sides(ph_rule_parser *parser);
uint8_t ph_parse_window_guard(ph_rule_parser *parser);

#endif
