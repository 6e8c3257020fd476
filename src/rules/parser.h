/* Reads the rules of one file, one at a time. */
#ifndef PH_RULES_PARSER_H
#define PH_RULES_PARSER_H

#include "rules/draft.h"
#include "rules/lexer.h"

typedef struct {
    ph_lexer lexer;
    ph_token token; /* the next one */
    ph_draft *draft;
    uint32_t text_length;
    unsigned nesting;
    /* What the pattern calls each node; empty for most. */
    char names[PH_MAX_RULE_NODES][PH_MAX_RULE_NAME + 1];
} ph_rule_parser;

/* Reads as far as the first rule. */
void ph_start_rule_parser(ph_rule_parser *parser, ph_context *context, ph_bytes source);
/* Returns false at the end of the file. */
bool ph_parse_rule(ph_rule_parser *parser, ph_draft *draft);

#endif
